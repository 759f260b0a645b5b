// No circle touches a piece of a curve twice, unless the curve deforms and a bend that is too tight
// for it travels into the piece. A disc that rests there is then held by one or both of the piece's
// two sides, which are parted anew at the top of the bend for each flight.
#ifndef SOLVERS_FLIGHT_BENDS_H
#define SOLVERS_FLIGHT_BENDS_H

#include "solvers/flight/force.h"

// Before a flight: puts the constraints on the sides of such a bend, or back on the whole piece.
void bends_review(workspace *workspace, ball_state *ball);

// The side that does not hold the ball, if the other does; else NULL.
const wall *free_side(const ball_state *ball);

// Gives a ball whose constraints have been copied its own sides. Fails only if memory runs out.
bool bends_copy(contacts *copy, const contacts *original);

#endif
