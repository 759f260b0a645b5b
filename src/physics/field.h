// The field: the sum of the laws that act on a ball between the walls.
//     a = field_accel(x, v, t),   U = m field_potential(x, t)
// Solvers ask here and name no force, so a new one is a file, a member and a term in each sum.
#ifndef PHYSICS_FIELD_H
#define PHYSICS_FIELD_H

#include "physics/gravity.h"
#include "physics/tangent.h"

typedef struct force_field {
    vec2 gravity;
} force_field;

// Whether the acceleration is the same for every ball, place and time, so flights are parabolas.
static inline bool field_is_uniform(const force_field *field) {
    (void)field;
    return true;
}

// That acceleration. Only for solvers that the table of fast paths keeps to uniform fields.
static inline vec2 field_uniform_accel(const force_field *field) {
    return gravity_accel(field->gravity);
}

// Whether flights are straight.
static inline bool field_is_zero(const force_field *field) {
    return field_is_uniform(field) && taxicab(field_uniform_accel(field)) == 0;
}

// About the largest acceleration, for choosing scales and steps.
static inline double field_strength(const force_field *field) {
    return norm(field_uniform_accel(field));
}

static inline real_vec field_accel(const force_field *field, real_vec position, real_vec velocity,
                                   real time) {
    (void)position, (void)velocity, (void)time;
    return real_vec_of(field_uniform_accel(field));
}

// The derivative of that along an offset, for the tangent map.
static inline real_vec field_accel_change(const force_field *field, real_vec position,
                                          real_vec velocity, real time, tangent offset) {
    (void)field, (void)position, (void)velocity, (void)time, (void)offset;
    return (real_vec){real_of(0), real_of(0)};
}

// Per unit mass.
static inline real field_potential(const force_field *field, real_vec position, real time) {
    (void)time;
    return gravity_potential(field->gravity, position);
}

#endif
