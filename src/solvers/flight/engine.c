// The engine for balls that never meet: any number of points, or one disc.
#include "solvers/engine.h"
#include "base/error.h"
#include "solvers/flight/tangents.h"

#include <stdlib.h>

enum { FLIGHTS_BETWEEN_POLLS = 2048, EVENTS_IN_A_SLICE = 32768 };

typedef struct flight_run {
    const run_control *control;
    workspace *workspace;
    ball_state *balls;
    int count;
    int *heap; // of balls, by the end of their flights; NULL where the order does not matter
    bool is_sorted;
    double now;
    double slice; // of time that all balls are taken through between polls, without a heap
} flight_run;

static double flight_end(const flight_run *run, int place) {
    const ball_state *ball = &run->balls[run->heap[place]];
    return ball->time.high + (ball->time.low + ball->flight.duration);
}

static bool comes_first(const flight_run *run, int a, int b) {
    double first = flight_end(run, a);
    double second = flight_end(run, b);
    return first < second || (first == second && run->heap[a] < run->heap[b]);
}

static void sift_down(flight_run *run, int place) {
    for (int child = 2 * place + 1; child < run->count; place = child, child = 2 * child + 1) {
        child += child + 1 < run->count && comes_first(run, child + 1, child);
        if (!comes_first(run, child, place)) {
            return;
        }
        int ball = run->heap[place];
        run->heap[place] = run->heap[child];
        run->heap[child] = ball;
    }
}

static void destroy(void *engine) {
    flight_run *run = engine;
    for (int i = 0; run->balls && i < run->count; i++) {
        ball_release(&run->balls[i]);
    }
    workspace_destroy(run->workspace);
    free(run->balls);
    free(run->heap);
    free(run);
}

// Its balls are zeroed.
static flight_run *allocate(const carom_scene *scene, const run_control *control,
                            carom_error *error) {
    flight_run *run = calloc(1, sizeof *run);
    if (!run) {
        out_of_memory(error);
        return NULL;
    }
    run->control = control;
    run->now = scene->start;
    run->count = (int)scene->ball_count;
    run->slice = scene->world->plan.time_scale / run->count;
    // Moving walls may crush a ball, and the others must then stand at that same time.
    bool needs_order = run->count == 1 || control->observer.on_event || control->bounce_limit > 0 ||
                       world_moves(scene->world);
    run->balls = calloc(scene->ball_count, sizeof *run->balls);
    run->heap = needs_order ? calloc(scene->ball_count, sizeof *run->heap) : NULL;
    if ((run->balls && (run->heap || !needs_order)) || out_of_memory(error)) {
        run->workspace = workspace_create(scene, scene->solver, &control->observer, false, error);
    }
    if (!run->workspace) {
        destroy(run);
        return NULL;
    }
    workspace_count_labels(run->workspace, control->labels);
    return run;
}

static void sort_balls(flight_run *run) {
    for (int place = run->count - 1; !run->is_sorted && place >= 0; place--) {
        run->heap[place] = place;
        sift_down(run, place);
    }
    run->is_sorted = true;
}

static bool launch(flight_run *run, ball_state *ball, carom_error *error) {
    if (!ball_start(run->workspace, ball, error)) {
        return false;
    }
    ball_plan(run->workspace, ball);
    return true;
}

static void *create(const carom_scene *scene, const run_control *control, carom_error *error) {
    flight_run *run = allocate(scene, control, error);
    for (int i = 0; run && i < run->count; i++) {
        const scene_ball *start = &scene->balls[i];
        ball_reading first = starting_reading(scene, (size_t)i);
        run->balls[i] = (ball_state){.position = first.position,
                                     .velocity = first.velocity,
                                     .time = instant_at(scene->start),
                                     .is_out = first.is_out,
                                     .mass = start->mass,
                                     .radius = start->radius,
                                     .number = i};
        int exponents = control->exponent_count;
        if (!launch(run, &run->balls[i], error) ||
            (exponents > 0 && !ball_measure_exponents(scene, &run->balls[i], exponents,
                                                      scene->time - scene->start, true, error))) {
            destroy(run);
            return NULL;
        }
    }
    return run;
}

static void *clone_run(const void *engine, const run_control *control, carom_error *error) {
    const flight_run *original = engine;
    flight_run *copy = allocate(original->workspace->scene, control, error);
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
    flight_run *run = engine;
    ball_state *ball = &run->balls[index];
    ball_cut(run->workspace, ball, ball_flown(ball, instant_at(run->now)));
    ball->position = position;
    ball->velocity = velocity;
    ball->is_out = false;
    run->is_sorted = false;
    return launch(run, ball, error);
}

static bool advance_in_order(flight_run *run, double until, carom_error *error) {
    int64_t limit = run->control->bounce_limit > 0 ? run->control->bounce_limit : INT64_MAX;
    int batch = run->count == 1 && !run->control->stops_at_events ? FLIGHTS_BETWEEN_POLLS : 1;
    const workspace_tally *tally = workspace_counts(run->workspace);
    sort_balls(run);
    for (int flights = batch; !run_must_stop(run->control, tally->bounces, 0); flights += batch) {
        ball_state *next = &run->balls[run->heap[0]];
        if (ball_reaches(next, until)) {
            run->now = until;
            break;
        }
        bool has_run = ball_run(run->workspace, next, until, limit, batch, error);
        run->now = greater(run->now, next->time.high);
        sift_down(run, 0);
        if (!has_run ||
            (flights >= FLIGHTS_BETWEEN_POLLS && !run_may_go_on(run->control, run->now, error))) {
            return false;
        }
        flights %= FLIGHTS_BETWEEN_POLLS;
    }
    return true;
}

// Ball by ball is several times faster than event by event.
static bool advance_in_slices(flight_run *run, double until, carom_error *error) {
    const workspace_tally *tally = workspace_counts(run->workspace);
    while (run->now < until) {
        double end = lesser(until, run->now + run->slice);
        int64_t before = tally->bounces + tally->crossings + run->workspace->flights.count;
        for (int i = 0; i < run->count; i++) {
            ball_state *ball = &run->balls[i];
            if (!ball_run(run->workspace, ball, end, INT64_MAX, INT32_MAX, error)) {
                run->now = ball->time.high;
                return false;
            }
        }
        run->now = end;
        if (end < until) {
            // A sliding ball has flights but no events, and the ray loop counts only bounces.
            int64_t events =
                tally->bounces + tally->crossings + run->workspace->flights.count - before;
            run->slice *= events - run->count < EVENTS_IN_A_SLICE ? 2 : 0.5;
            if (!run_may_go_on(run->control, run->now, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool advance(void *engine, double until, double *now, carom_error *error) {
    flight_run *run = engine;
    bool is_done =
        run->heap ? advance_in_order(run, until, error) : advance_in_slices(run, until, error);
    *now = run->now;
    return is_done;
}

static ball_reading read_ball(void *engine, size_t index) {
    flight_run *run = engine;
    return ball_reading_at(run->workspace, &run->balls[index], instant_at(run->now));
}

static carom_flight read_flight(void *engine, size_t index) {
    flight_run *run = engine;
    const ball_state *ball = &run->balls[index];
    return ball_flight_so_far(run->workspace, ball, ball_flown(ball, instant_at(run->now)));
}

static carom_exponents read_exponents(void *engine, size_t index) {
    flight_run *run = engine;
    const ball_state *ball = &run->balls[index];
    return ball_exponents(run->workspace, ball, ball_flown(ball, instant_at(run->now)));
}

static engine_totals totals(void *engine) {
    const workspace_tally *tally = workspace_counts(((flight_run *)engine)->workspace);
    return (engine_totals){.bounces = tally->bounces,
                           .crossings = tally->crossings,
                           .peak_kinetic = tally->peak_kinetic};
}

const engine_type flight_engine = {.create = create,
                                   .clone = clone_run,
                                   .destroy = destroy,
                                   .advance = advance,
                                   .read = read_ball,
                                   .set_state = set_state,
                                   .flight = read_flight,
                                   .totals = totals,
                                   .exponents = read_exponents};
