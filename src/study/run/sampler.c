#include "study/run/sampler.h"

#include "base/error.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { USUAL_SAMPLES = 1000, USUAL_ROWS = 1000000, MOST_ROWS = 1000000000 };

// The nearest of 1, 2 and 5 times a power of ten.
static double round_interval(double interval) {
    double exponent = floor(log10(interval));
    double digit = interval / pow(10, exponent);
    digit = digit < 1.5 ? 1 : digit < 3.2 ? 2 : digit < 7.1 ? 5 : 10;
    return exponent < 0 ? digit / pow(10, -exponent) : digit * pow(10, exponent);
}

// A short decimal is counted in whole numbers, so that the third sample of 0.1 is at 0.3 rather
// than 0.30000000000000004.
static void read_as_decimal(run_sampler *clock) {
    clock->digits = clock->every;
    clock->power = 1;
    double power = 1;
    for (int places = 1; places <= 22; places++) { // a double holds these powers exactly
        power *= 10;
        double digits = round(clock->every * power);
        if (digits < 1e6 && digits / power == clock->every) {
            clock->digits = digits;
            clock->power = power;
            return;
        }
    }
}

static bool start(void *sink, double end_time, carom_error *error) {
    run_sampler *clock = sink;
    double balls = (double)clock->ball_count;
    double span = end_time - clock->start_time;
    clock->end_time = end_time;
    if (clock->every == 0) {
        double interval = span / fmax(1, fmin(USUAL_SAMPLES, USUAL_ROWS / balls));
        clock->every = isnormal(interval) ? round_interval(interval) : 1;
    }
    read_as_decimal(clock);
    double rows = span / clock->every * balls;
    if (rows > MOST_ROWS) {
        return report(error, CAROM_BAD_INPUT,
                      "%s: a sample every %g until t = %g makes %.2g rows, and the limit is %g",
                      clock->name, clock->every, end_time, rows, (double)MOST_ROWS);
    }
    clock->most_samples = (size_t)(span / clock->every) + 3;
    clock->skipped = floor(clock->start_time / clock->every * (1 + 4 * DBL_EPSILON));
    return true;
}

// A sample that only rounding keeps from the end is the end's own.
static double next_sample(void *sink) {
    const run_sampler *clock = sink;
    double multiple = (clock->skipped + (double)clock->sample_count) * clock->digits / clock->power;
    double time = clock->sample_count > 0 ? multiple : clock->start_time;
    return time < clock->end_time * (1 - 4 * DBL_EPSILON) ? time : INFINITY;
}

static bool take_sample(void *sink, carom_simulation *simulation, carom_error *error) {
    run_sampler *clock = sink;
    clock->last_time = carom_simulation_time(simulation);
    bool is_taken = clock->receive(clock, simulation, error);
    clock->sample_count++;
    return is_taken;
}

static bool finish(void *sink, carom_simulation *simulation, carom_error *error) {
    const run_sampler *clock = sink;
    bool has_end = clock->sample_count > 0 && clock->last_time == carom_simulation_time(simulation);
    return has_end || take_sample(sink, simulation, error);
}

bool run_add_sampler(scene_run *run, const run_sampler *clock, carom_error *error) {
    static const sink_type type = {.start = start,
                                   .next_sample = next_sample,
                                   .sample = take_sample,
                                   .finish = finish,
                                   .destroy = free};
    run_sampler *copy = malloc(sizeof *copy);
    if (!copy) {
        return out_of_memory(error);
    }
    *copy = *clock;
    copy->start_time = carom_scene_describe(run->scene).start;
    return run_add_sink(run, &type, copy, error);
}
