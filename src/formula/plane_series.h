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

// These two sum the even and the odd terms apart, as E(s^2) + s O(s^2), which halves the wait.
static ALWAYS_INLINE plane_term series_sum(const plane_term *terms, int count, double s) {
    plane_term even = count % 2 ? terms[count - 1] : (plane_term){0, 0};
    plane_term odd = {0, 0};
    for (int k = count / 2 * 2 - 2; k > 0; k -= 2) {
        even = even * (s * s) + terms[k];
        odd = odd * (s * s) + terms[k + 1];
    }
    return terms[0] + s * (terms[1] + s * (even + s * odd));
}

// A sum and its first two derivatives by the time, which is s / rate.
typedef struct series_point {
    vec2 position, velocity, accel;
} series_point;

typedef struct horner_sums {
    plane_term value, first, half_second;
} horner_sums;

static ALWAYS_INLINE horner_sums with_term(horner_sums sum, double s, plane_term term) {
    return (horner_sums){sum.value * s + term, sum.first * s + sum.value,
                         sum.half_second * s + sum.first};
}

static ALWAYS_INLINE series_point series_point_of(const plane_term *terms, int count, double s,
                                                  double rate) {
    double q = s * s;
    horner_sums even = {.value = count % 2 ? terms[count - 1] : (plane_term){0, 0}};
    horner_sums odd = {.value = {0, 0}};
    for (int k = count / 2 * 2 - 2; k >= 0; k -= 2) {
        even = with_term(even, q, terms[k]);
        odd = with_term(odd, q, terms[k + 1]);
    }
    plane_term first = even.first + s * odd.first;
    plane_term second =
        2 * first + 4 * s * odd.first + 8 * q * (even.half_second + s * odd.half_second);
    return (series_point){vec_of(even.value + s * odd.value),
                          vec_of(rate * (2 * s * first + odd.value)), vec_of(rate * rate * second)};
}

#endif
