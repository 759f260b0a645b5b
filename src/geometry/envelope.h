// Bounds on the derivatives of courses. These leave the value itself unbounded, at 0.
#ifndef GEOMETRY_ENVELOPE_H
#define GEOMETRY_ENVELOPE_H

#include "geometry/kinematics_parts.h"

// For a time `span`, element i bounds the size of derivative i.
typedef struct envelope {
    double span;
    double size[4];
} envelope;

static ALWAYS_INLINE envelope with_function(stage *stage, envelope sum, int function,
                                            instant start) {
    if (!function) {
        return sum;
    }
    const piece *piece = fitter_piece_from(stage->fitter, function, start);
    const double *more = piece->bounds;
    return (envelope){lesser(sum.span, instant_since(instant_at(piece->to), start)),
                      {0, sum.size[1] + more[0], sum.size[2] + more[1], sum.size[3] + more[2]}};
}

// Of a - b, in which a shared formula cancels.
static ALWAYS_INLINE envelope difference_envelope(stage *stage, course a, course b, instant start) {
    envelope sum = {INFINITY, {0, fabs(a.rate - b.rate), 0, 0}};
    if (a.function == b.function) {
        return sum;
    }
    return with_function(stage, with_function(stage, sum, a.function, start), b.function, start);
}

static ALWAYS_INLINE envelope course_envelope(stage *stage, course of, instant start) {
    return difference_envelope(stage, of, (course){0}, start);
}

// Most things move along one axis, which needs no root.
static inline double length_of_sizes(double x, double y) {
    return x == 0 || y == 0 ? x + y : norm((vec2){x, y});
}

static ALWAYS_INLINE envelope plane_envelope(envelope x, envelope y) {
    return (envelope){lesser(x.span, y.span),
                      {0, length_of_sizes(x.size[1], y.size[1]),
                       length_of_sizes(x.size[2], y.size[2]),
                       length_of_sizes(x.size[3], y.size[3])}};
}

// Of a - b.
static ALWAYS_INLINE envelope vertices_envelope(stage *stage, const vertex *a, const vertex *b,
                                                instant start) {
    return plane_envelope(difference_envelope(stage, a->x, b->x, start),
                          difference_envelope(stage, a->y, b->y, start));
}

#endif
