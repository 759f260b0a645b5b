// The run that the window shows, advanced on a thread of its own while gnuplot draws.
#ifndef OUTPUT_VIEW_LIVE_RUN_H
#define OUTPUT_VIEW_LIVE_RUN_H

#include "base/thread_pool.h"
#include "figure/run/recorded_run.h"

// Between live_run_advance and live_run_wait it is the thread's alone.
typedef struct live_run {
    thread_pool *pool;
    carom_scene scene; // shares all its parts with the one that it was started on
    recorded_run run;
    carom_progress limit;
    double target, deadline;
    double seconds;     // of the clock, that the last advance took
    carom_error ending; // why the run can go no further, once it cannot
} live_run;

bool live_run_open(live_run *live, carom_error *error);
void live_run_close(live_run *live); // a zeroed one too

// Goes to t = 0 of a scene, which must outlive the run.
bool live_run_restart(live_run *live, const carom_scene *scene, carom_error *error);

// Starts to run on by `duration`. A run too slow for that gets as far as a frame or two allow.
void live_run_advance(live_run *live, double duration);
void live_run_wait(live_run *live);

#endif
