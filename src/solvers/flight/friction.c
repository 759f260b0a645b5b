#include "solvers/flight/friction.h"

#include "solvers/flight/constraints.h"
#include "solvers/flight/varying.h"

static vec2 part_along(vec2 direction, vec2 vector) {
    return times(dot(direction, vector), direction);
}

static void stop(ball_state *ball) {
    ball->lost += kinetic_energy(ball->mass, ball->velocity);
    ball->velocity = (vec2){0, 0};
}

// Whether no force will push the ball off its line, other than a magnetic one that acts alone.
static bool keeps_heading(const workspace *workspace, const ball_state *ball, vec2 pull) {
    const force_field *field = &workspace->scene->field;
    if (field->potential || !has_constant_contacts(ball)) {
        return false;
    }
    double aside = fabs(cross(ball->flight.heading, pull));
    return constraint_count(ball) > 0 || (ball_is_free(ball) && !field_has_potential(field)) ||
           (ball->cyclotron == 0 && aside <= accel_noise(pull));
}

static friction_grip choose_grip(workspace *workspace, ball_state *ball, double speed) {
    double friction = workspace->scene->field.friction;
    flight *flight = &ball->flight;
    flight->grip = GRIP_STICKS;
    bool is_idle = speed <= idle_rate(workspace);
    if (is_idle && load_at(workspace, ball, 0, ball->position, (vec2){0, 0}).reserve >= 0) {
        stop(ball);
        return GRIP_STICKS;
    }
    flight->grip = GRIP_NONE;
    vec2 pull = load_at(workspace, ball, 0, ball->position, ball->velocity).accel;
    if (is_idle && dot(pull, ball->velocity) <= friction * speed) {
        stop(ball); // to set off another way
        speed = 0;
    }
    // A slow ball that is driven on turns to the force at once, unless a wall has just turned it.
    bool is_slow = speed < creeping_speed(workspace);
    bool turns = is_slow && dot(pull, ball->velocity) > 0.5 * friction * speed && ball->stalls == 0;
    if (speed == 0 || (turns && constraint_count(ball) == 0)) {
        flight->heading = unit(pull);
        ball->velocity = times(speed, flight->heading);
        return constraint_count(ball) == 0 ? GRIP_CREEPS : GRIP_SLOWS;
    }
    flight->heading = times(1 / speed, ball->velocity);
    return is_slow ? GRIP_SLOWS : keeps_heading(workspace, ball, pull) ? GRIP_BRAKES : GRIP_SLIDES;
}

void friction_choose(workspace *workspace, ball_state *ball) {
    double speed = norm(ball->velocity);
    if (workspace->scene->field.friction > 0) {
        ball->flight.grip = (int)choose_grip(workspace, ball, speed);
    } else if (speed <= rate_noise(workspace, 0)) {
        stop(ball);
    }
}

void friction_add(const workspace *workspace, const ball_state *ball, double ahead, vec2 velocity,
                  load *load) {
    friction_grip grip = (friction_grip)ball->flight.grip;
    vec2 heading = ball->flight.heading;
    double turn = grip == GRIP_BRAKES ? heading_spin(ball) * ahead : 0;
    if (grip == GRIP_NONE || grip == GRIP_STICKS) {
        return;
    }
    if (grip == GRIP_SLIDES) {
        // Between flights the ball may be at rest.
        heading = norm(velocity) > idle_rate(workspace) ? unit(velocity) : (vec2){0, 0};
    } else if (turn != 0) {
        heading = rotate((vec2){cos(turn), sin(turn)}, heading);
    } else if (grip == GRIP_CREEPS) {
        load->accel = part_along(heading, load->accel);
    }
    vec2 accel = friction_accel(workspace->scene->field.friction, heading);
    load->accel = add(load->accel, accel);
    load->loss -= ball->mass * dot(accel, velocity);
}

void friction_hold(workspace *workspace, const ball_state *ball, double ahead, vec2 position,
                   load *load) {
    vec2 pull = load->accel;
    bool is_moved = false;
    if (stays_at_rest(ball)) {
        load->accel = (vec2){0, 0};
    }
    for (int i = 0; !stays_at_rest(ball) && i < constraint_count(ball); i++) {
        touch touch =
            touch_at(workspace, ball, ball->contacts->constraints[i].wall, ahead, position);
        load->accel = constraint_count(ball) == 1 ? part_along(touch.normal, pull) : pull;
        is_moved |= ahead > 0 && fabs(touch.speed) > creeping_speed(workspace);
    }
    double friction = workspace->scene->field.friction;
    load->borne = sub(pull, load->accel);
    load->reserve =
        is_moved ? -friction : friction_reserve(friction, load->borne) + LEAST_PULL * friction;
}

double friction_limit(const workspace *workspace, ball_state *ball, const load *load, double jerk) {
    flight *flight = &ball->flight;
    double friction = workspace->scene->field.friction;
    double speed = norm(ball->velocity);
    double gain = dot(flight->heading, flight->accel);
    double creeping = creeping_speed(workspace);
    double accel = norm(flight->accel);
    double limit = INFINITY;
    double own_jerk = 0;
    switch ((friction_grip)flight->grip) {
    case GRIP_NONE:
        break;
    case GRIP_SLIDES: // it keeps half of its speed
        limit = lesser(closing_time(0.5 * speed, -accel, -jerk), flight->duration);
        own_jerk = friction * (accel + limit * jerk) / (0.5 * speed);
        break;
    case GRIP_BRAKES: // drag only puts the stop off
        limit = gain < 0 ? speed / -gain : INFINITY;
        own_jerk = friction * fabs(heading_spin(ball));
        break;
    case GRIP_SLOWS:
    case GRIP_CREEPS: // until it may have stopped, is under way, or has turned
        limit = lesser(closing_time(speed + (jerk > 0) * 0.5 * idle_rate(workspace), gain, -jerk),
                       closing_time(2 * creeping, -accel, -jerk));
        limit = lesser(limit, (0.5 * speed + idle_rate(workspace)) /
                                  fabs(cross(flight->heading, flight->accel)));
        break;
    case GRIP_STICKS: // search_lapses finds when it slips, or a wall that holds it sets it going
        limit = lesser(greater(load->reserve, LEAST_MARGIN * friction) / jerk, creeping / accel);
    }
    flight->duration = lesser(flight->duration, limit);
    return own_jerk;
}

vec2 friction_change(const workspace *workspace, const ball_state *ball, vec2 velocity,
                     tangent offset, vec2 change) {
    if (ball->flight.grip >= GRIP_SLOWS) {
        return part_along(ball->flight.heading, change);
    }
    double speed = greater(norm(velocity), creeping_speed(workspace));
    vec2 heading = norm(velocity) < speed ? ball->flight.heading : times(1 / speed, velocity);
    return add(change,
               friction_accel_change(workspace->scene->field.friction, heading, speed, offset));
}
