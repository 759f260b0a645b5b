// Gravity:  a = g,  U / m = -g.x
#ifndef PHYSICS_GRAVITY_H
#define PHYSICS_GRAVITY_H

#include "base/real_vec.h"

static inline vec2 gravity_accel(vec2 gravity) {
    return gravity;
}

// Per unit mass.
static inline real gravity_potential(vec2 gravity, real_vec position) {
    return -real_dot(real_vec_of(gravity_accel(gravity)), position);
}

#endif
