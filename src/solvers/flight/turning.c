#include "solvers/flight/turning.h"

#include "base/gauss.h"
#include "solvers/flight/flight.h"

// The closed form holds only for a steady spin.
bool turning_takes(const workspace *workspace, const wall *wall) {
    const body *body = &workspace->world->bodies[wall->body];
    if (!wall_is_straight(wall) || wall->body == STILL_BODY || body->is_uniform) {
        return wall_is_straight(wall);
    }
    const shape *shape = &workspace->world->plan.shapes[body->shape];
    return !workspace->is_exact && body->edge < 0 && !shape->formula && !shape_resizes(shape) &&
           !shape->center_x.function && !shape->center_y.function;
}

void turning_prepare(workspace *workspace, ball_state *ball) {
    for (int i = 0; i < ball->contacts->active_wall_count; i++) {
        active_wall *active = &ball->contacts->active_walls[i];
        const body *body = &workspace->world->bodies[active->wall->body];
        pose pose = *kinematics_pose_at(workspace->kinematics, active->wall->body, ball->time);
        active->accel = times(active->force / ball->mass, rotate(pose.turn, active->wall->normal));
        active->center = pose.center;
        active->center_rate = pose.center_rate;
        active->spin = pose.spin;
        active->shrink_power = active->force * pose.scale_rate * active->wall->offset;
        active->rocking =
            body->turns ? workspace->world->plan.shapes[body->shape].angle.function : 0;
        if (active->rocking) {
            vec2 angle = kinematics_rocking(workspace->kinematics, active->rocking, ball->time, 0);
            active->rocked = angle.x;
            active->spin -= angle.y;
        }
    }
}

static flight_point motion(const workspace *workspace, const ball_state *ball, double ahead) {
    flight_point state = parabola(ball, field_uniform_accel(&workspace->scene->field), ahead);
    for (int i = 0; i < ball->contacts->active_wall_count; i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        vec2 kick = times(ahead, active->accel);
        turning_force factors = turning_force_over(active->spin * ahead);
        state.velocity = add(state.velocity, rotate(factors.velocity, kick));
        state.position = add_times(state.position, ahead, rotate(factors.position, kick));
    }
    return state;
}

// The work is the power summed along the flight, so that the ledger stays a check. The power is
// a quadratic times sines of the angle turned, and either rule has it to rounding error.
flight_point turning_fly(const workspace *workspace, const ball_state *ball, double ahead) {
    flight_point end = motion(workspace, ball, ahead);
    double weakest = INFINITY;
    for (int i = 0; i < ball->contacts->active_wall_count; i++) {
        weakest = lesser(weakest, ball->contacts->active_walls[i].force / ball->mass);
    }
    bool barely_turns = ball->flight.jerk * ahead <= 1e-6 * weakest;
    gauss_rule rule = gauss_rule_of(barely_turns);
    double power = 0;
    for (int i = 0; i < rule.count; i++) {
        double time = ahead * rule.nodes[i].share;
        flight_point state = motion(workspace, ball, time);
        power += rule.nodes[i].weight * turning_load(workspace, ball, time, state.position).power;
    }
    end.work += ahead * power;
    return end;
}
