// A shape as it is at t = 0.
#ifndef GEOMETRY_LAYOUT_H
#define GEOMETRY_LAYOUT_H

#include "geometry/shape.h"
#include "geometry/wall.h"

// Takes a point p to shift + scale rotate(turn, p).
typedef struct placement {
    vec2 shift, turn;
    double scale;
    double time; // at which a curve that deforms is taken
} placement;

// The shape's own coordinates.
static inline placement unmoved_at(double time) {
    return (placement){{0, 0}, {1, 0}, 1, time};
}

static inline vec2 placed(const placement *placement, vec2 p) {
    return add_times(placement->shift, placement->scale, rotate(placement->turn, p));
}

typedef struct layout {
    vec2 *points;        // its vertices, in its own coordinates
    placement placement; // of a copy at the origin
    double reach;        // no point of its walls is farther from its own origin
    bool deforms;
} layout;

// Fails only if memory runs out. Release it either way.
bool layout_fill(layout *layout, const shape *shape, const waveform *functions, carom_error *error);
void layout_release(layout *layout);

// An edge of a shape whose vertices are at `points`.
wall placed_wall(const shape *shape, const vec2 *points, size_t edge, const placement *placement);
box placed_bounds(const shape *shape, const vec2 *points, const placement *placement);

// The same in its own coordinates.
wall own_wall(const shape *shape, const vec2 *points, size_t edge, double time);
box own_bounds(const shape *shape, const vec2 *points, double time);

// Of all its copies at t = 0. An endless wall counts from its first point to its second.
box layout_bounds(const layout *layout, const shape *shape);

#endif
