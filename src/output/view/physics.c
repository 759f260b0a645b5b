#include "output/view/physics.h"

#include "base/clock.h"
#include "output/draw/replay.h"

static const double MOST_SECONDS = 0.06; // for one advance, so that keys are still answered

enum { MOST_TRAILED_BALLS = 2000 };

static bool has_time_left(void *context, const char *task, double done) {
    (void)task, (void)done;
    return clock_seconds() < ((const physics *)context)->deadline;
}

bool physics_open(physics *physics, int threads, carom_error *error) {
    physics->threads = threads;
    physics->limit = (carom_progress){physics, has_time_left};
    physics->pool = pool_create(1, error);
    return physics->pool;
}

void physics_close(physics *physics) {
    pool_destroy(physics->pool);
    replay_close(&physics->replay);
}

bool physics_restart(physics *physics, const carom_scene *scene, carom_error *error) {
    replay_close(&physics->replay);
    physics->scene = *scene;
    // Flights are kept even if the scene shows none, since a key can turn the trail on.
    if (!shows_paths(scene) && scene->ball_count <= MOST_TRAILED_BALLS) {
        physics->scene.picture.style = STYLE_AUTO;
        physics->scene.picture.has_trail = false;
        physics->scene.picture.trail = 1;
    }
    physics->ending.status = CAROM_OK;
    physics->deadline = INFINITY;
    return replay_open(&physics->replay, &physics->scene, physics->threads, &physics->limit, error);
}

static void advance(void *context, int64_t item, int thread) {
    (void)item, (void)thread;
    physics *physics = context;
    double started = clock_seconds();
    physics->deadline = started + MOST_SECONDS;
    carom_error trouble;
    if (!carom_simulation_advance(physics->replay.simulation, physics->target, &trouble) &&
        trouble.status != CAROM_INTERRUPTED) {
        physics->ending = trouble;
    }
    recorder_note(physics->replay.recorder, physics->replay.simulation);
    physics->seconds = clock_seconds() - started;
}

void physics_advance(physics *physics, double duration) {
    physics->target = carom_simulation_time(physics->replay.simulation) + duration;
    pool_start(physics->pool, 1, advance, physics);
}

void physics_wait(physics *physics) {
    pool_finish(physics->pool, INFINITY);
}
