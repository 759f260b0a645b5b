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

void chunk_worker_destroy(chunk_worker *worker);

// Moves its counts for the density so far into `counts`.
void chunk_worker_hand_over(chunk_worker *worker, uint64_t *counts);

// A chunk knows an exit by its place among the world's walls. This gives its number and its label.
carom_member chunk_member(const ensemble *study, const chunk_result *result, int index);

bool chunk_run(chunk_worker *worker, int64_t first, int count, chunk_result *result,
               study_thread *thread, carom_error *error);

#endif
