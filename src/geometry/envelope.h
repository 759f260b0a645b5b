// Bounds on the derivatives of functions. These leave the value itself unbounded, at 0.
#ifndef GEOMETRY_ENVELOPE_H
#define GEOMETRY_ENVELOPE_H

#include "geometry/kinematics_parts.h"

// For a time `span`, element i bounds the size of derivative i.
typedef struct envelope {
    double span;
    double size[4];
} envelope;

// From when an envelope holds, and whether it may outlast the piece that is then in use.
typedef struct outlook {
    instant start;
    bool passes_joints;
} outlook;

static ALWAYS_INLINE envelope with_function(kinematics *kinematics, envelope sum, int function,
                                            outlook from) {
    if (!function) {
        return sum;
    }
    const piece *piece = fitter_piece_from(kinematics->fitter, function, from.start);
    bool lasts = from.passes_joints && piece->lasting_bounds;
    const double *more = lasts ? piece->lasting_bounds : piece->bounds;
    return (envelope){
        lesser(sum.span, lasts ? INFINITY : instant_since(instant_at(piece->to), from.start)),
        {0, sum.size[1] + more[0], sum.size[2] + more[1], sum.size[3] + more[2]}};
}

// Of a - b, in which a shared formula cancels.
static ALWAYS_INLINE envelope difference_envelope(kinematics *kinematics, function_of_time a,
                                                  function_of_time b, outlook from) {
    envelope sum = {INFINITY, {0, fabs(a.rate - b.rate), 0, 0}};
    if (a.function == b.function) {
        return sum;
    }
    return with_function(kinematics, with_function(kinematics, sum, a.function, from), b.function,
                         from);
}

static ALWAYS_INLINE envelope change_envelope(kinematics *kinematics, function_of_time of,
                                              outlook from) {
    return difference_envelope(kinematics, of, (function_of_time){0}, from);
}

// Within the present piece.
static ALWAYS_INLINE envelope function_envelope(kinematics *kinematics, function_of_time of,
                                                instant start) {
    return change_envelope(kinematics, of, (outlook){start, false});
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
static ALWAYS_INLINE envelope vertices_envelope(kinematics *kinematics, const vertex *a,
                                                const vertex *b, outlook from) {
    return plane_envelope(difference_envelope(kinematics, a->x, b->x, from),
                          difference_envelope(kinematics, a->y, b->y, from));
}

#endif
