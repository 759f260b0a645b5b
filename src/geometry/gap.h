// The gap between a ball's rim and a wall, and how it changes. Depth is the same with a minus sign.
#ifndef GEOMETRY_GAP_H
#define GEOMETRY_GAP_H

#include "geometry/body_view.h"
#include "geometry/crossing.h"
#include "geometry/ellipse.h"
#include "geometry/kinematics.h"

typedef struct gap {
    double size, rate, accel;
    double jerk; // bounds the third derivative up to the view's horizon
} gap;

typedef struct touch {
    double gap;
    vec2 normal;  // towards the free side, in the scene's coordinates
    double speed; // of the wall, along the normal
} touch;

// For a point that is on it, to within much less than its size.
static inline touch ellipse_touch(const ellipse *oval, vec2 p) {
    vec2 arm = sub(p, oval->center);
    vec2 gradient = ellipse_gradient(oval, arm);
    double square = dot(gradient, gradient);
    double length = sqrt(square); // side by side with the division, not before it
    vec2 over_square = times(oval->side / square, gradient);
    return (touch){ellipse_level(oval, arm, gradient) / length, times(length, over_square), 0};
}

touch curve_touch(const wall *wall, vec2 p, double scale, double radius);

// For a ball at p, in the frame of a body that stands still at this scale.
static inline touch wall_touch(const wall *wall, vec2 p, double scale, double radius) {
    switch (wall->kind) {
    case WALL_CURVE:
        return curve_touch(wall, p, scale, radius);
    case WALL_EDGE:
    case WALL_LINE:
        return (touch){dot(wall->normal, p) - scale * wall->offset - radius, wall->normal, 0};
    case WALL_ARC: {
        vec2 arm = add_times(p, -scale, wall->center);
        double square = dot(arm, arm);
        double reach = scale * wall->radius + wall->side * radius;
        double excess = square - reach * reach;
        if (fabs(excess) < 1e-9 * reach * reach &&
            reach > 0) { // one term of the root's series is exact
            vec2 rough = {arm.x / (wall->side * reach), arm.y / (wall->side * reach)};
            double share = excess * (0.5 / (reach * reach));
            return (touch){wall->side * reach * share, add_times(rough, -share, rough), 0};
        }
        double distance = wall->side * sqrt(square);
        vec2 normal = square > 0 ? (vec2){arm.x / distance, arm.y / distance} : (vec2){1, 0};
        return (touch){distance - wall->side * scale * wall->radius - radius, normal, 0};
    }
    }
    UNREACHABLE();
}

// For a ball at x in the scene, and the pose of the wall's body.
touch wall_touch_posed(const wall *wall, const pose *pose, vec2 x, double radius);

static inline gap line_gap(const body_view *view, vec2 normal, double offset, double radius) {
    return (gap){
        dot(normal, view->position) - view->scale * offset - radius,
        denoised(dot(normal, view->velocity) - view->scale_rate * offset, view->rate_noise),
        denoised(dot(normal, view->accel) - view->scale_accel * offset, view->accel_noise),
        view->most_jerk + view->most_scale[2] * fabs(offset)};
}

// side (|arm|^2 - R^2) / 2R, which equals the gap near the circle and is smooth everywhere.
gap arc_gap(const body_view *view, const wall *wall);

// The same from within a room's inner circle, which no turning moves. Its jerk holds up to the
// view's unturned_horizon.
gap inner_circle_gap(const body_view *view, const body *body);

// Its jerk holds only for the span that curve_approach_of gives.
gap curve_gap(const body_view *view, const wall *wall);

static inline gap wall_gap(const body_view *view, const wall *wall) {
    switch (wall->kind) {
    case WALL_CURVE:
        return curve_gap(view, wall);
    case WALL_EDGE:
    case WALL_LINE:
        return line_gap(view, wall->normal, wall->offset, view->radius);
    case WALL_ARC:
        return arc_gap(view, wall);
    }
    UNREACHABLE();
}

static inline gap gap_negated(gap g) {
    return (gap){-g.size, -g.rate, -g.accel, g.jerk};
}

// How long the gap is sure to stay open, up to `limit`.
static ALWAYS_INLINE safe_step gap_step(gap g, double limit, double resolution) {
    if (g.jerk == 0) {
        return (safe_step){closing_time(g.size, g.rate, g.accel), true};
    }
    // Most walls are far: a concave lower bound that is positive at both ends clears them.
    double bend = lesser(g.accel - g.jerk * limit * (1.0 / 3), 0);
    if (g.size > 0 && g.size + limit * (g.rate + 0.5 * bend * limit) > 0) {
        return (safe_step){limit, false};
    }
    return safe_step_within(g.size, g.rate, g.accel, g.jerk, limit, resolution);
}

// The same for a gap that is likely to close soon.
static ALWAYS_INLINE safe_step brisk_step(gap g, double limit, double resolution) {
    safe_step step = closing_step(g.size, g.rate, g.accel, g.jerk, limit, resolution);
    return step.time >= 0 ? step : gap_step(g, limit, resolution);
}

// The line across a wall at one of its ends: dot(normal, p) - offset is positive beyond that end.
typedef struct wall_end {
    vec2 normal;
    double offset;
} wall_end;

// Over half a circle: a point is outside such an arc only if it is beyond both of its ends.
static inline bool wall_is_wide(const wall *wall) {
    return wall->kind == WALL_ARC && wall->cos_half < 0;
}

// Of a straight wall or an arc. Those of a curve depend on the ball: see curve_end_gaps.
static inline void wall_ends(const wall *wall, wall_end ends[2]) {
    switch (wall->kind) {
    case WALL_CURVE:
        break;
    case WALL_EDGE:
    case WALL_LINE: {
        vec2 back = left_of(wall->normal);
        ends[0] = (wall_end){back, dot(back, wall->from)};
        ends[1] = (wall_end){times(-1, back), -dot(back, wall->to)};
        return;
    }
    case WALL_ARC: {
        // From the end point where there is one: the cosine of a short arc has lost the digits.
        double sine = wall->radius > 0
                          ? fabs(cross(wall->middle, sub(wall->from, wall->center))) / wall->radius
                          : sqrt(1 - wall->cos_half * wall->cos_half);
        for (int i = 0; i < 2; i++) {
            vec2 normal = rotate(wall->middle, (vec2){-sine, i ? wall->cos_half : -wall->cos_half});
            ends[i] = (wall_end){normal, dot(normal, wall->center)};
        }
        return;
    }
    }
    UNREACHABLE();
}

// How far beyond the wall's ends a point lies; not positive if it is beside the wall.
static inline double wall_excess(const wall *wall, vec2 p, double scale) {
    if (!wall_has_ends(wall)) {
        return 0;
    }
    if (wall->kind == WALL_CURVE) {
        return scale * curve_foot_of(wall, times(1 / scale, p)).excess;
    }
    wall_end ends[2];
    wall_ends(wall, ends);
    double first = dot(ends[0].normal, p) - scale * ends[0].offset;
    double second = dot(ends[1].normal, p) - scale * ends[1].offset;
    return wall_is_wide(wall) ? lesser(first, second) : greater(first, second);
}

// The same for a point x in the scene, and the pose of the wall's body.
static inline double wall_excess_posed(const wall *wall, const pose *pose, vec2 x) {
    struct wall now = wall_when(wall, pose->time);
    return wall_excess(&now, unrotate(pose->turn, sub(x, pose->center)), pose->scale);
}

#endif
