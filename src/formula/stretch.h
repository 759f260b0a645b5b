// One step in fitting a function of time: a stretch either takes one Chebyshev series to rounding
// error, or is split in two, at a kink if it has one.
#ifndef FORMULA_STRETCH_H
#define FORMULA_STRETCH_H

#include "base/vec2.h"
#include "formula/chebyshev.h"
#include "formula/waveform.h"

#include <float.h>

// The coefficients above this degree show whether a fit has converged.
enum { MOST_DEGREE = 24 };

typedef struct sampler {
    const waveform *wave;
    const waveform_work *work;
    const chebyshev_grid *grid;
    double time_scale;
    double unit; // a change of this size would be a large one in the scene
} sampler;

static inline double value_at(const sampler *sampler, double t) {
    return waveform_value(sampler->wave, sampler->work, t);
}

static inline double resolution_at(const sampler *sampler, double t) {
    return DBL_EPSILON * greater(fabs(t), sampler->time_scale);
}

enum { BREAK_CLEARANCE = 16, NARROWEST = 256, WIDEST_JUMP = 4096 }; // in units of that resolution

// It serves from `from` to `to`. It is sampled from `first` to `last`, which keep clear of a kink.
typedef struct stretch {
    double from, to, first, last;
} stretch;

typedef enum fault {
    FAULT_NONE,
    FAULT_JUMP,
    FAULT_UNBOUNDED,
    FAULT_NOT_FINITE,
    FAULT_TOO_FAST
} fault;

static inline const char *fault_name(fault fault) {
    static const char *const names[] = {[FAULT_JUMP] = "jumps",
                                        [FAULT_UNBOUNDED] = "grows without bound",
                                        [FAULT_NOT_FINITE] = "is not finite",
                                        [FAULT_TOO_FAST] = "changes too fast to follow"};
    return names[fault];
}

typedef struct stretch_fit {
    int degree; // -1 if it is split
    fault fault;
    union {
        double series[MOST_DEGREE + 1];
        // After a fault the second part is not fitted, and holds the last good value.
        struct {
            stretch parts[2];
            double held;
        };
    };
} stretch_fit;

// Whether the value at t = 0 is met without a jump at the end of the waveform's period.
bool repeats_without_jump(const sampler *sampler);

// Whether the waveform may be farther than `tolerance` from a fit that matches its samples.
bool may_hide_motion(const sampler *sampler, stretch whole, const stretch_fit *fit,
                     double tolerance);

// With `must_end`, a stretch that no series fits gets a straight line.
stretch_fit fit_stretch(const sampler *sampler, stretch whole, bool must_end);

#endif
