// What the surfaces of physics/surface.h do to a ball. Every solver gets here through ball_finish.
#ifndef SOLVERS_FLIGHT_SURFACES_H
#define SOLVERS_FLIGHT_SURFACES_H

#include "solvers/flight/passages.h"

// Those that return a bool fail only if memory runs out.

// Gives a ball the state that the scene's surfaces need, if they need any, and finds its medium.
bool surfaces_start(workspace *workspace, ball_state *ball);

// Gives the ball a copy of a state, which may be NULL.
bool surfaces_copy(ball_state *ball, const surface_state *state);
void surfaces_free(ball_state *ball);

// For a ball with such a state that touches a hard wall.
bool meet_surface(workspace *workspace, ball_state *ball, const wall *wall);

// After a search: ends the flight where the ball comes clear of a wall, a disc's centre reaches a
// glued edge, or a gate opens under the ball.
void search_surfaces(search *search);

static inline void wrap_round(ball_state *ball, vec2 shift) {
    ball->position = add(ball->position, shift);
    ball->surfaces->wrapped = add(ball->surfaces->wrapped, shift);
    ball->last_mirror = -1;
}

#endif
