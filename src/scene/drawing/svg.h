// The outlines that an SVG file shows, in its user units, with y turned to point up.
#ifndef SCENE_DRAWING_SVG_H
#define SCENE_DRAWING_SVG_H

#include "scene/drawing/drawing.h"

// By the file's name, or else by its text.
bool is_svg(const char *path, const char *text);

// `text` has a zero byte after its `length`. Gives at least one outline. Release the drawing either
// way. Needs the C locale.
bool svg_read(const char *text, size_t length, const char *origin, drawing *drawing,
              carom_error *error);

#endif
