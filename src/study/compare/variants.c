// Making a scene of each variant, with the first one's time and, where that has meaning, its balls.
#include "base/error.h"
#include "geometry/kinematics.h"
#include "scene/draft/draft.h"
#include "study/compare/comparison.h"

#include <stdlib.h>
#include <string.h>

bool blame_run(const char *name, carom_error *error) {
    carom_error cause = *error;
    return name && cause.status != CAROM_INTERRUPTED &&
           report(error, cause.status, "%.200s: %s", name, cause.message);
}

// The text of all that a draft says besides its start; NULL if it cannot be written.
static char *surroundings_of(const carom_draft *draft) {
    static const char *const keys[] = {"balls", "seed", "title", "time", "picture"};
    carom_draft *copy = carom_draft_copy(draft, NULL);
    for (size_t i = 0; copy && i < sizeof keys / sizeof *keys; i++) {
        node *item = node_find(&copy->root, keys[i]);
        if (item) {
            node_clear(item);
            item->kind = NODE_BLANK;
        }
    }
    char *text = copy ? carom_draft_text(copy, NULL) : NULL;
    carom_draft_destroy(copy);
    return text;
}

static bool differ_only_in_start(const carom_draft *a, const carom_draft *b) {
    char *first = surroundings_of(a);
    char *second = surroundings_of(b);
    bool same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

// A ball fits if it is free in both scenes, or behind a soft wall in both.
static bool check_fit(const carom_scene *first, const carom_scene *other, bool *fits,
                      carom_error *error) {
    kinematics *home = kinematics_create(first->world, error);
    kinematics *away = home ? kinematics_create(other->world, error) : NULL;
    *fits = away && first->ball_count == other->ball_count;
    for (size_t i = 0; *fits && i < first->ball_count; i++) {
        const scene_ball *ball = &first->balls[i];
        *fits =
            kinematics_blocker(away, first->start, ball->position, ball->radius, true) < 0 &&
            (kinematics_blocker(home, first->start, ball->position, ball->radius, false) < 0) ==
                (kinematics_blocker(away, first->start, ball->position, ball->radius, false) < 0);
    }
    bool checked = away;
    kinematics_destroy(away);
    kinematics_destroy(home);
    return checked;
}

// The empty list only makes the key, for the copy to fill.
static bool copy_balls(carom_draft *to, const carom_draft *from, carom_error *error) {
    const node *balls = node_find(&from->root, "balls");
    return carom_draft_set(to, "balls", balls ? "[]" : "null", error) &&
           (!balls || node_copy(node_find(&to->root, "balls"), balls) || out_of_memory(error));
}

// The scene is made again, since its scales and `auto` stiffness follow from its balls. Those that
// are placed for the user depend on the walls, so they are then moved to where the first's are.
static bool borrow_start(carom_compared_run *run, carom_draft *draft, const carom_scene *first,
                         const carom_draft *first_draft, carom_error *error) {
    bool fits = false;
    if (!check_fit(first, run->scene, &fits, error) || !copy_balls(draft, first_draft, error)) {
        return false;
    }
    carom_scene *scene = fits ? carom_scene_create(draft, error) : NULL;
    if (!scene) {
        return !fits || error->status == CAROM_BAD_INPUT;
    }
    for (size_t i = 0; i < scene->ball_count; i++) {
        char *label = scene->balls[i].label;
        scene->balls[i] = first->balls[i];
        scene->balls[i].label = label;
    }
    carom_scene_destroy(run->scene);
    run->scene = scene;
    run->start = CAROM_BORROWED_START;
    return true;
}

static bool follow_first(carom_compared_run *run, const carom_draft *own, const carom_scene *first,
                         const carom_draft *first_draft, const carom_compare_options *options,
                         carom_error *error) {
    bool varies_time = options->parameter && strcasecmp(options->parameter, "time") == 0;
    carom_draft *draft = carom_draft_copy(own, error);
    if (draft && (varies_time || carom_draft_set_number(draft, "time", first->time, error)) &&
        (first->start > 0 ? carom_draft_set_number(draft, "start", first->start, error)
                          : carom_draft_set(draft, "start", "null", error))) {
        run->scene = carom_scene_create(draft, error);
    }
    bool ok = run->scene;
    if (ok && !scenes_start_alike(first, run->scene)) {
        run->start = CAROM_OWN_START;
        ok = options->own_starts || differ_only_in_start(first_draft, own) ||
             borrow_start(run, draft, first, first_draft, error);
    }
    carom_draft_destroy(draft);
    return ok;
}

static bool make_runs(comparison *study, const carom_variant *variants, size_t count,
                      const carom_compare_options *options, carom_error *error) {
    if (count < 2 || count > CAROM_MOST_VARIANTS) {
        return report(error, CAROM_BAD_INPUT, "a comparison takes from 2 to %d runs",
                      CAROM_MOST_VARIANTS);
    }
    if (options->parameter && strcasecmp(options->parameter, "start") == 0) {
        return report(error, CAROM_BAD_INPUT,
                      "compared runs begin together, so only map can vary start");
    }
    for (size_t i = 0; i < count; i++) {
        if (!variants || !variants[i].draft) {
            return report(error, CAROM_BAD_INPUT, "the draft of variant %zu is NULL", i);
        }
    }
    carom_compared_run *runs = calloc(count, sizeof *runs);
    if (!runs) {
        return out_of_memory(error);
    }
    study->result = (carom_comparison){.count = count, .runs = runs};
    runs[0].scene = carom_scene_create(variants[0].draft, error);
    for (size_t i = 0; i < count; i++) {
        const carom_variant *variant = &variants[i];
        if (!runs[0].scene || (i > 0 && !follow_first(&runs[i], variant->draft, runs[0].scene,
                                                      variants[0].draft, options, error))) {
            return blame_run(variant->name, error);
        }
        runs[i].name = strdup(variant->name ? variant->name : runs[i].scene->title);
        if (!runs[i].name) {
            return out_of_memory(error);
        }
        runs[i].value = options->parameter ? variant->value : NAN;
        study->time = greater(study->time, runs[i].scene->time);
    }
    bool shares_title = strcmp(runs[0].scene->title, runs[count - 1].scene->title) == 0;
    study->result.title = shares_title ? runs[0].scene->title : "Comparison";
    return true;
}

comparison *comparison_create(const carom_variant *variants, size_t count,
                              const carom_compare_options *options, carom_error *error) {
    comparison *study = calloc(1, sizeof *study);
    bool ok = study ? make_runs(study, variants, count, options, error) : out_of_memory(error);
    return ok ? study : (comparison *)comparison_close(study, false, error);
}
