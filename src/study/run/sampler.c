#include "study/run/sampler.h"

#include "base/error.h"

#include <float.h>
#include <math.h>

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
static void read_as_decimal(run_sampler *sampler) {
    sampler->digits = sampler->every;
    sampler->power = 1;
    double power = 1;
    for (int places = 1; places <= 22; places++) { // a double holds these powers exactly
        power *= 10;
        double digits = round(sampler->every * power);
        if (digits < 1e6 && digits / power == sampler->every) {
            sampler->digits = digits;
            sampler->power = power;
            return;
        }
    }
}

static bool start(void *sink, double end_time, carom_error *error) {
    run_sampler *sampler = sink;
    double balls = (double)sampler->ball_count;
    double span = end_time - sampler->start_time;
    sampler->end_time = end_time;
    if (sampler->every == 0) {
        double interval = span / fmax(1, fmin(USUAL_SAMPLES, USUAL_ROWS / balls));
        sampler->every = isnormal(interval) ? round_interval(interval) : 1;
    }
    read_as_decimal(sampler);
    double rows = span / sampler->every * balls;
    if (rows > MOST_ROWS) {
        return report(error, CAROM_BAD_INPUT,
                      "%s: a sample every %g until t = %g makes %.2g rows, and the limit is %g",
                      sampler->name, sampler->every, end_time, rows, (double)MOST_ROWS);
    }
    sampler->most_samples = (size_t)(span / sampler->every) + 3;
    sampler->skipped = floor(sampler->start_time / sampler->every * (1 + 4 * DBL_EPSILON));
    return true;
}

// A sample that only rounding keeps from the end is the end's own.
static double next_sample(void *sink) {
    const run_sampler *sampler = sink;
    double multiple =
        (sampler->skipped + (double)sampler->sample_count) * sampler->digits / sampler->power;
    double time = sampler->sample_count > 0 ? multiple : sampler->start_time;
    return time < sampler->end_time * (1 - 4 * DBL_EPSILON) ? time : INFINITY;
}

static bool take_sample(void *sink, carom_simulation *simulation, carom_error *error) {
    run_sampler *sampler = sink;
    sampler->last_time = carom_simulation_time(simulation);
    bool is_taken = sampler->receive(sampler, simulation, error);
    sampler->sample_count++;
    return is_taken;
}

static bool finish(void *sink, carom_simulation *simulation, carom_error *error) {
    const run_sampler *sampler = sink;
    bool has_end =
        sampler->sample_count > 0 && sampler->last_time == carom_simulation_time(simulation);
    return has_end || take_sample(sink, simulation, error);
}

bool run_add_sampler(scene_run *run, const char *name, sample_receiver *receive, void *context,
                     carom_error *error) {
    sink_type type = {
        .start = start, .next_sample = next_sample, .sample = take_sample, .finish = finish};
    run_sampler *sampler = run_add_sink(run, type, sizeof *sampler, error);
    carom_scene_facts facts = carom_scene_describe(run->scene);
    if (sampler) {
        *sampler = (run_sampler){name,
                                 receive,
                                 context,
                                 run->options.every,
                                 facts.ball_count,
                                 .start_time = facts.start};
    }
    return sampler;
}
