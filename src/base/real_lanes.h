// The lane half of real.h, for a file that defines LANES as the number of doubles in a vector.
// Each function gives every lane the bits that its scalar namesake would.
#ifndef BASE_REAL_LANES_H
#define BASE_REAL_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

typedef double real __attribute__((vector_size(LANES * sizeof(double))));
typedef __typeof__((real){0} < (real){0}) verdict; // all ones or all zeros in each lane

// The compiler makes one instruction of such a loop over i.
#define EACH_LANE _Pragma("omp simd") for (int i = 0; i < LANES; i++)

static inline real real_of(double value) {
    return value - (real){0};
}

static inline real pick(verdict which, real yes, real no) {
#if LANES == 2 && defined(__SSE2__) // it has no blend, and GCC would take the lanes apart
    return _mm_or_pd(_mm_and_pd((real)which, yes), _mm_andnot_pd((real)which, no));
#else
    real picked = no;
    EACH_LANE {
        picked[i] = which[i] ? yes[i] : no[i];
    }
    return picked;
#endif
}

static inline real real_sqrt(real a) {
    real root = a;
    EACH_LANE {
        root[i] = sqrt(a[i]);
    }
    return root;
}

static inline real real_abs(real a) {
    return (real)((verdict)a & INT64_MAX);
}

static inline real real_min(real a, real b) {
#if LANES == 2 && defined(__SSE2__)
    return _mm_min_pd(a, b);
#else
    real result = b;
    EACH_LANE {
        result[i] = a[i] < b[i] ? a[i] : b[i];
    }
    return result;
#endif
}

static inline real real_max(real a, real b) {
#if LANES == 2 && defined(__SSE2__)
    return _mm_max_pd(a, b);
#else
    real result = b;
    EACH_LANE {
        result[i] = a[i] > b[i] ? a[i] : b[i];
    }
    return result;
#endif
}

// Bit i is set if lane i is true.
static inline unsigned lane_bits(verdict which) {
#if LANES == 8 // GCC does not find these two by itself
    return _mm512_movepi64_mask((__m512i)which);
#elif LANES == 4
    return _mm256_movemask_pd((__m256d)which);
#else
    return (unsigned)((which[0] & 1) | (which[1] & 2));
#endif
}

static inline bool any(verdict which) {
    return LANES == 2 ? which[0] | which[1] : lane_bits(which);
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
