// One thread's work on a run of consecutive members.
#ifndef STUDY_ENSEMBLE_CHUNK_H
#define STUDY_ENSEMBLE_CHUNK_H

#include "study/ensemble/ensemble.h"
#include "study/share.h"

typedef struct chunk_worker chunk_worker;

typedef struct chunk_result {
    tally sums;
    carom_member members[]; // if the ensemble needs_members
} chunk_result;

chunk_worker *chunk_worker_create(const ensemble *study, carom_error *error);

// Adds its census to the ensemble's.
void chunk_worker_destroy(chunk_worker *worker);

bool chunk_run(chunk_worker *worker, int64_t first, int count, chunk_result *result,
               study_thread *thread, carom_error *error);

#endif
