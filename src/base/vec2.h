// Plane vectors, as values.
#ifndef BASE_VEC2_H
#define BASE_VEC2_H

#include <carom/base.h>

#include <math.h>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

typedef carom_vec2 vec2;

// Unlike fmin and fmax, each is one instruction. With a NaN they return b.
static inline double lesser(double a, double b) {
#ifdef __wasm_simd128__ // where only vectors have it
    return wasm_f64x2_extract_lane(wasm_f64x2_pmin(wasm_f64x2_splat(b), wasm_f64x2_splat(a)), 0);
#else
    return a < b ? a : b;
#endif
}

static inline double greater(double a, double b) {
#ifdef __wasm_simd128__
    return wasm_f64x2_extract_lane(wasm_f64x2_pmax(wasm_f64x2_splat(b), wasm_f64x2_splat(a)), 0);
#else
    return a > b ? a : b;
#endif
}

static inline bool same_point(vec2 a, vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static inline vec2 add(vec2 a, vec2 b) {
    return (vec2){a.x + b.x, a.y + b.y};
}

static inline vec2 sub(vec2 a, vec2 b) {
    return (vec2){a.x - b.x, a.y - b.y};
}

static inline vec2 times(double s, vec2 a) {
    return (vec2){s * a.x, s * a.y};
}

// a + s b
static inline vec2 add_times(vec2 a, double s, vec2 b) {
    return (vec2){a.x + s * b.x, a.y + s * b.y};
}

// Where a point is after a time at a constant acceleration.
static inline vec2 parabola_at(vec2 start, vec2 velocity, vec2 accel, double time) {
    return add_times(start, time, add_times(velocity, 0.5 * time, accel));
}

static inline double dot(vec2 a, vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double cross(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline double norm(vec2 a) {
    return sqrt(dot(a, a));
}

// |x| + |y|: within a factor of 1.5 of the norm, which is close enough to size a rounding error.
static inline double taxicab(vec2 a) {
    return fabs(a.x) + fabs(a.y);
}

static inline vec2 unit(vec2 a) {
    double length = norm(a);
    return (vec2){a.x / length, a.y / length};
}

// A quarter turn counter-clockwise.
static inline vec2 left_of(vec2 a) {
    return (vec2){-a.y, a.x};
}

// `turn` is (cos, sin) of the angle.
static inline vec2 rotate(vec2 turn, vec2 a) {
    return (vec2){turn.x * a.x - turn.y * a.y, turn.y * a.x + turn.x * a.y};
}

static inline vec2 unrotate(vec2 turn, vec2 a) {
    return (vec2){dot(turn, a), cross(turn, a)};
}

#endif
