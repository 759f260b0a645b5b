// Draws outlines edge by edge, through an affine map.
#ifndef SCENE_DRAWING_PLOTTER_H
#define SCENE_DRAWING_PLOTTER_H

#include "scene/drawing/drawing.h"

// Takes p to shift + p.x x + p.y y.
typedef struct affine {
    vec2 x, y, shift;
} affine;

static inline vec2 affine_vector(const affine *map, vec2 v) {
    return add_times(times(v.x, map->x), v.y, map->y);
}

static inline vec2 affine_point(const affine *map, vec2 p) {
    return add(map->shift, affine_vector(map, p));
}

static inline affine affine_after(const affine *outer, affine inner) {
    return (affine){affine_vector(outer, inner.x), affine_vector(outer, inner.y),
                    affine_point(outer, inner.shift)};
}

// The caller sets the first group of fields, and zeroes the rest.
typedef struct plotter {
    drawing *drawing;
    affine map;
    double rounding;     // ends that are nearer than this share of an outline's size meet
    bool closes_all;     // as a fill does
    drawn_outline model; // its line and name
    carom_error *error;

    vec2 start, at;  // of the present outline, before the map
    size_t count;    // of its edges
    bool has_failed; // the error has the cause, and later calls do nothing
} plotter;

// Ends the present outline, and starts one.
void plot_move(plotter *plotter, vec2 to);
void plot_line(plotter *plotter, vec2 to);
void plot_cubic(plotter *plotter, vec2 first, vec2 second, vec2 to);

// Along an ellipse with these proportions, whose first axis points along the unit vector `turn`.
void plot_arc(plotter *plotter, vec2 radii, vec2 turn, double bulge, vec2 to);

// Ends the present outline. Gives false if anything has failed.
bool plot_end(plotter *plotter, bool closes);

#endif
