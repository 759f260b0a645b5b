// What is kept of many members. Tallies are added in the members' order, so rounding is always
// the same.
#ifndef STUDY_ENSEMBLE_TALLY_H
#define STUDY_ENSEMBLE_TALLY_H

#include "solvers/tangent_frame.h"

enum { MOST_READINGS = 100 }; // times after the start at which the energy is read

enum { SPREAD_READINGS = 20 }; // those that the diffusion is fitted to; the readings are a multiple

typedef struct moments {
    double count, mean;
    double scatter; // the sum of squared deviations
} moments;

// Chan, Golub and LeVeque's update, which does not cancel.
static inline void moments_add(moments *sum, moments part) {
    if (part.count > 0) {
        double step = part.mean - sum->mean;
        double weight = part.count / (sum->count + part.count);
        sum->scatter += part.scatter + step * step * sum->count * weight;
        sum->mean += isinf(sum->mean) ? 0 : step * weight; // an exponent may be -INFINITY
        sum->count += part.count;
    }
}

static inline double moments_mean(moments sum) {
    return sum.count > 0 ? sum.mean : NAN;
}

static inline double moments_std(moments sum) {
    return sum.count > 0 ? sqrt(sum.scatter / sum.count) : NAN;
}

// The standard error of the mean.
static inline double moments_error(moments sum) {
    return sum.count > 1 ? moments_std(sum) / sqrt(sum.count - 1) : NAN;
}

typedef struct tally {
    int64_t bounces, crossings;
    double free_path, drift;
    int64_t chaotic;
    moments exponents[PHASE_DIMENSIONS];
    moments energy[MOST_READINGS + 1]; // from t = 0, at equal steps
    moments spread[MOST_READINGS + 1]; // of the square displacement, if the ensemble measures it
    moments exit_times;
    int64_t failed, first_failed;
    carom_error first_failure;
} tally;

#endif
