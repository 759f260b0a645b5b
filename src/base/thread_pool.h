// The one way to use threads. A pool's threads take a job's numbered items in order. Where no
// thread can start, as in a browser, its owner does the items while it waits for them.
#ifndef BASE_THREAD_POOL_H
#define BASE_THREAD_POOL_H

#include <carom/base.h>

typedef struct thread_pool thread_pool;

// `thread` is below pool_size, or 0 for the owner of a pool with no threads.
typedef void pool_job(void *context, int64_t item, int thread);

// `wanted`, or for 0 the number of cores that this process may use.
int thread_count(int wanted);

// Starts up to `threads` beside the caller's; 0 is allowed. NULL if memory ran out. One thread at
// a time owns a pool and calls the functions below.
thread_pool *pool_create(int threads, carom_error *error);
// Waits for the items that have begun, and drops the rest.
void pool_destroy(thread_pool *pool);
int pool_size(const thread_pool *pool);

// Starts on items 0 to count - 1, and returns. The last job must be finished.
void pool_start(thread_pool *pool, int64_t count, pool_job *job, void *context);
// Lets the job go on up to a higher count, as its results are taken away.
void pool_extend(thread_pool *pool, int64_t count);
// Waits until the first `count` items are finished, for at most `seconds`, which may be 0 or
// INFINITY. Returns how many in a row are; what those have written is then the owner's.
int64_t pool_wait(thread_pool *pool, int64_t count, double seconds);

// Whether all of the job is finished within `seconds`.
bool pool_finish(thread_pool *pool, double seconds);

#endif
