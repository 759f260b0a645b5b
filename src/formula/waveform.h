// A function of time that is not a straight line: a formula of t, or a caller's function.
#ifndef FORMULA_WAVEFORM_H
#define FORMULA_WAVEFORM_H

#include "formula/formula.h"

#include <carom/scene.h>

typedef struct waveform {
    tape *tape; // NULL for a caller's function
    int formula;
    int *slopes;   // by operation, the derivative of each operand of a step
    double period; // 0 if none is known
    carom_time_function *function;
    void *context;
    // A caller's function has no bounds, so it is sampled by its own briefest motion and by the
    // length of the run. Either is 0 if it is not known.
    double time_scale, duration;
    double start; // the value at t = 0
    char *origin; // "file:line: key", for messages
} waveform;

// What a formula of t does, by its form alone: f(t + period) = f(t) + rate period. The period is 0
// for a straight line, and NaN if there is none.
typedef struct trend {
    double rate, period;
} trend;

// The least multiple of two such periods, if one is found.
double common_period(double a, double b);

// Both give false if memory ran out. The second fills in the slopes, and needs the C locale.
bool formula_trend(const tape *tape, int formula, trend *trend);
bool waveform_prepare(waveform *wave);
void waveform_release(waveform *wave);

// One thread's room to work on any of some waveforms, with an entry for each operation.
typedef struct waveform_work {
    double *values, *radii, *errors;
    interval *bounds;
    bool *is_live;
} waveform_work;

// Close it even if memory ran out.
bool waveform_work_open(waveform_work *work, const waveform *waves, size_t count);
void waveform_work_close(waveform_work *work);

static inline double waveform_value(const waveform *wave, const waveform_work *work, double t) {
    return wave->tape ? formula_evaluate(wave->tape, wave->formula, &t, work->values)
                      : wave->function(t, wave->context);
}

// The time to cross a scene, or less if a caller's function needs so many samples in that time that
// looking so far ahead would be slow.
double waveforms_time_scale(const waveform *waves, size_t count, double crossing);

// The widest gap to leave between samples of a caller's function, about a time.
double waveform_spacing(const waveform *wave, double t);

// About the most by which the value differs from its start in a span of time, if that is over
// `least`.
double waveform_excursion(const waveform *wave, const waveform_work *work, double from, double to,
                          double least);

// The rest are for formulas alone.

// Finds two neighbouring times between which the formula changes branch, if it does in the span.
bool waveform_find_break(const waveform *wave, const waveform_work *work, double from, double to,
                         double *before, double *after);

// Bounds how far the formula, on the branches that it takes in the middle of a span, can be from
// its interpolant at the span's Chebyshev nodes. It may be infinite or NaN.
double waveform_interpolation_error(const waveform *wave, const waveform_work *work, double from,
                                    double to);

// Bounds the rounding error of the value, and leaves that of each operation in work->radii.
double waveform_rounding(const waveform *wave, const waveform_work *work, double t);

// Spans of time that wait to be examined, the widest first.
enum { MOST_SPANS = 1024 };

typedef struct span_queue {
    int count;
    bool overflows;
    double ends[MOST_SPANS][2];
} span_queue;

static inline void span_queue_start(span_queue *queue, double from, double to) {
    queue->count = 1;
    queue->overflows = false;
    queue->ends[0][0] = from;
    queue->ends[0][1] = to;
}

static inline void span_queue_halve(span_queue *queue, double from, double to) {
    queue->overflows |= queue->count + 2 > MOST_SPANS;
    for (int i = 0; i < 2 && !queue->overflows; i++) {
        queue->ends[queue->count][i] = i ? to : from;
        queue->ends[queue->count++][!i] = 0.5 * (from + to);
    }
}

#endif
