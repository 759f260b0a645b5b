// Where a point that flies straight meets a piece of a curve that stands still.
#ifndef GEOMETRY_CURVE_RAY_H
#define GEOMETRY_CURVE_RAY_H

#include "geometry/curve.h"

typedef struct curve_hit {
    double distance; // INFINITY if there is no hit from the free side
    bool is_at_end;
} curve_hit;

// From p along a unit vector, if the ray may come near the piece.
curve_hit curve_cast(const wall *wall, vec2 p, vec2 heading, double tolerance);

// Whether the piece may pass from the right of the ray to its left, as one that faces it does.
static inline bool curve_may_be_hit(const wall *wall, vec2 p, vec2 heading, double tolerance) {
    double first = cross(heading, sub(wall->from, p));
    double last = cross(heading, sub(wall->to, p));
    double height = taxicab(wall->turn) * wall->piece->height + tolerance;
    return ((first <= tolerance) & (greater(first, last) >= -height)) |
           ((lesser(first, last) <= height) & (last >= -tolerance));
}

#endif
