#include "solvers/flight/turning.h"

#include "solvers/flight/flight.h"

void turning_prepare(workspace *workspace, ball_state *ball) {
    for (int i = 0; i < ball->contacts->active_wall_count; i++) {
        active_wall *active = &ball->contacts->active_walls[i];
        pose pose = kinematics_pose(workspace->kinematics, active->wall->body, ball->time, 0);
        active->accel = times(active->force / ball->mass, rotate(pose.turn, active->wall->normal));
        active->center = pose.center;
        active->center_rate = pose.center_rate;
        active->spin = pose.spin;
        active->shrink_power = active->force * pose.scale_rate * active->wall->offset;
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

// Gauss-Legendre rules on [-1, 1], as (node, weight) for the positive nodes.
static const vec2 TWO_POINTS[] = {{0.57735026918962576451, 1}};
static const vec2 SIX_POINTS[] = {{0.23861918608319690863, 0.46791393457269104739},
                                  {0.66120938646626451366, 0.36076157304813860757},
                                  {0.93246951420315202781, 0.17132449237917034504}};

// The work is the power summed along the flight, so that the ledger stays a check. The power is
// a quadratic times sines of the angle turned, and either rule has it to rounding error.
flight_point turning_fly(const workspace *workspace, const ball_state *ball, double ahead) {
    flight_point end = motion(workspace, ball, ahead);
    double weakest = INFINITY;
    for (int i = 0; i < ball->contacts->active_wall_count; i++) {
        weakest = lesser(weakest, ball->contacts->active_walls[i].force / ball->mass);
    }
    bool barely_turns = ball->flight.jerk * ahead <= 1e-6 * weakest;
    const vec2 *rule = barely_turns ? TWO_POINTS : SIX_POINTS;
    double power = 0;
    for (int i = 0; i < (barely_turns ? 1 : 3); i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            double time = 0.5 * ahead * (1 + sign * rule[i].x);
            flight_point state = motion(workspace, ball, time);
            power += rule[i].y * turning_load(workspace, ball, time, state.position).power;
        }
    }
    end.work += 0.5 * ahead * power;
    return end;
}
