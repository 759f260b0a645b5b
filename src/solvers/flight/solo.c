// The engine for balls that never meet: any number of points, or one disc.
#include "base/error.h"
#include "solvers/engine.h"
#include "solvers/flight/ball.h"

#include <stdlib.h>

enum { LEGS_BETWEEN_POLLS = 2048, EVENTS_IN_A_SLICE = 32768 };

typedef struct solo {
    const carom_simulation_options *options;
    pilot *pilot;
    mover *movers;
    int count;
    int *heap; // of balls, by the end of their legs; NULL where the order does not matter
    double now;
    double slice; // of time that all balls are taken through between polls, without a heap
} solo;

static double leg_end(const solo *solo, int place) {
    const mover *mover = &solo->movers[solo->heap[place]];
    return mover->time.high + (mover->time.low + mover->leg.duration);
}

static bool comes_first(const solo *solo, int a, int b) {
    double first = leg_end(solo, a);
    double second = leg_end(solo, b);
    return first < second || (first == second && solo->heap[a] < solo->heap[b]);
}

static void sift_down(solo *solo, int place) {
    for (int child = 2 * place + 1; child < solo->count; place = child, child = 2 * child + 1) {
        child += child + 1 < solo->count && comes_first(solo, child + 1, child);
        if (!comes_first(solo, child, place)) {
            return;
        }
        int ball = solo->heap[place];
        solo->heap[place] = solo->heap[child];
        solo->heap[child] = ball;
    }
}

static void destroy(void *engine) {
    solo *solo = engine;
    for (int i = 0; solo->movers && i < solo->count; i++) {
        mover_release(&solo->movers[i]);
    }
    pilot_destroy(solo->pilot);
    free(solo->movers);
    free(solo->heap);
    free(solo);
}

static bool start_balls(solo *solo, const carom_scene *scene, carom_error *error) {
    const carom_simulation_options *options = solo->options;
    // Moving walls may crush a ball, and the others must then stand at that same time.
    bool needs_order = solo->count == 1 || options->observer.on_event ||
                       options->bounce_limit > 0 || world_moves(scene->world);
    solo->movers = calloc(scene->ball_count, sizeof *solo->movers);
    solo->heap = needs_order ? calloc(scene->ball_count, sizeof *solo->heap) : NULL;
    if (!solo->movers || (needs_order && !solo->heap)) {
        return out_of_memory(error);
    }
    for (int i = 0; i < solo->count; i++) {
        const scene_ball *ball = &scene->balls[i];
        mover *mover = &solo->movers[i];
        *mover = (struct mover){.position = ball->position,
                                .velocity = ball->velocity,
                                .mass = ball->mass,
                                .radius = ball->radius,
                                .ball = i};
        if (!mover_start(solo->pilot, mover, error)) {
            return false;
        }
        mover_plan(solo->pilot, mover);
    }
    for (int place = solo->count - 1; needs_order && place >= 0; place--) {
        solo->heap[place] = place;
        sift_down(solo, place);
    }
    return true;
}

static void *create(const carom_scene *scene, const carom_simulation_options *options,
                    carom_error *error) {
    solo *solo = calloc(1, sizeof *solo);
    if (!solo) {
        out_of_memory(error);
        return NULL;
    }
    solo->options = options;
    solo->count = (int)scene->ball_count;
    solo->slice = scene->world->plan.time_scale / solo->count;
    solo->pilot = pilot_create(scene, scene->solver, &options->observer, false, error);
    if (!solo->pilot || !start_balls(solo, scene, error)) {
        destroy(solo);
        return NULL;
    }
    return solo;
}

static bool advance_in_order(solo *solo, double until, carom_error *error) {
    int64_t limit = solo->options->bounce_limit > 0 ? solo->options->bounce_limit : INT64_MAX;
    int batch = solo->count == 1 ? LEGS_BETWEEN_POLLS : 1;
    for (int legs = batch; pilot_counts(solo->pilot)->bounces < limit; legs += batch) {
        mover *next = &solo->movers[solo->heap[0]];
        if (mover_reaches(next, until)) {
            solo->now = until;
            break;
        }
        bool has_run = mover_run(solo->pilot, next, until, limit, batch, error);
        solo->now = greater(solo->now, next->time.high);
        sift_down(solo, 0);
        if (!has_run ||
            (legs >= LEGS_BETWEEN_POLLS && !run_may_go_on(solo->options, solo->now, error))) {
            return false;
        }
        legs %= LEGS_BETWEEN_POLLS;
    }
    return true;
}

// Ball by ball is several times faster than event by event.
static bool advance_in_slices(solo *solo, double until, carom_error *error) {
    const pilot_tally *tally = pilot_counts(solo->pilot);
    while (solo->now < until) {
        double end = lesser(until, solo->now + solo->slice);
        int64_t before = tally->bounces + tally->crossings;
        for (int i = 0; i < solo->count; i++) {
            mover *mover = &solo->movers[i];
            if (!mover_run(solo->pilot, mover, end, INT64_MAX, INT32_MAX, error)) {
                solo->now = mover->time.high;
                return false;
            }
        }
        solo->now = end;
        if (end < until) {
            int64_t events = tally->bounces + tally->crossings - before;
            solo->slice *= events - solo->count < EVENTS_IN_A_SLICE ? 2 : 0.5;
            if (!run_may_go_on(solo->options, solo->now, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool advance(void *engine, double until, double *now, carom_error *error) {
    solo *solo = engine;
    bool is_done =
        solo->heap ? advance_in_order(solo, until, error) : advance_in_slices(solo, until, error);
    *now = solo->now;
    return is_done;
}

static ball_reading read_ball(void *engine, size_t ball) {
    solo *solo = engine;
    return mover_reading(solo->pilot, &solo->movers[ball], instant_at(solo->now));
}

static carom_flight read_flight(void *engine, size_t ball) {
    solo *solo = engine;
    const mover *mover = &solo->movers[ball];
    return mover_flight(solo->pilot, mover, mover_flown(mover, instant_at(solo->now)));
}

static engine_totals totals(void *engine) {
    const pilot_tally *tally = pilot_counts(((solo *)engine)->pilot);
    return (engine_totals){.bounces = tally->bounces,
                           .crossings = tally->crossings,
                           .peak_kinetic = tally->peak_kinetic};
}

const engine_type solo_engine = {create, destroy, advance, read_ball, read_flight, totals, NULL};
