// One cell, as `carom run` or `carom ensemble` would run its scene.
#include "study/map/cell.h"

#include "base/error.h"
#include "study/ensemble/result.h"

#include <string.h>

carom_draft *cell_draft(const map_plan *plan, int64_t cell, carom_error *error) {
    const carom_map *map = plan->map;
    carom_draft *draft = carom_draft_copy(plan->model, error);
    if (!draft || !carom_draft_set(draft, map->x->key, cell_value(map, cell, 0)->yaml, error) ||
        (map->y && !carom_draft_set(draft, map->y->key, cell_value(map, cell, 1)->yaml, error))) {
        carom_draft_destroy(draft);
        return NULL;
    }
    return draft;
}

int64_t next_named_cell(const map_plan *plan, int64_t cell) {
    const carom_map *map = plan->map;
    int64_t columns = (int64_t)map->columns;
    while (++cell < cell_count(map)) {
        bool in_row = cell / columns == plan->sample / columns;
        if ((in_row || cell % columns == plan->sample % columns) &&
            isnan(cell_value(map, cell, !in_row)->number)) {
            return cell;
        }
    }
    return -1;
}

void blame_cell(const carom_map *map, int64_t cell, carom_error *cause) {
    carom_error bare = *cause;
    set_error(cause, bare.status, "%.100s%s%.100s: %s", cell_value(map, cell, 0)->name,
              map->y ? ", " : "", map->y ? cell_value(map, cell, 1)->name : "", bare.message);
}

void cell_read(const map_plan *plan, json_members *put, void *subject, map_cell *cell) {
    json_value found;
    json_look_up(plan->map->measure, &found, put, subject);
    cell->value = found.number;
    cell->error = NAN;
    if (found.text) {
        strncat(cell->category, found.text, sizeof cell->category - 1);
    }
}

static bool pass_progress(void *context, const char *task, double done) {
    (void)task;
    return thread_watch_time(context, done);
}

static carom_ensemble_options ensemble_options(const map_plan *plan, thread_watch *watch) {
    return (carom_ensemble_options){.count = plan->options->count,
                                    .region = plan->options->region,
                                    .lyapunov = plan->lyapunov,
                                    .spectrum = plan->spectrum,
                                    .keeps_spread = strcmp(plan->map->measure, "diffusion") == 0,
                                    .threads = plan->threads_a_cell,
                                    .progress = {watch, pass_progress}};
}

static carom_simulation *start_run(const map_plan *plan, const carom_scene *scene,
                                   thread_watch *watch, carom_error *error) {
    carom_simulation_options options = {.observer = {watch, .keep_going = thread_watch_time},
                                        .threads = 1,
                                        .lyapunov = plan->lyapunov,
                                        .spectrum = plan->spectrum};
    return carom_simulation_create(scene, &options, error);
}

bool cell_check_start(const map_plan *plan, const carom_scene *scene, const char *path,
                      bool *has_path, carom_error *error) {
    thread_watch unwatched = {0};
    json_value found;
    if (plan->options->count == 0) {
        carom_simulation *simulation = start_run(plan, scene, &unwatched, error);
        *has_path = simulation && json_look_up(path, &found, put_run, simulation);
        carom_simulation_destroy(simulation);
        return simulation;
    }
    carom_ensemble_options options = ensemble_options(plan, &unwatched);
    options.progress = plan->options->progress;
    ensemble_result *result = ensemble_open(scene, &options, error);
    if (result) {
        result->kept.summary = ensemble_summary(&result->study);
        *has_path = json_look_up(path, &found, put_ensemble, &result->kept.summary);
        carom_ensemble_result_destroy(&result->kept);
    }
    return result;
}

// One standard error, where the measure is a mean or a share of the members.
static double error_of(const char *measure, double value, const carom_ensemble_summary *summary) {
    double members = (double)summary->count;
    double fewer = members > 1 ? members - 1 : NAN;
    return strcmp(measure, "lyapunov.mean") == 0 ? summary->lyapunov_error
           : strcmp(measure, "energy.mean") == 0 ? summary->energy_std / sqrt(fewer)
           : strcmp(measure, "chaotic") == 0     ? sqrt(value * (1 - value) / fewer)
           : strcmp(measure, "absorbed") == 0    ? sqrt(value * (members - value) / fewer)
                                                 : NAN;
}

bool cell_run_scene(const map_plan *plan, const carom_scene *scene, thread_watch *watch,
                    map_cell *cell, carom_error *error) {
    if (plan->options->count == 0) {
        watch->time = scene->time;
        carom_simulation *simulation = start_run(plan, scene, watch, error);
        bool ok = simulation && carom_simulation_advance(simulation, scene->time, error);
        if (ok) {
            cell_read(plan, put_run, simulation, cell);
        }
        carom_simulation_destroy(simulation);
        return ok;
    }
    watch->time = 1;
    carom_ensemble_options options = ensemble_options(plan, watch);
    carom_ensemble_result *result = carom_compute_ensemble(scene, &options, error);
    bool ok = result && error->status == CAROM_OK;
    if (ok) {
        cell_read(plan, put_ensemble, &result->summary, cell);
        cell->error = error_of(plan->map->measure, cell->value, &result->summary);
    }
    carom_ensemble_result_destroy(result);
    return ok;
}

bool cell_run(const map_plan *plan, int64_t number, thread_watch *watch, map_cell *cell,
              carom_error *error) {
    carom_draft *draft = cell_draft(plan, number, error);
    carom_scene *scene = draft ? carom_scene_create(draft, error) : NULL;
    bool ok = scene && cell_run_scene(plan, scene, watch, cell, error);
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
    return ok;
}
