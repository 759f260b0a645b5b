// Where the points of a section go in its picture, and the walls along its axis.
#ifndef FIGURE_STUDY_SECTION_LAYOUT_H
#define FIGURE_STUDY_SECTION_LAYOUT_H

#include "figure/study/section.h"

// A wall's part of the axis.
typedef struct wall_span {
    bool is_endless, moves;
    double low, high; // the arc lengths of an endless wall's bounces
    double start;     // its least arc length
    double shift;     // from an arc length to its place on the axis
    int original;     // the number of the wall of which it is a periodic image, or else -1
} wall_span;

typedef struct section_layout {
    const section_sample *sample;
    wall_span *walls;    // by number, from -1
    bool is_along_walls; // x is the distance along them
    bool skips_still_walls;
    box window;
} section_layout;

// False if memory ran out. The caller frees its walls.
bool section_layout_open(section_layout *layout, const section_sample *sample);

wall_span *wall_span_of(const section_layout *layout, int wall);

// Of a point, or past the last of a mark. NAN for one that is not shown.
vec2 section_place(const section_layout *layout, size_t index);

bool skips_still_walls(const section_sample *sample);

#endif
