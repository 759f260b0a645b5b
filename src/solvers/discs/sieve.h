// Picks out the few neighbours that a ball is on course to hit, a vector of them at a time. The
// test is generous and the exact one follows, so the vector width changes no result.
#ifndef SOLVERS_DISCS_SIEVE_H
#define SOLVERS_DISCS_SIEVE_H

#include "solvers/discs/disc.h"

enum { MOST_LANES = 8, SIEVE_SIZE = 64 };

// A ball at one moment.
typedef struct sighting {
    instant time;
    motion motion;
    double radius;
    vec2 gravity;
    double horizon; // later meetings are of no interest
} sighting;

// Sets bit i if candidate i may hit the ball in time, as long as only gravity acts on them. There
// are up to SIEVE_SIZE candidates; the list is read on to the end of a vector, and must name balls
// there too.
typedef uint64_t sieve(const disc *discs, const sighting *ball, const int *candidates,
                       size_t count);
sieve sieve_2, sieve_4, sieve_8;

// The widest that the processor can run.
static inline sieve *fastest_sieve(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq")) {
        return sieve_8;
    }
    if (__builtin_cpu_supports("avx2")) {
        return sieve_4;
    }
#endif
    return sieve_2;
}

#endif
