// Term k of the soft walls' force and power. Only taylor.c includes this.
#ifndef SOLVERS_FLIGHT_TAYLOR_WALLS_H
#define SOLVERS_FLIGHT_TAYLOR_WALLS_H

#include "solvers/flight/taylor.h"

// What a flight may have. The loop over the terms is compiled for the commonest mixes, and once for
// all.
typedef enum feature {
    HAS_POTENTIAL = 1 << 0,
    HAS_BODIES = 1 << 1,
    HAS_SPRINGS = 1 << 2, // straight, of the exponent 2
    HAS_OTHER_WALLS = 1 << 3,
    HAS_VELOCITY_FORCES = 1 << 4,
    HAS_LOSS = 1 << 5,
    HAS_MORE_MOTION = 1 << 6, // than that of one body which turns about a fixed center
    HAS_ALL = (1 << 7) - 1,
} feature;

static ALWAYS_INLINE int last_of(int count, int k) {
    return count <= k ? count - 1 : k;
}

static ALWAYS_INLINE void add_path_term(unsigned features, body_series *body,
                                        const plane_term *position, int k) {
    const pose_series *pose = &body->pose;
    body->arm[k] = k < (features & HAS_MORE_MOTION ? pose->center_count : 1)
                       ? position[k] - pose->center[k]
                       : position[k];
    body->path[k] = series_unrotate(
        plane_convolution(pose->turn, body->arm, 0, last_of(pose->turn_count, k), k));
    if (features & (HAS_SPRINGS | HAS_OTHER_WALLS) && k > 0) {
        body->push[k] = (plane_term){0, 0};
        body->lever[k] = 0;
    }
}

// Term k of the unit vector along a series of vectors. Returns that of their length.
static inline double add_unit_term(const plane_term *vector, double *square, double *inverse,
                                   plane_term *unit, int k) {
    square[k] = series_dot(plane_convolution(vector, vector, 0, k, k));
    inverse[k] = k == 0 ? 1 / sqrt(square[0]) : series_power(square, -0.5, inverse, k);
    unit[k] = series_times(inverse, k + 1, vector, k);
    return series_product(square, inverse, k);
}

// The law of wall_potential.h, for a whole exponent. Returns the push if the wall is still.
static ALWAYS_INLINE plane_term add_wall_term(unsigned features, wall_series *self, double radius,
                                              const plane_term *position, int k) {
    const wall *wall = self->wall;
    body_series *body = features & HAS_BODIES ? self->body : NULL;
    bool is_straight = !(features & HAS_OTHER_WALLS) || wall_is_straight(wall);
    int power = features & HAS_OTHER_WALLS ? self->power : 1;
    plane_term place = body ? body->path[k] : position[k];
    double scale = body ? term_or_zero(&body->pose.scale, k) : k == 0;
    double depth;
    if (is_straight) {
        depth = scale * wall->offset - dot(wall->normal, vec_of(place));
    } else {
        self->arm[k] = place - scale * term_of(wall->center);
        double distance = add_unit_term(self->arm, self->square, self->inverse, self->normal, k);
        depth = wall->side * (scale * wall->radius - distance);
    }
    self->depths[0][k] = k == 0 ? depth + radius : depth;
    for (int i = 1; i < power; i++) {
        self->depths[i][k] = series_product(self->depths[i - 1], self->depths[0], k);
    }
    double strength = self->strength;
    double size = strength * (power > 0 ? self->depths[power - 1][k] : k == 0);
    plane_term push;
    double lever;
    if (is_straight) {
        push = size * term_of(wall->normal);
        lever = size * wall->offset;
    } else {
        push = wall->side * strength *
               (power > 0 ? series_times(self->depths[power - 1], k + 1, self->normal, k)
                          : self->normal[k]);
        lever = dot(vec_of(push), wall->center) + size * wall->side * wall->radius;
    }
    if (!body) {
        return push;
    }
    body->push[k] += push;
    body->lever[k] += lever;
    return (plane_term){0, 0};
}

static ALWAYS_INLINE double short_product(const short_series *a, const double *b, int k) {
    double sum = 0;
    for (int j = last_of(a->count, k); j >= 0; j--) {
        sum += a->terms[j] * b[k - j];
    }
    return sum;
}

// The push as the scene sees it, and its power:  pull . drift + torque spin + lever growth
static ALWAYS_INLINE field_load add_pull_term(unsigned features, body_series *body, int k) {
    const pose_series *pose = &body->pose;
    if (features & (HAS_SPRINGS | HAS_OTHER_WALLS)) {
        body->pull[k] = series_rotate(
            plane_convolution(pose->turn, body->push, 0, last_of(pose->turn_count, k), k));
        body->torque[k] = series_cross(plane_convolution(body->path, body->push, 0, k, k));
    } else {
        plane_term turn = k < pose->turn_count ? pose->turn[k] : (plane_term){0, 0};
        body->pull[k] = series_rotate(plane_product(turn, body->push[0]));
        body->torque[k] = series_cross(plane_product(body->path[k], body->push[0]));
    }
    double power = short_product(&pose->spin, body->torque, k);
    if (features & HAS_MORE_MOTION) {
        power += short_product(&pose->growth, body->lever, k) +
                 series_dot(plane_convolution(pose->drift, body->pull, 0,
                                              last_of(pose->center_count - 1, k), k));
    }
    return (field_load){vec_of(body->pull[k]), power, 0};
}

#endif
