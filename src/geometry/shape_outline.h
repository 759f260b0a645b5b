// Where the walls of a shape are at a time, for drawing and measuring.
#ifndef GEOMETRY_SHAPE_OUTLINE_H
#define GEOMETRY_SHAPE_OUTLINE_H

#include "geometry/kinematics.h"

// One copy of one of a world's shapes, at one time.
typedef struct shape_instant {
    const world *world;
    kinematics *kinematics; // of that world
    size_t shape, copy;
    double time;
} shape_instant;

// One of its shape_edge_count walls, in the scene's coordinates.
wall shape_wall(const shape_instant *at, size_t edge);

box shape_bounds(const shape_instant *at); // of a finite shape

typedef void point_visitor(void *context, vec2 point);

// The ends of chords that stay within `stray` of its walls, in order. A ring ends where it began,
// and an endless wall gives its two points.
void shape_outline(const shape_instant *at, double stray, point_visitor *visit, void *context);

// Those of them on one edge, without the point at which the next begins.
void edge_outline(const shape_instant *at, size_t edge, double stray, point_visitor *visit,
                  void *context);

#endif
