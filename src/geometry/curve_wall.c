// What wall.h asks of a piece of a curve.
#include "geometry/curve_wall.h"

wall wall_along(const curve_piece *piece, double side, vec2 shift, vec2 turn, double time) {
    return (wall){.kind = WALL_CURVE,
                  .piece = piece,
                  .side = side,
                  .center = shift,
                  .turn = turn,
                  .time = time};
}

wall_foot curve_nearest(const wall *wall, vec2 p) {
    struct wall now = *wall;
    if (curve_deforms(wall)) {
        curve_find_ends(&now);
    }
    bool from_is_nearer = norm(sub(p, now.from)) <= norm(sub(p, now.to));
    wall_foot end = {from_is_nearer ? now.from : now.to, true};
    curve_foot foot = curve_foot_of(wall, p);
    return foot.excess <= 0 && fabs(foot.distance) <= norm(sub(p, end.point))
               ? (wall_foot){add_times(p, -foot.distance, foot.normal), false}
               : end;
}

bool curve_is_beyond(const wall *wall, vec2 p, double reach) {
    struct wall chord = wall_between(wall->from, wall->to, 0);
    return !curve_deforms(wall) &&
           wall_distance(&chord, p) - norm(wall->turn) * wall->piece->height > reach;
}

// A chord over a range a of s strays by |c''| a^2 / 8.
double curve_chords(const wall *wall, double stray) {
    double bend = 0;
    for (int i = -2; i <= 2; i++) {
        bend = greater(norm(curve_at(wall, 0.5 * i).dss), bend);
    }
    return greater(sqrt(0.6 * bend / stray), 2);
}

double curve_length(const wall *wall) {
    return curve_deforms(wall) && wall->time != 0 ? curve_integrate(wall, -1, 1).length
                                                  : norm(wall->turn) * wall->piece->length;
}

double curve_length_to(const wall *wall, vec2 p) {
    struct wall first = wall_when(wall, 0);
    return curve_overhang(wall, 0) + curve_integrate(&first, -1, curve_foot_of(wall, p).s).length;
}

box curve_bounds(const wall *wall) {
    box bounds = box_with(box_with(empty_box(), wall->from), wall->to);
    vec2 first = curve_at(wall, -1).ds;
    vec2 last = curve_at(wall, 1).ds;
    vec2 axis = {1, 0};
    for (int i = 0; i < 4; i++, axis = left_of(axis)) {
        if (dot(axis, first) < 0 && dot(axis, last) > 0) {
            bounds = box_with(bounds, curve_lowest(wall, axis).point.at);
        }
    }
    return bounds;
}

// A piece has one point straight across from each point of its chord.
bool curve_cap_holds(const wall *wall, vec2 p, bool is_left) {
    vec2 chord = sub(wall->to, wall->from);
    double share = dot(chord, sub(p, wall->from)) / dot(chord, chord);
    double off = cross(chord, sub(p, wall->from));
    double most = curve_deforms(wall) ? INFINITY : norm(wall->turn) * wall->piece->height;
    if (!(share > 0 && share < 1) || fabs(off) > most * norm(chord)) {
        return false;
    }
    double s = curve_rise(wall, chord, dot(chord, p), -1, 1, curve_guess(wall, share)).s;
    double height = cross(chord, sub(curve_place(wall, s), wall->from));
    return is_left == (height > 0) && fabs(off) < fabs(height);
}
