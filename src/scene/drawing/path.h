// SVG's path data, and its way of writing numbers. These need the C locale.
#ifndef SCENE_DRAWING_PATH_H
#define SCENE_DRAWING_PATH_H

#include "scene/drawing/plotter.h"

#include <string.h>

static inline const char *after_spaces(const char *text) {
    return text + strspn(text, " \t\r\n\f");
}

// Reads a number, with the spaces before it and the spaces and comma after it. If there is none, it
// leaves the text as it is.
bool scan_number(const char **text, double *number);

// The error gives the cause and the place in the text, but no file.
bool plot_path(plotter *plotter, const char *text);

// As a scene types it: in the scene's coordinates, and exact to rounding. Release the drawing
// either way.
bool path_read(const char *text, drawing *drawing, carom_error *error);

#endif
