// Where a point that flies straight meets a piece of a curve that stands still.
#ifndef GEOMETRY_CURVE_RAY_H
#define GEOMETRY_CURVE_RAY_H

#include "geometry/curve.h"

typedef struct curve_hit {
    double time; // INFINITY if there is no hit from the free side
    bool is_at_end;
    vec2 normal; // 0 unless the hit is steep and ahead
} curve_hit;

curve_hit curve_cast(const wall *wall, const vec2 *start, const vec2 *ray_velocity, double speed,
                     double tolerance);

// A piece lies within `height` of its chord.
typedef struct curve_chord {
    double x[2], y[2]; // of its two ends
    double height;
    int wall;
} curve_chord;

static inline curve_chord curve_chord_of(const wall *wall, int index) {
    return (curve_chord){{wall->from.x, wall->to.x},
                         {wall->from.y, wall->to.y},
                         norm(wall->turn) * wall->piece->height,
                         index};
}

// Whether the piece may pass from the right of the ray to its left, as one that faces it does.
// The speed may be too high.
static inline bool curve_may_be_hit(const curve_chord *chord, vec2 p, vec2 velocity, double speed,
                                    double tolerance) {
    plane_pair left = velocity.x * (plane_pair){chord->y[0], chord->y[1]} -
                      velocity.y * (plane_pair){chord->x[0], chord->x[1]} - cross(velocity, p);
    double first = left[0];
    double last = left[1];
    double miss = greater(lesser(first, last), -greater(first, last)) - speed * chord->height;
    return greater(lesser(first, -last), miss) <= 2 * speed * tolerance;
}

#endif
