// Walls that a ball goes through: gates and the faces of glass. It cannot hit one again until it
// has come clear. All these are for a ball that has a surface_state.
#ifndef SOLVERS_FLIGHT_PASSAGES_H
#define SOLVERS_FLIGHT_PASSAGES_H

#include "solvers/flight/search.h"

// Whether a ball that touches a gate goes through. Reports the event if it is just setting out.
bool gate_admits(workspace *workspace, ball_state *ball, const wall *wall);

// These two fail only if memory runs out.
bool go_through(ball_state *ball, const wall *wall);
bool go_through_gate(const world *world, ball_state *ball, const wall *wall);

// Before a search: forgets the walls that the ball has come clear of.
void review_passages(workspace *workspace, ball_state *ball);

// These end the flight where it comes clear of one, and where a gate opens under it.
void search_passages(search *search);
void search_openings(search *search);

#endif
