// The engine for balls that collide: it takes their events in order, one at a time.
#include "solvers/engine.h"

#include "base/error.h"
#include "base/memory.h"
#include "solvers/discs/crowd.h"

#include <stdlib.h>

enum { EVENTS_A_POLL = 2048 }; // between calls of keep_going

static void destroy(void *engine) {
    crowd *crowd = engine;
    for (size_t i = 0; crowd->discs && i < crowd->count; i++) {
        ball_release(&crowd->discs[i].state);
    }
    grid_close(&crowd->grid);
    bundles_close(&crowd->lull.tree);
    queue_close(&crowd->queue);
    if (crowd->workspace) {
        workspace_destroy(crowd->workspace);
    }
    kinematics_destroy(crowd->kinematics);
    free(crowd->rest.marks);
    free(crowd->candidates);
    free(crowd->discs);
    free(crowd);
}

static bool equip(crowd *crowd, carom_error *error) {
    const carom_scene *scene = crowd->scene;
    crowd->discs = table_allocate(crowd->count, sizeof *crowd->discs);
    size_t list_size = grid_list_size(crowd->count) + MOST_LANES;
    crowd->candidates = malloc(2 * list_size * sizeof *crowd->candidates);
    if (!crowd->discs || !crowd->candidates || !rest_open(&crowd->rest, scene, &crowd->law) ||
        !queue_open(&crowd->queue, crowd->discs, crowd->count)) {
        return out_of_memory(error);
    }
    crowd->other_candidates = crowd->candidates + list_size;
    for (size_t i = 0; i < crowd->count; i++) {
        const scene_ball *ball = &scene->balls[i];
        crowd->discs[i] = (disc){.radius = ball->radius,
                                 .state = {.position = ball->position,
                                           .velocity = ball->velocity,
                                           .mass = ball->mass,
                                           .radius = ball->radius,
                                           .number = (int)i}};
    }
    crowd->lull =
        (lull){.tree = {.discs = crowd->discs, .count = crowd->count, .gravity = scene->gravity},
               .least_span = isfinite(scene->time) ? scene->time : 0};
    crowd->workspace =
        workspace_create(scene, scene->solver, &crowd->options->observer, false, error);
    crowd->kinematics = crowd->workspace ? kinematics_create(scene->world, error) : NULL;
    crowd->rules = (meeting_rules){.discs = crowd->discs,
                                   .workspace = crowd->workspace,
                                   .gravity = scene->gravity,
                                   .speed = scene->speed,
                                   .sieve = fastest_sieve()};
    return crowd->kinematics;
}

// A ball has to follow the other soft walls across their whole lines, far from the walls
// themselves.
static bool has_only_plain_walls(const world *world) {
    bool is_plain = true;
    for (int i = 0; i < world->region_count; i++) {
        is_plain &= world->regions[i].is_plain_sum;
    }
    return is_plain;
}

crowd *crowd_create(const carom_scene *scene, const run_control *options, bool has_grid,
                    carom_error *error) {
    crowd *crowd = malloc(sizeof *crowd);
    if (!crowd) {
        out_of_memory(error);
        return NULL;
    }
    *crowd = (struct crowd){.scene = scene,
                            .options = options,
                            .count = scene->ball_count,
                            .has_grid = has_grid,
                            .is_scouted = scene->ball_count >= SCOUTED_CROWD,
                            .law = collision_law_for(scene),
                            .jam = jam_watch_for(scene),
                            .gravity = norm(scene->gravity),
                            .has_plain_walls = has_only_plain_walls(scene->world)};
    if (!equip(crowd, error) || !crowd_start(crowd, error)) {
        destroy(crowd);
        return NULL;
    }
    return crowd;
}

static void *create(const carom_scene *scene, const run_control *options, carom_error *error) {
    return crowd_create(scene, options, scene->ball_count > FEW_BALLS, error);
}

// Leaves `present` at the time that the run has reached.
static bool run(crowd *crowd, instant until, carom_error *error) {
    const workspace_tally *tally = workspace_counts(crowd->workspace);
    int64_t limit = crowd->options->bounce_limit > 0 ? crowd->options->bounce_limit : INT64_MAX;
    for (uint64_t events = 1; tally->bounces < limit; events++) {
        int ball = queue_first(&crowd->queue);
        if (ball == NOBODY || instant_since(crowd->discs[ball].due, until) >= 0) {
            crowd->present = until;
            return true;
        }
        crowd->present = crowd->discs[ball].due;
        if (!crowd_handle(crowd, ball, error)) {
            return false;
        }
        if (events % EVENTS_A_POLL == 0 && !run_may_go_on(crowd->options, crowd->now.high, error)) {
            return false;
        }
    }
    return true;
}

static bool advance(void *engine, double until, double *now, carom_error *error) {
    crowd *crowd = engine;
    bool is_sound = run(crowd, instant_at(until), error);
    *now = crowd->present.high;
    return is_sound;
}

static ball_reading read_ball(void *engine, size_t index) {
    crowd *crowd = engine;
    return ball_reading_at(crowd->workspace, &crowd->discs[index].state, crowd->present);
}

static carom_flight read_flight(void *engine, size_t index) {
    crowd *crowd = engine;
    const disc *ball = &crowd->discs[index];
    return ball_flight_so_far(crowd->workspace, &ball->state,
                              ball_flown(&ball->state, crowd->present));
}

static engine_totals totals(void *engine) {
    crowd *crowd = engine;
    const workspace_tally *tally = workspace_counts(crowd->workspace);
    return (engine_totals){.bounces = tally->bounces,
                           .crossings = tally->crossings,
                           .collisions = crowd->collisions,
                           .peak_kinetic = greater(crowd->peak_kinetic, tally->peak_kinetic)};
}

const engine_type disc_engine = {.create = create,
                                 .destroy = destroy,
                                 .advance = advance,
                                 .read = read_ball,
                                 .flight = read_flight,
                                 .totals = totals};
