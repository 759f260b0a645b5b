// Advancing a simulation to the end of its run, while sinks take what they want of it.
#ifndef STUDY_RUN_RUN_H
#define STUDY_RUN_RUN_H

#include "base/list.h"
#include "study/run/sink.h"

#include <carom/run.h>

typedef struct open_sink {
    sink_type type;
    void *state;
    double next_sample;
} open_sink;

// It stays in place for as long as the simulation lives, since that calls back to it.
typedef struct scene_run {
    carom_run_result result; // first, so that each converts to the other
    const carom_scene *scene;
    carom_run_options options;
    const char *task;    // for the progress callback; may be NULL
    double expected_end; // under a limit it changes, and may be INFINITY
    LIST_OF(open_sink) sinks;
    carom_error failure; // the first, from a sink or from the progress callback
} scene_run;

// Checks the options, which may be NULL, and adds the sinks for what the result is to keep.
scene_run *run_create(const carom_scene *scene, const carom_run_options *options,
                      carom_error *error);

// Gives the sink's state: `size` zeroed bytes that belong to the run, or NULL if memory ran out.
void *run_add_sink(scene_run *run, sink_type type, size_t size, carom_error *error);

// Runs to the end, and finishes the sinks. On true the error's status is CAROM_OK, or
// CAROM_CUT_SHORT if the physics ended the run early. `error` is not NULL.
bool run_complete(scene_run *run, carom_error *error);

// Closes the sinks and gives the result, or after a failure frees all. `run` may then be NULL.
carom_run_result *run_end(scene_run *run, bool has_succeeded);

// For run_complete: makes the simulation and takes it to the end. False, with CAROM_CUT_SHORT, also
// if the physics ended it early, and then too the sinks have had everything up to the end.
bool run_advance(scene_run *run, carom_error *error);

#endif
