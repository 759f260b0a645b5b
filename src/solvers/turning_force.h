// The closed form of a flight under a force of constant size that turns at a constant rate.
#ifndef SOLVERS_TURNING_FORCE_H
#define SOLVERS_TURNING_FORCE_H

#include "base/real_vec.h"

// A force that turns through `angle` in a time s, as the complex factors by which its first value
// F gives the last one, the velocity gained (times F s / m) and the distance (times F s^2 / m).
typedef struct turning_force {
    real_vec force, velocity, position;
} turning_force;

#define TURNING_LIMIT 0.5 // the largest angle for which the series below reach rounding error

// With z = i angle these are e^z, (e^z - 1) / z and (e^z - 1 - z) / z^2. The last is summed as a
// series, since the closed form cancels, and the others follow from it.
static inline turning_force turning_force_over(real angle) {
    static const double inverse_factorials[] = {
        1.0 / 2,         1.0 / 6,          1.0 / 24,          1.0 / 120,          1.0 / 720,
        1.0 / 5040,      1.0 / 40320,      1.0 / 362880,      1.0 / 3628800,      1.0 / 39916800,
        1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200, 1.0 / 1307674368000};
    real square = -angle * angle;
    real even = real_of(inverse_factorials[12]);
    real odd = real_of(inverse_factorials[13]);
    for (int i = 10; i >= 0; i -= 2) {
        even = even * square + inverse_factorials[i];
        odd = odd * square + inverse_factorials[i + 1];
    }
    real_vec position = {even, odd * angle};
    real_vec velocity = {1 - angle * position.y, angle * position.x};
    return (turning_force){{1 - angle * velocity.y, angle * velocity.x}, velocity, position};
}

#endif
