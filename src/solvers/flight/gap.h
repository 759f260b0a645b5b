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

// Its two halves, for any time of a flight on a parabola. The second returns a bound on the jerk
// along the normal of one of the body's flat walls, if only that wall's constant force and a
// uniform field act. That force turns with the body, so its own part of the jerk lies along the
// wall.
void view_at(body_view *view, workspace *workspace, const ball_state *ball, int body, instant now,
             vec2 position, vec2 velocity);
double view_bound(body_view *view, workspace *workspace, const flight *flight, int body,
                  instant now, vec2 velocity, double horizon);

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
