// The size, area and centroid of a shape.
#ifndef GEOMETRY_MEASURES_H
#define GEOMETRY_MEASURES_H

#include "base/box.h"
#include "geometry/shape.h"

typedef struct shape_measures {
    box bounds;
    vec2 centroid;
    double area, perimeter;
} shape_measures;

// Of its first copy at t = 0, where that stands.
bool shape_measure(const shape *shape, const waveform *functions, shape_measures *measures,
                   carom_error *error);

// Of an outline whose vertices are at `points` at a time, but for the bounds. The area is positive
// if it runs counter-clockwise.
shape_measures measure_ring(const shape *outline, const vec2 *points, double time);

// The same for any kind of shape.
shape_measures measure_unplaced(const shape *shape, const vec2 *points, double time);

#endif
