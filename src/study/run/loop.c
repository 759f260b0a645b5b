// The run loop: from sample to sample, to the end of time or to a limit.
#include "base/clock.h"
#include "base/progress.h"
#include "base/vec2.h"
#include "study/run/run.h"

#include <inttypes.h>

// Bouncing has stopped after a silence longer than the scene's time, than this many times the
// time to cross the scene, and than this many mean times between bounces.
enum { LONG_SILENCE = 1000 };

static void pass_event(void *context, const carom_event *event) {
    scene_run *run = context;
    for (size_t i = 0; i < run->sinks.count && !run->failure.status; i++) {
        if (run->sinks.items[i].type.event) {
            run->sinks.items[i].type.event(run->sinks.items[i].state, event, &run->failure);
        }
    }
}

static void pass_flight(void *context, const carom_flight *flight) {
    scene_run *run = context;
    for (size_t i = 0; i < run->sinks.count && !run->failure.status; i++) {
        if (run->sinks.items[i].type.flight) {
            run->sinks.items[i].type.flight(run->sinks.items[i].state, flight, &run->failure);
        }
    }
}

static bool keep_going(void *context, double time) {
    scene_run *run = context;
    double start = carom_scene_describe(run->scene).start;
    double done = time < run->expected_end ? (time - start) / (run->expected_end - start) : 1;
    return !run->failure.status &&
           tell_progress(&run->options.progress, run->task, done, &run->failure);
}

static carom_observer observer_for(scene_run *run) {
    carom_observer observer = {.context = run, .keep_going = keep_going};
    for (size_t i = 0; i < run->sinks.count; i++) {
        observer.on_event = run->sinks.items[i].type.event ? pass_event : observer.on_event;
        observer.on_flight = run->sinks.items[i].type.flight ? pass_flight : observer.on_flight;
    }
    return observer;
}

static void ask_next_sample(open_sink *sink) {
    sink->next_sample = sink->type.next_sample ? sink->type.next_sample(sink->state) : INFINITY;
}

// Gives each sink the samples that are due, and returns the time of the next.
static double take_samples(scene_run *run, double now) {
    double next = INFINITY;
    for (size_t i = 0; i < run->sinks.count; i++) {
        open_sink *sink = &run->sinks.items[i];
        while (sink->next_sample <= now && keep_going(run, now) &&
               sink->type.sample(sink->state, run->result.simulation, &run->failure)) {
            ask_next_sample(sink);
        }
        next = lesser(next, sink->next_sample);
    }
    return next;
}

// False if it stopped short of `until`: on a failure, or with no error at a limit.
static bool run_until(scene_run *run, double until, carom_error *error) {
    for (;;) {
        double now = carom_simulation_time(run->result.simulation);
        double next = lesser(until, take_samples(run, now));
        if (run->failure.status || now >= until) {
            return !run->failure.status;
        }
        double started = clock_seconds();
        bool advanced = carom_simulation_advance(run->result.simulation, next, error);
        run->result.seconds += clock_seconds() - started;
        if (!advanced || carom_simulation_time(run->result.simulation) < next) {
            return false;
        }
    }
}

// How far a run has come towards the nearer of its limits.
typedef struct limit_count {
    int64_t count, limit;
    bool is_of_collisions;
} limit_count;

static limit_count nearer_limit(const scene_run *run) {
    carom_summary summary = carom_simulation_summary(run->result.simulation);
    limit_count bounces = {summary.bounces, run->options.bounce_limit, false};
    limit_count collisions = {summary.collisions, run->options.collision_limit, true};
    bool is_nearer = (double)collisions.count * (double)bounces.limit >
                     (double)bounces.count * (double)collisions.limit;
    return !bounces.limit || (collisions.limit && is_nearer) ? collisions : bounces;
}

// Counts at ever longer intervals, to foresee the end and to notice a silence.
static void run_to_limit(scene_run *run, carom_error *error) {
    carom_scene_facts facts = carom_scene_describe(run->scene);
    double end = run->options.ignore_time ? INFINITY : facts.time;
    double crossing_time = facts.length / facts.speed;
    double now = facts.start;
    double last_count = now;
    double share = 0;
    run->expected_end = end;
    while (now < end) {
        now = lesser(end, now + greater(crossing_time, (now - facts.start) / 8));
        if (!isfinite(now) || !run_until(run, now, error)) {
            return;
        }
        limit_count so_far = nearer_limit(run);
        if ((double)so_far.count / (double)so_far.limit > share) {
            share = (double)so_far.count / (double)so_far.limit;
            last_count = now;
            run->expected_end = lesser(end, facts.start + (now - facts.start) / share);
        }
        double interval = greater(
            crossing_time, share > 0 ? (last_count - facts.start) / (double)so_far.count : 0);
        if (now - last_count > greater(facts.time - facts.start, LONG_SILENCE * interval)) {
            set_error(error, CAROM_CUT_SHORT,
                      "the %s stopped at %" PRId64 " of %" PRId64
                      " %s: there was none from t = %g to t = %g",
                      so_far.is_of_collisions ? "colliding" : "bouncing", so_far.count,
                      so_far.limit, so_far.is_of_collisions ? "collisions" : "bounces", last_count,
                      now);
            return;
        }
    }
}

bool run_advance(scene_run *run, carom_error *error) {
    carom_simulation_options options = {.observer = observer_for(run),
                                        .bounce_limit = run->options.bounce_limit,
                                        .collision_limit = run->options.collision_limit,
                                        .lyapunov = run->options.lyapunov,
                                        .spectrum = run->options.spectrum};
    carom_scene_facts facts = carom_scene_describe(run->scene);
    run->expected_end = facts.time;
    run->result.simulation = carom_simulation_create(run->scene, &options, error);
    if (!run->result.simulation) {
        return false;
    }
    for (size_t i = 0; i < run->sinks.count; i++) {
        ask_next_sample(&run->sinks.items[i]);
    }
    carom_error ending = {0};
    if (options.bounce_limit > 0 || options.collision_limit > 0) {
        run_to_limit(run, &ending);
    } else {
        run_until(run, facts.time, &ending);
    }
    if (options.observer.on_flight && (!ending.status || ending.status == CAROM_CUT_SHORT)) {
        for (size_t ball = 0; ball < facts.ball_count; ball++) {
            carom_flight last = carom_simulation_flight(run->result.simulation, ball);
            pass_flight(run, &last);
        }
    }
    const carom_error *first = run->failure.status ? &run->failure : &ending;
    return !first->status || report(error, first->status, "%s", first->message);
}
