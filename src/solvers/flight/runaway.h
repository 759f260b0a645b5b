// Mirrors that close slowly need billions of bounces to stall a ball. This sees that coming.
#ifndef SOLVERS_FLIGHT_RUNAWAY_H
#define SOLVERS_FLIGHT_RUNAWAY_H

#include "solvers/flight/workspace.h"

bool runaway_is_ahead(workspace *workspace, const ball_state *ball);

// Counts a flight that has just been finished.
static inline bool runs_away(workspace *workspace, const ball_state *ball) {
    int64_t flights = ++workspace->pace.flights;
    return (flights & (flights - 1)) == 0 && runaway_is_ahead(workspace, ball);
}

#endif
