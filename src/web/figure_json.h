// Figures for the page's canvases.
#ifndef WEB_FIGURE_JSON_H
#define WEB_FIGURE_JSON_H

#include "figure/draw.h"
#include "study/summary/json.h"

// The scene in the page's theme, unless it names its own. The caller destroys it.
carom_scene *themed_scene(carom_draft *draft, bool is_dark, carom_error *error);

// Begins a figure whose text has that em whatever its size. Returns the box to draw in.
box begin_figure(figure *figure, const carom_scene *scene, int width, int height, double em);

// Ends it. The text gives the addresses of its points and images.
char *end_figure(figure *figure, carom_error *error);

void json_put_point(json_writer *json, const char *key, vec2 point);
void json_put_box(json_writer *json, const char *key, box area);

#endif
