// The forms that may hold several outlines: `path` and `file`.
#ifndef SCENE_READ_OUTLINES_H
#define SCENE_READ_OUTLINES_H

#include "scene/loader.h"

// Each fills the scene's last shape, which is the item's, and adds the others after it. The shapes
// may move in memory.
bool read_path(loader *load, const field *item);
bool read_outline_file(loader *load, const field *item, bool is_open);

#endif
