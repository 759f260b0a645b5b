// A soft wall of stiffness k, at a depth d > 0 behind its face:
//     U = k d,   F = k along the normal,   power = F times the wall's normal speed
#ifndef PHYSICS_WALL_POTENTIAL_H
#define PHYSICS_WALL_POTENTIAL_H

#include "physics/tangent.h"

// The force is the same at every depth, which is what gives a contact its closed form.
static inline double wall_force(double stiffness) {
    return stiffness;
}

static inline real wall_energy(double stiffness, real depth) {
    return wall_force(stiffness) * depth;
}

// What a neighbour in the same wall feels more: a force of the same size, along its own normal.
static inline real_vec wall_force_change(real force, real_vec normal, real curvature,
                                         tangent offset) {
    return real_times(force * curvature * real_cross(normal, offset.position),
                      real_left_of(normal));
}

// At a wall's face or a ridge between two walls, the potential is the same on both sides. So the
// difference of the two is the event's surface, and the jumps in the acceleration and in the power
// (per unit mass) are its derivatives. Into a still wall this gives dv -= (k / m) n n.dx / |n.v|.
static inline real kink_rate(real_vec accel_jump, real power_jump, real_vec velocity) {
    return real_dot(accel_jump, velocity) - power_jump;
}

#endif
