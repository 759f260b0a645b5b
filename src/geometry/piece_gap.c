// Take the circle that fits a piece at a point c, with the normal n and the curvature k. For a ball
// of radius r at the arm a from c, and the body's scale s,
//     F = (s (n.a - r) + k (a.a - r^2) / 2) / (s + k r)
// is about the gap to that circle. Where the ball touches the piece, a length l further along,
//     |F| <= max |dk/dl| l^3 / 6,
// and l is at most the ball's way along the chord over the least cosine of the piece's slope.
#include "geometry/piece_gap.h"

// Beyond these the bound is too loose to use: that of |F| a whole piece away, in its lengths, and
// the share by which a hollow is wider than the ball.
#define MOST_STRAY 100
#define LEAST_ROOM 0.25

gap ellipse_gap(const body_view *view, const wall *quarter) {
    vec2 axes = quarter->piece->axes;
    double shorter = lesser(axes.x, axes.y);
    double size = norm(quarter->turn);
    vec2 along = times(shorter / (axes.x * size), quarter->turn);
    vec2 across = times(shorter / (axes.y * size), left_of(quarter->turn));
    // Squeezed into a circle, in which the bounds still hold.
    body_view squeezed = *view;
    squeezed.position = (vec2){dot(along, view->position), dot(across, view->position)};
    squeezed.velocity = (vec2){dot(along, view->velocity), dot(across, view->velocity)};
    squeezed.accel = (vec2){dot(along, view->accel), dot(across, view->accel)};
    wall circle = {.center = {dot(along, quarter->center), dot(across, quarter->center)},
                   .radius = shorter * size,
                   .side = -quarter->side};
    return arc_gap(&squeezed, &circle);
}

static gap gap_to_circle(const body_view *view, vec2 c, vec2 n, double k, double r,
                         double *most_speed) {
    const double *most = view->most_scale;
    double s = view->scale;
    vec2 a = add_times(view->position, -s, c);
    vec2 a1 = add_times(view->velocity, -view->scale_rate, c);
    vec2 a2 = add_times(view->accel, -view->scale_accel, c);
    double height = dot(n, a) - r;
    double b1 = view->most_speed + most[0] * taxicab(c);
    double b2 = view->most_accel + most[1] * taxicab(c);
    double b3 = view->most_jerk + most[2] * taxicab(c);
    double b0 = taxicab(a) + b1 * view->horizon;
    double factor = 1 / (s + k * r);
    *most_speed = b1;
    return (gap){factor * (s * height + 0.5 * k * (dot(a, a) - r * r)),
                 factor * (view->scale_rate * height + s * dot(n, a1) + k * dot(a, a1)),
                 factor * (view->scale_accel * height + 2 * view->scale_rate * dot(n, a1) +
                           s * dot(n, a2) + k * (dot(a1, a1) + dot(a, a2))),
                 factor * (most[2] * (b0 + r) + 3 * (most[1] * b1 + most[0] * b2) +
                           (s + most[0] * view->horizon) * b3 + fabs(k) * (3 * b1 * b2 + b0 * b3))};
}

// The bound on |F| over the cube of the way along the chord, or INFINITY if it is of no use.
static double stray_of(const body_view *view, const wall *wall, vec2 along, double r) {
    const curve_piece *piece = wall->piece;
    double size = norm(wall->turn);
    double change = view->most_scale[0] * view->horizon;
    double least = size * greater(view->scale - change, 0.5 * view->scale);
    double room = least - (curve_bulges(wall) ? 0 : piece->most_curvature * r);
    vec2 own = unrotate(wall->turn, along);
    double cosine =
        lesser(fabs(dot(own, piece->tangents[0])), fabs(dot(own, piece->tangents[1]))) / size;
    double width = room * cosine;
    double stray =
        piece->most_curvature_slope * size * (view->scale + change) / (6 * width * width * width);
    double length = least * piece->length;
    return room >= LEAST_ROOM * least && stray * length * length <= MOST_STRAY ? stray : INFINITY;
}

bool find_piece_gap(const body_view *view, const wall *wall, double zone, piece_gap *found) {
    if (curve_deforms(wall) || curve_has_cusp(wall)) {
        return false;
    }
    vec2 chord = sub(wall->to, wall->from);
    double length = norm(chord);
    vec2 along = times(1 / length, chord);
    double r = view->radius + view->scale * wall->skin;
    double stray = stray_of(view, wall, along, r);
    double share =
        dot(along, add_times(view->position, -view->scale, wall->from)) / (view->scale * length);
    double s = curve_guess(wall, lesser(greater(share, 0), 1));
    for (int tries = 0; tries < 4 && stray < INFINITY; tries++) {
        s = lesser(greater(s, -1), 1);
        curve_point point = curve_at(wall, s);
        double slowness = 1 / norm(point.ds);
        vec2 n = times(slowness, left_of(point.ds));
        double k = cross(point.dss, point.ds) * slowness * slowness * slowness;
        double speed = 0;
        gap g = gap_to_circle(view, point.at, n, k, r, &speed);
        double lead =
            dot(along, add_times(add_times(view->position, -view->scale, point.at), -r, n));
        double x = fabs(lead);
        bool is_beyond = fabs(s) == 1 && lead * s > 0;
        if (greater(4 * x, 8 * stray * x * x * x) <= fabs(g.size) ||
            (x <= CURVE_OVERLAP * view->scale * length && !is_beyond)) {
            found->is_behind = g.size < -zone;
            found->is_mid_way = fabs(s) < 0.99;
            if (found->is_behind) {
                g.size += 0.5 * zone;
                g = gap_negated(g);
            }
            found->gap = (gap){g.size - stray * x * x * x, g.rate - 3 * stray * x * x * speed,
                               g.accel - 6 * stray * x * speed * speed,
                               g.jerk + 6 * stray * speed * speed * speed};
            return true;
        }
        if (is_beyond) {
            break;
        }
        s += lead / ((view->scale + k * r) * dot(along, point.ds));
    }
    return false;
}
