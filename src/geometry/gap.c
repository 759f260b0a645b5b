#include "geometry/gap.h"

#include "geometry/curve_gap.h"

touch curve_touch(const wall *wall, vec2 p, double scale, double radius) {
    vec2 own = scale == 1 ? p : times(1 / scale, p);
    touch near = {0};
    bool is_near = false;
    if (radius == 0 && wall_is_elliptic(wall)) {
        ellipse oval = ellipse_of(wall);
        near = ellipse_touch(&oval, own);
        is_near = fabs(near.gap) <= CURVE_ROOT_STEP * oval.radius;
    } else if (radius == 0 && !curve_deforms(wall)) {
        is_near = curve_foot_nearby(wall, own, &near.normal, &near.gap);
    }
    if (is_near) {
        return (touch){scale * near.gap, near.normal, 0};
    }
    curve_foot foot = curve_foot_of(wall, own);
    return (touch){scale * foot.distance - radius, foot.normal,
                   scale * dot(foot.normal, curve_motion_at(wall, foot.s).dt)};
}

// How far the wall's point with this normal lies along it, from the body's center. A ball at p
// has it as its foot.
static double support_along(const wall *wall, touch local, vec2 p, double radius, double scale) {
    switch (wall->kind) {
    case WALL_EDGE:
    case WALL_LINE:
        return wall->offset;
    case WALL_ARC:
        return dot(local.normal, wall->center) + wall->side * wall->radius;
    case WALL_CURVE:
        return (dot(local.normal, p) - local.gap - radius) / scale;
    }
    UNREACHABLE();
}

touch wall_touch_posed(const wall *wall, const pose *pose, vec2 x, double radius) {
    vec2 p = unrotate(pose->turn, sub(x, pose->center));
    touch local;
    if (wall->kind == WALL_CURVE) {
        struct wall now = wall_when(wall, pose->time);
        local = curve_touch(&now, p, pose->scale, radius);
    } else {
        local = wall_touch(wall, p, pose->scale, radius);
    }
    vec2 normal = rotate(pose->turn, local.normal);
    return (touch){local.gap, normal,
                   dot(normal, pose->center_rate) + pose->spin * cross(p, local.normal) +
                       pose->scale_rate * support_along(wall, local, p, radius, pose->scale) +
                       local.speed};
}

gap curve_gap(const body_view *view, const wall *wall) {
    return curve_approach_of(view, wall).gap;
}

// `most` bounds the derivatives of the ball's position up to the horizon.
static ALWAYS_INLINE gap circle_gap(const body_view *view, vec2 center, double radius, double side,
                                    const double most[3], double horizon) {
    double r = view->scale * radius + side * view->radius;
    if (r <= 0) {
        return (gap){-view->radius, 0, 0, 0}; // a disc too large to be inside the circle
    }
    double r1 = view->scale_rate * radius;
    double r2 = view->scale_accel * radius;
    vec2 arm = add_times(view->position, -view->scale, center);
    vec2 arm1 = add_times(view->velocity, -view->scale_rate, center);
    vec2 arm2 = add_times(view->accel, -view->scale_accel, center);
    double factor = side / r;
    gap g = {
        0.5 * factor * (dot(arm, arm) - r * r),
        denoised(factor * (dot(arm, arm1) - r * r1), view->rate_noise),
        denoised(factor * (dot(arm1, arm1) + dot(arm, arm2) - r1 * r1 - r * r2), view->accel_noise),
        0};
    if (isfinite(horizon)) {
        const double *s = view->most_scale;
        double off_center = taxicab(center);
        double a1 = most[0] + s[0] * off_center;
        double a2 = most[1] + s[1] * off_center;
        double a3 = most[2] + s[2] * off_center;
        double most_r = r + s[0] * radius * horizon;
        g.jerk = (3 * a1 * a2 + (taxicab(arm) + a1 * horizon) * a3 +
                  radius * (3 * s[0] * s[1] * radius + most_r * s[2])) *
                 fabs(factor);
    }
    return g;
}

gap arc_gap(const body_view *view, const wall *wall) {
    double most[] = {view->most_speed, view->most_accel, view->most_jerk};
    return circle_gap(view, wall->center, wall->radius, wall->side, most, view->horizon);
}

gap inner_circle_gap(const body_view *view, const body *body) {
    return circle_gap(view, body->inner_center, body->inner_radius, -1, view->most_unturned,
                      view->unturned_horizon);
}
