// What the loader's tests share.
#ifndef SCENE_LOADING_H
#define SCENE_LOADING_H

#include "scene/scene.h"
#include "support/program.h"
#include "support/trial.h"

static inline carom_draft *draft_of(const char *text) {
    carom_error error = {0};
    carom_draft *draft = carom_draft_parse(text, "s.yaml", &error);
    assert_string_equal(error.message, "");
    return draft;
}

static inline carom_scene *scene_of(const carom_draft *draft) {
    carom_error error = {0};
    carom_scene *scene = carom_scene_create(draft, &error);
    assert_string_equal(error.message, "");
    return scene;
}

static inline void set(carom_draft *draft, const char *key, const char *value) {
    carom_error error = {0};
    carom_draft_set(draft, key, value, &error);
    assert_string_equal(error.message, "");
}

static inline carom_scene_facts facts_of(const char *text) {
    carom_scene *scene = trial_scene(text);
    carom_scene_facts facts = carom_scene_describe(scene);
    carom_scene_destroy(scene);
    facts.title = NULL;
    facts.files = NULL;
    return facts;
}

// Takes over the draft, which is NULL if `error` already tells why.
static inline void assert_draft_refused(carom_draft *draft, carom_error error, const char *cause) {
    carom_scene *scene = draft ? carom_scene_create(draft, &error) : NULL;
    carom_draft_destroy(draft);
    assert_contains(error.message, cause);
    assert_null(scene);
    assert_int_equal(error.status, CAROM_BAD_INPUT);
}

static inline void assert_refused(const char *text, const char *cause) {
    carom_error error = {0};
    carom_draft *draft = carom_draft_parse(text, "s.yaml", &error);
    assert_draft_refused(draft, error, cause);
}

static inline void assert_file_refused(const char *path, const char *cause) {
    carom_error error = {0};
    carom_draft *draft = carom_draft_load(path, &error);
    assert_draft_refused(draft, error, cause);
}

#endif
