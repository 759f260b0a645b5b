// When an ensemble's members are absorbed. The times are counted in bins whose width grows with the
// time, so memory does not grow with the members, and a run may be far longer than any survives.
#ifndef STUDY_ENSEMBLE_ESCAPES_H
#define STUDY_ENSEMBLE_ESCAPES_H

#include <carom/ensemble.h>

enum { SURVIVAL_STEPS = 128, ESCAPE_OCTAVES = 40 };
enum { ESCAPE_BINS = ESCAPE_OCTAVES * SURVIVAL_STEPS / 2 };

// Each halving of the run's duration has its share of the bins, all of one width.
typedef struct escape_times {
    double counts[ESCAPE_BINS];
    double sums[ESCAPE_BINS]; // of the times, as shares of the duration
} escape_times;

void escapes_add(escape_times *escapes, double time, double duration);

// As in carom_ensemble_summary.
double escape_rate(const escape_times *escapes, double members, double duration);

// Fills at most SURVIVAL_STEPS + 1 points, and returns how many.
size_t survival_curve(const escape_times *escapes, double members, double duration,
                      carom_survival_point *points);

#endif
