#include "solvers/flight/flight.h"

#include "base/gauss.h"
#include "geometry/curve_gap.h"
#include "geometry/parabola_length.h"
#include "solvers/flight/circle.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/series_flight.h"
#include "solvers/flight/stepper.h"
#include "solvers/flight/turning.h"
#include "solvers/flight/varying.h"

static flight_kind kind_of_flight(const workspace *workspace, const ball_state *ball) {
    const world *world = workspace->world;
    const contacts *contacts = ball->contacts;
    bool steady = takes(workspace, FAST_PARABOLAS);
    bool uniform =
        takes(workspace, FAST_TURNING) && !ball_is_free(ball) && constraint_count(ball) == 0;
    for (int i = 0; i < active_wall_count(ball); i++) {
        const wall *wall = contacts->active_walls[i].wall;
        steady &= wall_is_steady(wall) || (wall_is_straight(wall) && constraint_count(ball) == 0 &&
                                           !world->bodies[wall->body].turns);
        uniform &= turning_takes(workspace, wall);
    }
    for (int i = 0; i < constraint_count(ball); i++) {
        steady &= wall_is_steady(contacts->constraints[i].wall);
    }
    // Two walls hold a ball at one point, however they are curved.
    steady |= takes(workspace, FAST_PARABOLAS) && active_wall_count(ball) == 0 &&
              constraint_count(ball) == 2 && contacts->constraints[0].wall->body == STILL_BODY &&
              contacts->constraints[1].wall->body == STILL_BODY;
    if (steady) {
        return active_wall_count(ball) > 0 ? FLIGHT_STEADY : FLIGHT_PARABOLA;
    }
    return uniform ? FLIGHT_TURNING : FLIGHT_CURVED;
}

double flight_horizon(const workspace *workspace, const ball_state *ball) {
    const carom_scene *scene = workspace->scene;
    double size = scene->length + taxicab(sub(ball->position, workspace->middle));
    double accel = taxicab(ball->flight.accel);
    double speed = taxicab(ball->velocity) + (accel > 0 ? sqrt(accel * size) : 0);
    return 2 * size / (speed + LEAST_SPEED * scene->speed);
}

// Bounds the rate at which a wall's normal turns at the ball, and shortens the flight to keep it
// so. `forces` sums the sizes of all accelerations, since those that cancel now will not for long.
static double normal_turn_rate(workspace *workspace, ball_state *ball, const wall *wall,
                               double forces) {
    flight *flight = &ball->flight;
    double rate = 0;
    if (wall->body != STILL_BODY) {
        pose_bounds bounds = kinematics_bounds(workspace->kinematics, wall->body, ball->time);
        rate = bounds.angle[0];
        flight->duration = lesser(flight->duration, bounds.span);
    }
    switch (wall->kind) {
    case WALL_EDGE:
    case WALL_LINE:
        break;
    case WALL_CURVE: {
        // Its bounds are close only for about as long as the normal takes to turn a little.
        body_view view;
        view_ahead(&view, workspace, ball, wall->body, 0);
        double turning = curve_approach_of(&view, wall).most_turn_rate;
        view_ahead(&view, workspace, ball, wall->body,
                   lesser(TURNING_LIMIT / turning, flight->duration));
        curve_approach near = curve_approach_of(&view, wall);
        flight->duration = lesser(flight->duration, near.span);
        rate += near.most_turn_rate;
        break;
    }
    case WALL_ARC: {
        body_view view;
        view_ahead(&view, workspace, ball, wall->body, 0);
        double distance = norm(add_times(view.position, -view.scale, wall->center));
        distance = greater(distance, length_tolerance_at(workspace, ball->position));
        double off_center = taxicab(wall->center);
        double speed = view.most_speed + view.most_scale[0] * off_center;
        double accel = forces + view.most_accel + view.most_scale[1] * off_center;
        // Within TURNING_LIMIT / rate the ball covers under half its distance from the center.
        rate += 2 * (speed + sqrt(accel * distance)) / distance;
    }
    }
    if (rate * flight->duration > TURNING_LIMIT) {
        flight->duration = TURNING_LIMIT / rate;
    }
    return rate;
}

double flight_turning_jerk(workspace *workspace, ball_state *ball, double forces) {
    double jerk = 0;
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        jerk +=
            active->force / ball->mass * normal_turn_rate(workspace, ball, active->wall, forces);
    }
    return jerk;
}

// A held gap's third derivative is zero, so along each normal the ball's jerk is what the gap's
// would be without it. The flight is then kept short enough that no constraint can fail and recover
// in it.
void flight_add_constraint_jerk(workspace *workspace, ball_state *ball, const load *load,
                                double forces) {
    const contacts *contacts = ball->contacts;
    flight *flight = &ball->flight;
    double jerk = 0;
    double accels = taxicab(load->accel);
    vec2 normals[MOST_CONSTRAINTS] = {{1, 0}, {0, 1}};
    double limit = flight->duration; // within which the walls move smoothly
    double free_jerk = flight->jerk;
    bool has_curve = false;
    for (int i = 0; i < contacts->constraint_count; i++) {
        const wall *wall = contacts->constraints[i].wall;
        flight->jerk += fabs(load->lambda[i]) * normal_turn_rate(workspace, ball, wall, forces);
        body_view view;
        view_ahead(&view, workspace, ball, wall->body, flight->duration);
        jerk += wall_gap(&view, wall).jerk;
        accels += fabs(load->lambda[i]) + view.most_accel;
        limit =
            lesser(limit, kinematics_bounds(workspace->kinematics, wall->body, ball->time).span);
        has_curve |= wall->kind == WALL_CURVE;
        if (wall->kind == WALL_CURVE) { // at an inflection all of those may vanish
            accels += view.most_speed * view.most_speed / workspace->scene->length;
        }
        normals[i] = touch_at(workspace, ball, wall, 0, ball->position).normal;
    }
    double wedge = contacts->constraint_count == 2 ? fabs(cross(normals[0], normals[1])) : 1;
    flight->jerk += 2 * jerk / wedge;
    // In the corner of a steady centrifuge the forces never change.
    bool is_steady = contacts->constraint_count == 2 && contacts->active_wall_count == 0 &&
                     workspace->world->spins_uniformly && field_is_zero(&workspace->scene->field);
    if (flight->jerk > 0 && !is_steady) {
        double margin = greater(constraints_margin(workspace, ball, load), LEAST_MARGIN * accels);
        flight->duration = lesser(flight->duration, margin / flight->jerk);
    }
    if (has_curve) {
        constraints_measure_jerk(workspace, ball, load, free_jerk, limit);
    }
}

// What load_at gives in flat walls that do not turn. The flight ends where one's motion has a kink.
static vec2 steady_accel(workspace *workspace, ball_state *ball, vec2 accel) {
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        const wall *wall = active->wall;
        vec2 normal = wall->normal;
        if (wall->body != STILL_BODY) {
            normal = touch_at(workspace, ball, wall, 0, ball->position).normal;
            ball->flight.duration =
                lesser(ball->flight.duration,
                       kinematics_bounds(workspace->kinematics, wall->body, ball->time).span);
        }
        accel = add_times(accel, active->force / ball->mass, normal);
    }
    return accel;
}

// Each of those walls does its force times the way that it has come.
static flight_point fly_steadily(workspace *workspace, const ball_state *ball, double ahead) {
    flight_point end = workspace->steps ? stepper_fly(workspace, ball, ahead)
                                        : parabola(ball, ball->flight.accel, ahead);
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        if (active->wall->body != STILL_BODY) {
            end.work += active->force *
                        (touch_at(workspace, ball, active->wall, 0, ball->position).gap -
                         touch_at(workspace, ball, active->wall, ahead, ball->position).gap);
        }
    }
    return end;
}

void flight_describe(workspace *workspace, ball_state *ball) {
    flight *flight = &ball->flight;
    const force_field *field = &workspace->scene->field;
    if (flies_a_circle(workspace, ball)) {
        circle_describe(ball);
        if (!takes(workspace, FAST_CIRCLE_HITS)) {
            flight->duration = lesser(flight->duration, flight_horizon(workspace, ball));
        }
        return;
    }
    if (workspace->forces_vary && (!field_is_uniform(field) || is_in_spring(ball))) {
        varying_describe(workspace, ball);
        return;
    }
    load load = {.accel = field_uniform_accel(field)};
    if (active_wall_count(ball) + constraint_count(ball) > 0 || !takes(workspace, FAST_PARABOLAS)) {
        flight->kind = (int)kind_of_flight(workspace, ball);
        if (flight->kind > FLIGHT_STEADY && !workspace->steps && taylor_takes(workspace, ball)) {
            flight->accel = load_at(workspace, ball, 0, ball->position, ball->velocity).accel;
            flight->duration = lesser(flight->duration, flight_horizon(workspace, ball));
            if (series_describe(workspace, ball, 0)) {
                return;
            }
        }
        if (flight->kind == FLIGHT_TURNING) {
            turning_prepare(workspace, ball);
            load = turning_load(workspace, ball, 0, ball->position);
        } else if (flight->kind == FLIGHT_STEADY && constraint_count(ball) == 0) {
            load.accel = steady_accel(workspace, ball, load.accel);
        } else {
            load = load_at(workspace, ball, 0, ball->position, ball->velocity);
        }
    }
    flight->accel = load.accel;
    // In these two cases every gap is a parabola, whose root is exact however far off.
    if (flight->kind > FLIGHT_STEADY ||
        !(takes(workspace, FAST_ENDLESS_FLIGHTS) || flies_a_ray(workspace, ball))) {
        flight->duration = lesser(flight->duration, flight_horizon(workspace, ball));
    }
    if (flight->kind <= FLIGHT_STEADY) {
        return;
    }
    double forces =
        taxicab(field_uniform_accel(field)) + fabs(load.lambda[0]) + fabs(load.lambda[1]);
    for (int i = 0; i < active_wall_count(ball); i++) {
        forces += ball->contacts->active_walls[i].force / ball->mass;
    }
    flight->jerk = flight_turning_jerk(workspace, ball, forces);
    if (constraint_count(ball) > 0) {
        flight_add_constraint_jerk(workspace, ball, &load, forces);
    }
}

// Whether the ball's constraints alone say where it goes: straight walls that do not turn leave it
// a parabola along them, and two walls of one rigid body leave it no freedom.
static bool is_carried(const workspace *workspace, const ball_state *ball) {
    if (!takes(workspace, FAST_CARRIED) || constraint_count(ball) == 0 ||
        active_wall_count(ball) > 0) {
        return false;
    }
    const wall *first = ball->contacts->constraints[0].wall;
    const wall *last = ball->contacts->constraints[constraint_count(ball) - 1].wall;
    const body *body = &workspace->world->bodies[first->body];
    bool keeps_size =
        body->only_drifts ||
        (body->shape >= 0 && body->edge < 0 && !body_formula(workspace->world, body) &&
         !shape_resizes(&workspace->world->plan.shapes[body->shape]));
    return (first != last && first->body == last->body && keeps_size) ||
           (wall_is_straight(first) && wall_is_straight(last) && !body->turns &&
            !workspace->world->bodies[last->body].turns);
}

// Only the walls work on it, so their work is its gain in energy.
static flight_point fly_carried(workspace *workspace, const ball_state *ball, double ahead) {
    flight_point end = parabola(ball, ball->flight.accel, ahead);
    if (constraint_count(ball) == 2) {
        int body = ball->contacts->constraints[0].wall->body;
        pose start = kinematics_pose(workspace->kinematics, body, ball->time, 0);
        pose pose = kinematics_pose(workspace->kinematics, body, ball->time, ahead);
        end.position = pose_to_world(&pose, pose_to_body(&start, ball->position));
    }
    constraints_seat(workspace, ball, ahead, &end);
    const force_field *field = &workspace->scene->field;
    end.work = ball->work + (ball_energy(field, ball->mass, end.position, end.velocity, 0) -
                             ball_energy(field, ball->mass, ball->position, ball->velocity, 0));
    return end;
}

flight_point flight_in_walls(workspace *workspace, const ball_state *ball, double ahead) {
    const flight *flight = &ball->flight;
    if (ahead == 0) {
        return parabola(ball, flight->accel, ahead);
    }
    if (flight->kind == FLIGHT_STEADY) {
        return fly_steadily(workspace, ball, ahead);
    }
    if (flight->kind == FLIGHT_CIRCLE) {
        return circle_fly(ball, ahead);
    }
    if (flight->kind == FLIGHT_BRIEF) {
        return stepper_fly_briefly(workspace, ball, ahead);
    }
    if (flight->kind == FLIGHT_SERIES) {
        return taylor_sum(series_of(workspace, ball), ball, ahead);
    }
    if (flight->kind == FLIGHT_CONSTANT) {
        return varying_fly_constantly(workspace, ball, ahead);
    }
    return is_carried(workspace, ball) ? fly_carried(workspace, ball, ahead)
                                       : stepper_fly(workspace, ball, ahead);
}

flight_point ball_read(workspace *workspace, const ball_state *ball, double ahead) {
    return flight_state(workspace, ball, ahead);
}

// That of a flight's series, or else of the cubic through its ends.
static double curved_length(workspace *workspace, const ball_state *ball, double ahead,
                            const flight_point *end) {
    vec2 ends = add(ball->velocity, end->velocity);
    vec2 bulge = add_times(times(6, sub(end->position, ball->position)), -3 * ahead, ends);
    gauss_rule rule = gauss_rule_of(false);
    double length = 0;
    for (int i = 0; i < rule.count; i++) {
        double s = rule.nodes[i].share;
        vec2 velocity = add_times(ball->velocity, s, sub(end->velocity, ball->velocity));
        vec2 way = ball->flight.kind == FLIGHT_SERIES
                       ? times(ahead, series_point_at(workspace, ball, s * ahead).velocity)
                       : add_times(times(ahead, velocity), s * (1 - s), bulge);
        length += rule.nodes[i].weight * norm(way);
    }
    return length;
}

double ball_free_path(workspace *workspace, const ball_state *ball, double ahead,
                      const flight_point *end) {
    if (active_wall_count(ball) > 0) {
        return ball->free_path;
    }
    if (ball->flight.kind == FLIGHT_CIRCLE) {
        return ball->free_path + ahead * norm(ball->velocity);
    }
    if (ball->flight.jerk > 0) {
        return ball->free_path + curved_length(workspace, ball, ahead, end);
    }
    return ball->free_path + parabola_length(ball->velocity, ball->flight.accel, ahead);
}
