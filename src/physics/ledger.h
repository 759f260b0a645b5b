// The energy ledger:
//     E = m v.v / 2 + the field's potential + the soft walls'
//     drift = |end - start - work + lost| / the largest kinetic energy seen
// Work and loss come from the laws, never from a difference of energies, so drift is a real check.
#ifndef PHYSICS_LEDGER_H
#define PHYSICS_LEDGER_H

#include "physics/field.h"

static inline real kinetic_energy(real mass, real_vec velocity) {
    return 0.5 * mass * real_dot(velocity, velocity);
}

// All but the soft walls' potential.
static inline real ball_energy(const force_field *field, real mass, real_vec position,
                               real_vec velocity, real time) {
    return mass * (kinetic_energy(real_of(1), velocity) + field_potential(field, position, time));
}

static inline double ledger_drift(double start, double end, double work, double lost,
                                  double peak_kinetic) {
    return peak_kinetic > 0 ? fabs(end - start - work + lost) / peak_kinetic : 0;
}

// E - w L, which walls that all spin at w conserve in a central field. L is about their pivot, and
// has the magnetic field's part in it.
static inline real jacobi_integral(real energy, double spin, real angular_momentum) {
    return energy - spin * angular_momentum;
}

#endif
