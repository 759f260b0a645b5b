// The variational equations of one flight: how tangent vectors move while the contacts are frozen.
#ifndef SOLVERS_FLIGHT_VARIATION_H
#define SOLVERS_FLIGHT_VARIATION_H

#include "solvers/flight/force.h"
#include "solvers/tangent_frame.h"

// A state a time `ahead` into the ball's flight.
typedef struct orbit_point {
    double ahead;
    vec2 position, velocity, accel;
} orbit_point;

wall_approach approach_to(workspace *workspace, const ball_state *ball, const wall *wall,
                          const orbit_point *point);

// Carries vectors from the start of the flight to a time `ahead`, having dropped whatever part of
// them a constraint forbids. Sets workspace->stepper_failed if GSL gives up.
void variation_fly(workspace *workspace, const ball_state *ball, double ahead, tangent *vectors,
                   int count);

// The workspace gets its own when a flight first needs it. NULL is allowed.
void variation_stepper_destroy(variation_stepper *stepper);

#endif
