// Four floats, which every processor that Carom runs on works on at once.
#ifndef BASE_QUAD_H
#define BASE_QUAD_H

#include <math.h>
#include <stddef.h>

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

// With a NaN these return b. The compiler makes one instruction of each loop.
static inline quad quad_min(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a[i] = a[i] < b[i] ? a[i] : b[i];
    }
    return a;
}

static inline quad quad_max(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a[i] = a[i] > b[i] ? a[i] : b[i];
    }
    return a;
}

static inline quad quad_sqrt(quad a) {
    for (int i = 0; i < 4; i++) {
        a[i] = sqrtf(a[i]);
    }
    return a;
}

// Bit i is set where lane i is.
static inline unsigned bits_of(quad_mask mask) {
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_movmskps((quad)mask);
#elif defined(__wasm_simd128__)
    return __builtin_wasm_bitmask_i32x4(mask);
#else
    mask &= (quad_mask){1, 2, 4, 8};
    return (unsigned)(mask[0] | mask[1] | mask[2] | mask[3]);
#endif
}

#endif
