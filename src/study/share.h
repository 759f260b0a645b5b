// Sharing numbered items of work among threads and ranks. Rank 0 gets the results in the items'
// order, so what it makes of them does not depend on who did the work. Memory does not grow with
// the number of items.
#ifndef STUDY_SHARE_H
#define STUDY_SHARE_H

#include "study/checkpoint/checkpoint.h"

#include <carom/progress.h>
#include <carom/team.h>

// One of the threads.
typedef struct study_thread study_thread;

typedef struct shared_work {
    int64_t item_count;
    size_t result_size;     // results travel as bytes, so they hold no pointers
    int threads;            // 0 for all cores
    const carom_team *team; // may be NULL
    const carom_progress *progress;
    const char *task; // for `progress`
    void *context;

    // A thread's own workspace, for `work`; both may be NULL. Threads may open theirs at the
    // same time, and the caller closes them all at the end.
    void *(*open)(void *context, carom_error *error);
    void (*close)(void *context, void *workspace);
    // Fills a zeroed result. False ends all the work.
    bool (*work)(void *context, void *workspace, int64_t item, void *result, study_thread *thread,
                 carom_error *error);
    // On rank 0, from the thread that called share_work. False ends all the work, and leaves the
    // checkpoint's totals as they were.
    bool (*deliver)(void *context, int64_t item, const void *result, carom_error *error);
    checkpoint_plan checkpoint;
} shared_work;

bool share_work(const shared_work *job, carom_error *error);

// How many threads of this process the job may use, however few its items.
int work_thread_count(const shared_work *job);

// Tells what share of the present item is done. A long item calls it many times a second, and
// returns false as soon as this does.
bool thread_report(study_thread *thread, double done, carom_error *error);

// Adds every rank's counts to those of rank 0. `team` may be NULL.
bool team_add_counts(const carom_team *team, uint64_t *counts, size_t length, carom_error *error);

// Whether this process gets the results and writes the outputs.
static inline bool team_leads(const carom_team *team) {
    return !team || team->rank == 0;
}

#endif
