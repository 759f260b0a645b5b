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

// Its two halves, for any time of a flight on a parabola.
void view_at(body_view *view, workspace *workspace, const ball_state *ball, int body, instant now,
             vec2 position, vec2 velocity);
void view_bound(body_view *view, workspace *workspace, const flight *flight, int body, instant now,
                vec2 velocity, double horizon);

static inline touch touch_at(workspace *workspace, const ball_state *ball, const wall *wall,
                             double ahead, vec2 position) {
    if (wall->body == STILL_BODY) {
        return wall_touch(wall, position, 1, ball->radius);
    }
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, ahead);
    return wall_touch_posed(wall, &pose, position, ball->radius);
}

// How far beyond the wall's ends a place is, at the start of the flight.
static inline double excess_at(workspace *workspace, const ball_state *ball, const wall *wall,
                               vec2 position) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    return wall_excess_posed(wall, &pose, position);
}

#endif
