// Balls that enter one at a time. Each waits, out of play, for its time and for its place to be
// free.
#ifndef SOLVERS_RELEASE_H
#define SOLVERS_RELEASE_H

#include "solvers/engine.h"

typedef struct release_queue {
    const scene_group *group;
    size_t next; // ball
    double due;  // of the next try; INFINITY once all are in
} release_queue;

// Fails only if memory runs out. `original` is NULL at the start of a run.
bool release_open(carom_simulation *simulation, const carom_simulation *original);

// When release_due_balls is next to be called, or INFINITY.
double next_release(const carom_simulation *simulation);

// Lets in all that may enter now.
bool release_due_balls(carom_simulation *simulation, carom_error *error);

#endif
