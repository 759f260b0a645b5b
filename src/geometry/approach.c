#include "geometry/approach.h"

#include "geometry/curve.h"

static void keep_nearer(approach *best, vec2 p, const wall *wall) {
    double distance = wall_distance(wall, p);
    if (distance < best->distance) {
        *best = (approach){distance, p};
    }
}

// Tries the point of `a` that is nearest to a guess.
static void try_guess(approach *best, vec2 guess, const wall *a, const wall *b) {
    keep_nearer(best, wall_nearest(a, guess).point, b);
}

// The direction from an arc's center in which it is parallel to the other wall. Their whole
// circles or lines are symmetric about it. Zero for circles with one center.
static vec2 axis_of(const wall *arc, const wall *other) {
    if (wall_is_straight(other)) {
        return other->normal;
    }
    vec2 between = sub(other->center, arc->center);
    return dot(between, between) > 0 ? unit(between) : between;
}

// Tries where the arc is parallel to the other wall, and where their circles or lines cross.
static void try_arc(approach *best, const wall *arc, const wall *other) {
    vec2 axis = axis_of(arc, other);
    double radius = arc->radius;
    try_guess(best, add_times(arc->center, radius, axis), arc, other);
    try_guess(best, add_times(arc->center, -radius, axis), arc, other);
    double along = dot(sub(other->from, arc->center), axis);
    if (other->kind == WALL_ARC) {
        double apart = norm(sub(other->center, arc->center));
        along = ((apart - other->radius) * (apart + other->radius) + radius * radius) / (2 * apart);
    }
    if (fabs(along) < radius) {
        vec2 middle = add_times(arc->center, along, axis);
        vec2 aside = times(sqrt((radius - along) * (radius + along)), left_of(axis));
        try_guess(best, add(middle, aside), arc, other);
        try_guess(best, sub(middle, aside), arc, other);
    }
}

// The arc of the two, or the tighter one, since its center is the better known.
static bool is_rounder(const wall *a, const wall *b) {
    return a->kind == WALL_ARC && (wall_is_straight(b) || a->radius <= b->radius);
}

// Tries the middle of each stretch of a curve, and halves those that could hold a nearer point.
static void try_curve(approach *best, const wall *curve, double share, double width,
                      const wall *other) {
    vec2 middle = wall_point_at(curve, share);
    double reach = 2 * norm(sub(wall_point_at(curve, share + 0.5 * width), middle));
    double distance = wall_distance(other, middle);
    *best = distance < best->distance ? (approach){distance, middle} : *best;
    for (int i = -1; i <= 1 && distance - reach < 0.9 * best->distance && width > CURVE_STRAY;
         i += 2) {
        try_curve(best, curve, share + 0.25 * i * width, 0.5 * width, other);
    }
}

approach walls_approach(const wall *a, const wall *b) {
    approach best = {INFINITY, a->from};
    keep_nearer(&best, a->from, b);
    keep_nearer(&best, a->to, b);
    keep_nearer(&best, b->from, a);
    keep_nearer(&best, b->to, a);
    if (a->kind == WALL_CURVE || b->kind == WALL_CURVE) {
        try_curve(&best, a->kind == WALL_CURVE ? a : b, 0.5, 1, a->kind == WALL_CURVE ? b : a);
        return best;
    }
    if (is_rounder(b, a) && !is_rounder(a, b)) {
        const wall *other = a;
        a = b;
        b = other;
    }
    switch (a->kind) {
    case WALL_EDGE:
    case WALL_LINE: {
        double from = dot(sub(a->from, b->from), b->normal);
        double to = dot(sub(a->to, b->from), b->normal);
        if ((from < 0) != (to < 0)) {
            keep_nearer(&best, add_times(a->from, from / (from - to), sub(a->to, a->from)), b);
        }
        break;
    }
    case WALL_CURVE:
        break;
    case WALL_ARC:
        try_arc(&best, a, b);
    }
    return best;
}

approach neighbours_approach(const wall *before, const wall *after) {
    approach best = {INFINITY, before->to};
    keep_nearer(&best, before->from, after);
    keep_nearer(&best, after->to, before);
    if (wall_is_straight(before) && wall_is_straight(after)) {
        return best;
    }
    // The circles' other meeting is the mirror image of the joint.
    const wall *arc = is_rounder(before, after) ? before : after;
    vec2 across = left_of(axis_of(arc, arc == before ? after : before));
    double shift = -2 * dot(sub(before->to, arc->center), across);
    vec2 image = add_times(before->to, shift, across);
    double shorter = lesser(norm(sub(before->to, before->from)), norm(sub(after->to, after->from)));
    wall_foot on_before = wall_nearest(before, image);
    wall_foot on_after = wall_nearest(after, image);
    if (fabs(shift) > CUSP_OVERLAP * shorter && !on_before.at_end && !on_after.at_end) {
        keep_nearer(&best, on_before.point, after);
    }
    return best;
}
