// Running the variants of a comparison, and following how they differ.
#ifndef STUDY_COMPARE_COMPARISON_H
#define STUDY_COMPARE_COMPARISON_H

#include "scene/scene.h"

#include <carom/compare.h>

// More runs than this are a sweep, which is drawn against its parameter.
enum { FEW_RUNS = 8 };

typedef struct comparison {
    carom_comparison result; // first, so that each converts to the other
    double time;             // the longest
    int last_reading;        // they are at equal steps of that time
    carom_reading *readings; // see readings_of
} comparison;

// Makes the scenes, with every check that needs no run. No `error` here is NULL.
comparison *comparison_create(const carom_variant *variants, size_t count,
                              const carom_compare_options *options, carom_error *error);
bool comparison_run(comparison *study, const carom_compare_options *options, carom_error *error);

// Gives the result and its status, or after a failure frees all. `study` may then be NULL.
carom_comparison *comparison_close(comparison *study, bool has_succeeded, carom_error *error);

// Puts a run's name before the error's message, and gives false.
bool blame_run(const char *name, carom_error *error);

// From reading 0, at the start, to the last, at the end.
static inline carom_reading *readings_of(const comparison *study, size_t run) {
    return study->readings + run * (size_t)(study->last_reading + 1);
}

static inline double reading_time(const comparison *study, int reading) {
    return scene_time_at(study->result.runs[0].scene, study->time,
                         (double)reading / study->last_reading);
}

#endif
