#include "solvers/flight/gap.h"

// That of the terms which make up the view's velocity and acceleration.
static ALWAYS_INLINE void set_noise(body_view *view, const workspace *workspace, const pose *pose,
                                    vec2 velocity, vec2 accel) {
    view->rate_noise = rate_noise(workspace, taxicab(velocity));
    view->accel_noise = accel_noise(accel);
    if (pose) {
        double w = fabs(pose->spin);
        double arm = taxicab(view->position);
        double own_arm = arm / fabs(pose->scale);
        double speeds = taxicab(velocity) + taxicab(pose->center_rate);
        double bends = (w * w + fabs(pose->spin_accel)) * arm + fabs(pose->scale_accel) * own_arm;
        view->rate_noise =
            2 * rate_noise(workspace, speeds + w * arm + fabs(pose->scale_rate) * own_arm);
        view->accel_noise +=
            8 * RATE_NOISE * (taxicab(pose->center_accel) + 2 * w * speeds + bends);
    }
}

static inline void clear_bounds(body_view *view) {
    view->deformation = NULL;
    view->horizon = view->unturned_horizon = INFINITY;
    view->most_distance = view->most_jerk = view->most_scale[2] = 0;
}

void view_of(body_view *view, workspace *workspace, const ball_state *ball, int body, double ahead,
             vec2 position, vec2 velocity, vec2 accel) {
    pose later;
    const pose *pose =
        body == STILL_BODY ? NULL : pose_ahead(workspace, body, ball->time, ahead, &later);
    view_move(view, pose, position, velocity, accel);
    view->radius = ball->radius;
    set_noise(view, workspace, pose, velocity, accel);
    clear_bounds(view);
}

void view_ahead(body_view *view, workspace *workspace, const ball_state *ball, int body,
                double horizon) {
    const pose *pose = moving_pose_at(workspace, body, ball->time);
    view_move(view, pose, ball->position, ball->velocity, ball->flight.accel);
    view_bound(view, false, workspace, ball, body, pose, ball->time, ball->velocity,
               ball->flight.accel, horizon);
}

void view_bound(body_view *view, bool passes_joints, workspace *workspace, const ball_state *ball,
                int body, const pose *pose, instant now, vec2 velocity, vec2 accel,
                double horizon) {
    const flight *flight = &ball->flight;
    view->radius = ball->radius;
    set_noise(view, workspace, pose, velocity, accel);
    clear_bounds(view);
    if (isinf(horizon)) { // every gap is a parabola, which needs no bounds
        return;
    }
    pose_bounds bounds = {.span = INFINITY};
    if (body != STILL_BODY) {
        bounds = (passes_joints ? kinematics_lasting_bounds
                                : kinematics_bounds)(workspace->kinematics, body, now);
        if (body_formula(workspace->world, &workspace->world->bodies[body])) {
            view->deformation = kinematics_deformation(workspace->kinematics, body, now);
        }
    }
    double w1 = bounds.angle[0];
    double h = lesser(horizon, bounds.span);
    // Bounds on the derivatives of u = x - center, then Leibniz's rule with those of the turn.
    double u3 = flight->jerk + bounds.center[2];
    double u2 = norm(accel) + flight->jerk * h + bounds.center[1];
    vec2 later = add_times(velocity, h, accel);
    double u1 = sqrt(greater(dot(velocity, velocity), dot(later, later))) + bounds.center[0] +
                0.5 * flight->jerk * h * h;
    view->unturned_horizon = h;
    view->most_unturned[0] = u1;
    view->most_unturned[1] = u2;
    view->most_unturned[2] = u3;
    h = w1 > 0 ? lesser(1 / w1, h) : h;
    double u0 = norm(view->position) + u1 * h;
    double w2 = bounds.angle[1] + w1 * w1;
    double w3 = bounds.angle[2] + w1 * (3 * bounds.angle[1] + w1 * w1);
    view->horizon = h;
    view->most_distance = u0;
    view->most_speed = u1 + w1 * u0;
    view->most_accel = u2 + 2 * w1 * u1 + w2 * u0;
    view->most_jerk = u3 + 3 * (w1 * u2 + w2 * u1) + w3 * u0;
    for (int i = 0; i < 3; i++) {
        view->most_scale[i] = bounds.scale[i];
    }
}
