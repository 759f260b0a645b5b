#include "solvers/flight/bounce.h"

#include "solvers/flight/constraints.h"
#include "solvers/flight/notify.h"

// More bounces on the spot than any corner gives to a ball that will leave it.
enum { WEDGED = 20000 };

// Ever weaker bounces between two walls tend to a ball that moves with both.
static void settle_in_wedge(workspace *workspace, ball_state *ball, const wall *first,
                            const wall *second) {
    touch touches[2] = {touch_at(workspace, ball, first, 0, ball->position),
                        touch_at(workspace, ball, second, 0, ball->position)};
    if (!are_independent(touches[0].normal, touches[1].normal)) {
        return;
    }
    double kicks[2];
    double amounts[2];
    for (int i = 0; i < 2; i++) {
        kicks[i] = touches[i].speed - dot(touches[i].normal, ball->velocity);
    }
    ball->velocity = add_normals(ball->velocity, 2, touches, kicks, amounts);
    for (int i = 0; i < 2; i++) {
        ball->work += ball->mass * amounts[i] * touches[i].speed;
        ball->lost += 0.5 * ball->mass * amounts[i] * kicks[i];
    }
}

// A cusp is a wedge of no angle, which sends a ray back the way it came after endless bounces.
static void turn_back_in_cusp(workspace *workspace, ball_state *ball, const wall *wall) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    vec2 carried = pose_velocity_at(&pose, ball->position);
    vec2 kick = times(2, sub(carried, ball->velocity));
    ball->velocity = add(ball->velocity, kick);
    ball->work += ball->mass * dot(kick, carried);
}

bool bounce_off(workspace *workspace, ball_state *ball, const wall *wall) {
    touch touch = touch_at(workspace, ball, wall, 0, ball->position);
    if (has_overshot(workspace, ball->position, &touch)) {
        ball->position = add_times(ball->position, -touch.gap, touch.normal);
    }
    double restitution = restitution_of(workspace, ball);
    double rate = dot(touch.normal, ball->velocity) - touch.speed;
    double noise = rate_noise(workspace, taxicab(ball->velocity));
    bool sticks = !is_brisk(workspace, ball->velocity, restitution * rate) &&
                  constraints_would_stick(workspace, ball, wall, restitution * rate);
    bool is_at_rest = sticks && constraints_would_stick(workspace, ball, wall, rate);
    if (rate < 0 && !is_at_rest) {
        vec2 incoming = ball->velocity;
        reflect(workspace, ball, &touch, rate);
        if (ball->stalls >= WEDGED && restitution < 1 && ball->last_mirror >= 0) {
            settle_in_wedge(workspace, ball, wall, &workspace->world->walls[ball->last_mirror]);
        } else if (ball->stalls >= WEDGED && ball->stalls < 2 * WEDGED && ball->radius == 0 &&
                   !is_racing(workspace, ball->velocity)) {
            turn_back_in_cusp(workspace, ball, wall);
            ball->stalls = 2 * WEDGED; // only once
        }
        if (rate < -noise) {
            record_event(workspace, ball, CAROM_BOUNCE, wall, true, incoming);
        }
    }
    ball->last_mirror = (int)(wall - workspace->world->walls);
    return !sticks || constraints_add(workspace, ball, wall);
}
