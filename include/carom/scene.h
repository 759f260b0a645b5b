// Scenes. A draft is an editable scene description; a scene is a checked, immutable one that any
// number of threads may share.
#ifndef CAROM_SCENE_H
#define CAROM_SCENE_H

#include <carom/base.h>

typedef struct carom_draft carom_draft;
typedef struct carom_scene carom_scene;

// A continuous function of time. It may be called at any t, in any order, from several threads.
typedef double carom_time_function(double t, void *context);

// Each of these returns a draft that the caller destroys. `name` is a scene file, a vertex table
// or an example; `origin` stands for the file name in messages.
CAROM_API carom_draft *carom_draft_create(carom_error *error);
CAROM_API carom_draft *carom_draft_load(const char *name, carom_error *error);
CAROM_API carom_draft *carom_draft_parse(const char *yaml, const char *origin, carom_error *error);
CAROM_API carom_draft *carom_draft_copy(const carom_draft *draft, carom_error *error);
CAROM_API void carom_draft_destroy(carom_draft *draft);

// `key` is a dotted path such as "room.spin" or "balls.0.velocity". Missing parents are made, and
// the index one past a list's end appends. Values are copied; `context` must outlive the scene.
CAROM_API bool carom_draft_set(carom_draft *draft, const char *key, const char *yaml,
                               carom_error *error);
CAROM_API bool carom_draft_set_number(carom_draft *draft, const char *key, double value,
                                      carom_error *error);
CAROM_API bool carom_draft_set_point(carom_draft *draft, const char *key, carom_vec2 point,
                                     carom_error *error);
CAROM_API bool carom_draft_set_points(carom_draft *draft, const char *key, const carom_vec2 *points,
                                      size_t count, carom_error *error);
CAROM_API bool carom_draft_set_function(carom_draft *draft, const char *key,
                                        carom_time_function *function, void *context,
                                        carom_error *error);

// A function is sampled at least 8,000 times in the scene's `time`. For one with briefer motions,
// give the duration of the briefest, such as the width of a pulse, as `time_scale`; 0 gives none.
CAROM_API bool carom_draft_set_brief_function(carom_draft *draft, const char *key,
                                              carom_time_function *function, void *context,
                                              double time_scale, carom_error *error);

// Keeps every wall where it stands at t = 0.
CAROM_API bool carom_draft_hold_still(carom_draft *draft, carom_error *error);

// The draft as the text of a scene file, which the caller frees with free().
CAROM_API char *carom_draft_text(const carom_draft *draft, carom_error *error);

// Each returns a scene that the caller destroys, after every simulation of it.
CAROM_API carom_scene *carom_scene_create(const carom_draft *draft, carom_error *error);
CAROM_API carom_scene *carom_scene_load(const char *name, carom_error *error);
CAROM_API void carom_scene_destroy(carom_scene *scene);

// Strings belong to the scene.
typedef struct carom_scene_facts {
    const char *title;
    const char *solver;
    double time;
    double stiffness;     // the first soft shape's; INFINITY if all walls are mirrors
    double length, speed; // the scene's own scales
    uint64_t seed;
    int relaxation;
    size_t ball_count;
    bool walls_move;
    size_t file_count;
    const char *const *files;     // every file that the scene was read from
    const char *stiffness_reason; // what was chosen and why, in words
    double start;                 // of a run; `time` is its end
} carom_scene_facts;

CAROM_API carom_scene_facts carom_scene_describe(const carom_scene *scene);

// The examples built into the library. Strings are static.
typedef struct carom_example {
    const char *name;
    const char *text; // the scene file, which opens with a comment on what to notice
} carom_example;

CAROM_API const carom_example *carom_examples(size_t *count);

// The value of a formula without t, such as "pi/2".
CAROM_API bool carom_evaluate(const char *formula, double *value, carom_error *error);

// The one of `words`, which are in lower case, that a mistyped word was meant to be; NULL if none
// is near.
CAROM_API const char *carom_nearest_word(const char *typed, const char *const *words, size_t count);

#endif
