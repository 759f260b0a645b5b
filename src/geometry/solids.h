// The indexes by which kinematics_blocker finds the shapes, copies and edges near a point.
#ifndef GEOMETRY_SOLIDS_H
#define GEOMETRY_SOLIDS_H

#include "geometry/world.h"

// Each index is NULL where there is little to search.
typedef struct solid {
    box_index *edges;  // at t = 0, in the shape's own coordinates
    box_index *copies; // their offsets
    box bounds;        // of its edges at t = 0, in its own coordinates
} solid;

typedef struct solids {
    solid *by_shape;
    // Obstacles come last in `order`, and item i of `obstacles` is the i-th of them at t = 0.
    int *order;
    int unbounded_count, moving_count; // the first of the obstacles are those that move
    box_index *obstacles;
} solids;

// Needs the world's plan and layouts. NULL if memory ran out.
solids *solids_create(const world *world);
void solids_destroy(solids *solids, size_t shape_count);

#endif
