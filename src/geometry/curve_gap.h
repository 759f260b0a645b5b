// The gap between a ball and a piece of a curve, for any flight and any motion of the curve.
#ifndef GEOMETRY_CURVE_GAP_H
#define GEOMETRY_CURVE_GAP_H

#include "geometry/curve.h"
#include "geometry/gap.h"

typedef struct curve_approach {
    gap gap;
    vec2 normal;      // in the body's frame
    double excess;    // as wall_excess gives it
    double curvature; // as wall_curvature gives it
    double turn_rate; // of the normal at the ball, counter-clockwise
    // If the view has bounds: for a time `span` the gap's jerk holds, and so do these bounds on the
    // last rate and on the ball's speed relative to the wall.
    double span, most_turn_rate, most_speed;
    vec2 foot; // in the body's own coordinates
} curve_approach;

curve_approach curve_approach_of(const body_view *view, const wall *wall);

// For a ball in front of a piece that keeps its form: the gap to a line or a circle through its
// foot that lies between the two, and so holds for longer than `span`.
gap curve_shield_gap(const body_view *view, const wall *wall, const curve_approach *near);

// Lengthens, up to `limit`, a time for which a disc is `known` to stay `margin` clear of the piece.
// It needs no foot, so it holds near a center of curvature too, where `span` is short.
double curve_time_apart(const body_view *view, const wall *wall, double known, double limit,
                        double margin);

// Positive beyond each end of the part of the piece that is wide enough for the ball to touch.
// False if there is no such part.
bool curve_end_gaps(const body_view *view, const wall *wall, gap beyond[2]);

// How long, up to `limit`, the ball is sure to stay `margin` clear of a rectangle round the piece.
// It is far if the rectangle is as good a guide as the piece itself.
typedef struct curve_clearance {
    double time;
    bool is_far;
} curve_clearance;

curve_clearance curve_clearance_of(const body_view *view, const wall *wall, double margin,
                                   double limit);

// How far rounding in the time may move a curve that deforms.
static inline double curve_blur(const body_view *view) {
    return view->deformation
               ? 4 * DBL_EPSILON * view->time * view->scale * view->deformation->size[0][1]
               : 0;
}

#endif
