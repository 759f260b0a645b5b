// A soft wall of stiffness k and exponent p, at a depth d > 0 behind its face:
//     U = k d^p / p,   F = k d^(p - 1) along the normal,   power = F times the wall's normal speed
#ifndef PHYSICS_WALL_POTENTIAL_H
#define PHYSICS_WALL_POTENTIAL_H

#include "physics/tangent.h"

// These two are for p = 1. The force is then the same at every depth, and a contact is a parabola.
static inline double wall_force(double stiffness) {
    return stiffness;
}

static inline real wall_energy(double stiffness, real depth) {
    return wall_force(stiffness) * depth;
}

// A spring's force goes on smoothly just outside its face, where rounding may leave a ball.
static inline real depth_power(real depth, double power) {
    for (int i = 0; power != 1 && i < LANE_COUNT; i++) {
        double d = LANE(depth, i);
        LANE(depth, i) = power == 0 ? 1 : power == 2 ? d * d : d > 0 ? pow(d, power) : 0;
    }
    return depth;
}

static inline real wall_force_at(double stiffness, double exponent, real depth) {
    return wall_force(stiffness) * depth_power(depth, exponent - 1);
}

static inline real wall_energy_at(double stiffness, double exponent, real depth) {
    return wall_energy(stiffness, depth_power(depth, exponent) / exponent);
}

// dF / dd
static inline real wall_force_slope(double stiffness, double exponent, real depth) {
    return exponent == 1 ? real_of(0)
                         : (exponent - 1) * wall_force_at(stiffness, exponent - 1, depth);
}

// The force just inside the face. A ball that presses with less rests on the wall.
static inline double wall_strength(double stiffness, double exponent) {
    return exponent == 1 ? wall_force(stiffness) : 0;
}

// How deep a ball goes that brings this energy.
static inline double wall_depth_at(double stiffness, double exponent, double energy) {
    double power = exponent * energy / wall_force(stiffness);
    return exponent == 1 ? power : exponent == 2 ? sqrt(power) : pow(power, 1 / exponent);
}

// What a neighbour in the same wall feels more: the force of its own depth, along its own normal.
static inline real_vec wall_force_change(real force, real slope, real_vec normal, real curvature,
                                         tangent offset) {
    real_vec turned =
        real_times(force * curvature * real_cross(normal, offset.position), real_left_of(normal));
    return real_add_times(turned, -slope * real_dot(normal, offset.position), normal);
}

// At a wall's face or a ridge between two walls, the potential is the same on both sides. So the
// difference of the two is the event's surface, and the jumps in the acceleration and in the power
// (per unit mass) are its derivatives. Into a still wall this gives dv -= (k / m) n n.dx / |n.v|.
static inline real kink_rate(real_vec accel_jump, real power_jump, real_vec velocity) {
    return real_dot(accel_jump, velocity) - power_jump;
}

#endif
