// Linear drag:  a = -g v,  which takes the power m g v.v
// The force is linear in v, so it is its own derivative.
#ifndef PHYSICS_DRAG_H
#define PHYSICS_DRAG_H

#include "base/real_vec.h"

static inline real_vec drag_accel(double drag, real_vec velocity) {
    return real_times(real_of(-drag), velocity);
}

#endif
