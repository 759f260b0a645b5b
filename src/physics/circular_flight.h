// A free flight in a magnetic field alone is a circle. With tau = (2 / w) tan(w t / 2),
//     x = x0 + (v0 tau + a0 tau^2 / 2) / (1 + (w tau / 2)^2)
// The gap to a line or a circle is a sine of w t, so that denominator makes it a parabola in tau:
//     gap + rate tau + (accel + gap w^2 / 2) tau^2 / 2
#ifndef PHYSICS_CIRCULAR_FLIGHT_H
#define PHYSICS_CIRCULAR_FLIGHT_H

#include "physics/magnetic.h"
#include "physics/tangent.h"

static inline double magnetic_tau(double cyclotron, double time) {
    return 2 * tan(0.5 * cyclotron * time) / cyclotron;
}

// The flight is linear in the place and the velocity, so it carries a ball as it does an offset.
static inline tangent magnetic_flown(double cyclotron, tangent start, real tau) {
    real slope = 0.5 * cyclotron * tau;
    real_vec mean =
        real_add_times(start.velocity, 0.5 * tau, magnetic_accel(cyclotron, start.velocity));
    real_vec shift = real_times(tau / (1 + slope * slope), mean);
    return (tangent){real_add_times(start.position, real_of(1), shift),
                     real_add_times(start.velocity, real_of(1), magnetic_accel(cyclotron, shift))};
}

// The second derivative of that parabola.
static inline real magnetic_gap_bend(double cyclotron, real gap, real accel) {
    return accel + 0.5 * cyclotron * cyclotron * gap;
}

#endif
