// Plane vectors of reals: a vec2, or one for each lane.
#ifndef BASE_REAL_VEC_H
#define BASE_REAL_VEC_H

#include "base/real.h"
#include "base/vec2.h"

#ifdef LANES
typedef struct real_vec {
    real x, y;
} real_vec;
#else
typedef vec2 real_vec;
#endif

static inline real_vec real_vec_of(vec2 a) {
    return (real_vec){real_of(a.x), real_of(a.y)};
}

static inline real_vec real_vec_pick(verdict which, real_vec yes, real_vec no) {
    return (real_vec){pick(which, yes.x, no.x), pick(which, yes.y, no.y)};
}

static inline real_vec real_times(real s, real_vec a) {
    return (real_vec){s * a.x, s * a.y};
}

// a + s b
static inline real_vec real_add_times(real_vec a, real s, real_vec b) {
    return (real_vec){a.x + s * b.x, a.y + s * b.y};
}

static inline real real_dot(real_vec a, real_vec b) {
    return a.x * b.x + a.y * b.y;
}

static inline real real_cross(real_vec a, real_vec b) {
    return a.x * b.y - a.y * b.x;
}

static inline real_vec real_left_of(real_vec a) {
    return (real_vec){-a.y, a.x};
}

// `turn` is (cos, sin) of the angle, or any complex factor.
static inline real_vec real_rotate(real_vec turn, real_vec a) {
    return (real_vec){turn.x * a.x - turn.y * a.y, turn.y * a.x + turn.x * a.y};
}

static inline real_vec real_unrotate(real_vec turn, real_vec a) {
    return (real_vec){real_dot(turn, a), real_cross(turn, a)};
}

#endif
