// Turns smooth curves into edges of an outline, one for each piece.
#ifndef GEOMETRY_CURVE_CUT_H
#define GEOMETRY_CURVE_CUT_H

#include "base/list.h"
#include "geometry/curve.h"
#include "geometry/shape.h"

typedef LIST_OF(vertex) vertex_list;

// Owns the pieces and formulas that vertices point to. Zeroed, it is empty.
typedef struct curve_store {
    curve_piece *pieces;
    size_t piece_count;
    struct curve_formula *formulas;
} curve_store;

void curve_store_release(curve_store *store);

// Leaves each curve as it is at t = 0.
void curve_store_freeze(curve_store *store);

// Each of these appends the vertex at which the curve starts and those at which it is cut, but not
// its end. They fail only if memory runs out.

// A cubic Bezier curve.
bool add_bezier(vertex_list *list, curve_store *store, const vec2 controls[4]);

// center + a cos u + b sin u, for u from `start` to start + sweep.
typedef struct elliptic_arc {
    vec2 center, a, b;
    double start, sweep;
} elliptic_arc;

// It runs between two points that are its ends to within rounding.
bool add_elliptic_arc(vertex_list *list, curve_store *store, vec2 from, vec2 to, elliptic_arc arc);

// A whole ellipse about the origin, with its semi-axes along x and y.
bool add_ellipse(vertex_list *list, curve_store *store, vec2 axes);

// Lets two pieces overlap, if one runs smoothly into the other. Either may be NULL.
void join_pieces(curve_piece *before, curve_piece *after);

// Any function that is smooth from u = low to u = high.
typedef struct smooth_curve {
    curve_point (*at)(const void *context, double u); // with its derivatives by u
    const void *context;
    double low, high;
    vec2 from, to;
    double size;                         // about its largest coordinate, which sets its rounding
    const struct curve_formula *formula; // by which it changes with t, or NULL
} smooth_curve;

bool add_smooth_curve(vertex_list *list, curve_store *store, const smooth_curve *curve);

#endif
