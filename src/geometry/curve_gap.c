// The ball is at x = c(s, t) + d n, where c is the curve as the view sees it, T its tangent, n its
// normal and k its curvature. With q = 1 + k d, the slip v = (x' - c_t).T, and the rate
// w = c_st.n / |c_s| at which the wall itself turns:
//     the foot moves along the wall at  f = (v + d w) / q
//     the normal turns clockwise at     r = k f - w
//     d' = (x' - c_t).n,   d'' = (x'' - c_tt).n - w f + v r
#include "geometry/curve_gap.h"

#include "geometry/clearance.h"
#include "geometry/curve_formula.h"
#include "geometry/piece_gap.h"

// Within the span of the bounds, |c_s| falls by no more than this share, and q by twice as much.
#define MOST_CHANGE 0.125

typedef struct seen_point {
    curve_point point;
    curve_motion motion;
} seen_point;

// Scales a point of the curve as the view does.
static seen_point see(const body_view *view, const wall *wall, double s, curve_point own) {
    curve_motion m = curve_motion_at(wall, s);
    double a = view->scale;
    double b = view->scale_rate;
    double c = view->scale_accel;
    return (seen_point){{times(a, own.at), times(a, own.ds), times(a, own.dss)},
                        {add_times(times(a, m.dt), b, own.at),
                         add_times(times(a, m.dst), b, own.ds),
                         add_times(add_times(times(a, m.dtt), 2 * b, m.dt), c, own.at),
                         add_times(add_times(times(a, m.dstt), 2 * b, m.dst), c, own.ds)}};
}

static curve_limits own_limits(const body_view *view, const wall *wall) {
    curve_limits own = {0};
    double unit = norm(wall->turn);
    for (int i = 0; i < 4; i++) {
        own.size[i][0] = unit * wall->piece->most[i];
        for (int j = 0; curve_deforms(wall) && j < 4; j++) {
            own.size[i][j] = unit * view->deformation->size[i][j];
        }
        unit *= curve_deforms(wall) ? u_for_s(wall->piece) : 1;
    }
    own.size[0][0] += norm(wall->center);
    return own;
}

// Leibniz's rule, with the derivatives of the scale.
static curve_limits scaled_limits(const body_view *view, curve_limits own) {
    const double *s = view->most_scale;
    double most = view->scale + lesser(s[0] * view->horizon, view->scale);
    curve_limits seen;
    for (int i = 0; i < 4; i++) {
        const double *m = own.size[i];
        seen.size[i][0] = most * m[0];
        seen.size[i][1] = most * m[1] + s[0] * m[0];
        seen.size[i][2] = most * m[2] + 2 * s[0] * m[1] + s[1] * m[0];
        seen.size[i][3] = most * m[3] + 3 * (s[0] * m[2] + s[1] * m[1]) + s[2] * m[0];
    }
    return seen;
}

// Each quantity of the formulas above is replaced by a bound on its size. Toward a cusp they all
// grow as the true ones do, so that the span shrinks only in step with the distance.
static void bound_approach(const body_view *view, const wall *wall, const curve_foot *foot,
                           double speed, double tilt_rate, curve_approach *near) {
    curve_limits limits = scaled_limits(view, own_limits(view, wall));
    double(*m)[4] = limits.size;
    near->most_speed = view->most_speed + m[0][1];
    double accel = view->most_accel + m[0][2];
    double pace = view->scale * norm(foot->point.ds);
    double slowest = (1 - MOST_CHANGE) * pace;
    double stretch = greater(foot->stretch, LEAST_STRETCH);
    double q = (1 - 2 * MOST_CHANGE) * stretch;
    double bend = m[2][0] / (slowest * slowest); // no curvature is greater
    double k_now = fabs(foot->curvature) / view->scale;
    double k = lesser(m[3][0] / (slowest * m[2][0]) + (1 + 2 * MOST_CHANGE) * k_now, bend);
    double way = MOST_CHANGE * lesser(stretch / k_now, pace * pace / m[2][0]);
    double d = view->scale * fabs(foot->distance) + lesser(way, near->most_speed * view->horizon);
    double w = m[1][1] / slowest;
    double gain = accel + w * (near->most_speed + d * w) / q;
    double span = lesser(time_to_cover(way, speed, near->most_speed, gain), view->horizon);
    double v = lesser(speed + span * gain, near->most_speed);
    double f = (v + d * w) / q;
    double k_slope = m[3][0] / (slowest * slowest * slowest) + 3 * k * bend;
    if (!curve_deforms(wall)) {
        double least =
            norm(wall->turn) * greater(view->scale - view->most_scale[0] * span, 0.5 * view->scale);
        k_slope = lesser(wall->piece->most_curvature_slope / (least * least), k_slope);
    }
    // Near a center of curvature, a ball that moves with the wall has a far slower foot for a
    // while. There u = |v| + d |w| grows at under `push` + `growth` u, and so at most doubles.
    double foot_way = MOST_CHANGE * stretch / (d * k_slope);
    double u = speed + d * tilt_rate;
    double push = accel + d * (m[1][2] / slowest + 2 * w * w);
    double growth = w + (w + d * ((m[2][1] + w * m[2][0]) / (slowest * slowest) + w * k)) / q;
    double calm =
        lesser(time_to_cover(0.5 * q * foot_way, u, INFINITY, 2 * push), 0.5 / (growth + DBL_MIN));
    if (lesser(calm, span) * f > foot_way) {
        span = lesser(calm, span);
        u = 2 * (u + span * push);
        v = lesser(u, v);
        f = lesser(u / q, f);
    }
    double s_rate = f / slowest;
    double k_rate = k_slope * f + m[2][1] / (slowest * slowest) + (bend + 2 * k) * w;
    double pace_rate = m[2][0] * s_rate + m[1][1];
    span = lesser(MOST_CHANGE * lesser(pace / pace_rate, stretch / (d * k_rate)), span);
    span = k < bend ? lesser((k - k_now) / k_rate, span) : span;
    k = lesser(k_now + k_rate * span, k);
    double r = k * f + w;
    double v_rate = accel + m[1][1] * s_rate + v * r;
    // So far w has bounded the stretching of the wall as well. A change of scale turns nothing.
    double w_rate =
        curve_deforms(wall) ? (m[1][2] + m[2][1] * s_rate + w * pace_rate) / slowest + w * r : 0;
    w = lesser(tilt_rate + span * w_rate, w);
    double q_rate = k_rate * d + k * v;
    double f_rate = (v_rate + v * w + d * w_rate + f * q_rate) / q;
    double r_rate = (k_rate * v + k * v_rate + w_rate + r * q_rate) / q;
    near->gap.jerk = view->most_jerk + m[0][3] + m[1][2] * s_rate + (accel + v_rate) * r +
                     w_rate * f + w * f_rate + v * r_rate;
    near->span = span;
    near->most_turn_rate = r;
}

curve_approach curve_approach_of(const body_view *view, const wall *wall) {
    struct wall now = wall_when(wall, view->time);
    curve_foot foot = curve_foot_of(&now, times(1 / view->scale, view->position));
    seen_point seen = see(view, &now, foot.s, foot.point);
    vec2 n = foot.normal;
    vec2 relative = sub(view->velocity, seen.motion.dt);
    double d = view->scale * foot.distance;
    double k = foot.curvature / view->scale;
    double q = greater(foot.stretch, LEAST_STRETCH);
    double v = cross(relative, n);
    double w = dot(seen.motion.dst, n) / norm(seen.point.ds);
    double f = (v + d * w) / q;
    double r = k * f - w;
    curve_approach near = {
        .gap = {d - view->radius,
                denoised(dot(relative, n), view->rate_noise + RATE_NOISE * taxicab(seen.motion.dt)),
                denoised(dot(sub(view->accel, seen.motion.dtt), n) - w * f + v * r,
                         view->accel_noise),
                0},
        .normal = n,
        .excess = view->scale * foot.excess,
        .foot = add_times(times(1 / view->scale, view->position), -foot.distance, n),
        .curvature = k / q,
        .turn_rate = -r};
    if (isfinite(view->horizon)) {
        bound_approach(view, &now, &foot, norm(relative), fabs(w), &near);
    }
    return near;
}

// A circle as tight as a hollow's tightest part rolls freely in it. A faint one takes a tighter
// circle, whose center is not lost in rounding.
gap curve_shield_gap(const body_view *view, const wall *wall, const curve_approach *near) {
    const curve_piece *piece = wall->piece;
    if (curve_bulges(wall)) {
        return line_gap(view, near->normal, dot(near->normal, near->foot), view->radius);
    }
    double radius = norm(wall->turn) * lesser(1 / piece->most_curvature, 4 * piece->length);
    struct wall circle = wall_circle(add_times(near->foot, radius, near->normal), radius, -1);
    return arc_gap(view, &circle);
}

static double gap_after(const body_view *view, const wall *wall, double jerk, double time) {
    double scale = view->scale + time * (view->scale_rate + 0.5 * time * view->scale_accel);
    vec2 place = parabola_at(view->position, view->velocity, view->accel, time);
    return scale * wall_distance_at(wall, times(1 / scale, place), view->time + time) -
           view->radius - jerk * time * time * time / 6;
}

// The distance D to any one point of the curve has D'' < v^2 / D + a, so the least of them stays
// above its chord, less that times t (h - t) / 2.
double curve_time_apart(const body_view *view, const wall *wall, double known, double limit,
                        double margin) {
    limit = lesser(limit, view->horizon);
    if (view->radius == 0 || !(known > 0 && 4 * known < limit)) {
        return known;
    }
    curve_limits limits = scaled_limits(view, own_limits(view, wall));
    const double *most = limits.size[0];
    double jerk = view->most_jerk + view->most_scale[2] * most[0];
    double first = greater(gap_after(view, wall, jerk, 0) - margin, 0);
    for (;;) {
        double h = lesser(4 * known, limit);
        double accel = norm(view->accel) + view->most_jerk * h;
        double speed = norm(view->velocity) + accel * h + most[1];
        double bend = speed * speed / view->radius + accel + most[2];
        double last = gap_after(view, wall, jerk, h) - margin;
        double rate = (last - first) / h - 0.5 * bend * h;
        double time = first > 0 || rate > 0 ? lesser(closing_time(first, rate, bend), h) : 0;
        if (time < h || h == limit) {
            return greater(time, known);
        }
        known = h;
    }
}

// (x - c).c_s at a fixed s, over |c_s| as it is now.
static gap end_gap(const body_view *view, const wall *wall, int end, double s, curve_point own) {
    seen_point seen = see(view, wall, s, own);
    const curve_motion *m = &seen.motion;
    vec2 arm = sub(view->position, seen.point.at);
    vec2 relative = sub(view->velocity, m->dt);
    double pace = norm(seen.point.ds);
    double factor = (end ? 1 : -1) / pace;
    gap g = {factor * dot(arm, seen.point.ds) -
                 view->scale * (curve_overhang(wall, end) + curve_overlap(wall, end)),
             denoised(factor * (dot(relative, seen.point.ds) + dot(arm, m->dst)),
                      view->rate_noise + RATE_NOISE * taxicab(m->dt)),
             denoised(factor * (dot(sub(view->accel, m->dtt), seen.point.ds) +
                                2 * dot(relative, m->dst) + dot(arm, m->dstt)),
                      view->accel_noise),
             0};
    curve_limits limits = own_limits(view, wall);
    limits.size[1][0] = lesser(norm(own.ds) + limits.size[1][1] * view->horizon, limits.size[1][0]);
    limits = scaled_limits(view, limits);
    double(*most)[4] = limits.size;
    double speed = view->most_speed + most[0][1];
    g.jerk = ((view->most_jerk + most[0][3]) * most[1][0] +
              3 * ((view->most_accel + most[0][2]) * most[1][1] + speed * most[1][2]) +
              (norm(arm) + speed * view->horizon) * most[1][3]) /
             pace;
    return g;
}

static bool admits(const body_view *view, curve_point point) {
    return curvature_of(point) * view->radius >= -view->scale;
}

bool curve_end_gaps(const body_view *view, const wall *wall, gap beyond[2]) {
    struct wall now = wall_when(wall, view->time);
    curve_point ends[] = {curve_at(&now, -1), curve_at(&now, 1)};
    bool fits[] = {admits(view, ends[0]), admits(view, ends[1])};
    double wide = fits[0] ? -1 : fits[1] ? 1 : 0;
    if (wide == 0 && !admits(view, curve_at(&now, 0))) {
        return false;
    }
    for (int end = 0; end < 2; end++) {
        double s = end ? 1 : -1;
        for (double inner = wide; !fits[end] && fabs(s - inner) > sqrt(CURVE_ROOT_STEP);) {
            double middle = 0.5 * (inner + s);
            *(admits(view, curve_at(&now, middle)) ? &inner : &s) = middle;
        }
        beyond[end] = end_gap(view, &now, end, s, fits[end] ? ends[end] : curve_at(&now, s));
    }
    return true;
}

curve_clearance curve_clearance_of(const body_view *view, const wall *wall, double margin,
                                   double limit) {
    vec2 from = wall->from;
    vec2 to = wall->to;
    double height = 0;
    double speed = 0;           // of the rectangle's sides
    double heights[2] = {0, 0}; // in front, and behind
    if (curve_deforms(wall)) {
        struct wall now = wall_when(wall, view->time);
        curve_limits own = own_limits(view, wall);
        from = curve_place(&now, -1);
        to = curve_place(&now, 1);
        height = 0.5 * own.size[2][0] + curve_overhang(wall, 0) + curve_overhang(wall, 1);
        speed = (view->most_scale[0] > 0 ? 2 : 1) * view->scale * own.size[0][1];
        heights[0] = heights[1] = height;
    } else {
        const curve_piece *piece = wall->piece;
        heights[!curve_bulges(wall)] = norm(wall->turn) * piece->height;
        heights[curve_bulges(wall)] = FAINT_CURVATURE * norm(wall->turn) * piece->length;
    }
    vec2 chord = sub(to, from);
    vec2 side = dot(chord, chord) > 0 ? left_of(unit(chord)) : (vec2){0, 1};
    double thickness = view->scale * (heights[0] + heights[1]);
    curve_clearance clear = {0, false};
    for (int i = 0; i < 4 && clear.time < limit; i++, side = left_of(side)) {
        double offset = greater(dot(side, from), dot(side, to)) + (i % 2 ? height : heights[i / 2]);
        gap g = line_gap(view, side, offset, view->radius + margin);
        g.rate -= speed;
        clear.time = g.size > 0 ? greater(gap_step(g, limit, margin).time, clear.time) : clear.time;
        clear.is_far |= g.size > 0.5 * thickness + margin;
    }
    return clear;
}
