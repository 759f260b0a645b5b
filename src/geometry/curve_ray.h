// Where a point that flies straight meets a piece of a curve that stands still.
#ifndef GEOMETRY_CURVE_RAY_H
#define GEOMETRY_CURVE_RAY_H

#include "geometry/curve.h"

typedef struct curve_hit {
    double time; // INFINITY if there is no hit from the free side
    bool is_at_end;
    vec2 normal; // 0 unless the hit is steep and ahead
} curve_hit;

curve_hit curve_cast(const wall *wall, vec2 p, vec2 velocity, double speed, double tolerance);

// A piece lies within `height` of its chord.
typedef struct curve_chord {
    vec2 from, to;
    double height;
    int wall;
} curve_chord;

static inline curve_chord curve_chord_of(const wall *wall, int index) {
    return (curve_chord){wall->from, wall->to, norm(wall->turn) * wall->piece->height, index};
}

// Whether the piece may pass from the right of the ray to its left, as one that faces it does.
static inline bool curve_may_be_hit(const curve_chord *chord, vec2 p, vec2 velocity, double speed,
                                    double tolerance) {
    double first = cross(velocity, sub(chord->from, p));
    double last = cross(velocity, sub(chord->to, p));
    double miss = greater(lesser(first, last), -greater(first, last)) - speed * chord->height;
    return greater(lesser(first, -last), miss) <= speed * tolerance;
}

#endif
