// Taylor series of plane vectors. A term keeps its x and y side by side in one register.
#ifndef FORMULA_PLANE_SERIES_H
#define FORMULA_PLANE_SERIES_H

#include "formula/series.h"

typedef double plane_term __attribute__((vector_size(16)));
typedef plane_term plane_series[MOST_TERMS + 1];

// A term of a series that converges quickly adds nothing at this share of the sum.
#define ROUNDING_SHARE 0x1p-54

static inline plane_term term_of(vec2 a) {
    return (plane_term){a.x, a.y};
}

static inline vec2 vec_of(plane_term a) {
    return (vec2){a[0], a[1]};
}

static inline plane_term term_abs(plane_term a) {
    typedef long long bits __attribute__((vector_size(16)));
    return (plane_term)((bits)a & 0x7fffffffffffffff);
}

static inline double term_size(plane_term a) {
    return term_abs(a)[0] + term_abs(a)[1];
}

// The sums of a[j] b[k - j] over j from `first` to `last`: of x x and y y, and of x y and y x.
typedef struct plane_products {
    plane_term straight, crossed;
} plane_products;

static inline plane_products plane_product(plane_term a, plane_term b) {
    return (plane_products){a * b, a * (plane_term){b[1], b[0]}};
}

static ALWAYS_INLINE plane_products plane_convolution(const plane_term *a, const plane_term *b,
                                                      int first, int last, int k) {
    plane_products sum = {{0, 0}, {0, 0}};
    for (int j = last; j >= first; j--) {
        plane_products more = plane_product(a[j], b[k - j]);
        sum = (plane_products){sum.straight + more.straight, sum.crossed + more.crossed};
    }
    return sum;
}

// Each of these takes such sums for term k of its namesake in vec2.h.
static inline double series_dot(plane_products sum) {
    return sum.straight[0] + sum.straight[1];
}

static inline double series_cross(plane_products sum) {
    return sum.crossed[0] - sum.crossed[1];
}

static inline plane_term series_rotate(plane_products sum) {
    return (plane_term){sum.straight[0] - sum.straight[1], sum.crossed[0] + sum.crossed[1]};
}

static inline plane_term series_unrotate(plane_products sum) {
    return (plane_term){series_dot(sum), series_cross(sum)};
}

// Term k of a b, where a has only `count` terms.
static ALWAYS_INLINE plane_term series_times(const double *a, int count, const plane_term *b,
                                             int k) {
    plane_term sum = {0, 0};
    for (int j = count <= k ? count - 1 : k; j >= 0; j--) {
        sum += a[j] * b[k - j];
    }
    return sum;
}

#endif
