// The picture of a Poincare section: two columns of its table, by default where along the walls
// each bounce is against the sine of its angle. It keeps a bounded, even sample of the bounces.
#ifndef FIGURE_STUDY_SECTION_H
#define FIGURE_STUDY_SECTION_H

#include "base/random.h"
#include "figure/draw.h"

#include <carom/ensemble.h>
#include <carom/orbits.h>

enum { SECTION_PICTURE_POINTS = 1 << 19 };

typedef enum section_column {
    COLUMN_ARC_LENGTH,
    COLUMN_SINE,
    COLUMN_TIME,
    COLUMN_WALL,
    COLUMN_SPEED
} section_column;

typedef struct section_axis {
    section_column column;
    double period; // that it is taken modulo; 0 for none
    double unit;   // in which it is kept
} section_axis;

typedef struct section_point {
    float x, y;
    uint32_t orbit;
    int wall; // its number, or -1 for a swing
} section_point;

static inline color stability_color(const theme *theme, carom_stability kind) {
    return kind == CAROM_VANISHED ? theme->ink
                                  : theme->series[kind == CAROM_STABLE     ? 0
                                                  : kind == CAROM_UNSTABLE ? 3
                                                                           : 2];
}

// A point that stands out from the rest, which are then pale.
typedef struct section_mark {
    section_point point;
    carom_stability kind; // of its orbit
} section_mark;

typedef struct section_sample {
    const carom_scene *scene;
    section_point *points; // the caller frees them
    size_t kept;
    double kept_share;
    random_stream random;
    int64_t count, orbits; // of all that were added
    section_axis axes[2];
    bool has_swings;           // rather than bounces
    const section_mark *marks; // the caller's
    size_t mark_count;
    bool numbers_marks; // with their orbits
} section_sample;

// `axes` are as carom_run_options.section_axes.
bool section_sample_open(section_sample *sample, const carom_scene *scene, const char *axes,
                         carom_error *error);

section_point section_point_of(const section_sample *sample, const carom_section_point *point);

// A section_receiver, whose context is the sample.
bool section_sample_add(void *context, const carom_section_point *point, carom_error *error);

// As a panel within a cell of the canvas. `title` may be NULL.
void draw_section(figure *figure, const section_sample *sample, box cell, const char *title);

// Fills the whole figure with it, under a heading.
bool section_figure(figure *figure, const section_sample *sample, carom_error *error);

// The orbit of the point that draw_section put nearest to a place on the canvas, in that panel.
size_t section_nearest_orbit(const section_sample *sample, const panel *panel, vec2 place);

#endif
