// The picture of a Poincare section: where along the walls each bounce is, against the sine of its
// angle. It keeps a bounded, even sample of the bounces.
#ifndef FIGURE_STUDY_SECTION_H
#define FIGURE_STUDY_SECTION_H

#include "base/random.h"
#include "figure/draw.h"

#include <carom/simulation.h>

enum { SECTION_PICTURE_POINTS = 1 << 19 };

typedef struct section_point {
    float arc_length, sine; // the first in the scene's lengths
    uint32_t orbit;
    int wall; // its number
} section_point;

typedef struct section_sample {
    const carom_scene *scene;
    section_point *points; // the caller frees them
    size_t kept;
    double kept_share;
    random_stream chance;
    int64_t count, orbits; // of all that were added
} section_sample;

bool section_sample_open(section_sample *map, const carom_scene *scene, carom_error *error);
void section_sample_add(section_sample *map, int64_t orbit, const carom_event *bounce);

// As a panel within a cell of the canvas. `title` may be NULL.
void draw_section(figure *figure, const section_sample *map, box cell, const char *title);

// Fills the whole figure with it, under a heading.
bool section_figure(figure *figure, const section_sample *map, carom_error *error);

// The orbit of the point that draw_section put nearest to a place on the canvas, in that panel.
size_t section_nearest_orbit(const section_sample *map, const panel *panel, vec2 place);

#endif
