// Upright rectangles, as values.
#ifndef BASE_BOX_H
#define BASE_BOX_H

#include "base/vec2.h"

typedef carom_box box;

static inline box empty_box(void) {
    return (box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline box box_with(box b, vec2 p) {
    return (box){{lesser(b.low.x, p.x), lesser(b.low.y, p.y)},
                 {greater(b.high.x, p.x), greater(b.high.y, p.y)}};
}

static inline box box_padded(box b, double pad) {
    return (box){{b.low.x - pad, b.low.y - pad}, {b.high.x + pad, b.high.y + pad}};
}

static inline box box_about(vec2 center, double reach) {
    return box_padded((box){center, center}, reach);
}

static inline box box_around(vec2 middle, vec2 size) {
    return (box){add_times(middle, -0.5, size), add_times(middle, 0.5, size)};
}

// Either may be empty, and a NaN in b is passed over.
static inline box box_joined(box a, box b) {
    return (box){{lesser(b.low.x, a.low.x), lesser(b.low.y, a.low.y)},
                 {greater(b.high.x, a.high.x), greater(b.high.y, a.high.y)}};
}

// What both cover. If that is nothing, `low` is beyond `high` on some axis.
static inline box box_shared(box a, box b) {
    return (box){{greater(a.low.x, b.low.x), greater(a.low.y, b.low.y)},
                 {lesser(a.high.x, b.high.x), lesser(a.high.y, b.high.y)}};
}

static inline box box_of_points(const vec2 *points, size_t count) {
    box bounds = empty_box();
    for (size_t i = 0; i < count; i++) {
        bounds = box_with(bounds, points[i]);
    }
    return bounds;
}

static inline vec2 box_size(box b) {
    return sub(b.high, b.low);
}

// 0 if it is empty.
static inline double box_longer_side(box b) {
    return greater(0, greater(b.high.x - b.low.x, b.high.y - b.low.y));
}

static inline vec2 box_middle(box b) {
    return times(0.5, add(b.low, b.high));
}

// The largest size of a coordinate in it; 0 if it is empty.
static inline double box_magnitude(box b) {
    return greater(greater(greater(-b.low.x, b.high.x), greater(-b.low.y, b.high.y)), 0);
}

static inline bool box_holds(box b, vec2 p) {
    return p.x >= b.low.x && p.x <= b.high.x && p.y >= b.low.y && p.y <= b.high.y;
}

// The point of the box that is nearest to p.
static inline vec2 box_clamp(box b, vec2 p) {
    return (vec2){lesser(greater(p.x, b.low.x), b.high.x), lesser(greater(p.y, b.low.y), b.high.y)};
}

// The point that is to `to` as p is to `from`.
static inline vec2 box_map(box from, box to, vec2 p) {
    vec2 old_size = box_size(from);
    vec2 new_size = box_size(to);
    return (vec2){to.low.x + (p.x - from.low.x) / old_size.x * new_size.x,
                  to.low.y + (p.y - from.low.y) / old_size.y * new_size.y};
}

#endif
