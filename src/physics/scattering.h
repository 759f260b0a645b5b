// Rough walls, which send a ball off at random. A gas at rest crosses a line at the rate
// (n.w) f(w), so with w the velocity that the wall sees and s along it:
//     Lambert's law:  |w| is kept, and s.w / |w| is uniform in (-1, 1)
//     a heat bath:    s.w is normal with variance kT / m, and m (n.w)^2 / 2 is exponential, mean kT
// Both leave the Maxwell distribution as it is. Being random, they have no tangent map.
#ifndef PHYSICS_SCATTERING_H
#define PHYSICS_SCATTERING_H

#include "base/random.h"
#include "physics/ledger.h"

static inline vec2 lambert_velocity(random_stream *chance, vec2 normal, double speed) {
    double sine = random_between(chance, -1, 1);
    return times(speed, rotate(normal, (vec2){sqrt(1 - sine * sine), sine}));
}

// The speed of a Rayleigh distribution.
static inline double thermal_speed(random_stream *chance, double temperature, double mass) {
    return sqrt(-2 * temperature / mass * log1p(-random_between(chance, 0, 1)));
}

static inline vec2 thermal_velocity(random_stream *chance, vec2 normal, double temperature,
                                    double mass) {
    double across = thermal_speed(chance, temperature, mass);
    double along = thermal_speed(chance, temperature, mass); // Box and Muller's method
    return rotate(normal, (vec2){across, along * random_direction(chance).x});
}

// Of a wall at the velocity u, which turns w into w': work = m u.(w' - w).
static inline double scattering_work(double mass, vec2 wall_velocity, vec2 before, vec2 after) {
    return mass * dot(wall_velocity, sub(after, before));
}

static inline double scattering_heat(double mass, vec2 before, vec2 after) {
    return kinetic_energy(mass, after) - kinetic_energy(mass, before);
}

#endif
