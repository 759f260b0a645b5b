// Flies a flight with one of GSL's adaptive steppers. The force is smooth over a flight, so GSL's
// error estimate can be trusted, as it cannot across the kink at a wall.
#ifndef SOLVERS_FLIGHT_STEPPER_H
#define SOLVERS_FLIGHT_STEPPER_H

#include "solvers/flight/workspace.h"

// `exact` and `taylor` get rk8pd, for what has no series. NULL if memory ran out.
stepper *stepper_create(solver_kind solver, double tolerance, bool dissipates);
void stepper_destroy(stepper *stepper);

// The state a time `ahead` > 0 into the flight. Sets workspace->stepper_failed if GSL gives up.
flight_point stepper_fly(workspace *workspace, const ball_state *ball, double ahead);

// For a flight that a search has cut to BRIEF_SPAN, as it does the steps that close in on a
// crossing: marks it if one fixed step is then exact to rounding. The second takes that step.
void stepper_check_brief(const workspace *workspace, ball_state *ball);
flight_point stepper_fly_briefly(workspace *workspace, const ball_state *ball, double ahead);

#endif
