// Mirrors that close slowly need billions of bounces to stall a ball. This sees that coming.
#ifndef SOLVERS_FLIGHT_RUNAWAY_H
#define SOLVERS_FLIGHT_RUNAWAY_H

#include "solvers/flight/workspace.h"

bool runaway_is_ahead(pilot *pilot, const mover *mover);

// Counts a leg that has just been finished.
static inline bool runs_away(pilot *pilot, const mover *mover) {
    int64_t legs = ++pilot->pace.legs;
    return (legs & (legs - 1)) == 0 && runaway_is_ahead(pilot, mover);
}

#endif
