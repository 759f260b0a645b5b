#include "solvers/flight/gap.h"

// With p = rotate(-angle, u) and J a quarter turn:
// p' = u' - w J u,  p'' = u'' - 2 w J u' - w' J u - w^2 u.
static ALWAYS_INLINE void enter_frame(body_view *view, const workspace *workspace,
                                      const pose *pose) {
    vec2 u = unrotate(pose->turn, sub(view->position, pose->center));
    vec2 u1 = unrotate(pose->turn, sub(view->velocity, pose->center_rate));
    vec2 u2 = unrotate(pose->turn, sub(view->accel, pose->center_accel));
    double w = pose->spin;
    vec2 swirl = left_of(add_times(times(2 * w, u1), pose->spin_accel, u));
    double stretch = fabs(pose->scale_rate / pose->scale);
    view->rate_noise =
        2 * rate_noise(workspace, taxicab(view->velocity) + taxicab(pose->center_rate) +
                                      (fabs(w) + stretch) * taxicab(u));
    view->position = u;
    view->velocity = add_times(u1, -w, left_of(u));
    view->accel = sub(add_times(u2, -w * w, u), swirl);
    double bend = w * w + fabs(pose->spin_accel) + fabs(pose->scale_accel / pose->scale);
    view->accel_noise += 4 * (accel_noise(pose->center_accel) + 2 * fabs(w) * accel_noise(u1) +
                              bend * accel_noise(u));
    view->scale = pose->scale;
    view->time = pose->time;
    view->scale_rate = pose->scale_rate;
    view->scale_accel = pose->scale_accel;
}

static ALWAYS_INLINE void fill_view(body_view *view, workspace *workspace, const ball_state *ball,
                                    int body, instant start, double ahead, vec2 position,
                                    vec2 velocity, vec2 accel) {
    view->position = position;
    view->velocity = velocity;
    view->accel = accel;
    view->scale = 1;
    view->scale_rate = view->scale_accel = 0;
    view->radius = ball->radius;
    view->rate_noise = rate_noise(workspace, taxicab(velocity));
    view->accel_noise = accel_noise(accel);
    view->time = 0;
    view->deformation = NULL;
    view->horizon = INFINITY;
    view->most_jerk = view->most_scale[2] = 0;
    if (body != STILL_BODY) {
        pose later;
        enter_frame(view, workspace, pose_ahead(workspace, body, start, ahead, &later));
    }
}

void view_of(body_view *view, workspace *workspace, const ball_state *ball, int body, double ahead,
             vec2 position, vec2 velocity, vec2 accel) {
    fill_view(view, workspace, ball, body, ball->time, ahead, position, velocity, accel);
}

void view_at(body_view *view, workspace *workspace, const ball_state *ball, int body, instant now,
             vec2 position, vec2 velocity) {
    fill_view(view, workspace, ball, body, now, 0, position, velocity, ball->flight.accel);
}

void view_ahead(body_view *view, workspace *workspace, const ball_state *ball, int body,
                double horizon) {
    view_at(view, workspace, ball, body, ball->time, ball->position, ball->velocity);
    if (isfinite(horizon)) { // or else every gap is a parabola, which needs no bounds
        view_bound(view, workspace, &ball->flight, body, ball->time, ball->velocity, horizon);
    }
}

double view_bound(body_view *view, workspace *workspace, const flight *flight, int body,
                  instant now, vec2 velocity, double horizon) {
    pose_bounds bounds = {.span = INFINITY};
    if (body != STILL_BODY) {
        bounds = kinematics_bounds(workspace->kinematics, body, now);
        if (body_formula(workspace->world, &workspace->world->bodies[body])) {
            view->deformation = kinematics_deformation(workspace->kinematics, body, now);
        }
    }
    double w1 = bounds.angle[0];
    double h = lesser(horizon, bounds.span);
    h = w1 * h > 1 ? 1 / w1 : h;
    // Bounds on the derivatives of u = x - center, then Leibniz's rule with those of the turn.
    double u3 = flight->jerk + bounds.center[2];
    double u2 = norm(flight->accel) + flight->jerk * h + bounds.center[1];
    vec2 later = add_times(velocity, h, flight->accel);
    double u1 = sqrt(greater(dot(velocity, velocity), dot(later, later))) + bounds.center[0] +
                0.5 * flight->jerk * h * h;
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
    double others = taxicab(field_uniform_accel(&workspace->scene->field)) + bounds.center[1];
    return bounds.center[2] + 3 * (w1 * others + w2 * u1) + w3 * u0;
}
