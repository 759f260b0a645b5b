// The search among straight walls of one body that have no ends to watch: a convex room, lines, or
// a convex soft region. They may move in any way.
#ifndef SOLVERS_FLIGHT_MOVING_LINES_H
#define SOLVERS_FLIGHT_MOVING_LINES_H

#include "solvers/flight/contacts.h"
#include "solvers/flight/search.h"

// How many times flight_horizon a flight may last. Each look has bounds of its own, which a long
// flight does not loosen.
double horizons_in_sight(const workspace *workspace, const ball_state *ball);

// These two return false, having done nothing, if the walls or the ball need the general search.
bool search_mirror_lines(search *search, int body);
bool search_soft_lines(search *search, const active_set *active_set, int index, double resolution);

#endif
