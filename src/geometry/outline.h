// Making and checking rings of vertices.
#ifndef GEOMETRY_OUTLINE_H
#define GEOMETRY_OUTLINE_H

#include "base/random.h"
#include "geometry/shape.h"

// Readies a SHAPE_OUTLINE as it was typed: drops repeated vertices and those between collinear
// edges, and turns the ring so that the free side is on its left. Refuses, with the place named,
// one that has no area or crosses itself at t = 0. `time_scale` is as in world_plan. An open
// chain only loses its repeated vertices, and may cross itself.
bool outline_prepare(shape *outline, const waveform *functions, double time_scale,
                     carom_error *error);

// Whether it has straight edges alone, and at t = 0 turns left at every corner.
bool is_convex_polygon(const shape *shape, const waveform *functions);

// Fills `points` with a simple polygon of three or more vertices within `radius` of the origin.
bool outline_random(random_stream *stream, size_t count, double radius, vec2 *points,
                    carom_error *error);

#endif
