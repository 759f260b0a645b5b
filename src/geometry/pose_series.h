// A rigid body's pose over a time h, as Taylor series in s = (t - start) / h.
#ifndef GEOMETRY_POSE_SERIES_H
#define GEOMETRY_POSE_SERIES_H

#include "formula/fitter.h"
#include "formula/plane_series.h"
#include "geometry/kinematics.h"

// The terms from `count` on are negligible, and are not filled in.
typedef struct short_series {
    int count;
    double terms[MOST_TERMS];
} short_series;

typedef struct pose_series {
    plane_series center, turn;
    int center_count, turn_count;
    short_series scale;
    // d/ds of the center, which has one term less, of the angle and of the scale.
    plane_series drift;
    short_series spin, growth;
} pose_series;

static inline double term_or_zero(const short_series *series, int k) {
    return k < series->count ? series->terms[k] : 0;
}

// The rate of one piece of a function of time, in powers of the piece's own x.
typedef struct rate_polynomial {
    int function, degree; // a function of 0 marks one that is not in use
    double first, last;
    // Element [k / 2][i] has the coefficients of x^i in terms k and k + 1 of its series about x.
    plane_term shifts[MOST_DEGREE / 2 + 1][MOST_DEGREE + 2];
    double bounds[MOST_DEGREE + 2]; // on each term about any x in the piece
} rate_polynomial;

enum { KEPT_RATES = 8 };

typedef struct kept_rates {
    rate_polynomial rates[KEPT_RATES];
    int next;
} kept_rates;

static inline void kept_rates_open(kept_rates *kept) {
    kept->next = 0;
    for (int i = 0; i < KEPT_RATES; i++) {
        kept->rates[i].function = 0;
    }
}

static inline bool body_is_rigid(const world *world, int body) {
    return body == STILL_BODY ||
           (world->bodies[body].edge < 0 && !body_formula(world, &world->bodies[body]));
}

// For a rigid body that moves, and an h within the span of kinematics_bounds. Terms are left out
// from where they are under `least` times the scene's length, a radian or the scale.
void pose_series_fill(pose_series *pose, kinematics *kinematics, kept_rates *kept, int body,
                      instant start, double h, double least);

#endif
