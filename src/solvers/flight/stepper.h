// Flies a flight with one of GSL's adaptive steppers. The force is smooth over a flight, so GSL's
// error estimate can be trusted, as it cannot across the kink at a wall.
#ifndef SOLVERS_FLIGHT_STEPPER_H
#define SOLVERS_FLIGHT_STEPPER_H

#include "solvers/flight/workspace.h"

// `exact` gets rk8pd, for sliding on curved or moving walls. NULL if memory ran out.
stepper *stepper_create(solver_kind solver, double tolerance, bool dissipates);
void stepper_destroy(stepper *stepper);

// The state a time `ahead` > 0 into the flight. Sets workspace->stepper_failed if GSL gives up.
flight_point stepper_fly(workspace *workspace, const ball_state *ball, double ahead);

#endif
