#include "solvers/flight/turning.h"

#include "solvers/flight/flight.h"

void turning_prepare(pilot *pilot, mover *mover) {
    for (int i = 0; i < mover->contacts->push_count; i++) {
        push *push = &mover->contacts->pushes[i];
        pose pose = stage_pose(pilot->stage, push->wall->body, mover->time, 0);
        push->accel = times(push->force / mover->mass, rotate(pose.turn, push->wall->normal));
        push->center = pose.center;
        push->center_rate = pose.center_rate;
        push->spin = pose.spin;
        push->shrink_power = push->force * pose.scale_rate * push->wall->offset;
    }
}

static vec2 as_vec2(turning factor) {
    return (vec2){factor.x, factor.y};
}

static mover_state motion(const pilot *pilot, const mover *mover, double ahead) {
    mover_state state = parabola(mover, pilot->scene->gravity, ahead);
    for (int i = 0; i < mover->contacts->push_count; i++) {
        const push *push = &mover->contacts->pushes[i];
        vec2 kick = times(ahead, push->accel);
        turning_force factors = turning_force_over(push->spin * ahead);
        state.velocity = add(state.velocity, rotate(as_vec2(factors.velocity), kick));
        state.position = add_times(state.position, ahead, rotate(as_vec2(factors.position), kick));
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
mover_state turning_fly(const pilot *pilot, const mover *mover, double ahead) {
    mover_state end = motion(pilot, mover, ahead);
    double weakest = INFINITY;
    for (int i = 0; i < mover->contacts->push_count; i++) {
        weakest = lesser(weakest, mover->contacts->pushes[i].force / mover->mass);
    }
    bool barely_turns = mover->leg.jerk * ahead <= 1e-6 * weakest;
    const vec2 *rule = barely_turns ? TWO_POINTS : SIX_POINTS;
    double power = 0;
    for (int i = 0; i < (barely_turns ? 1 : 3); i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            double time = 0.5 * ahead * (1 + sign * rule[i].x);
            mover_state state = motion(pilot, mover, time);
            power += rule[i].y * turning_load(pilot, mover, time, state.position).power;
        }
    }
    end.work += 0.5 * ahead * power;
    return end;
}
