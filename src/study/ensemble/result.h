// An ensemble with what its options ask to keep. A writer opens it, makes its own checks, and then
// has it measured.
#ifndef STUDY_ENSEMBLE_RESULT_H
#define STUDY_ENSEMBLE_RESULT_H

#include "study/ensemble/ensemble.h"

enum { SECTION_TABLE_POINTS = 10000000 };

typedef struct ensemble_result {
    carom_ensemble_result kept; // first, so that each converts to the other
    carom_ensemble_options options;
    ensemble study;
    member_receiver *receive; // a writer's, set alike on every rank; may be NULL
    void *context;
    size_t section_capacity;
    carom_state *starts_read; // from the options' file
} ensemble_result;

// Makes every check that needs no run. carom_ensemble_result_destroy frees it.
ensemble_result *ensemble_open(const carom_scene *scene, const carom_ensemble_options *options,
                               carom_error *error);

// Runs the members.
bool ensemble_measure(ensemble_result *result, carom_error *error);

// Gives the result and its status, or after a failure frees all. `result` may then be NULL.
carom_ensemble_result *ensemble_close(ensemble_result *result, bool has_succeeded,
                                      carom_error *error);

// Reads the starts that the options name, if any, and checks them.
bool ensemble_take_starts(ensemble_result *result, const carom_scene *scene, carom_error *error);

// Sets up the grid of the density.
bool occupancy_open(ensemble *study, carom_error *error);

#endif
