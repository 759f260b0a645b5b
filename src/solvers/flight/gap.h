// A ball in flight as a body sees it, for the questions of geometry/gap.h.
#ifndef SOLVERS_FLIGHT_GAP_H
#define SOLVERS_FLIGHT_GAP_H

#include "geometry/gap.h"
#include "solvers/flight/workspace.h"

// The view of any state a time `ahead` into the flight, with no bounds.
void view_of(body_view *view, workspace *workspace, const ball_state *ball, int body, double ahead,
             vec2 position, vec2 velocity, vec2 accel);

// The view at the start of the flight, from its accel and jerk, with bounds for at most `horizon`.
void view_ahead(body_view *view, workspace *workspace, const ball_state *ball, int body,
                double horizon);

// Its two halves, for any time of a flight. The pose is NULL for the still body.
// With p = rotate(-angle, u) and J a quarter turn:
//     p' = u' - w J u,   p'' = u'' - 2 w J u' - w' J u - w^2 u
static ALWAYS_INLINE void view_move(body_view *view, const pose *pose, vec2 u, vec2 u1, vec2 u2) {
    view->scale = pose ? pose->scale : 1;
    view->scale_rate = pose ? pose->scale_rate : 0;
    view->scale_accel = pose ? pose->scale_accel : 0;
    view->time = pose ? pose->time : 0;
    if (pose) {
        u = sub(u, pose->center);
        u1 = sub(u1, pose->center_rate);
        u2 = sub(u2, pose->center_accel);
    }
    if (pose && fabs(pose->spin) + fabs(pose->spin_accel) > 0) {
        double w = pose->spin;
        u2 = sub(add_times(u2, -w * w, u),
                 left_of(add_times(times(2 * w, u1), pose->spin_accel, u)));
        u1 = add_times(u1, -w, left_of(u));
    }
    if (pose && (pose->turn.x < 0 || pose->turn.y != 0)) {
        u = unrotate(pose->turn, u);
        u1 = unrotate(pose->turn, u1);
        u2 = unrotate(pose->turn, u2);
    }
    view->position = u;
    view->velocity = u1;
    view->accel = u2;
}

// With `passes_joints` it takes kinematics_lasting_bounds.
void view_bound(body_view *view, bool passes_joints, workspace *workspace, const ball_state *ball,
                int body, const pose *pose, instant now, vec2 velocity, vec2 accel, double horizon);

static inline const pose *moving_pose_at(workspace *workspace, int body, instant time) {
    return body == STILL_BODY ? NULL : kinematics_pose_at(workspace->kinematics, body, time);
}

// `later` is room for a pose that is not kept.
static ALWAYS_INLINE const pose *pose_ahead(workspace *workspace, int body, instant start,
                                            double ahead, pose *later) {
    if (ahead == 0) {
        return kinematics_pose_at(workspace->kinematics, body, start);
    }
    *later = kinematics_pose(workspace->kinematics, body, start, ahead);
    return later;
}

static inline touch touch_at(workspace *workspace, const ball_state *ball, const wall *wall,
                             double ahead, vec2 position) {
    if (wall->body == STILL_BODY) {
        return wall_touch(wall, position, 1, ball->radius);
    }
    pose later;
    return wall_touch_posed(wall, pose_ahead(workspace, wall->body, ball->time, ahead, &later),
                            position, ball->radius);
}

// How far beyond the wall's ends a place is, at the start of the flight.
static inline double excess_at(workspace *workspace, const ball_state *ball, const wall *wall,
                               vec2 position) {
    return wall_excess_posed(
        wall, kinematics_pose_at(workspace->kinematics, wall->body, ball->time), position);
}

#endif
