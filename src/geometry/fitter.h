// The world's functions of time as Chebyshev pieces, for one thread. Time is cut into equal cells,
// and each cell is split until its parts fit, so a piece depends on the function alone.
#ifndef GEOMETRY_FITTER_H
#define GEOMETRY_FITTER_H

#include "base/instant.h"
#include "geometry/stretch.h"
#include "geometry/world.h"

typedef struct fitter fitter;

typedef struct jet {
    double value, rate, accel;
} jet;

// The coefficients of an even degree and of the odd one after it.
typedef double twins __attribute__((vector_size(16)));

typedef struct piece {
    double from, to;
    double bounds[3]; // on the size of the first three derivatives
    fault fault;      // the next one, if it is known yet
    double fault_time;
    double first, stretch; // x = (t - first) stretch - 1
    int last_twins;
    twins series[MOST_DEGREE / 2 + 1][3]; // of the value, the rate and the acceleration
} piece;

// NULL if memory ran out.
fitter *fitter_create(const world *world);
void fitter_destroy(fitter *fitter);

// The piece that holds a time; `function` is as in a function. It lasts until the next call.
const piece *fitter_piece(fitter *fitter, int function, double time);

// The piece that begins a smooth stretch at `start`: within rounding of its end, the next one.
const piece *fitter_piece_from(fitter *fitter, int function, instant start);

jet fitter_read(fitter *fitter, int function, instant start, double ahead);

#endif
