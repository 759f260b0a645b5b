// The file in which shared work keeps its progress. docs/resume.md gives the format. What a study
// stores is part of it: a change needs a new version, with the old one still read.
#ifndef STUDY_CHECKPOINT_CHECKPOINT_H
#define STUDY_CHECKPOINT_CHECKPOINT_H

#include "study/checkpoint/record.h"

typedef struct shared_work shared_work;
typedef struct checkpoint checkpoint;

// What a study stores. Each function gets the work's context.
typedef struct checkpoint_plan {
    const char *path; // NULL for no checkpoint
    const carom_draft *draft;
    // The study's name, and all else besides the draft that decides its results.
    void (*options)(void *context, record *data);
    // What `deliver` has summed up, in a fixed size but for one error's message; may be NULL.
    void (*totals)(void *context, record *data);
    // The part of a result that `deliver` keeps or hands on; may be NULL.
    void (*result)(void *context, int64_t item, void *result, record *data);
    double interval; // seconds between saves; 0 for a minute
} checkpoint_plan;

// Starts a missing or empty file. From any other it delivers the stored results again, restores the
// totals, and tells how many items are done. One that it refuses is left as it is.
checkpoint *checkpoint_open(const shared_work *job, int64_t *done, carom_error *error);

// Takes in the next item, once that has been delivered.
void checkpoint_add(checkpoint *file, const void *result);

// Saves if that is due. False if the file cannot be written.
bool checkpoint_tick(checkpoint *file, carom_error *error);

// Saves, and frees it. An interruption in `error` comes to say what is saved.
bool checkpoint_close(checkpoint *file, carom_error *error);

#endif
