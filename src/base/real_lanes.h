// The lane half of real.h, for a file that defines LANES as the number of doubles in a vector.
// Each function gives every lane the bits that its scalar namesake would.
#ifndef BASE_REAL_LANES_H
#define BASE_REAL_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// For the few instructions that compilers do not find by themselves. Elsewhere there are two lanes.
#ifdef __SSE2__
#include <immintrin.h>
#if LANES == 8
#define X86(name) _mm512_##name
#elif LANES == 4
#define X86(name) _mm256_##name
#else
#define X86(name) _mm_##name
#endif
#endif

typedef double real __attribute__((vector_size(LANES * sizeof(double))));
typedef __typeof__((real){0} < (real){0}) verdict; // all ones or all zeros in each lane

static inline real real_of(double value) {
    return value - (real){0};
}

static inline real pick(verdict which, real yes, real no) {
#if LANES == 2 && defined(X86) // it has no blend, and GCC would take the lanes apart
    return _mm_or_pd(_mm_and_pd((real)which, yes), _mm_andnot_pd((real)which, no));
#else
    real picked = no;
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        picked[i] = which[i] ? yes[i] : no[i];
    }
    return picked;
#endif
}

static inline real real_sqrt(real a) {
#ifdef X86
    return X86(sqrt_pd)(a);
#else
    return (real){sqrt(a[0]), sqrt(a[1])};
#endif
}

static inline real real_abs(real a) {
    return (real)((verdict)a & INT64_MAX);
}

static inline real real_min(real a, real b) {
#ifdef X86
    return X86(min_pd)(a, b);
#else
    return pick(a < b, a, b);
#endif
}

static inline real real_max(real a, real b) {
#ifdef X86
    return X86(max_pd)(a, b);
#else
    return pick(a > b, a, b);
#endif
}

// Bit i is set if lane i is true.
static inline unsigned lane_bits(verdict which) {
#if LANES == 8
    return _mm512_movepi64_mask((__m512i)which);
#elif defined(X86)
    return X86(movemask_pd)((real)which);
#else
    return (unsigned)((which[0] & 1) | (which[1] & 2));
#endif
}

static inline bool any(verdict which) {
    return lane_bits(which);
}

static inline real real_load(const double *from) {
    real value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void real_store(double *to, real value) {
    memcpy(to, &value, sizeof value);
}

#endif
