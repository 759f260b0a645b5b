#include "output/view/live_run.h"

#include "base/clock.h"
#include "figure/run/recorded_run.h"

static const double MOST_SECONDS = 0.06; // for one advance, so that keys are still answered

enum { MOST_TRAILED_BALLS = 2000 };

static bool has_time_left(void *context, const char *task, double done) {
    (void)task, (void)done;
    return clock_seconds() < ((const live_run *)context)->deadline;
}

bool live_run_open(live_run *live, carom_error *error) {
    live->limit = (carom_progress){live, has_time_left};
    live->pool = pool_create(1, error);
    return live->pool;
}

void live_run_close(live_run *live) {
    pool_destroy(live->pool);
    recorded_run_close(&live->run);
}

bool live_run_restart(live_run *live, const carom_scene *scene, carom_error *error) {
    recorded_run_close(&live->run);
    live->scene = *scene;
    // Flights are kept even if the scene shows none, since a key can turn the trail on.
    if (!shows_paths(scene) && scene->ball_count <= MOST_TRAILED_BALLS) {
        live->scene.picture.style = STYLE_AUTO;
        live->scene.picture.has_trail = false;
        live->scene.picture.trail = 1;
    }
    live->ending.status = CAROM_OK;
    live->deadline = INFINITY;
    return recorded_run_open(&live->run, &live->scene, &live->limit, error);
}

static void advance(void *context, int64_t item, int thread) {
    (void)item, (void)thread;
    live_run *live = context;
    double started = clock_seconds();
    live->deadline = started + MOST_SECONDS;
    carom_error trouble;
    if (!carom_simulation_advance(live->run.simulation, live->target, &trouble) &&
        trouble.status != CAROM_INTERRUPTED) {
        live->ending = trouble;
    }
    recorder_note(live->run.recorder, live->run.simulation);
    live->seconds = clock_seconds() - started;
}

void live_run_advance(live_run *live, double duration) {
    live->target = carom_simulation_time(live->run.simulation) + duration;
    pool_start(live->pool, 1, advance, live);
}

void live_run_wait(live_run *live) {
    pool_finish(live->pool, INFINITY);
}
