#include "output/feed.h"

#include "base/clock.h"
#include "base/vec2.h"

#include <inttypes.h>

// Bouncing has stopped after a silence longer than the scene's time, than this many times the
// time to cross the scene, and than this many mean times between bounces.
enum { LONG_SILENCE = 1000 };

static void pass_event(void *context, const carom_event *event) {
    feed *run = context;
    for (size_t i = 0; i < run->sink_count && !run->failure.status; i++) {
        if (run->sinks[i].type->event) {
            run->sinks[i].type->event(run->sinks[i].state, event, &run->failure);
        }
    }
}

static void pass_flight(void *context, const carom_flight *flight) {
    feed *run = context;
    for (size_t i = 0; i < run->sink_count && !run->failure.status; i++) {
        if (run->sinks[i].takes_flights) {
            run->sinks[i].type->flight(run->sinks[i].state, flight, &run->failure);
        }
    }
}

static bool keep_going(void *context, double time) {
    feed *run = context;
    double done = time < run->expected_end ? time / run->expected_end : 1;
    return !run->failure.status &&
           tell_progress(&run->options.progress, run->task, done, &run->failure);
}

// Events and flights cost time to make, so they are asked for only if a sink takes them.
static carom_observer observer_for(feed *run) {
    carom_observer observer = {.context = run, .keep_going = keep_going};
    for (size_t i = 0; i < run->sink_count; i++) {
        open_sink *sink = &run->sinks[i];
        const sink_type *type = sink->type;
        sink->takes_flights =
            type->flight && (!type->wants_flights || type->wants_flights(sink->state));
        observer.on_event = type->event ? pass_event : observer.on_event;
        observer.on_flight = sink->takes_flights ? pass_flight : observer.on_flight;
    }
    return observer;
}

static void ask_next_sample(open_sink *sink) {
    sink->next_sample = sink->type->next_sample ? sink->type->next_sample(sink->state) : INFINITY;
}

// Gives each sink the samples that are due, and returns the time of the next.
static double take_samples(feed *run, double now) {
    double next = INFINITY;
    for (size_t i = 0; i < run->sink_count; i++) {
        open_sink *sink = &run->sinks[i];
        while (sink->next_sample <= now && keep_going(run, now) &&
               sink->type->sample(sink->state, run->simulation, &run->failure)) {
            ask_next_sample(sink);
        }
        next = lesser(next, sink->next_sample);
    }
    return next;
}

// False if it stopped short of `until`: on a failure, or with no error at the bounce limit.
static bool run_until(feed *run, double until, carom_error *error) {
    for (;;) {
        double now = carom_simulation_time(run->simulation);
        double next = lesser(until, take_samples(run, now));
        if (run->failure.status || now >= until) {
            return !run->failure.status;
        }
        double started = clock_seconds();
        bool advanced = carom_simulation_advance(run->simulation, next, error);
        run->seconds += clock_seconds() - started;
        if (!advanced || carom_simulation_time(run->simulation) < next) {
            return false;
        }
    }
}

// Counts the bounces at ever longer intervals, to foresee the end and to notice a silence.
static void run_to_bounce_limit(feed *run, carom_error *error) {
    carom_scene_facts facts = carom_scene_describe(run->scene);
    double end = run->options.ignore_time ? INFINITY : facts.time;
    double crossing_time = facts.length / facts.speed;
    double now = 0;
    double last_heard = 0;
    int64_t bounces = 0;
    run->expected_end = end;
    while (now < end) {
        now = lesser(end, now + greater(crossing_time, now / 8));
        if (!isfinite(now) || !run_until(run, now, error)) {
            return;
        }
        int64_t count = carom_simulation_summary(run->simulation).bounces;
        if (count > bounces) {
            bounces = count;
            last_heard = now;
            double share = (double)bounces / (double)run->options.bounce_limit;
            run->expected_end = lesser(end, now / share);
        }
        double interval = greater(crossing_time, bounces ? last_heard / (double)bounces : 0);
        if (now - last_heard > greater(facts.time, LONG_SILENCE * interval)) {
            set_error(error, CAROM_CUT_SHORT,
                      "the bouncing stopped at %" PRId64 " of %" PRId64
                      " bounces: there was none from t = %g to t = %g",
                      bounces, run->options.bounce_limit, last_heard, now);
            return;
        }
    }
}

bool feed_run(feed *run, carom_error *error) {
    carom_simulation_options options = {.observer = observer_for(run),
                                        .bounce_limit = run->options.bounce_limit,
                                        .threads = run->options.threads};
    carom_scene_facts facts = carom_scene_describe(run->scene);
    run->expected_end = facts.time;
    run->simulation = carom_simulation_create(run->scene, &options, error);
    if (!run->simulation) {
        return false;
    }
    for (size_t i = 0; i < run->sink_count; i++) {
        ask_next_sample(&run->sinks[i]);
    }
    carom_error ending = {0};
    if (options.bounce_limit > 0) {
        run_to_bounce_limit(run, &ending);
    } else {
        run_until(run, facts.time, &ending);
    }
    if (options.observer.on_flight && (!ending.status || ending.status == CAROM_CUT_SHORT)) {
        for (size_t ball = 0; ball < facts.ball_count; ball++) {
            carom_flight last = carom_simulation_flight(run->simulation, ball);
            pass_flight(run, &last);
        }
    }
    const carom_error *first = run->failure.status ? &run->failure : &ending;
    return !first->status || report(error, first->status, "%s", first->message);
}
