// A run's life: its checks, its sinks and its result.
#include "study/run/run.h"

#include "study/checks.h"
#include "study/run/sampler.h"

#include <stdlib.h>
#include <string.h>

carom_run_options carom_default_run_options(void) {
    return (carom_run_options){0};
}

static bool has_limit(const carom_run_options *options) {
    return options->bounce_limit || options->collision_limit;
}

static bool check_options(const carom_scene *scene, const carom_run_options *options,
                          carom_error *error) {
    if (!is_given(scene, "scene", error) || !check_every(options->every, error) ||
        !check_threads(options->threads, error)) {
        return false;
    }
    if (options->bounce_limit < 0 || options->collision_limit < 0) {
        return report(error, CAROM_BAD_INPUT, "the %s limit cannot be negative",
                      options->bounce_limit < 0 ? "bounce" : "collision");
    }
    return true;
}

typedef struct event_keeper {
    carom_run_result *result;
    size_t capacity;
} event_keeper;

static bool keep_event(void *sink, const carom_event *event, carom_error *error) {
    event_keeper *self = sink;
    carom_run_result *result = self->result;
    if (!array_reserve(result->events, self->capacity, result->event_count + 1)) {
        return out_of_memory(error);
    }
    result->events[result->event_count++] = *event;
    return true;
}

static bool keep_sample(const run_sampler *sampler, carom_simulation *simulation,
                        carom_error *error) {
    carom_samples *kept = sampler->context;
    if (kept->count == 0) {
        size_t rows = sampler->most_samples * sampler->ball_count;
        *kept = (carom_samples){.ball_count = sampler->ball_count,
                                .times = calloc(sampler->most_samples, sizeof(double)),
                                .positions = calloc(rows, sizeof(carom_vec2)),
                                .velocities = calloc(rows, sizeof(carom_vec2)),
                                .energies = calloc(rows, sizeof(double))};
        if (!kept->times || !kept->positions || !kept->velocities || !kept->energies) {
            return out_of_memory(error);
        }
    }
    size_t row = kept->count * kept->ball_count;
    kept->times[kept->count++] = carom_simulation_time(simulation);
    carom_simulation_states(simulation, kept->positions + row, kept->velocities + row,
                            kept->energies + row);
    return true;
}

static bool add_keepers(scene_run *run, carom_error *error) {
    if (run->options.keeps_events) {
        event_keeper *keeper =
            run_add_sink(run, (sink_type){.event = keep_event}, sizeof *keeper, error);
        if (!keeper) {
            return false;
        }
        keeper->result = &run->result;
    }
    return !run->options.keeps_samples ||
           run_add_sampler(run, "the samples", keep_sample, &run->result.samples, error);
}

scene_run *run_create(const carom_scene *scene, const carom_run_options *options,
                      carom_error *error) {
    scene_run *run = calloc(1, sizeof *run);
    if (!run) {
        out_of_memory(error);
        return NULL;
    }
    run->scene = scene;
    run->task = "running";
    run->options = options ? *options : carom_default_run_options();
    if (!check_options(scene, &run->options, error) || !add_keepers(run, error)) {
        run_end(run, false);
        return NULL;
    }
    return run;
}

void *run_add_sink(scene_run *run, sink_type type, size_t size, carom_error *error) {
    void *state = list_reserve(run->sinks, 1) ? calloc(1, size) : NULL;
    if (state) {
        run->sinks.items[run->sinks.count++] = (open_sink){type, .state = state};
    } else {
        out_of_memory(error);
    }
    return state;
}

static bool reaches_an_end(scene_run *run, carom_error *ending) {
    *ending = (carom_error){0};
    return run_advance(run, ending) ||
           (run->result.simulation && ending->status == CAROM_CUT_SHORT);
}

// Only a run can tell when a bounce will come.
static bool find_end_time(const scene_run *run, double *end_time, carom_error *error) {
    if (!has_limit(&run->options)) {
        *end_time = carom_scene_describe(run->scene).time;
        return true;
    }
    scene_run trial = {.scene = run->scene, .options = run->options, .task = "counting bounces"};
    bool found = reaches_an_end(&trial, error);
    *end_time = carom_simulation_time(trial.result.simulation);
    carom_simulation_destroy(trial.result.simulation);
    return found;
}

bool run_complete(scene_run *run, carom_error *error) {
    double end_time = NAN;
    for (size_t i = 0; i < run->sinks.count; i++) {
        const open_sink *sink = &run->sinks.items[i];
        if (sink->type.start && ((isnan(end_time) && !find_end_time(run, &end_time, error)) ||
                                 !sink->type.start(sink->state, end_time, error))) {
            return false;
        }
    }
    if (!reaches_an_end(run, error)) {
        return false;
    }
    carom_error ending = *error;
    for (size_t i = 0; i < run->sinks.count; i++) {
        const open_sink *sink = &run->sinks.items[i];
        if (sink->type.finish && !sink->type.finish(sink->state, run->result.simulation, error)) {
            return false;
        }
    }
    *error = ending;
    return true;
}

// Afterwards the simulation's callbacks do nothing, should the caller advance it further.
carom_run_result *run_end(scene_run *run, bool has_succeeded) {
    if (!run) {
        return NULL;
    }
    for (size_t i = 0; i < run->sinks.count; i++) {
        const open_sink *sink = &run->sinks.items[i];
        if (sink->type.close) {
            sink->type.close(sink->state);
        }
        free(sink->state);
    }
    free(run->sinks.items);
    *run = (scene_run){.result = run->result};
    if (!has_succeeded) {
        carom_run_result_destroy(&run->result);
        return NULL;
    }
    return &run->result;
}

carom_run_result *carom_compute_run(const carom_scene *scene, const carom_run_options *options,
                                    carom_error *error) {
    carom_error unheeded;
    error = error ? error : &unheeded;
    bool names_files =
        options && (options->output_count || options->events || options->section || options->save);
    scene_run *run =
        check_no_files(names_files, "carom_run", error) ? run_create(scene, options, error) : NULL;
    return run_end(run, run && run_complete(run, error));
}

void carom_run_result_destroy(carom_run_result *result) {
    if (result) {
        carom_simulation_destroy(result->simulation);
        free(result->samples.times);
        free(result->samples.positions);
        free(result->samples.velocities);
        free(result->samples.energies);
        free(result->events);
        free(result);
    }
}
