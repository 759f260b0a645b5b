#include "solvers/flight/pressure.h"

#include "base/gauss.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/force.h"

// Of the room's soft walls of exponent 1, which is the same all through a flight. Says whether
// anything else pushes.
static double steady_force(const carom_scene *scene, const contacts *contacts, bool *has_more) {
    double force = 0;
    for (int i = 0; i < contacts->active_wall_count; i++) {
        const active_wall *active = &contacts->active_walls[i];
        if (is_room_wall(scene, active->wall)) {
            force += wall_strength(active->stiffness, active->exponent);
            *has_more |= active->exponent != 1;
        }
    }
    for (int i = 0; i < contacts->constraint_count; i++) {
        *has_more |= is_room_wall(scene, contacts->constraints[i].wall);
    }
    return force;
}

static double push_rate(workspace *workspace, const ball_state *ball, double ahead) {
    const carom_scene *scene = workspace->scene;
    flight_point state = flight_state(workspace, ball, ahead);
    if (scene->room.is_torus) {
        return ball->mass * dot(state.velocity, state.velocity);
    }
    const contacts *contacts = ball->contacts;
    double force = 0;
    for (int i = 0; i < contacts->active_wall_count; i++) {
        const active_wall *active = &contacts->active_walls[i];
        if (is_room_wall(scene, active->wall) && active->exponent != 1) {
            double depth = -touch_at(workspace, ball, active->wall, ahead, state.position).gap;
            force += wall_force_at(active->stiffness, active->exponent, depth);
        }
    }
    if (contacts->constraint_count > 0) {
        load load = load_at(workspace, ball, ahead, state.position, state.velocity);
        for (int i = 0; i < contacts->constraint_count; i++) {
            force +=
                is_room_wall(scene, contacts->constraints[i].wall) * ball->mass * load.lambda[i];
        }
    }
    return force;
}

double lasting_push(workspace *workspace, const ball_state *ball, double ahead) {
    const carom_scene *scene = workspace->scene;
    if (scene->room.is_torus && ball->flight.jerk == 0) {
        return virial_of_parabola(ball, ball->flight.accel, ahead);
    }
    bool varies = scene->room.is_torus;
    double mean = varies ? 0 : steady_force(scene, ball->contacts, &varies);
    gauss_rule rule = gauss_rule_of(ball->flight.kind != FLIGHT_LINEAR);
    for (int i = 0; varies && ahead > 0 && i < rule.count; i++) {
        mean += rule.nodes[i].weight * push_rate(workspace, ball, rule.nodes[i].share * ahead);
    }
    return mean * ahead;
}
