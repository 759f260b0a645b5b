// The field: the sum of the laws that act on a ball between the walls.
//     a = field_load_at(x, v, t).accel + friction,   U = m field_potential(x, t)
// Solvers ask here, so a new force is a file, a member and a term in each sum. Friction stands
// apart, since on a ball at rest it depends on all the other forces.
#ifndef PHYSICS_FIELD_H
#define PHYSICS_FIELD_H

#include "physics/drag.h"
#include "physics/friction.h"
#include "physics/gravity.h"
#include "physics/magnetic.h"
#include "physics/potential.h"

typedef struct force_field {
    vec2 gravity;
    double magnetic, drag, friction;
    potential *potential;  // NULL for none
    double usual_strength; // of all but gravity, on the scene's balls
} force_field;

static inline bool field_dissipates(const force_field *field) {
    return field->drag > 0 || field->friction > 0;
}

static inline bool field_is_steady(const force_field *field) {
    return !field->potential || potential_is_steady(field->potential);
}

static inline bool field_keeps_energy(const force_field *field) {
    return !field_dissipates(field) && field_is_steady(field);
}

// Whether a ball's energy depends on where it is.
static inline bool field_has_potential(const force_field *field) {
    return field->potential || taxicab(field->gravity) > 0;
}

// Whether the acceleration is the same for every ball, place and time, so flights are parabolas.
static inline bool field_is_uniform(const force_field *field) {
    return field->magnetic == 0 && !field_dissipates(field) && !field->potential;
}

// That acceleration, or in any other field the part that is the same for all.
static inline vec2 field_uniform_accel(const force_field *field) {
    return gravity_accel(field->gravity);
}

// Whether flights are straight.
static inline bool field_is_zero(const force_field *field) {
    return field_is_uniform(field) && taxicab(field_uniform_accel(field)) == 0;
}

// Whether they are circles.
static inline bool field_is_magnetic_alone(const force_field *field) {
    return field->magnetic != 0 && !field_dissipates(field) && !field_has_potential(field);
}

// Whether it exerts no torque about a point, but for the magnetic one, which L can take in.
static inline bool field_is_central(const force_field *field, vec2 center, box region) {
    return taxicab(field->gravity) == 0 &&
           (!field->potential || potential_is_central(field->potential, center, region));
}

// About the largest acceleration, for choosing scales and steps.
static inline double field_strength(const force_field *field) {
    return norm(field_uniform_accel(field)) + field->usual_strength;
}

// The part of the acceleration that is linear in the velocity. `cyclotron` is the ball's own.
static inline real_vec field_velocity_accel(const force_field *field, double cyclotron,
                                            real_vec velocity) {
    return real_add_times(magnetic_accel(cyclotron, velocity), real_of(1),
                          drag_accel(field->drag, velocity));
}

// The size of that, over the speed.
static inline double field_velocity_rate(const force_field *field, double cyclotron) {
    return norm((vec2){field->drag, cyclotron});
}

// All per unit mass.
typedef struct field_load {
    real_vec accel;
    real power, loss; // the rates at which it works and takes energy, for the ledger
} field_load;

static inline field_load field_load_at(const force_field *field, double cyclotron,
                                       real_vec position, real_vec velocity, real time) {
    field_load load = {real_add_times(real_vec_of(field_uniform_accel(field)), real_of(1),
                                      field_velocity_accel(field, cyclotron, velocity)),
                       real_of(0), -real_dot(drag_accel(field->drag, velocity), velocity)};
    for (int i = 0; field->potential && i < LANE_COUNT; i++) {
        vec2 place = {LANE(position.x, i), LANE(position.y, i)};
        potential_pull pull = potential_pull_at(field->potential, place, LANE(time, i));
        LANE(load.accel.x, i) += pull.accel.x;
        LANE(load.accel.y, i) += pull.accel.y;
        LANE(load.power, i) = pull.power;
    }
    return load;
}

// The derivative of field_load_at's acceleration along an offset, for the tangent map.
static inline real_vec field_accel_change(const force_field *field, double cyclotron,
                                          real_vec position, real time, tangent offset) {
    real_vec change = field_velocity_accel(field, cyclotron, offset.velocity);
    for (int i = 0; field->potential && i < LANE_COUNT; i++) {
        vec2 more = potential_accel_change(
            field->potential, (vec2){LANE(position.x, i), LANE(position.y, i)}, LANE(time, i),
            (vec2){LANE(offset.position.x, i), LANE(offset.position.y, i)});
        LANE(change.x, i) += more.x;
        LANE(change.y, i) += more.y;
    }
    return change;
}

// Per unit mass.
static inline real field_potential(const force_field *field, real_vec position, real time) {
    real sum = gravity_potential(field->gravity, position);
    for (int i = 0; field->potential && i < LANE_COUNT; i++) {
        LANE(sum, i) += potential_value(
            field->potential, (vec2){LANE(position.x, i), LANE(position.y, i)}, LANE(time, i));
    }
    return sum;
}

#endif
