// Shapes as a scene describes them.
#ifndef GEOMETRY_SHAPE_H
#define GEOMETRY_SHAPE_H

#include "base/vec2.h"
#include "formula/waveform.h"

// start + rate t + one of the world's waveforms. Zeroed, it is 0.
typedef struct function_of_time {
    double start, rate;
    int function; // the waveform's number, from 1; 0 for none
} function_of_time;

// The value at t = 0.
static inline double function_start(function_of_time c, const waveform *functions) {
    return c.start + (c.function ? functions[c.function - 1].start : 0);
}

static inline bool function_is_constant(function_of_time c) {
    return c.rate == 0 && c.function == 0;
}

static inline bool functions_agree(function_of_time a, function_of_time b) {
    return a.start == b.start && a.rate == b.rate && a.function == b.function;
}

// What an edge is made of.
typedef struct edge_surface {
    int number;        // in the scene's table; 0 for a wall with no keys
    bool lets_through; // a ball may get past it, and so may start across it
    bool names_law;    // the edge has a law of its own, not its shape's
} edge_surface;

typedef struct vertex {
    function_of_time x, y;
    double bulge; // tan(angle / 4) of the arc to the next vertex, positive counter-clockwise
    // Or the edge is a piece of a curve, and the bulge is +1 if it runs that way and -1 if not.
    struct curve_piece *curve;
    bool is_cut;          // it lies within an edge that the user typed
    int cuts;             // how many such there are up to it, once the outline is prepared
    edge_surface surface; // of the edge to the next vertex
} vertex;

typedef enum shape_kind {
    SHAPE_LINE,    // endless, through two vertices, free on the left
    SHAPE_OUTLINE, // a ring of vertices
    SHAPE_CIRCLE,
    SHAPE_SEGMENT, // an open chain of two or more vertices, a mirror on both sides
} shape_kind;

// A point p of copy i stands at copies[i] + center + scale (1 - shrink t) rotate(angle) p.
typedef struct shape {
    shape_kind kind;
    bool is_room;     // holds balls in; otherwise it keeps them out
    vertex *vertices; // an outline's run with the free side on their left
    size_t vertex_count;
    double radius;
    const struct curve_formula *formula; // of a curve that changes with t; else NULL
    function_of_time center_x, center_y, angle, scale;
    double shrink;
    vec2 *copies;
    size_t copy_count; // at least 1
    double stiffness;  // INFINITY for a mirror
    char *origin;      // "file:line: room", for messages
    double exponent;   // of a soft wall's potential
    bool is_reversed;  // outline_prepare turned the ring round
    // A path, a drawing or a table may give several shapes, which follow each other and move alike.
    bool is_extra;   // not the first of them
    int first_edge;  // how many of their edges were typed before its own
    bool is_cavity;  // a hole in an obstacle, free inside
    int next_cavity; // the shape that is this obstacle's first cavity, or this cavity's next; or 0
    edge_surface surface; // a circle's, and what the edges of any other inherit
    bool is_two_sided;    // balls can get behind its walls, so it is no solid
    bool is_glass;
    size_t image_count; // its last copies, which stand in the cells round a periodic room
} shape;

static inline edge_surface *shape_surface(shape *shape, size_t edge) {
    return shape->vertex_count > 0 ? &shape->vertices[edge].surface : &shape->surface;
}

static inline edge_surface surface_at(const shape *shape, size_t edge) {
    return shape->vertex_count > 0 ? shape->vertices[edge].surface : shape->surface;
}

static inline bool shape_is_free_inside(const shape *shape) {
    return shape->is_room || shape->is_cavity;
}

// The vertex at which an edge ends.
static inline size_t shape_next(const shape *shape, size_t edge) {
    return edge + 1 == shape->vertex_count ? 0 : edge + 1;
}

static inline vertex fixed_vertex(vec2 point) {
    return (vertex){.x.start = point.x, .y.start = point.y};
}

static inline vec2 vertex_start(const vertex *vertex, const waveform *functions) {
    return (vec2){function_start(vertex->x, functions), function_start(vertex->y, functions)};
}

static inline size_t shape_previous(const shape *shape, size_t edge) {
    return (edge ? edge : shape->vertex_count) - 1;
}

static inline bool vertex_is_fixed(const vertex *vertex) {
    return function_is_constant(vertex->x) && function_is_constant(vertex->y);
}

static inline bool shape_edge_deforms(const shape *shape, size_t edge) {
    return !vertex_is_fixed(&shape->vertices[edge]) ||
           !vertex_is_fixed(&shape->vertices[shape_next(shape, edge)]);
}

// The sides of an outline or a chain; any other shape has one.
static inline size_t shape_edge_count(const shape *shape) {
    return shape->kind == SHAPE_CIRCLE ? 1 : shape->vertex_count - (shape->kind != SHAPE_OUTLINE);
}

// The edges as the user typed them, where all the pieces of a curve count as one.
static inline int shape_typed_count(const shape *shape) {
    int count = (int)shape_edge_count(shape);
    return shape->vertex_count > 0 ? count - shape->vertices[count - 1].cuts : count;
}

// An edge's place among those.
static inline int shape_typed_edge(const shape *shape, size_t edge) {
    int place = (int)edge - (shape->vertex_count > 0 ? shape->vertices[edge].cuts : 0);
    return shape->is_reversed ? shape_typed_count(shape) - 1 - place : place;
}

static inline bool shape_drifts(const shape *shape) {
    return !function_is_constant(shape->center_x) || !function_is_constant(shape->center_y);
}

// A circle's turning moves no wall, so it does not count.
static inline bool shape_turns(const shape *shape) {
    return shape->kind != SHAPE_CIRCLE && !function_is_constant(shape->angle);
}

static inline bool shape_resizes(const shape *shape) {
    return !function_is_constant(shape->scale) || shape->shrink != 0;
}

static inline bool shape_deforms(const shape *shape) {
    bool deforms = shape->formula;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        deforms |= !vertex_is_fixed(&shape->vertices[i]);
    }
    return deforms;
}

static inline bool shape_moves(const shape *shape) {
    return shape_drifts(shape) || shape_turns(shape) || shape_resizes(shape) ||
           shape_deforms(shape);
}

#endif
