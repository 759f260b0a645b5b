// Where the values of a map's key stand along an axis.
#ifndef FIGURE_STUDY_MAP_AXIS_H
#define FIGURE_STUDY_MAP_AXIS_H

#include "figure/draw.h"

#include <carom/variation.h>

typedef enum axis_scale {
    SCALE_LINEAR,
    SCALE_LOG,   // a place is the logarithm of a value
    SCALE_NAMED, // a place is an index: the values are not numbers, or not in order
} axis_scale;

typedef struct map_axis {
    const carom_variation *varied;
    axis_scale scale;
    double low, high; // the places at which the outermost cells end
} map_axis;

// In a heat map, whose cells are all alike, `needs_even_steps`.
map_axis map_axis_of(const carom_variation *varied, bool needs_even_steps);

double map_axis_place(const map_axis *axis, size_t index);

// Writes the numbers or names beside the present panel, unless the scale is linear.
void draw_axis_names(figure *figure, const map_axis *axis, bool is_x);

// Where the key is a spin, draws a line across the present panel at the still room.
void mark_still_room(figure *figure, const map_axis *axis, bool is_x);

#endif
