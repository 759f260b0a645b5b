#include "solvers/flight/series_flight.h"

#include "solvers/flight/flight.h"

#define SERIES_TURN 1.1 // radians: a cubic still draws it, and three cover a swing in a spring
#define OVERREACH 1.15  // of the time to the likely exit

enum { MOST_HALLEY_STEPS = 5, MOST_SERIES_LOOKS = 16 };

// About how fast the forces turn or swing. Shortens *time to where the walls move smoothly.
static double frequency_of(workspace *workspace, const ball_state *ball, double curvature,
                           double *time) {
    double spin = 0;
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        double p = active->exponent;
        double depth = 1;
        if (p > 2) {
            touch touch = touch_at(workspace, ball, active->wall, 0, ball->position);
            double rate = dot(touch.normal, ball->velocity) - touch.speed;
            depth = greater(-touch.gap,
                            wall_depth_at(active->stiffness, p, 0.5 * ball->mass * rate * rate));
        }
        curvature += wall_force_slope(active->stiffness, p, depth) / ball->mass;
        if (active->wall->kind == WALL_ARC) {
            // The swings of an almost round orbit show only if its flights are drawn closely.
            body_view view;
            view_of(&view, workspace, ball, active->wall->body, 0, ball->position, ball->velocity,
                    ball->flight.accel);
            vec2 arm = add_times(view.position, -view.scale, active->wall->center);
            double turn_rate = fabs(cross(arm, view.velocity)) / dot(arm, arm);
            *time = lesser(*time, TURNING_LIMIT / turn_rate);
        }
        if (active->wall->body != STILL_BODY) {
            pose_bounds bounds =
                kinematics_bounds(workspace->kinematics, active->wall->body, ball->time);
            spin = greater(spin, bounds.angle[0]);
            *time = lesser(*time, bounds.span);
        }
    }
    return sqrt(curvature) + spin + field_velocity_rate(&workspace->scene->field, ball->cyclotron);
}

// When the ball would first leave a soft wall, if each depth were a parabola.
static double likely_exit(workspace *workspace, const ball_state *ball) {
    double time = INFINITY;
    body_view view;
    for (int i = 0; i < active_wall_count(ball); i++) {
        const wall *wall = ball->contacts->active_walls[i].wall;
        if (i == 0 || wall->body != ball->contacts->active_walls[i - 1].wall->body) {
            view_of(&view, workspace, ball, wall->body, 0, ball->position, ball->velocity,
                    ball->flight.accel);
        }
        gap g = wall_gap(&view, wall);
        double depth = wall == ball->contacts->just_crossed ? 0 : -g.size;
        time = lesser(closing_time(depth, -g.rate, -g.accel), time);
    }
    return time;
}

// Bounds the size of the third derivative by s, up to s = `share`.
static ALWAYS_INLINE double most_jerk(const plane_term *terms, int count, double share) {
    plane_term sum = {0, 0};
    double power = 1;
    double k = 3;
    for (const plane_term *term = terms + 3; term < terms + count; term++, k++) {
        sum += k * (k - 1) * (k - 2) * power * term_abs(*term);
        power *= share;
    }
    return sum[0] + sum[1];
}

bool series_describe(workspace *workspace, ball_state *ball, double curvature) {
    flight *flight = &ball->flight;
    const carom_scene *scene = workspace->scene;
    double time = flight->duration;
    double frequency = frequency_of(workspace, ball, curvature, &time);
    // A search among discs pays for a curved flight by the cube of its length.
    bool is_crowded = scene_has_collisions(scene) && active_wall_count(ball) == 0;
    time = lesser(time, (is_crowded ? TURNING_LIMIT : SERIES_TURN) / frequency);
    time = lesser(time, OVERREACH * likely_exit(workspace, ball) + 0x1p-16 * time);
    flight->span = (float)(time * (1 + 2 * FLT_EPSILON));
    double h = flight->span;
    const flight_series *series = h > 0 && isfinite(h) ? taylor_expand(workspace, ball, h) : NULL;
    if (!series) {
        flight->span = 0;
        return false;
    }
    flight->kind = FLIGHT_SERIES;
    flight->duration = lesser(time, series->reach * h);
    double rate = series->rate;
    flight->jerk =
        rate * rate * rate * most_jerk(series->position, series->count + 1, series->reach);
    return true;
}

const flight_series *series_of(workspace *workspace, const ball_state *ball) {
    return taylor_recall(workspace, ball, ball->flight.span);
}

static const body_series *body_in(const flight_series *series, int body) {
    for (int i = 0; i < series->body_count; i++) {
        if (series->bodies[i].body == body) {
            return &series->bodies[i];
        }
    }
    return NULL;
}

void series_view(search *search, int number) {
    const ball_state *ball = search->ball;
    const flight_series *series = series_of(search->workspace, ball);
    const body_series *body = body_in(series, number);
    if (!body || search->body == number) {
        return;
    }
    body_view *view = &search->view;
    const short_series *scale = &body->pose.scale;
    double time = ball->flight.duration;
    double rate = series->rate;
    search->body = number;
    view->position = vec_of(body->path[0]);
    view->velocity = vec_of(rate * body->path[1]);
    view->accel = vec_of(2 * rate * rate * body->path[2]);
    view->scale = scale->terms[0];
    view->scale_rate = rate * term_or_zero(scale, 1);
    view->scale_accel = 2 * rate * rate * term_or_zero(scale, 2);
    view->radius = ball->radius;
    view->horizon = time;
    view->unturned_horizon = view->time = view->most_scale[2] = 0;
    view->deformation = NULL;
    view->rate_noise =
        4 * rate_noise(search->workspace, taxicab(ball->velocity) + taxicab(view->velocity));
    view->accel_noise = 4 * (accel_noise(ball->flight.accel) + accel_noise(view->accel));
    view->most_jerk = rate * rate * rate * most_jerk(body->path, series->count, time * rate);
    view->most_accel = taxicab(view->accel) + time * view->most_jerk;
    view->most_speed = taxicab(view->velocity) + time * view->most_accel;
    view->most_distance = taxicab(view->position) + time * view->most_speed;
    for (int k = 3; k < scale->count; k++) {
        view->most_scale[2] += k * (k - 1) * (k - 2) * fabs(scale->terms[k]) * rate * rate * rate;
    }
    view->most_scale[1] = fabs(view->scale_accel) + time * view->most_scale[2];
    view->most_scale[0] = fabs(view->scale_rate) + time * view->most_scale[1];
}

series_point series_point_at(workspace *workspace, const ball_state *ball, double ahead) {
    const flight_series *series = series_of(workspace, ball);
    return series_point_of(series->position, series->count + 1, ahead * series->rate, series->rate);
}

// The gap to a wall a time `ahead` into the flight, with the bounds of the search's view.
static ALWAYS_INLINE gap gap_at(const search *search, const flight_series *series,
                                const body_series *body, const wall *wall, double ahead) {
    double rate = series->rate;
    double s = ahead * rate;
    series_point point =
        series_point_of(body ? body->path : series->position, series->count + !body, s, rate);
    horner_sums scale = {.value = {!body, 0}};
    for (int k = body ? body->pose.scale.count - 1 : -1; k >= 0; k--) {
        scale = with_term(scale, s, (plane_term){body->pose.scale.terms[k], 0});
    }
    body_view view = search->view;
    if (body || wall->body == STILL_BODY) {
        view_move(&view, NULL, point.position, point.velocity, point.accel);
        view.scale = scale.value[0];
        view.scale_rate = rate * scale.first[0];
        view.scale_accel = 2 * rate * rate * scale.half_second[0];
    } else {
        pose pose =
            kinematics_pose(search->workspace->kinematics, wall->body, search->ball->time, ahead);
        view_move(&view, &pose, point.position, point.velocity, point.accel);
    }
    if (wall_is_straight(wall)) {
        return line_gap(&view, wall->normal, wall->offset, view.radius);
    }
    const body_view kept = view; // apart, so that for a line it all stays in registers
    return wall_gap(&kept, wall);
}

static inline gap seen_from(gap g, double side) {
    return (gap){side * g.size, side * g.rate, side * g.accel, g.jerk};
}

// Halley's method finds a root in two or three looks, but may pass one. So each half of the way is
// then checked from its own end. Where that fails, as at a graze, safe steps take over.
safe_step series_step_to(search *search, const wall *wall, const gap *first, bool is_inside,
                         double resolution) {
    const flight_series *series = series_of(search->workspace, search->ball);
    gap g = *first;
    double limit = search->ball->flight.duration;
    double ahead = lesser(closing_time(g.size, g.rate, g.accel), limit);
    const body_series *body = body_in(series, wall->body);
    double side = is_inside ? -1 : 1;
    for (int looks = 0; looks < MOST_HALLEY_STEPS && ahead > 0; looks++) {
        gap then = seen_from(gap_at(search, series, body, wall, ahead), side);
        bool is_clear = ahead == limit && then.size > 0;
        double shift =
            -then.size * then.rate / (then.rate * then.rate - 0.5 * then.size * then.accel);
        double bend = then.accel * shift;
        bool arrives = g.jerk * fabs(shift) * shift * shift <= 6 * resolution &&
                       bend * bend * fabs(then.size) <= 4 * resolution * then.rate * then.rate;
        if (!is_clear && !(then.rate < 0)) {
            break;
        }
        if (is_clear || arrives) {
            gap back = {greater(then.size, 0), -then.rate, then.accel, greater(g.jerk, then.jerk)};
            if (!stays_open(g, 0.5 * ahead) || !stays_open(back, 0.5 * ahead)) {
                break;
            }
            return is_clear ? (safe_step){limit, false}
                            : (safe_step){greater(ahead + shift, 0), true};
        }
        ahead = lesser(ahead + shift, limit);
    }
    safe_step step = gap_step(g, limit, resolution);
    ahead = 0;
    for (int looks = 0; looks < MOST_SERIES_LOOKS && !step.arrives && step.time > 0; looks++) {
        if (step.time >= limit - ahead) {
            return (safe_step){limit, false};
        }
        ahead += step.time;
        step = gap_step(seen_from(gap_at(search, series, body, wall, ahead), side), limit - ahead,
                        resolution);
    }
    return (safe_step){ahead + step.time, step.arrives};
}
