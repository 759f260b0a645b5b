// A soft wall of stiffness k, at a depth d > 0 behind its face:
//     U = k d,   F = k along the normal,   power = F times the wall's normal speed
#ifndef PHYSICS_WALL_POTENTIAL_H
#define PHYSICS_WALL_POTENTIAL_H

#include "base/real.h"

// The force is the same at every depth, which is what gives a contact its closed form.
static inline double wall_force(double stiffness) {
    return stiffness;
}

static inline real wall_energy(double stiffness, real depth) {
    return wall_force(stiffness) * depth;
}

#endif
