// Of the items left to do, item i belongs to rank i mod size, as its turn i / size. A pool's
// threads take the turns and leave the results in a ring. The calling thread empties the ring,
// talks to the other ranks and shows progress, so none of that waits for a long item.
#include "study/share.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/thread_pool.h"

#include <carom/run.h>

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TICK_SECONDS 0.02 // between reports of progress

enum {
    RING_BYTES_A_THREAD = 1 << 21,
    FEWEST_SLOTS_A_THREAD = 4,
    MOST_SLOTS_A_THREAD = 256,
    MESSAGE_BYTES = 1 << 18, // a message costs as much as a short item, so results go together
    LONGEST_MESSAGE = 64,
    POLL_NS = 200000, // between looks for another rank's result
};

typedef struct sharing sharing;

struct study_thread {
    alignas(CACHE_LINE) _Atomic double done; // items, with the present one's share
    int64_t finished;
    void *workspace;
    sharing *sharing;
};

struct sharing {
    const shared_work *job;
    int rank, ranks, threads;
    int64_t first, item_count; // of those left to do
    checkpoint *saved;         // on rank 0; may be NULL
    int64_t turn_count, slot_count;
    int64_t finished; // turns, as last seen
    size_t slot_size;
    char *slots;
    int64_t message_length; // in results
    char *messages;         // on rank 0 one for each rank, and elsewhere one
    study_thread *workers;
    thread_pool *pool;
    double next_tick;
    atomic_bool stopped;
    carom_error failure; // the first
};

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

static void *slot_of(const sharing *share, int64_t slot) {
    return share->slots + (size_t)slot * share->slot_size;
}

static int64_t turns_of(const sharing *share, int rank) {
    return (share->item_count - rank + share->ranks - 1) / share->ranks;
}

// Adds a result to this rank's message, and sends the message once it is full or the last.
static bool post(const sharing *share, int64_t turn, const void *result) {
    const carom_team *ranks = share->job->team;
    size_t place = (size_t)(turn % share->message_length);
    memcpy(share->messages + place * share->slot_size, result, share->job->result_size);
    bool goes = (int64_t)place + 1 == share->message_length || turn + 1 == share->turn_count;
    return !goes || ranks->send(ranks->context, share->messages, (place + 1) * share->slot_size);
}

static void stop_all(sharing *share, const carom_error *why) {
    if (!atomic_exchange(&share->stopped, true)) {
        share->failure = *why;
    }
}

// Tells of progress if a tick has passed, judging all ranks by this one. False once stopped.
static bool tick(sharing *share, carom_error *error) {
    double now = clock_seconds();
    if (share->stopped || now < share->next_tick) {
        return !share->stopped;
    }
    share->next_tick = now + TICK_SECONDS / 2;
    double done = 0;
    for (int i = 0; i < share->threads; i++) {
        done += share->workers[i].done;
    }
    return (!share->saved || checkpoint_tick(share->saved, error)) &&
           tell_progress(share->job->progress, share->rank == 0 ? share->job->task : NULL,
                         done / (double)share->turn_count, error);
}

bool thread_report(study_thread *self, double done, carom_error *error) {
    atomic_store_explicit(&self->done, (double)self->finished + done, memory_order_relaxed);
    carom_error why;
    if (pool_size(self->sharing->pool) == 0 && !self->sharing->stopped &&
        !tick(self->sharing, &why)) {
        stop_all(self->sharing, &why);
    }
    return !self->sharing->stopped || report(error, CAROM_INTERRUPTED, "interrupted");
}

static void do_turn(void *context, int64_t turn, int thread) {
    sharing *share = context;
    const shared_work *job = share->job;
    study_thread *self = &share->workers[thread];
    carom_error error;
    if (share->stopped) {
        return;
    }
    // Opened on its own thread, a workspace shares no cache line with another's.
    if (job->open && !self->workspace) {
        self->workspace = job->open(job->context, &error);
    }
    void *result = memset(slot_of(share, turn % share->slot_count), 0, job->result_size);
    if ((job->open && !self->workspace) ||
        !job->work(job->context, self->workspace, share->first + turn * share->ranks + share->rank,
                   result, self, &error)) {
        stop_all(share, &error);
    }
    atomic_store_explicit(&self->done, (double)++self->finished, memory_order_relaxed);
}

static bool lost_touch(int rank, carom_error *error) {
    return report(error, CAROM_FAILED, "lost touch with rank %d", rank);
}

static bool deliver(sharing *share, int64_t item, const void *result, carom_error *error) {
    bool ok = share->job->deliver(share->job->context, share->first + item, result, error);
    if (ok && share->saved) {
        checkpoint_add(share->saved, result);
    }
    return ok;
}

// Waking for each result would cost as much as a short item, so it waits for half a ring.
static bool collect_own(sharing *share, int64_t item, carom_error *error) {
    int64_t turn = item / share->ranks;
    if (turn >= share->finished || turn % (share->slot_count / 4) == 0) {
        pool_extend(share->pool, clamp(turn + share->slot_count, 0, share->turn_count));
    }
    while (turn >= share->finished && tick(share, error)) {
        share->finished = pool_wait(share->pool, turn + share->slot_count / 2, TICK_SECONDS);
    }
    if (turn >= share->finished || !tick(share, error)) {
        return false;
    }
    const void *result = slot_of(share, turn % share->slot_count);
    return share->rank == 0 ? deliver(share, item, result, error)
                            : post(share, turn, result) || lost_touch(0, error);
}

static bool collect_remote(sharing *share, int64_t item, carom_error *error) {
    const shared_work *job = share->job;
    int rank = (int)(item % share->ranks);
    int64_t turn = item / share->ranks;
    int64_t place = turn % share->message_length;
    char *message = share->messages + (size_t)(rank * share->message_length) * share->slot_size;
    while (place == 0 && !job->team->has_message(job->team->context, rank)) {
        if (!tick(share, error)) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
    }
    size_t size =
        (size_t)clamp(turns_of(share, rank) - turn, 1, share->message_length) * share->slot_size;
    if (place == 0 && !job->team->receive(job->team->context, rank, message, size)) {
        return lost_touch(rank, error);
    }
    return deliver(share, item, message + (size_t)place * share->slot_size, error);
}

static void collect(sharing *share) {
    carom_error error = {0};
    bool ok = true;
    int stride = share->rank == 0 ? 1 : share->ranks;
    for (int64_t item = share->rank; ok && item < share->item_count; item += stride) {
        ok = item % share->ranks == share->rank ? collect_own(share, item, &error)
                                                : collect_remote(share, item, &error);
    }
    if (!ok) {
        stop_all(share, &error);
    }
}

static bool run_workers(sharing *share, carom_error *error) {
    share->pool = pool_create(share->threads, error);
    if (!share->pool) {
        return false;
    }
    for (int i = 0; i < share->threads; i++) {
        share->workers[i] = (study_thread){.sharing = share};
    }
    pool_start(share->pool, 0, do_turn, share);
    collect(share);
    pool_destroy(share->pool);
    for (int i = 0; i < share->threads; i++) {
        if (share->workers[i].workspace && share->job->close) {
            share->job->close(share->job->context, share->workers[i].workspace);
        }
    }
    return !share->stopped || report(error, share->failure.status, "%s", share->failure.message);
}

int work_thread_count(const shared_work *job) {
    int64_t threads = thread_count(job->threads);
    if (job->threads <= 0 && job->team && job->team->ranks_on_host > 1) {
        threads = clamp(sysconf(_SC_NPROCESSORS_ONLN) / job->team->ranks_on_host, 1, threads);
    }
    return (int)clamp(threads, 1, CAROM_MOST_THREADS);
}

// Rank 0 alone reads the checkpoint, and tells the others where to go on.
static bool resume(sharing *share, carom_error *error) {
    const carom_team *team = share->job->team;
    bool is_alone = !team || team->size == 1;
    if (!is_alone && !team->broadcast) {
        return report(error, CAROM_BAD_INPUT, "a checkpoint needs the team's broadcast function");
    }
    if (share->rank == 0) {
        share->saved = checkpoint_open(share->job, &share->first, error);
    }
    return (share->rank != 0 || share->saved) &&
           (is_alone || team->broadcast(team->context, &share->first, sizeof share->first) ||
            lost_touch(0, error));
}

static bool do_the_rest(sharing *share, carom_error *error) {
    share->item_count = share->job->item_count - share->first;
    share->turn_count = turns_of(share, share->rank);
    share->threads = (int)clamp(share->turn_count, 1, work_thread_count(share->job));
    share->slot_count = share->threads * clamp((int64_t)(RING_BYTES_A_THREAD / share->slot_size),
                                               FEWEST_SLOTS_A_THREAD, MOST_SLOTS_A_THREAD);
    share->slots = aligned_alloc(CACHE_LINE, (size_t)share->slot_count * share->slot_size);
    // A result that waits for its message cannot be saved.
    share->message_length = clamp((int64_t)(MESSAGE_BYTES / share->slot_size), 1,
                                  share->job->checkpoint.path ? 1 : LONGEST_MESSAGE);
    size_t message_bytes = (size_t)share->message_length * share->slot_size;
    share->messages = calloc(share->rank == 0 ? (size_t)share->ranks : 1, message_bytes);
    share->workers = aligned_alloc(CACHE_LINE, (size_t)share->threads * sizeof(study_thread));
    bool ok = share->slots && share->messages && share->workers ? run_workers(share, error)
                                                                : out_of_memory(error);
    free(share->slots);
    free(share->messages);
    free(share->workers);
    return ok;
}

bool share_work(const shared_work *job, carom_error *error) {
    sharing share = {
        .job = job,
        .rank = job->team ? job->team->rank : 0,
        .ranks = job->team ? job->team->size : 1,
        .slot_size = (job->result_size / CACHE_LINE + 1) * CACHE_LINE,
    };
    if (share.rank < 0 || share.rank >= share.ranks) {
        return report(error, CAROM_BAD_INPUT, "a team of %d has no rank %d", share.ranks,
                      share.rank);
    }
    carom_error cause = {0};
    bool ok = (!job->checkpoint.path || resume(&share, &cause)) && do_the_rest(&share, &cause);
    ok = (!share.saved || checkpoint_close(share.saved, &cause)) && ok;
    return ok || report(error, cause.status, "%s", cause.message);
}

bool team_add_counts(const carom_team *team, uint64_t *counts, size_t length, carom_error *error) {
    size_t size = length * sizeof *counts;
    if (!team || size == 0) {
        return true;
    }
    if (team->rank != 0) {
        return team->send(team->context, counts, size) || lost_touch(0, error);
    }
    uint64_t *theirs = malloc(size);
    bool ok = theirs || out_of_memory(error);
    for (int rank = 1; ok && rank < team->size; rank++) {
        ok = team->receive(team->context, rank, theirs, size) || lost_touch(rank, error);
        for (size_t i = 0; ok && i < length; i++) {
            counts[i] += theirs[i];
        }
    }
    free(theirs);
    return ok;
}
