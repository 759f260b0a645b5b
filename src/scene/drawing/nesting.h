// Which rings lie inside which.
#ifndef SCENE_DRAWING_NESTING_H
#define SCENE_DRAWING_NESTING_H

#include "scene/drawing/drawing.h"

// Fills in each ring's `parent` and `is_enclosed`. `origin` starts the message of an error.
bool find_parents(drawing *drawing, const char *origin, carom_error *error);

#endif
