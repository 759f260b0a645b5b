// The length of a flight at a constant acceleration g. With the velocity's parts a along g and c
// across it, that is the integral of sqrt(a^2 + c^2) da / g:
//     [a |v| + c^2 log(a + |v|)] / 2g
#ifndef GEOMETRY_PARABOLA_LENGTH_H
#define GEOMETRY_PARABOLA_LENGTH_H

#include "base/real_functions.h"
#include "base/real_vec.h"

static inline real parabola_length(real_vec velocity, vec2 accel, real time) {
    real_vec middle = real_add_times(velocity, 0.5 * time, real_vec_of(accel));
    real speed = real_sqrt(real_dot(middle, middle));
    double pull = norm(accel);
    verdict bends = pull * time > 1e-5 * speed; // otherwise the two ends would cancel
    if (!any(bends)) {
        return time * speed;
    }
    real_vec turned = real_unrotate(real_vec_of(times(1 / pull, accel)), velocity);
    real square = turned.y * turned.y;
    real products[2];
    real sums[2];
    for (int end = 0; end < 2; end++) {
        real along = turned.x + end * pull * time;
        real size = real_sqrt(along * along + square);
        products[end] = along * size;
        sums[end] = pick(along < 0, square / (size - along), size + along);
    }
    real logarithm = real_log(pick(sums[0] > 1e-100 * sums[1], sums[1] / sums[0], real_of(1)));
    return pick(bends, (products[1] - products[0] + square * logarithm) / (2 * pull), time * speed);
}

#endif
