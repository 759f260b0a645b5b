// The engine for balls that never meet: any number of points, or one disc.
#include "base/error.h"
#include "solvers/engine.h"
#include "solvers/flight/workspace.h"

#include <stdlib.h>

enum { FLIGHTS_BETWEEN_POLLS = 2048, EVENTS_IN_A_SLICE = 32768 };

typedef struct solo {
    const run_control *control;
    workspace *workspace;
    ball_state *balls;
    int count;
    int *heap; // of balls, by the end of their flights; NULL where the order does not matter
    bool is_sorted;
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

// Its balls are zeroed.
static solo *allocate(const carom_scene *scene, const run_control *control, carom_error *error) {
    solo *solo = calloc(1, sizeof *solo);
    if (!solo) {
        out_of_memory(error);
        return NULL;
    }
    solo->control = control;
    solo->count = (int)scene->ball_count;
    solo->slice = scene->world->plan.time_scale / solo->count;
    // Moving walls may crush a ball, and the others must then stand at that same time.
    bool needs_order = solo->count == 1 || control->observer.on_event ||
                       control->bounce_limit > 0 || world_moves(scene->world);
    solo->balls = calloc(scene->ball_count, sizeof *solo->balls);
    solo->heap = needs_order ? calloc(scene->ball_count, sizeof *solo->heap) : NULL;
    if ((solo->balls && (solo->heap || !needs_order)) || out_of_memory(error)) {
        solo->workspace = workspace_create(scene, scene->solver, &control->observer, false, error);
    }
    if (!solo->workspace) {
        destroy(solo);
        return NULL;
    }
    return solo;
}

static void sort_balls(solo *solo) {
    for (int place = solo->count - 1; !solo->is_sorted && place >= 0; place--) {
        solo->heap[place] = place;
        sift_down(solo, place);
    }
    solo->is_sorted = true;
}

static bool launch(solo *solo, ball_state *ball, carom_error *error) {
    if (!ball_start(solo->workspace, ball, error)) {
        return false;
    }
    ball_plan(solo->workspace, ball);
    return true;
}

static void *create(const carom_scene *scene, const run_control *control, carom_error *error) {
    solo *solo = allocate(scene, control, error);
    for (int i = 0; solo && i < solo->count; i++) {
        const scene_ball *start = &scene->balls[i];
        solo->balls[i] = (ball_state){.position = start->position,
                                      .velocity = start->velocity,
                                      .mass = start->mass,
                                      .radius = start->radius,
                                      .number = i};
        if (!launch(solo, &solo->balls[i], error)) {
            destroy(solo);
            return NULL;
        }
    }
    return solo;
}

static void *clone_solo(const void *engine, const run_control *control, carom_error *error) {
    const solo *original = engine;
    solo *copy = allocate(original->workspace->scene, control, error);
    if (!copy) {
        return NULL;
    }
    copy->now = original->now;
    workspace_copy_counts(copy->workspace, original->workspace);
    for (int i = 0; i < copy->count; i++) {
        if (!ball_copy(&copy->balls[i], &original->balls[i], error)) {
            destroy(copy);
            return NULL;
        }
    }
    return copy;
}

static bool set_state(void *engine, size_t index, vec2 position, vec2 velocity,
                      carom_error *error) {
    solo *solo = engine;
    ball_state *ball = &solo->balls[index];
    ball_cut(solo->workspace, ball, ball_flown(ball, instant_at(solo->now)));
    ball->position = position;
    ball->velocity = velocity;
    solo->is_sorted = false;
    return launch(solo, ball, error);
}

static bool advance_in_order(solo *solo, double until, carom_error *error) {
    int64_t limit = solo->control->bounce_limit > 0 ? solo->control->bounce_limit : INT64_MAX;
    int batch = solo->count == 1 && !solo->control->stops_at_events ? FLIGHTS_BETWEEN_POLLS : 1;
    const workspace_tally *tally = workspace_counts(solo->workspace);
    sort_balls(solo);
    for (int flights = batch; !run_must_stop(solo->control, tally->bounces, 0); flights += batch) {
        ball_state *next = &solo->balls[solo->heap[0]];
        if (ball_reaches(next, until)) {
            solo->now = until;
            break;
        }
        bool has_run = ball_run(solo->workspace, next, until, limit, batch, error);
        solo->now = greater(solo->now, next->time.high);
        sift_down(solo, 0);
        if (!has_run ||
            (flights >= FLIGHTS_BETWEEN_POLLS && !run_may_go_on(solo->control, solo->now, error))) {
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
            if (!run_may_go_on(solo->control, solo->now, error)) {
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

const engine_type solo_engine = {.create = create,
                                 .clone = clone_solo,
                                 .destroy = destroy,
                                 .advance = advance,
                                 .read = read_ball,
                                 .set_state = set_state,
                                 .flight = read_flight,
                                 .totals = totals};
