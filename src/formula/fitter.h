// Waveforms as Chebyshev pieces, for one thread. Time is cut into equal cells, and each cell is
// split until its parts fit, so a piece depends on the waveform alone. A periodic one is fitted
// once.
#ifndef FORMULA_FITTER_H
#define FORMULA_FITTER_H

#include "base/instant.h"
#include "formula/stretch.h"

// In time scales. Its bounds let a formula have long pieces, which cut fewer flights short.
#define FORMULA_CELL 32

typedef struct fitter fitter;

typedef struct jet {
    double value, rate, accel;
} jet;

// The coefficients of an even degree and of the odd one after it.
typedef double term_pair __attribute__((vector_size(16)));

typedef struct piece {
    double from, to;
    stretch in_cycle; // as it was fitted, in the first period
    double bounds[3]; // on the size of the first three derivatives
    // The same for all time, if the waveform repeats with no kink and no brief stroke; else NULL.
    const double *lasting_bounds;
    fault fault; // the next one, if it is known yet
    double fault_time;
    instant first; // x = (t - first) scale - 1
    double scale;
    int last_pair;
    term_pair series[MOST_DEGREE / 2 + 1][3]; // of the value, the rate and the acceleration
} piece;

// `time_scale` is about the time to cross the scene. A change of units[i] in waveform i is a large
// one. The waveforms outlive the fitter. NULL if memory ran out.
fitter *fitter_create(const waveform *waves, const double *units, size_t count, double time_scale);
void fitter_destroy(fitter *fitter);

// Waveforms are numbered from 1. This is the time after which the pieces repeat, or INFINITY.
double fitter_period(const fitter *fitter, int function);

// The piece that holds a time. It lasts until the next call.
const piece *fitter_piece(fitter *fitter, int function, double time);

// The piece that begins a smooth stretch at `start`: within rounding of its end, the next one.
const piece *fitter_piece_from(fitter *fitter, int function, instant start);

jet fitter_read(fitter *fitter, int function, instant start, double ahead);

#endif
