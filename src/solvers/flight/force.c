#include "solvers/flight/force.h"

#include "geometry/curve_gap.h"
#include "solvers/flight/friction.h"

// That of the field and the soft walls, which is all there is without friction or a constraint.
// The power and the loss are the ball's, and not per unit mass.
static ALWAYS_INLINE field_load smooth_load(workspace *workspace, const ball_state *ball,
                                            double ahead, vec2 position, vec2 velocity) {
    field_load load = field_load_at(&workspace->scene->field, ball->cyclotron, position, velocity,
                                    ball->time.high + ahead);
    load.power *= ball->mass;
    load.loss *= ball->mass;
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        touch touch = touch_at(workspace, ball, active->wall, ahead, position);
        double force = wall_force_at(active->stiffness, active->exponent, -touch.gap);
        load.accel = add_times(load.accel, force / ball->mass, touch.normal);
        load.power += force * touch.speed;
    }
    return load;
}

vec2 add_normals(vec2 vector, int count, const touch *touches, const double *wanted,
                 double *amounts) {
    amounts[0] = wanted[0];
    if (count == 2) {
        double cosine = dot(touches[0].normal, touches[1].normal);
        double sine = cross(touches[0].normal, touches[1].normal);
        amounts[0] = (wanted[0] - cosine * wanted[1]) / (sine * sine);
        amounts[1] = (wanted[1] - cosine * wanted[0]) / (sine * sine);
    }
    double noise = 0;
    for (int i = 0; i < count; i++) {
        vector = add_times(vector, amounts[i], touches[i].normal);
        noise += 4 * RATE_NOISE * fabs(amounts[i]);
    }
    return taxicab(vector) > noise ? vector : (vec2){0, 0};
}

static void add_constraints(workspace *workspace, const ball_state *ball, double ahead,
                            vec2 position, vec2 velocity, load *load) {
    int count = ball->contacts->constraint_count;
    touch touches[MOST_CONSTRAINTS] = {0};
    double wanted[MOST_CONSTRAINTS] = {0};
    for (int i = 0; i < count; i++) {
        const wall *wall = ball->contacts->constraints[i].wall;
        body_view view;
        view_of(&view, workspace, ball, wall->body, ahead, position, velocity, load->accel);
        if (wall->kind == WALL_CURVE) { // its foot is dear, so it is found once
            curve_approach near = curve_approach_of(&view, wall);
            pose later;
            vec2 normal = rotate(pose_ahead(workspace, wall->body, ball->time, ahead, &later)->turn,
                                 near.normal);
            touches[i] = (touch){
                .normal = normal,
                .speed = wall->body == STILL_BODY ? 0 : dot(normal, velocity) - near.gap.rate};
            wanted[i] = -near.gap.accel;
        } else {
            touches[i] = touch_at(workspace, ball, wall, ahead, position);
            wanted[i] = -wall_gap(&view, wall).accel;
        }
    }
    load->accel = add_normals(load->accel, count, touches, wanted, load->lambda);
    for (int i = 0; i < count; i++) {
        load->power += ball->mass * load->lambda[i] * touches[i].speed;
    }
}

// Apart, so that the common load never has to leave the registers.
__attribute__((noinline)) static load with_contact_forces(workspace *workspace,
                                                          const ball_state *ball, double ahead,
                                                          vec2 position, vec2 velocity,
                                                          field_load sum) {
    load load = {.accel = sum.accel, .power = sum.power, .loss = sum.loss};
    if (workspace->scene->field.friction > 0) {
        friction_add(workspace, ball, ahead, velocity, &load);
    }
    if (constraint_count(ball) > 0) {
        add_constraints(workspace, ball, ahead, position, velocity, &load);
    }
    if (ball->flight.grip == GRIP_STICKS) {
        friction_hold(workspace, ball, ahead, position, &load);
    }
    return load;
}

load load_at(workspace *workspace, const ball_state *ball, double ahead, vec2 position,
             vec2 velocity) {
    field_load sum = smooth_load(workspace, ball, ahead, position, velocity);
    if (workspace->scene->field.friction > 0 || constraint_count(ball) > 0) {
        return with_contact_forces(workspace, ball, ahead, position, velocity, sum);
    }
    return (load){.accel = {sum.accel.x, sum.accel.y}, .power = sum.power, .loss = sum.loss};
}
