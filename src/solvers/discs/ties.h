// Which collisions of one instant go together, by a rule that ignores the balls' numbers and so
// keeps a scene's symmetry.
#ifndef SOLVERS_DISCS_TIES_H
#define SOLVERS_DISCS_TIES_H

#include "solvers/discs/crowd.h"

// Among the balls that touch a pair which is due, directly or through others, finds the pairs that
// collide next. Gives that pair alone if there are too many balls, or some are guarded.
void find_tie(crowd *crowd, ball_pair due, tie *tie);

#endif
