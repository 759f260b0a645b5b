// From a draft to a list of orbits.
#include "study/orbits/orbits.h"

#include "study/checks.h"

#include <stdlib.h>

carom_orbit_options carom_default_orbit_options(void) {
    return (carom_orbit_options){.bounces = 4};
}

const char *carom_stability_name(carom_stability kind) {
    return kind == CAROM_STABLE     ? "stable"
           : kind == CAROM_UNSTABLE ? "unstable"
           : kind == CAROM_MARGINAL ? "marginal"
                                    : "vanished";
}

static carom_scene *checked_scene(const carom_draft *draft, carom_error *error) {
    carom_scene *scene = carom_scene_create(draft, error);
    if (scene && !check_orbits(scene, error)) {
        carom_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

carom_scene *scene_at_value(const orbit_study *study, double value, carom_error *error) {
    carom_draft *draft = carom_draft_copy(study->draft, error);
    carom_scene *scene =
        draft && carom_draft_set_number(draft, study->list.variation->key, value, error)
            ? checked_scene(draft, error)
            : NULL;
    carom_draft_destroy(draft);
    return scene;
}

static bool check_value(const orbit_study *study, const carom_value *value, carom_error *error) {
    if (!isfinite(value->number)) {
        return report(error, CAROM_BAD_INPUT, "orbits are followed through numbers, and %s is none",
                      value->name);
    }
    carom_error cause;
    carom_scene *scene = scene_at_value(study, value->number, &cause);
    carom_scene_destroy(scene);
    return scene || report(error, cause.status, "%.100s: %.900s", value->name, cause.message);
}

static bool read_values(orbit_study *study, carom_error *error) {
    const carom_variation *varied = study->list.variation =
        carom_variation_parse(study->options.vary, "--vary", error);
    bool ok =
        varied && (varied->count <= CAROM_MOST_ORBIT_VALUES ||
                   report(error, CAROM_BAD_INPUT, "orbits are followed through at most %d values",
                          CAROM_MOST_ORBIT_VALUES));
    for (size_t i = 0; ok && i < varied->count; i++) {
        ok = check_value(study, &varied->values[i], error);
    }
    return ok && carom_draft_set_number(study->draft, varied->key, varied->values[0].number, error);
}

orbit_study *orbit_study_open(const carom_draft *draft, const carom_orbit_options *options,
                              carom_error *error) {
    orbit_study *study = calloc(1, sizeof *study);
    if (!study) {
        out_of_memory(error);
        return NULL;
    }
    study->options = options ? *options : carom_default_orbit_options();
    study->draft = carom_draft_copy(draft, error);
    int64_t bounces = study->options.bounces;
    if (study->draft &&
        ((bounces >= 1 && bounces <= MOST_NODES) ||
         report(error, CAROM_BAD_INPUT, "an orbit's bounces must be from 1 to %d", MOST_NODES)) &&
        check_threads(study->options.threads, error) &&
        (!study->options.vary || read_values(study, error))) {
        study->list.scene = checked_scene(study->draft, error);
    }
    if (!study->list.scene) {
        carom_orbit_list_destroy(&study->list);
        return NULL;
    }
    study->list.counts_swings = orbits_count_swings(study->list.scene);
    return study;
}

carom_orbit_point orbit_point_of(const carom_scene *scene, const cycle *loop, double value) {
    carom_state state = state_of(scene, loop->nodes[0]);
    return (carom_orbit_point){value,          loop->period,
                               loop->trace,    stability_of(loop->trace),
                               state.position, state.velocity};
}

static cycle begun_in_longest_flight(const cycle *loop) {
    int n = loop->count;
    int first = loop->longest_flight;
    cycle turned = *loop;
    turned.longest_flight = 0;
    for (int i = 0; i < n; i++) {
        turned.nodes[i] = loop->nodes[(first + i) % n];
        turned.times[i] = loop->times[(first + i) % n];
    }
    return turned;
}

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

// The nodes settle ties, so that the order does not depend on qsort.
static int by_period(const void *left, const void *right) {
    const cycle *a = &(*(const listed_orbit *const *)left)->loop;
    const cycle *b = &(*(const listed_orbit *const *)right)->loop;
    int order = compare(a->period, b->period);
    for (int i = 0; order == 0 && i < PHASE_DIMENSIONS; i++) {
        order = compare(a->nodes[0].at[i], b->nodes[0].at[i]);
    }
    return order;
}

static bool list_orbits(orbit_study *study, const catalogue *known, carom_error *error) {
    carom_orbit_list *list = &study->list;
    size_t room = 1;
    for (int nodes = 1; nodes <= MOST_NODES; nodes++) {
        room += known->by_count[nodes].count;
    }
    const listed_orbit **sorted = calloc(room, sizeof(listed_orbit *));
    list->orbits = calloc(room, sizeof *list->orbits);
    study->cycles = calloc(room, sizeof *study->cycles);
    if (!sorted || !list->orbits || !study->cycles) {
        free(sorted);
        return out_of_memory(error);
    }
    for (int nodes = 1; nodes <= MOST_NODES; nodes++) {
        for (size_t i = 0; i < known->by_count[nodes].count; i++) {
            sorted[list->count] = &known->by_count[nodes].items[i];
            list->count += sorted[list->count]->loop.bounces <= study->options.bounces &&
                           !is_end_of_family(known, sorted[list->count]);
        }
    }
    qsort(sorted, list->count, sizeof(listed_orbit *), by_period);
    double value = list->variation ? list->variation->values[0].number : NAN;
    for (size_t i = 0; i < list->count; i++) {
        study->cycles[i] = begun_in_longest_flight(&sorted[i]->loop);
        const cycle *loop = &study->cycles[i];
        list->orbits[i] = (carom_orbit){loop->bounces, sorted[i]->is_family,
                                        .found = orbit_point_of(list->scene, loop, value)};
    }
    free(sorted);
    return true;
}

bool orbit_study_run(orbit_study *study, carom_error *error) {
    catalogue known = {0};
    bool ok = search_orbits(study, &known, error) && list_orbits(study, &known, error);
    catalogue_release(&known);
    return ok && (!study->list.variation || follow_orbits(study, error));
}

carom_orbit_list *carom_compute_orbits(const carom_draft *draft, const carom_orbit_options *options,
                                       carom_error *error) {
    bool names_files = options && (options->output_count || options->section || options->folder);
    orbit_study *study = check_no_files(names_files, "carom_orbits", error)
                             ? orbit_study_open(draft, options, error)
                             : NULL;
    if (study && !orbit_study_run(study, error)) {
        carom_orbit_list_destroy(&study->list);
        return NULL;
    }
    return (carom_orbit_list *)study;
}

// An `auto` stiffness follows the ball's start, so it is written out.
carom_draft *carom_orbit_draft(const carom_orbit_list *list, size_t index, carom_error *error) {
    if (!is_given(list, "list", error) ||
        !(index < list->count ||
          report(error, CAROM_BAD_INPUT, "the list has no orbit %zu", index))) {
        return NULL;
    }
    const carom_scene *scene = list->scene;
    const scene_ball *ball = &scene->balls[0];
    const carom_orbit_point *orbit = &list->orbits[index].found;
    carom_draft *draft = carom_draft_copy(((const orbit_study *)list)->draft, error);
    if (draft && carom_draft_set(draft, "balls", "null", error) &&
        carom_draft_set_point(draft, "balls.0.position", orbit->position, error) &&
        carom_draft_set_point(draft, "balls.0.velocity", orbit->velocity, error) &&
        (ball->mass == 1 || carom_draft_set_number(draft, "balls.0.mass", ball->mass, error)) &&
        (ball->radius == 0 ||
         carom_draft_set_number(draft, "balls.0.radius", ball->radius, error)) &&
        (ball->charge == 1 ||
         carom_draft_set_number(draft, "balls.0.charge", ball->charge, error)) &&
        carom_draft_set_number(draft, "time", scene->start + orbit->period, error) &&
        (scene->stiffness_reason != SOFT_BOUND_STATE ||
         carom_draft_set_number(draft, "stiffness", scene->stiffness, error)) &&
        (!world_moves(scene->world) || carom_draft_set(draft, "picture.frame", "room", error))) {
        return draft;
    }
    carom_draft_destroy(draft);
    return NULL;
}

void carom_orbit_list_destroy(carom_orbit_list *list) {
    if (!list) {
        return;
    }
    for (size_t i = 0; i < list->count; i++) {
        free(list->orbits[i].scene);
        free(list->orbits[i].points);
        free(list->orbits[i].changes);
    }
    orbit_study *study = (orbit_study *)list;
    free(list->orbits);
    free(study->cycles);
    carom_variation_destroy(list->variation);
    carom_scene_destroy(list->scene);
    carom_draft_destroy(study->draft);
    free(study);
}
