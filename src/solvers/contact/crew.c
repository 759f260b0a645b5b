#include "solvers/contact/crew.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { DISMISSED = -1 };

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    void (*job)(void *context, int item);
    void *context;
    atomic_int waiting, unfinished; // items; changed only under the lock
};

// Most waits are shorter than it takes to wake a thread.
static void watch_briefly(atomic_int *count, bool wants_zero) {
    const double patience = 30e-6; // seconds
    double start = omp_get_wtime();
    while ((*count == 0) != wants_zero && omp_get_wtime() - start < patience) {
    }
}

// The lock is held on entry and on return.
static void take_items(crew *crew) {
    while (crew->waiting > 0) {
        int item = --crew->waiting;
        pthread_mutex_unlock(&crew->lock);
        crew->job(crew->context, item);
        pthread_mutex_lock(&crew->lock);
        if (--crew->unfinished == 0) {
            pthread_cond_signal(&crew->finished);
        }
    }
}

static void stand_by(crew *crew) {
    while (crew->waiting != DISMISSED) {
        watch_briefly(&crew->waiting, false);
        pthread_mutex_lock(&crew->lock);
        while (crew->waiting == 0) {
            pthread_cond_wait(&crew->posted, &crew->lock);
        }
        take_items(crew);
        pthread_mutex_unlock(&crew->lock);
    }
}

void crew_gather(int threads, void (*lead)(void *context, crew *crew), void *context) {
    crew crew = {.lock = PTHREAD_MUTEX_INITIALIZER,
                 .posted = PTHREAD_COND_INITIALIZER,
                 .finished = PTHREAD_COND_INITIALIZER};
#pragma omp parallel num_threads(threads)
    if (omp_get_thread_num() == 0) {
        lead(context, &crew);
        pthread_mutex_lock(&crew.lock);
        crew.waiting = DISMISSED;
        pthread_cond_broadcast(&crew.posted);
        pthread_mutex_unlock(&crew.lock);
    } else {
        stand_by(&crew);
    }
}

void crew_share(crew *crew, int count, void (*job)(void *context, int item), void *context) {
    pthread_mutex_lock(&crew->lock);
    crew->job = job;
    crew->context = context;
    crew->waiting = crew->unfinished = count;
    pthread_cond_broadcast(&crew->posted);
    take_items(crew);
    pthread_mutex_unlock(&crew->lock);
    watch_briefly(&crew->unfinished, true);
    pthread_mutex_lock(&crew->lock);
    while (crew->unfinished > 0) {
        pthread_cond_wait(&crew->finished, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}
