// The engine for balls that never meet: any number of points, or one disc.
#include "base/error.h"
#include "solvers/engine.h"
#include "solvers/flight/ball.h"

#include <stdlib.h>

enum { FLIGHTS_BETWEEN_POLLS = 2048, EVENTS_IN_A_SLICE = 32768 };

typedef struct solo {
    const carom_simulation_options *options;
    workspace *workspace;
    ball_state *balls;
    int count;
    int *heap; // of balls, by the end of their flights; NULL where the order does not matter
    double now;
    double slice; // of time that all balls are taken through between polls, without a heap
} solo;

static double flight_end(const solo *solo, int place) {
    const ball_state *ball = &solo->balls[solo->heap[place]];
    return ball->time.high + (ball->time.low + ball->flight.duration);
}

static bool comes_first(const solo *solo, int a, int b) {
    double first = flight_end(solo, a);
    double second = flight_end(solo, b);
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
    for (int i = 0; solo->balls && i < solo->count; i++) {
        ball_release(&solo->balls[i]);
    }
    workspace_destroy(solo->workspace);
    free(solo->balls);
    free(solo->heap);
    free(solo);
}

static bool start_balls(solo *solo, const carom_scene *scene, carom_error *error) {
    const carom_simulation_options *options = solo->options;
    // Moving walls may crush a ball, and the others must then stand at that same time.
    bool needs_order = solo->count == 1 || options->observer.on_event ||
                       options->bounce_limit > 0 || world_moves(scene->world);
    solo->balls = calloc(scene->ball_count, sizeof *solo->balls);
    solo->heap = needs_order ? calloc(scene->ball_count, sizeof *solo->heap) : NULL;
    if (!solo->balls || (needs_order && !solo->heap)) {
        return out_of_memory(error);
    }
    for (int i = 0; i < solo->count; i++) {
        const scene_ball *start = &scene->balls[i];
        ball_state *ball = &solo->balls[i];
        *ball = (ball_state){.position = start->position,
                             .velocity = start->velocity,
                             .mass = start->mass,
                             .radius = start->radius,
                             .number = i};
        if (!ball_start(solo->workspace, ball, error)) {
            return false;
        }
        ball_plan(solo->workspace, ball);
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
    solo->workspace = workspace_create(scene, scene->solver, &options->observer, false, error);
    if (!solo->workspace || !start_balls(solo, scene, error)) {
        destroy(solo);
        return NULL;
    }
    return solo;
}

static bool advance_in_order(solo *solo, double until, carom_error *error) {
    int64_t limit = solo->options->bounce_limit > 0 ? solo->options->bounce_limit : INT64_MAX;
    int batch = solo->count == 1 ? FLIGHTS_BETWEEN_POLLS : 1;
    for (int flights = batch; workspace_counts(solo->workspace)->bounces < limit;
         flights += batch) {
        ball_state *next = &solo->balls[solo->heap[0]];
        if (ball_reaches(next, until)) {
            solo->now = until;
            break;
        }
        bool has_run = ball_run(solo->workspace, next, until, limit, batch, error);
        solo->now = greater(solo->now, next->time.high);
        sift_down(solo, 0);
        if (!has_run ||
            (flights >= FLIGHTS_BETWEEN_POLLS && !run_may_go_on(solo->options, solo->now, error))) {
            return false;
        }
        flights %= FLIGHTS_BETWEEN_POLLS;
    }
    return true;
}

// Ball by ball is several times faster than event by event.
static bool advance_in_slices(solo *solo, double until, carom_error *error) {
    const workspace_tally *tally = workspace_counts(solo->workspace);
    while (solo->now < until) {
        double end = lesser(until, solo->now + solo->slice);
        int64_t before = tally->bounces + tally->crossings;
        for (int i = 0; i < solo->count; i++) {
            ball_state *ball = &solo->balls[i];
            if (!ball_run(solo->workspace, ball, end, INT64_MAX, INT32_MAX, error)) {
                solo->now = ball->time.high;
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

static ball_reading read_ball(void *engine, size_t index) {
    solo *solo = engine;
    return ball_reading_at(solo->workspace, &solo->balls[index], instant_at(solo->now));
}

static carom_flight read_flight(void *engine, size_t index) {
    solo *solo = engine;
    const ball_state *ball = &solo->balls[index];
    return ball_flight_so_far(solo->workspace, ball, ball_flown(ball, instant_at(solo->now)));
}

static engine_totals totals(void *engine) {
    const workspace_tally *tally = workspace_counts(((solo *)engine)->workspace);
    return (engine_totals){.bounces = tally->bounces,
                           .crossings = tally->crossings,
                           .peak_kinetic = tally->peak_kinetic};
}

const engine_type solo_engine = {create, destroy, advance, read_ball, read_flight, totals, NULL};
