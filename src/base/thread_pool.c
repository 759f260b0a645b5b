#include "base/thread_pool.h"

#include "base/clock.h"
#include "base/error.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#define IDLE INT64_MAX

typedef struct pool_thread {
    thread_pool *pool;
    pthread_t id;
    int64_t item; // the one that it is doing, or IDLE
} pool_thread;

struct thread_pool {
    int size;
    pthread_mutex_t lock; // guards the rest
    pthread_cond_t has_items, has_finished;
    pool_job *job;
    void *context;
    int64_t count, taken;
    int64_t awaited; // by the owner, or IDLE
    bool is_closing;
    pool_thread threads[]; // the owner's is the last
};

int thread_count(int wanted) {
#ifdef __linux__
    cpu_set_t cores;
    if (wanted <= 0 && sched_getaffinity(0, sizeof cores, &cores) == 0) {
        return CPU_COUNT(&cores);
    }
#endif
    return wanted > 0 ? wanted : 1;
}

static int64_t finished_in_a_row(const thread_pool *pool) {
    int64_t first_open = pool->taken;
    for (int i = 0; i <= pool->size; i++) {
        first_open = pool->threads[i].item < first_open ? pool->threads[i].item : first_open;
    }
    return first_open;
}

// The lock is held on entry and on return.
static void do_item(thread_pool *pool, pool_thread *self) {
    int64_t item = self->item = pool->taken++;
    pthread_mutex_unlock(&pool->lock);
    pool->job(pool->context, item, (int)(self - pool->threads));
    pthread_mutex_lock(&pool->lock);
    self->item = IDLE;
    if (pool->taken >= pool->awaited && finished_in_a_row(pool) >= pool->awaited) {
        pthread_cond_signal(&pool->has_finished);
    }
}

static void *serve(void *context) {
    pool_thread *self = context;
    thread_pool *pool = self->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (pool->taken < pool->count) {
            do_item(pool, self);
        } else {
            pthread_cond_wait(&pool->has_items, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

thread_pool *pool_create(int threads, carom_error *error) {
    thread_pool *pool = calloc(1, sizeof *pool + ((size_t)threads + 1) * sizeof(pool_thread));
    if (!pool) {
        out_of_memory(error);
        return NULL;
    }
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->has_finished, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_cond_init(&pool->has_items, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pool->awaited = IDLE;
    for (int i = 0; i <= threads; i++) {
        pool->threads[i] = (pool_thread){.pool = pool, .item = IDLE};
    }
    for (pool_thread *next = pool->threads;
         pool->size < threads && pthread_create(&next->id, NULL, serve, next) == 0; next++) {
        pool->size++;
    }
    return pool;
}

void pool_destroy(thread_pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_items);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->size; i++) {
        pthread_join(pool->threads[i].id, NULL);
    }
    pthread_cond_destroy(&pool->has_items);
    pthread_cond_destroy(&pool->has_finished);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int pool_size(const thread_pool *pool) {
    return pool->size;
}

void pool_extend(thread_pool *pool, int64_t count) {
    pthread_mutex_lock(&pool->lock);
    if (count > pool->count) {
        pool->count = count;
        pthread_cond_broadcast(&pool->has_items);
    }
    pthread_mutex_unlock(&pool->lock);
}

void pool_start(thread_pool *pool, int64_t count, pool_job *job, void *context) {
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->context = context;
    pool->count = pool->taken = 0;
    pthread_mutex_unlock(&pool->lock);
    pool_extend(pool, count);
}

// False once the time is up.
static bool sleep_until(thread_pool *pool, double end) {
    if (isinf(end)) {
        return pthread_cond_wait(&pool->has_finished, &pool->lock) == 0;
    }
    struct timespec deadline = {(time_t)end, (long)(1e9 * (end - floor(end)))};
    return pthread_cond_timedwait(&pool->has_finished, &pool->lock, &deadline) == 0;
}

int64_t pool_wait(thread_pool *pool, int64_t count, double seconds) {
    double end = clock_seconds() + seconds;
    pthread_mutex_lock(&pool->lock);
    pool->awaited = count < pool->count ? count : pool->count;
    for (bool has_time = true; has_time && finished_in_a_row(pool) < pool->awaited;) {
        if (pool->size > 0) {
            has_time = sleep_until(pool, end);
        } else {
            do_item(pool, pool->threads);
            has_time = clock_seconds() < end;
        }
    }
    pool->awaited = IDLE;
    int64_t finished = finished_in_a_row(pool);
    pthread_mutex_unlock(&pool->lock);
    return finished;
}

bool pool_finish(thread_pool *pool, double seconds) {
    return pool_wait(pool, pool->count, seconds) == pool->count;
}
