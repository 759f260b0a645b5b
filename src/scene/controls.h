// The sliders of the browser page: those in the scene's `controls`, or else all that matter in it.
#ifndef SCENE_CONTROLS_H
#define SCENE_CONTROLS_H

#include "scene/read/field.h"
#include "scene/scene.h"

enum { MOST_CONTROLS = 32 };

typedef struct control {
    char key[96], label[96];
    char before[40], after[2]; // the key's value is these two, with the number between them
    double value, from, to;
    bool is_log, is_whole;
} control;

typedef struct control_list {
    control items[MOST_CONTROLS];
    size_t count;
} control_list;

// `root` is the draft's that the scene was made from. Needs the C locale.
bool read_controls(const field *root, const carom_scene *scene, control_list *controls);

#endif
