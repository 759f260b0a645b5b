// The number type that the laws of motion are written in: one double, or one for each lane.
#ifndef BASE_REAL_H
#define BASE_REAL_H

#include <math.h>
#include <stdbool.h>

#ifdef LANES
#include "base/real_lanes.h"
#else

typedef double real;
typedef bool verdict; // what comparing two reals gives; combine with & and |

static inline real real_of(double value) {
    return value;
}

static inline real pick(verdict which, real yes, real no) {
    return which ? yes : no;
}

static inline real real_sqrt(real a) {
    return sqrt(a);
}

static inline real real_abs(real a) {
    return fabs(a);
}

static inline real real_min(real a, real b) {
    return pick(a < b, a, b);
}

static inline real real_max(real a, real b) {
    return pick(a > b, a, b);
}

static inline bool any(verdict which) {
    return which;
}

#endif

// For what has to be worked out one lane at a time.
enum { LANE_COUNT = sizeof(real) / sizeof(double) }; // NOLINT(bugprone-sizeof-expression)
#define LANE(value, i) (((double *)&(value))[i])

#endif
