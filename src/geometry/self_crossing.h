// Whether an outline crosses or touches itself, in n log n time however spiky it is.
#ifndef GEOMETRY_SELF_CROSSING_H
#define GEOMETRY_SELF_CROSSING_H

#include "geometry/approach.h"
#include "geometry/shape.h"

// How near two different edges of an outline of three or more come, apart from a joint.
approach edges_approach(const shape *outline, const vec2 *points, size_t first, size_t second);

typedef struct self_crossing {
    bool found;
    vec2 place;
} self_crossing;

// Edges within `tolerance` of each other touch. Returns false if memory ran out.
bool find_self_crossing(const shape *outline, const vec2 *points, double tolerance,
                        self_crossing *crossing);

// The same for an outline with curves, at a time. It is taken to within `stray`.
bool find_curve_crossing(const shape *outline, const vec2 *points, double time, double stray,
                         self_crossing *crossing);

#endif
