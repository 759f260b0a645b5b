// Checking what a map is asked, before any cell runs.
#include "base/progress.h"
#include "scene/words.h"
#include "study/checks.h"
#include "study/map/cell.h"

#include <stdlib.h>
#include <string.h>

enum { ENOUGH_ALIKE = 256 }; // cells that fail for one cause, to show that the fault is not theirs

static bool read_keys(carom_map *map, const carom_map_options *options, carom_error *error) {
    if (!options->x || !options->measure) {
        return report(error, CAROM_BAD_INPUT, "a map needs %s",
                      options->x ? "a measure, as in --measure balls.0.vx"
                                 : "a key to vary, as in --x room.spin=0:1:21");
    }
    map->x = carom_variation_parse(options->x, "--x", error);
    map->y = map->x && options->y ? carom_variation_parse(options->y, "--y", error) : NULL;
    if (!map->x || (options->y && !map->y)) {
        return false;
    }
    if (map->y && same_word(map->x->key, map->y->key)) {
        return report(error, CAROM_BAD_INPUT, "--x and --y both vary %s", map->x->key);
    }
    map->columns = map->x->count;
    map->rows = map->y ? map->y->count : 1;
    if ((double)map->columns * (double)map->rows > CAROM_MOST_CELLS) {
        return report(error, CAROM_BAD_INPUT, "%zu by %zu cells are more than the limit of %g",
                      map->columns, map->rows, (double)CAROM_MOST_CELLS);
    }
    map->measure = strdup(options->measure);
    return map->measure || out_of_memory(error);
}

// Makes this cell the plan's sample. False if it cannot start.
static bool try_cell(map_plan *plan, int64_t cell, bool *has_measure, carom_error *error) {
    carom_scene_destroy(plan->scene);
    carom_draft_destroy(plan->draft);
    plan->sample = cell;
    plan->draft = cell_draft(plan, cell, error);
    plan->scene = plan->draft ? carom_scene_create(plan->draft, error) : NULL;
    return plan->scene &&
           cell_check_start(plan, plan->scene, plan->map->measure, has_measure, error);
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

// From the middle on, in golden strides, which cover the map evenly and reach every cell.
static bool find_sample(map_plan *plan, bool *has_measure, carom_error *error) {
    const carom_map *map = plan->map;
    int64_t count = cell_count(map);
    int64_t stride = (int64_t)(0.6180339887 * (double)count);
    while (common_divisor(count, stride) != 1) {
        stride++;
    }
    int64_t middle = (int64_t)(map->rows / 2 * map->columns + map->columns / 2);
    carom_error first = {0}, cause;
    bool are_alike = true;
    for (int64_t i = 0; i < count && !(are_alike && i == ENOUGH_ALIKE); i++) {
        if (try_cell(plan, (middle + i * stride) % count, has_measure, &cause)) {
            return true;
        }
        if (cause.status == CAROM_FAILED || cause.status == CAROM_INTERRUPTED) {
            return report(error, cause.status, "%s", cause.message);
        }
        if (!tell_progress(&plan->options->progress, NULL, 0, error)) {
            return false;
        }
        first = i == 0 ? cause : first;
        are_alike &= strcmp(first.message, cause.message) == 0;
    }
    if (!are_alike) {
        blame_cell(map, middle, &first);
    }
    return report(error, CAROM_BAD_INPUT, "%s%s", are_alike ? "" : "no cell can run. At ",
                  first.message);
}

// What a summary gains only by what happens in the run.
static bool may_come_later(const char *path) {
    static const char *const of_a_ball[] = {"exit", "exit_time", NULL};
    static const char *const of_a_pile[] = {"steps", "step_length", "overlap.worst", "overlap.mean",
                                            NULL};
    return strncmp(path, "balls.", 6) == 0 ? find_word(strrchr(path, '.') + 1, of_a_ball) >= 0
                                           : find_word(path, of_a_pile) >= 0;
}

// The keys may decide what a summary holds, so the ends of their ranges have a say.
static bool check_measure(const map_plan *plan, carom_error *error) {
    const char *measure = plan->map->measure;
    bool is_of_a_run = plan->options->count == 0;
    bool has_measure = is_of_a_run && may_come_later(measure);
    map_plan end = *plan;
    end.draft = NULL;
    end.scene = NULL;
    for (int i = 0; i < 2 && !has_measure; i++) {
        try_cell(&end, i * (cell_count(plan->map) - 1), &has_measure, NULL);
    }
    carom_scene_destroy(end.scene);
    carom_draft_destroy(end.draft);
    if (has_measure) {
        return true;
    }
    char longer[256];
    snprintf(longer, sizeof longer, is_of_a_run ? "balls.0.%.200s" : "%.200s.mean", measure);
    if (cell_check_start(plan, plan->scene, longer, &has_measure, NULL) && has_measure) {
        return report(error, CAROM_BAD_INPUT,
                      "the summary has no figure called '%.200s'; did you mean '%s'%s?", measure,
                      longer, is_of_a_run ? ", or an ensemble with --count" : "");
    }
    return report(error, CAROM_BAD_INPUT,
                  "the summary has no figure called '%.200s'; `carom %s SCENE --json` shows those "
                  "of %s",
                  measure, is_of_a_run ? "run" : "ensemble",
                  is_of_a_run ? "a run, and --count takes an ensemble's" : "an ensemble");
}

bool map_plan_open(map_plan *plan, const carom_draft *model, const carom_map_options *options,
                   carom_error *error) {
    *plan = (map_plan){.model = model, .options = options, .map = calloc(1, sizeof(carom_map))};
    if (!(plan->map || out_of_memory(error)) || !is_given(model, "draft", error) ||
        !is_given(options, "set of options", error) || !check_threads(options->threads, error) ||
        !read_keys(plan->map, options, error)) {
        return false;
    }
    if (options->count == 0 && taxicab(options->region.low) + taxicab(options->region.high) != 0) {
        return report(error, CAROM_BAD_INPUT, "a region is for an ensemble, so it needs --count");
    }
    plan->lyapunov = strstr(options->measure, "lyapunov") || strstr(options->measure, "chaotic");
    plan->spectrum = strstr(options->measure, "spectrum");
    bool has_measure = false;
    if (!find_sample(plan, &has_measure, error) || !(has_measure || check_measure(plan, error))) {
        return false;
    }
    plan->map->title = strdup(plan->scene->title);
    return plan->map->title || out_of_memory(error);
}

void map_plan_close(map_plan *plan) {
    carom_scene_destroy(plan->scene);
    carom_draft_destroy(plan->draft);
    carom_map_destroy(plan->map);
}
