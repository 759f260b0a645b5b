// The geometry in an SVG element's attributes. Errors give the cause, but no place.
#ifndef SCENE_DRAWING_ELEMENTS_H
#define SCENE_DRAWING_ELEMENTS_H

#include "scene/drawing/plotter.h"
#include "scene/drawing/xml.h"

// The coordinates in which an element is drawn.
typedef struct svg_viewport {
    affine map; // to the scene's
    vec2 size;  // that percentages are of; NaN where the file gives none
} svg_viewport;

// Two lengths, along x and y. Each that is absent keeps its value.
bool read_lengths(const xml_element *element, const char *x, const char *y,
                  const svg_viewport *view, vec2 *lengths, carom_error *error);

// Applies its `transform`, and the `x` and `y` of a `use` or an inner `svg`.
bool enter_element(const xml_element *element, svg_viewport *view, carom_error *error);

// Keeps the box if the element has no `viewBox`.
bool read_view_box(const xml_element *element, box *area, carom_error *error);

// Fits the `viewBox` of a `symbol` or an inner `svg` into a viewport of this size.
bool enter_viewport(const xml_element *element, vec2 size, svg_viewport *view, carom_error *error);

// Draws a path or a basic shape, and nothing for any other element.
bool plot_element(plotter *plotter, const xml_element *element, const svg_viewport *view);

#endif
