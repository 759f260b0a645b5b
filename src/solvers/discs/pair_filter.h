// Picks out the few neighbours that a ball is on course to hit, a vector of them at a time. The
// test is generous and the exact one follows, so the vector width changes no result.
#ifndef SOLVERS_DISCS_PAIR_FILTER_H
#define SOLVERS_DISCS_PAIR_FILTER_H

#include "solvers/discs/disc.h"

enum { MOST_LANES = 8, FILTER_SIZE = 64 };

// A ball at one moment.
typedef struct ball_snapshot {
    instant time;
    motion motion;
    double radius;
    vec2 gravity;
    double horizon; // later meetings are of no interest
} ball_snapshot;

// Sets bit i if candidate i may hit the ball in time, as long as only gravity acts on them. There
// are up to FILTER_SIZE candidates; the list is read on to the end of a vector, and must name balls
// there too.
typedef uint64_t pair_filter(const disc *discs, const ball_snapshot *ball, const int *candidates,
                             size_t count);
pair_filter filter_pairs_2, filter_pairs_4, filter_pairs_8;

// The widest that the processor can run.
static inline pair_filter *fastest_pair_filter(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq")) {
        return filter_pairs_8;
    }
    if (__builtin_cpu_supports("avx2")) {
        return filter_pairs_4;
    }
#endif
    return filter_pairs_2;
}

#endif
