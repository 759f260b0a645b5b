// Runs with the relax solver.
#ifndef SUPPORT_RELAXED_H
#define SUPPORT_RELAXED_H

#include "support/run.h"

// Adds `solver: relax` to the scene's text. `options` may be NULL.
__attribute__((format(printf, 2, 3))) run relaxed_start(const carom_simulation_options *options,
                                                        const char *format, ...);

// The deepest overlap of two discs, in radii of the smaller, from their positions alone.
double relaxed_worst_overlap(run run);

#endif
