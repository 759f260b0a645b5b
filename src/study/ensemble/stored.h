// What an ensemble keeps in a checkpoint.
#ifndef STUDY_ENSEMBLE_STORED_H
#define STUDY_ENSEMBLE_STORED_H

#include "study/checkpoint/record.h"
#include "study/ensemble/ensemble.h"

// These two take an ensemble as their context, for a checkpoint_plan.
void record_ensemble_options(void *context, record *data);
void record_ensemble_totals(void *context, record *data);

// As a chunk holds it.
void record_member(record *data, const ensemble *study, carom_member *member);

#endif
