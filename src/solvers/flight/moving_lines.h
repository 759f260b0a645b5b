// The search among the walls of a convex soft region, which may move in any way as one body.
#ifndef SOLVERS_FLIGHT_MOVING_LINES_H
#define SOLVERS_FLIGHT_MOVING_LINES_H

#include "solvers/flight/contacts.h"
#include "solvers/flight/search.h"

// Returns false, having done nothing, if the walls or the ball need the general search.
bool search_soft_lines(search *search, const active_set *active_set, int index, double resolution);

#endif
