// The studies whose finished checkpoints are in samples/. Every release must open those, so they
// are never made anew: a new version of the format adds its own.
#ifndef STUDY_CHECKPOINT_SAMPLES_H
#define STUDY_CHECKPOINT_SAMPLES_H

#include <carom/carom.h>

typedef enum sample_study {
    SAMPLE_MAP,
    SAMPLE_ENSEMBLE,
    SAMPLE_EXPLORE,
    SAMPLE_COUNT
} sample_study;

// Gives the summary, which the caller frees, or NULL.
static inline char *run_sample(sample_study study, const char *path, carom_error *error) {
    carom_draft *draft = carom_draft_parse(
        study == SAMPLE_EXPLORE ? "{room: {box: [2, 1]}, time: 50}"
                                : "{time: 9, room: {circle: 2, surface: absorb, label: rim}, "
                                  "balls: {position: [0, 0], direction: 0}}",
        NULL, NULL);
    char *json = NULL;
    if (study == SAMPLE_MAP) {
        carom_map_options options = {
            .x = "balls.0.position.0=0,1,3", .measure = "balls.0.exit", .checkpoint = path};
        carom_map *map = carom_compute_map(draft, &options, error);
        json = map ? carom_map_json(map, error) : NULL;
        carom_map_destroy(map);
    } else if (study == SAMPLE_ENSEMBLE) {
        static const carom_state starts[] = {{{0, 0}, {1, 0}}, {{1, 0}, {1, 0}}};
        carom_ensemble_options options = {.count = 2,
                                          .starts = starts,
                                          .lanes = CAROM_LANES_OFF,
                                          .keeps_members = true,
                                          .checkpoint = path,
                                          .draft = draft};
        carom_scene *scene = carom_scene_create(draft, NULL);
        carom_ensemble_result *result = carom_compute_ensemble(scene, &options, error);
        json = result ? carom_ensemble_json(&result->summary, error) : NULL;
        carom_ensemble_result_destroy(result);
        carom_scene_destroy(scene);
    } else {
        carom_explore_options options = {.count = 2, .checkpoint = path};
        carom_exploration *found = carom_compute_exploration(draft, &options, error);
        json = found ? carom_exploration_json(found, error) : NULL;
        carom_exploration_destroy(found);
    }
    carom_draft_destroy(draft);
    return json;
}

#endif
