// One thread's work on a run of consecutive members.
#ifndef STUDY_ENSEMBLE_CHUNK_H
#define STUDY_ENSEMBLE_CHUNK_H

#include "study/ensemble/ensemble.h"
#include "study/share.h"

typedef struct batch_worker batch_worker;

typedef struct batch_result {
    tally sums;
    carom_member members[]; // if the ensemble has a receiver
} batch_result;

batch_worker *batch_worker_create(const ensemble *study, carom_error *error);

// Adds its census to the ensemble's.
void batch_worker_destroy(batch_worker *worker);

bool batch_run(batch_worker *worker, int64_t first, int count, batch_result *result, seat *place,
               carom_error *error);

#endif
