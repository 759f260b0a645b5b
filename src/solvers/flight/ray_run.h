// The inner loop of a laser beam: bounce after bounce among still mirrors, with nobody watching.
#ifndef SOLVERS_FLIGHT_RAY_RUN_H
#define SOLVERS_FLIGHT_RAY_RUN_H

#include "solvers/flight/workspace.h"

// Does what mover_finish and mover_plan would, bit for bit, for as long as each leg ends in an
// ordinary bounce before `until`, and for `most` at most. Returns how many, and leaves a plan.
int ray_run(pilot *pilot, mover *mover, double until, int most);

#endif
