// The inner loop of a laser beam: bounce after bounce among still mirrors, with nobody watching.
#ifndef SOLVERS_FLIGHT_RAY_LOOP_H
#define SOLVERS_FLIGHT_RAY_LOOP_H

#include "solvers/flight/workspace.h"

// Does what ball_finish and ball_plan would, bit for bit, for as long as each flight ends in an
// ordinary bounce before `until`, and for `most` at most. Returns how many, and leaves a plan.
int ray_loop(workspace *workspace, ball_state *ball, double until, int most);

#endif
