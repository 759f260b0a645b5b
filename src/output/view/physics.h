// The run that the window shows, advanced on a thread of its own while gnuplot draws.
#ifndef OUTPUT_VIEW_PHYSICS_H
#define OUTPUT_VIEW_PHYSICS_H

#include "base/thread_pool.h"
#include "output/draw/replay.h"

// Between physics_advance and physics_wait it is the thread's alone.
typedef struct physics {
    thread_pool *pool;
    int threads;
    carom_scene scene; // shares all its parts with the one that it was started on
    replay replay;
    carom_progress limit;
    double target, deadline;
    double seconds;     // of the clock, that the last advance took
    carom_error ending; // why the run can go no further, once it cannot
} physics;

bool physics_open(physics *physics, int threads, carom_error *error);
void physics_close(physics *physics); // a zeroed one too

// Goes to t = 0 of a scene, which must outlive the run.
bool physics_restart(physics *physics, const carom_scene *scene, carom_error *error);

// Starts to run on by `duration`. A run too slow for that gets as far as a frame or two allow.
void physics_advance(physics *physics, double duration);
void physics_wait(physics *physics);

#endif
