// carom_run: checks everything that it can, runs the scene into its sinks, and commits the files.
#include "base/thread_pool.h"
#include "output/checks.h"
#include "output/feed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct whole_run {
    carom_run_result result; // first, so that each converts to the other
    feed feed;
    output_set *files;
} whole_run;

carom_run_options carom_default_run_options(void) {
    return (carom_run_options){0};
}

static bool check_options(const feed *run, carom_error *error) {
    const carom_run_options *options = &run->options;
    if (!is_given(run->scene, "scene", error) || !check_every(options->every, error)) {
        return false;
    }
    if (options->bounce_limit < 0) {
        return report(error, CAROM_BAD_INPUT, "the bounce limit cannot be negative");
    }
    if (!check_threads(options->threads, error)) {
        return false;
    }
    if ((options->events || options->section || options->bounce_limit) &&
        strcmp(carom_scene_describe(run->scene).solver, "relax") == 0) {
        return report(error, CAROM_BAD_INPUT,
                      "the relax solver takes time steps, so it has no events or bounces to list "
                      "or count; name another solver, such as exact");
    }
    return true;
}

// With no `type`, the format decides between a trajectory and a picture.
static bool add_sink(whole_run *whole, const char *path, unsigned formats, const sink_type *type,
                     carom_error *error) {
    feed *run = &whole->feed;
    output_file *file = output_set_add(whole->files, path, formats, error);
    if (!file) {
        return false;
    }
    open_sink *sink = &run->sinks[run->sink_count];
    sink->type = type ? type : file->format == FORMAT_CSV ? &trajectory_sink : &picture_sink;
    sink->plan = (sink_plan){.scene = run->scene,
                             .file = file,
                             .every = run->options.every,
                             .threads = run->options.threads,
                             .progress = &run->options.progress,
                             .expected_end = &run->expected_end};
    sink->state = sink->type->open(&sink->plan, error);
    run->sink_count += sink->state != NULL;
    return sink->state;
}

static bool open_sinks(whole_run *whole, carom_error *error) {
    feed *run = &whole->feed;
    const carom_run_options *options = &run->options;
    run->sinks = calloc(options->output_count + 2, sizeof *run->sinks);
    whole->files = output_set_create(&options->progress, error);
    if (!run->sinks || !whole->files) {
        return out_of_memory(error);
    }
    bool opened = output_set_protect(whole->files, run->scene, error);
    for (size_t i = 0; i < options->output_count && opened; i++) {
        opened = add_sink(whole, options->outputs[i], TABLE_FORMATS | STILL_FORMATS | FILM_FORMATS,
                          NULL, error);
    }
    if (opened && options->events) {
        opened = add_sink(whole, options->events, TABLE_FORMATS, &events_sink, error);
    }
    if (opened && options->section) {
        opened =
            add_sink(whole, options->section, TABLE_FORMATS | STILL_FORMATS, &section_sink, error);
    }
    return opened;
}

// Only a run can tell when a bounce will come.
static bool find_end_time(const feed *run, double *end_time, carom_error *error) {
    if (run->options.bounce_limit == 0) {
        *end_time = carom_scene_describe(run->scene).time;
        return true;
    }
    feed trial = {.scene = run->scene, .options = run->options, .task = "counting bounces"};
    bool found = feed_run(&trial, error) || (trial.simulation && error->status == CAROM_CUT_SHORT);
    *end_time = found ? carom_simulation_time(trial.simulation) : 0;
    carom_simulation_destroy(trial.simulation);
    return found;
}

static bool start_sinks(feed *run, carom_error *error) {
    double end_time = NAN;
    for (size_t i = 0; i < run->sink_count; i++) {
        const open_sink *sink = &run->sinks[i];
        if (sink->type->start && ((isnan(end_time) && !find_end_time(run, &end_time, error)) ||
                                  !sink->type->start(sink->state, end_time, error))) {
            return false;
        }
    }
    return true;
}

static bool finish_sinks(feed *run, carom_error *error) {
    for (size_t i = 0; i < run->sink_count; i++) {
        const open_sink *sink = &run->sinks[i];
        if (sink->type->finish && !sink->type->finish(sink->state, run->simulation, error)) {
            return false;
        }
    }
    return true;
}

static bool run_into_sinks(whole_run *whole, carom_error *error) {
    feed *run = &whole->feed;
    carom_error ending = {0};
    if (!feed_run(run, &ending) && !(run->simulation && ending.status == CAROM_CUT_SHORT)) {
        *error = ending;
        return false;
    }
    if (!finish_sinks(run, error) || !output_set_commit(whole->files, error)) {
        return false;
    }
    *error = ending;
    return true;
}

// Afterwards the simulation's callbacks do nothing, should the caller advance it further.
static void close_sinks(whole_run *whole, carom_error *error) {
    feed *run = &whole->feed;
    for (size_t i = 0; i < run->sink_count; i++) {
        // A file that could not be written is the cause of whatever else went wrong.
        output_check(run->sinks[i].plan.file, error);
        run->sinks[i].type->destroy(run->sinks[i].state);
    }
    free(run->sinks);
    output_set_destroy(whole->files);
    run->sink_count = 0;
    run->options = carom_default_run_options();
}

carom_run_result *carom_run(const carom_scene *scene, const carom_run_options *options,
                            carom_error *error) {
    carom_error unheeded;
    error = error ? error : &unheeded;
    whole_run *whole = calloc(1, sizeof *whole);
    if (!whole) {
        out_of_memory(error);
        return NULL;
    }
    feed *run = &whole->feed;
    run->scene = scene;
    run->task = "running";
    run->options = options ? *options : carom_default_run_options();
    if (run->options.threads == 0) {
        run->options.threads = (int)fmin(thread_count(0), CAROM_MOST_THREADS);
    }
    bool done = check_options(run, error) && open_sinks(whole, error) && start_sinks(run, error) &&
                run_into_sinks(whole, error);
    close_sinks(whole, error);
    whole->result = (carom_run_result){run->simulation, run->seconds};
    if (!done) {
        carom_run_result_destroy(&whole->result);
        return NULL;
    }
    return &whole->result;
}

void carom_run_result_destroy(carom_run_result *result) {
    if (result) {
        carom_simulation_destroy(result->simulation);
        free(result);
    }
}
