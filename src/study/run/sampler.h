// The sink that looks at a run at its start, at the multiples of DT, and at the end.
#ifndef STUDY_RUN_SAMPLER_H
#define STUDY_RUN_SAMPLER_H

#include "study/run/run.h"

// The caller fills the first group and zeroes the rest.
typedef struct run_sampler {
    const char *name; // for messages
    double every;     // as in carom_run_options
    size_t ball_count;
    bool (*receive)(const struct run_sampler *clock, carom_simulation *simulation,
                    carom_error *error);
    void *context;

    size_t most_samples, sample_count;
    double start_time, end_time, last_time;
    double skipped;       // multiples of `every` up to the start
    double digits, power; // every = digits / power
} run_sampler;

// Adds a copy of it.
bool run_add_sampler(scene_run *run, const run_sampler *clock, carom_error *error);

#endif
