// Telling shared work how far a simulation has come.
#ifndef STUDY_WATCH_H
#define STUDY_WATCH_H

#include "study/share.h"

typedef struct thread_watch {
    study_thread *thread; // NULL for none
    double time;          // at which the simulation will end
    double from, to;      // the share of the item that is done at its start and at its end
} thread_watch;

// Fits carom_observer.keep_going, with a context that is or begins with a thread_watch.
static inline bool thread_watch_time(void *context, double time) {
    const thread_watch *watch = context;
    double done = time < watch->time ? time / watch->time : 1;
    return !watch->thread ||
           thread_report(watch->thread, watch->from + done * (watch->to - watch->from), NULL);
}

#endif
