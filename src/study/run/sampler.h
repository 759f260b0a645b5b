// The sink that looks at a run at its start, at the multiples of its options' `every`, and at the
// end.
#ifndef STUDY_RUN_SAMPLER_H
#define STUDY_RUN_SAMPLER_H

#include "study/run/run.h"

typedef struct run_sampler run_sampler;
typedef bool sample_receiver(const run_sampler *sampler, carom_simulation *simulation,
                             carom_error *error);

struct run_sampler {
    const char *name; // for messages
    sample_receiver *receive;
    void *context;
    double every;
    size_t ball_count, most_samples, sample_count;
    double start_time, end_time, last_time;
    double skipped;       // multiples of `every` up to the start
    double digits, power; // every = digits / power
};

bool run_add_sampler(scene_run *run, const char *name, sample_receiver *receive, void *context,
                     carom_error *error);

#endif
