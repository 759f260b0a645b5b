// Elementary functions of reals. The C library has none for vectors that give the same bits at
// every width, so lanes sum series, to within a few units in the last place.
#ifndef BASE_REAL_FUNCTIONS_H
#define BASE_REAL_FUNCTIONS_H

#include "base/real_vec.h"

#ifdef LANES

// The sum of square^k / (2k + 1), for |square| up to tan^2 of 15 degrees.
static inline real odd_inverses_series(real square) {
    real fourth = square * square;
    real even = real_of(0);
    real odd = real_of(0);
#pragma GCC unroll 7
    for (int k = 12; k >= 0; k -= 2) {
        even = even * fourth + (k > 0 ? 1.0 / (2 * k + 1) : 0);
        odd = odd * fourth + 1.0 / (2 * k + 3);
    }
    return 1 + (even + square * odd);
}

// Of a normal number. With a = 2^e m and m near 1:  log a = e log 2 + 2 atanh((m - 1) / (m + 1))
static inline real real_log(real a) {
    enum { MANTISSA = 52, BIAS = 1023 };
    verdict biased = (verdict)(a * M_SQRT2) >> MANTISSA;
    real m = (real)((verdict)a - (biased - BIAS) * (INT64_C(1) << MANTISSA));
    real e = (real)(biased | (verdict)real_of(0x1p52)) - (0x1p52 + BIAS);
    real ratio = (m - 1) / (m + 1);
    return e * M_LN2 + 2 * ratio * odd_inverses_series(ratio * ratio);
}

// For an angle from 0 to 75 degrees, which it takes from the nearest multiple of 30.
static inline real real_atan(real a) {
    verdict is_small = a < 0.2679;
    real tangent = pick(a < 1, real_of(0.57735026918962573), real_of(1.7320508075688772));
    real angle = pick(a < 1, real_of(0.52359877559829882), real_of(1.0471975511965976));
    real rest = pick(is_small, a, (a - tangent) / (1 + a * tangent));
    return pick(is_small, real_of(0), angle) + rest * odd_inverses_series(-rest * rest);
}

// (cos, sin) of an angle of up to 2 radians. Every fourth term has the same sign, and the four sums
// run side by side.
static inline real_vec real_turn(real angle) {
    static const double factorials[][4] = {
        {2, 6, 24, 120},
        {720, 5040, 40320, 362880},
        {3628800, 39916800, 479001600, 6227020800.0},
        {87178291200.0, 1307674368000.0, 20922789888000.0, 355687428096000.0},
        {6402373705728000.0, 121645100408832000.0, 2432902008176640000.0, 51090942171709440000.0},
        {1124000727777607680000.0, 25852016738884976640000.0, 620448401733239439360000.0,
         15511210043330985984000000.0}};
    real square = angle * angle;
    real sums[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        sums[i] = real_of(1 / factorials[5][i]);
#pragma GCC unroll 5
        for (int k = 4; k >= 0; k--) {
            sums[i] = sums[i] * (square * square) + 1 / factorials[k][i];
        }
    }
    return (real_vec){1 - square * (sums[0] - square * sums[2]),
                      angle - angle * square * (sums[1] - square * sums[3])};
}

#else

static inline real real_log(real a) {
    return log(a);
}

#endif

#endif
