// A uniform magnetic field B, out of the plane. With the cyclotron frequency w = q B / m:
//     a = w (vy, -vx)
// It does no work, and a positive charge turns clockwise. The force is linear in v, so it is its
// own derivative.
#ifndef PHYSICS_MAGNETIC_H
#define PHYSICS_MAGNETIC_H

#include "base/real_vec.h"

static inline double cyclotron_frequency(double magnetic, double charge, double mass) {
    return magnetic * charge / mass;
}

static inline real_vec magnetic_accel(double cyclotron, real_vec velocity) {
    return real_times(real_of(-cyclotron), real_left_of(velocity));
}

// Per unit mass: what the field adds to r x v in the angular momentum that it conserves.
static inline real magnetic_angular_momentum(double cyclotron, real_vec arm) {
    return 0.5 * cyclotron * real_dot(arm, arm);
}

#endif
