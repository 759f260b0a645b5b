#include "solvers/flight/pressure.h"

#include "base/gauss.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/force.h"

// The walls whose push is wanted: those with a label, or for NO_LABEL the room's.
static bool counts(const carom_scene *scene, const wall *wall, int label) {
    return label == NO_LABEL ? is_room_wall(scene, wall) : surface_of(scene, wall)->label == label;
}

// Of the soft walls of exponent 1, which is the same all through a flight. Says whether
// anything else pushes.
static double steady_force(const carom_scene *scene, const contacts *contacts, int label,
                           bool *has_more) {
    double force = 0;
    for (int i = 0; i < contacts->active_wall_count; i++) {
        const active_wall *active = &contacts->active_walls[i];
        if (counts(scene, active->wall, label)) {
            force += wall_strength(active->stiffness, active->exponent);
            *has_more |= active->exponent != 1;
        }
    }
    for (int i = 0; i < contacts->constraint_count; i++) {
        *has_more |= counts(scene, contacts->constraints[i].wall, label);
    }
    return force;
}

// On the cubic through a flight's ends. Its errors at the two nodes of the short rule cancel.
static flight_point interpolate(const ball_state *ball, double ahead, const flight_point *end,
                                double s) {
    vec2 gain = sub(end->velocity, ball->velocity);
    vec2 bulge = add_times(times(-3, add(ball->velocity, end->velocity)), 6 / ahead,
                           sub(end->position, ball->position));
    vec2 mean = add_times(add_times(ball->velocity, s / 2, gain), s * (0.5 - s / 3), bulge);
    return (flight_point){.position = add_times(ball->position, s * ahead, mean),
                          .velocity =
                              add_times(add_times(ball->velocity, s, gain), s * (1 - s), bulge)};
}

static double push_rate(workspace *workspace, const ball_state *ball, int label, double ahead,
                        flight_point state) {
    const carom_scene *scene = workspace->scene;
    if (scene_is_periodic(scene) && label == NO_LABEL) {
        return ball->mass * dot(state.velocity, state.velocity);
    }
    const contacts *contacts = ball->contacts;
    double force = 0;
    for (int i = 0; i < contacts->active_wall_count; i++) {
        const active_wall *active = &contacts->active_walls[i];
        if (counts(scene, active->wall, label) && active->exponent != 1) {
            double depth = -touch_at(workspace, ball, active->wall, ahead, state.position).gap;
            force += wall_force_at(active->stiffness, active->exponent, depth);
        }
    }
    if (contacts->constraint_count > 0) {
        load load = load_at(workspace, ball, ahead, state.position, state.velocity);
        for (int i = 0; i < contacts->constraint_count; i++) {
            force +=
                counts(scene, contacts->constraints[i].wall, label) * ball->mass * load.lambda[i];
        }
    }
    return force;
}

// Whether one still flat wall acts, beside forces whose impulse follows from the flight's ends.
static bool pushes_alone(const force_field *field, const ball_state *ball) {
    return active_wall_count(ball) == 1 && constraint_count(ball) == 0 &&
           wall_is_steady(ball->contacts->active_walls[0].wall) && !field->potential &&
           field->friction == 0;
}

// Its impulse is then the rest of the change of momentum.
static double lone_push(const force_field *field, const ball_state *ball, double ahead,
                        const flight_point *end) {
    vec2 others =
        add_times(field_velocity_accel(field, ball->cyclotron, sub(end->position, ball->position)),
                  ahead, field_uniform_accel(field));
    return ball->mass * dot(ball->contacts->active_walls[0].wall->normal,
                            sub(sub(end->velocity, ball->velocity), others));
}

double lasting_push(workspace *workspace, const ball_state *ball, int label, double ahead,
                    const flight_point *end) {
    const carom_scene *scene = workspace->scene;
    bool varies = scene_is_periodic(scene) && label == NO_LABEL;
    if (varies && ball->flight.jerk == 0) {
        return virial_of_parabola(ball, ball->flight.accel, ahead);
    }
    double mean = varies ? 0 : steady_force(scene, ball->contacts, label, &varies);
    if (varies && !scene_is_periodic(scene) && pushes_alone(&scene->field, ball)) {
        return lone_push(&scene->field, ball, ahead, end);
    }
    gauss_rule rule = gauss_rule_of(ball->flight.kind != FLIGHT_SERIES);
    for (int i = 0; varies && ahead > 0 && i < rule.count; i++) {
        double share = rule.nodes[i].share;
        flight_point state = constraint_count(ball) > 0
                                 ? interpolate(ball, ahead, end, share)
                                 : flight_state(workspace, ball, share * ahead);
        mean += rule.nodes[i].weight * push_rate(workspace, ball, label, share * ahead, state);
    }
    return mean * ahead;
}

static int label_of_contact(const carom_scene *scene, const contacts *contacts, int i) {
    int held = i - contacts->active_wall_count;
    return surface_of(scene,
                      held < 0 ? contacts->active_walls[i].wall : contacts->constraints[held].wall)
        ->label;
}

void push_on_labels(workspace *workspace, const ball_state *ball, double ahead, bool is_over) {
    const carom_scene *scene = workspace->scene;
    for (int i = 0; i < active_wall_count(ball) + constraint_count(ball); i++) {
        int label = label_of_contact(scene, ball->contacts, i);
        int first = 0;
        while (label_of_contact(scene, ball->contacts, first) != label) {
            first++;
        }
        if (label != NO_LABEL && first == i) {
            flight_point end = flight_state(workspace, ball, ahead);
            double push = lasting_push(workspace, ball, label, ahead, &end);
            if (is_over) {
                tally_impulse(&workspace->labels[label], scene, push);
            } else {
                workspace->labels[label].in_flight += push;
            }
        }
    }
}
