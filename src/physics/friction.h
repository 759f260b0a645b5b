// Coulomb friction with a floor that stands still:  a = -f v / |v|,  which takes the power m f |v|
// A ball at rest stays so while the other forces come to no more than m f.
#ifndef PHYSICS_FRICTION_H
#define PHYSICS_FRICTION_H

#include "physics/tangent.h"

#include <float.h>

// `heading` is v / |v|.
static inline real_vec friction_accel(double friction, real_vec heading) {
    return real_times(real_of(-friction), heading);
}

// How much more than the others' acceleration `pull` it can hold; negative if the ball slips.
static inline real friction_reserve(double friction, real_vec pull) {
    return friction - real_sqrt(real_dot(pull, pull));
}

// Over a time step: it takes as much as it can of the acceleration that would stop the ball.
static inline real_vec friction_within(double friction, real_vec stopping) {
    real size = real_sqrt(real_dot(stopping, stopping));
    return friction_accel(friction,
                          real_times(1 / real_max(size, real_of(friction + DBL_MIN)), stopping));
}

// A neighbour feels the same, along its own heading.
static inline real_vec friction_accel_change(double friction, real_vec heading, real speed,
                                             tangent offset) {
    real turn = real_cross(heading, offset.velocity) / speed;
    return friction_accel(friction, real_times(turn, real_left_of(heading)));
}

#endif
