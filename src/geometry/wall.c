#include "geometry/wall.h"

#include "geometry/curve_wall.h"

wall wall_between(vec2 from, vec2 to, double bulge) {
    vec2 chord = sub(to, from);
    double length = norm(chord);
    vec2 left = length > 0 ? (vec2){-chord.y / length, chord.x / length} : (vec2){0, 1};
    wall made = {.kind = WALL_EDGE, .from = from, .to = to};
    if (fabs(bulge) < LEAST_BULGE || length == 0) {
        made.normal = left;
        made.offset = dot(left, from);
        return made;
    }
    double square = bulge * bulge;
    made.kind = WALL_ARC;
    made.center = add_times(times(0.5, add(from, to)), (1 - square) / (4 * bulge), left_of(chord));
    made.radius = length * (1 + square) / (4 * fabs(bulge));
    made.side = bulge > 0 ? -1 : 1;
    made.middle = times(made.side, left);
    made.cos_half = (1 - square) / (1 + square);
    return made;
}

wall wall_circle(vec2 center, double radius, double side) {
    vec2 start = {center.x + radius, center.y};
    return (wall){.kind = WALL_ARC,
                  .center = center,
                  .radius = radius,
                  .side = side,
                  .from = start,
                  .to = start,
                  .middle = {-1, 0},
                  .cos_half = -1};
}

// From an arc's center toward p.
static vec2 direction_to(const wall *arc, vec2 p) {
    vec2 arm = sub(p, arc->center);
    return dot(arm, arm) > 0 ? unit(arm) : arc->middle;
}

vec2 wall_normal_at(const wall *wall, vec2 p) {
    switch (wall->kind) {
    case WALL_CURVE:
        return curve_foot_of(wall, p).normal;
    case WALL_EDGE:
    case WALL_LINE:
        return wall->normal;
    case WALL_ARC:
        return times(wall->side, direction_to(wall, p));
    }
    UNREACHABLE();
}

double wall_curvature(const wall *wall, vec2 p) {
    switch (wall->kind) {
    case WALL_CURVE: {
        curve_foot foot = curve_foot_of(wall, p);
        return foot.curvature / foot.stretch;
    }
    case WALL_EDGE:
    case WALL_LINE:
        return 0;
    case WALL_ARC:
        return wall->side / norm(sub(p, wall->center));
    }
    UNREACHABLE();
}

// From the chord, since cos_half says little about a shallow arc.
static double sin_half(const wall *arc) {
    return norm(sub(arc->to, arc->from)) / (2 * arc->radius);
}

static double half_angle(const wall *arc) {
    return arc->radius > 0 ? atan2(sin_half(arc), arc->cos_half) : 0;
}

static bool spans(const wall *arc, vec2 direction) {
    double along = dot(direction, arc->middle);
    if (arc->cos_half > 0.9 && arc->radius > 0) {
        return along > 0 && fabs(cross(direction, arc->middle)) <= sin_half(arc);
    }
    return arc->cos_half <= -1 || along >= arc->cos_half;
}

// A chord over an angle a strays by r a^2 / 8.
int wall_chord_count(const wall *wall, double stray) {
    enum { LEAST_IN_A_TURN = 8, MOST_CHORDS = 20000 };
    switch (wall->kind) {
    case WALL_CURVE:
        return (int)lesser(ceil(curve_chords(wall, stray)), MOST_CHORDS);
    case WALL_EDGE:
    case WALL_LINE:
        return 1;
    case WALL_ARC: {
        double step = lesser(sqrt(8 * stray / wall->radius), 2 * M_PI / LEAST_IN_A_TURN);
        return (int)greater(lesser(ceil(2 * half_angle(wall) / step), MOST_CHORDS), 1);
    }
    }
    UNREACHABLE();
}

vec2 wall_point_at(const wall *wall, double share) {
    switch (wall->kind) {
    case WALL_CURVE:
        return curve_place(wall, 2 * share - 1);
    case WALL_EDGE:
    case WALL_LINE:
        return add_times(times(share, wall->to), 1 - share, wall->from);
    case WALL_ARC: { // along the chord from its start, since a shallow arc's center is far off
        double half = -wall->side * half_angle(wall) * share;
        vec2 tangent = left_of(sub(wall->from, wall->center));
        return add_times(wall->from, 2 * sin(half), rotate((vec2){cos(half), sin(half)}, tangent));
    }
    }
    UNREACHABLE();
}

double wall_length(const wall *wall) {
    switch (wall->kind) {
    case WALL_CURVE:
        return curve_length(wall);
    case WALL_EDGE:
        return norm(sub(wall->to, wall->from));
    case WALL_LINE:
        return 0;
    case WALL_ARC:
        return 2 * half_angle(wall) * wall->radius;
    }
    UNREACHABLE();
}

static vec2 tangent_of(const wall *straight) {
    return (vec2){straight->normal.y, -straight->normal.x};
}

static wall_foot nearest_on_arc(const wall *arc, vec2 p) {
    vec2 direction = direction_to(arc, p);
    if (spans(arc, direction)) {
        return (wall_foot){add_times(arc->center, arc->radius, direction), false};
    }
    vec2 past_from = sub(p, arc->from);
    vec2 past_to = sub(p, arc->to);
    bool from_is_nearer = dot(past_from, past_from) <= dot(past_to, past_to);
    return (wall_foot){from_is_nearer ? arc->from : arc->to, true};
}

static wall_foot nearest_on_line(const wall *line, vec2 p) {
    return (wall_foot){add_times(p, -dot(sub(p, line->from), line->normal), line->normal), false};
}

wall_foot wall_nearest(const wall *wall, vec2 p) {
    switch (wall->kind) {
    case WALL_CURVE:
        return curve_nearest(wall, p);
    case WALL_EDGE:
        return dot(sub(p, wall->from), tangent_of(wall)) < 0 ? (wall_foot){wall->from, true}
               : dot(sub(p, wall->to), tangent_of(wall)) > 0 ? (wall_foot){wall->to, true}
                                                             : nearest_on_line(wall, p);
    case WALL_LINE:
        return nearest_on_line(wall, p);
    case WALL_ARC:
        return nearest_on_arc(wall, p);
    }
    UNREACHABLE();
}

double wall_distance_within(const wall *wall, vec2 p, double time, double limit) {
    return wall->kind == WALL_CURVE && curve_is_beyond(wall, p, limit)
               ? limit
               : lesser(wall_distance_at(wall, p, time), limit);
}

bool wall_cap_holds(const wall *wall, vec2 p, bool is_left) {
    switch (wall->kind) {
    case WALL_CURVE:
        return curve_cap_holds(wall, p, is_left);
    case WALL_EDGE:
    case WALL_LINE:
        return false;
    case WALL_ARC:
        return is_left == (wall->side > 0) && norm(sub(p, wall->center)) < wall->radius;
    }
    UNREACHABLE();
}

double wall_arc_length(const wall *wall, vec2 p, double scale_at_start) {
    vec2 foot = wall->kind == WALL_CURVE ? p : wall_nearest(wall, p).point;
    switch (wall->kind) {
    case WALL_CURVE:
        return wall->arc_start + scale_at_start * curve_length_to(wall, p);
    case WALL_EDGE:
    case WALL_LINE:
        return wall->arc_start + scale_at_start * dot(sub(foot, wall->from), tangent_of(wall));
    case WALL_ARC: {
        vec2 bearing = unrotate(wall->middle, direction_to(wall, foot));
        double angle = half_angle(wall) - wall->side * atan2(bearing.y, bearing.x);
        return wall->arc_start + scale_at_start * wall->radius * greater(angle, 0);
    }
    }
    UNREACHABLE();
}

box wall_bounds(const wall *wall) {
    box bounds = box_with(box_with(empty_box(), wall->from), wall->to);
    vec2 axis = {1, 0};
    switch (wall->kind) {
    case WALL_CURVE:
        return curve_bounds(wall);
    case WALL_EDGE:
        break;
    case WALL_LINE:
        return (box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    case WALL_ARC:
        for (int i = 0; i < 4; i++, axis = left_of(axis)) {
            if (spans(wall, axis)) {
                bounds = box_with(bounds, add_times(wall->center, wall->radius, axis));
            }
        }
    }
    return bounds;
}
