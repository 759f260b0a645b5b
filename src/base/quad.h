// Four floats that are worked on at once. Emscripten turns SSE2 into WebAssembly's own vectors.
#ifndef BASE_QUAD_H
#define BASE_QUAD_H

#include <math.h>
#include <stddef.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

// No more aligned than what malloc returns.
typedef float quad __attribute__((vector_size(16), aligned(_Alignof(max_align_t))));
typedef int quad_mask __attribute__((vector_size(16)));

static inline quad quad_of(double value) {
    float rounded = (float)value;
    return (quad){rounded, rounded, rounded, rounded};
}

static inline quad quad_pick(quad_mask which, quad yes, quad no) {
    return (quad)((which & (quad_mask)yes) | (~which & (quad_mask)no));
}

// With a NaN these two return b.
static inline quad quad_min(quad a, quad b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return quad_pick(a < b, a, b);
#endif
}

static inline quad quad_max(quad a, quad b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return quad_pick(a > b, a, b);
#endif
}

static inline quad quad_sqrt(quad a) {
#ifdef __SSE2__
    return _mm_sqrt_ps(a);
#else
    return (quad){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

// Bit i is set where lane i is.
static inline unsigned bits_of(quad_mask mask) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((quad)mask);
#else
    mask &= (quad_mask){1, 2, 4, 8};
    return (unsigned)(mask[0] | mask[1] | mask[2] | mask[3]);
#endif
}

#endif
