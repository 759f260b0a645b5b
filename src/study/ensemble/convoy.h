// Balls that travel together in a batch, each with a twin that measures how fast nearby orbits
// part (Benettin, Galgani, Giorgilli and Strelcyn 1980).
#ifndef STUDY_ENSEMBLE_CONVOY_H
#define STUDY_ENSEMBLE_CONVOY_H

#include "base/random.h"
#include "solvers/batch/batch.h"

// Called many times a second with the time of a ball that is still on its way. False ends the run.
typedef struct pulse {
    void *context;
    bool (*beat)(void *context, double time, carom_error *error);
} pulse;

typedef struct divergence {
    vec2 shift, kick;       // the twin's last offset, as a unit vector of phase space
    double offset;          // and its length
    double since;           // when it was set
    double growth;          // the logarithm of the growth so far
    double late, late_span; // the same, and the time it took, after the first tenth of the run
    int stride;             // the flights from one comparison to the next
    int misses;             // comparisons in a row that found the twin far away
    unsigned comparisons;
} divergence;

typedef struct convoy {
    orders todo; // the caller sets `until` before each advance, and never lowers it
    orders twin_todo;
    batch *balls;
    batch *twins; // may be NULL
    const carom_scene *scene;
    double least_offset, greatest_offset, stride_growth;
    divergence parting[MOST_SLOTS];
} convoy;

convoy *convoy_create(const batch_plan *plan, bool has_twins, carom_error *error);
void convoy_destroy(convoy *group);

// Empties it, for balls that will run from t = 0 to `end`.
void convoy_clear(convoy *group, double end);

// Fills the next slot. The twin's direction is drawn from a copy of `chance`.
void convoy_add(convoy *group, vec2 position, vec2 velocity, random_stream chance);

// Brings each ball that has not failed to its time, where the batch can read it.
bool convoy_advance(convoy *group, const pulse *heart, carom_error *error);

// The exponent of a ball that has reached the end. The first tenth of the run is left out, since
// the twin has yet to find the direction that grows fastest.
double convoy_exponent(const convoy *group, int slot);

#endif
