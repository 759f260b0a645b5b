#include "solvers/flight/bounce.h"

#include "solvers/flight/constraints.h"
#include "solvers/flight/notify.h"
#include "solvers/flight/tangents.h"

// In a wedge whose normals have the cosine c < 0, bounces on the spot come at the rates
//     r[k + 1] = -(1 + e) c r[k] - e r[k - 1].
// They never end if x^2 + (1 + e) c x + e has real roots, and r[k + 1] / r[k] is over the smaller.
static bool bounces_never_end(double cosine, double restitution, double rate, double next_rate) {
    double half = -0.5 * (1 + restitution) * cosine;
    double square = half * half - restitution;
    return restitution < 1 && cosine < 0 && square >= 0 && next_rate < (half - sqrt(square)) * rate;
}

// Their limit is a ball that moves with both walls, and so does every neighbour.
static void settle_in_wedge(ball_state *ball, const touch touches[2], const double kicks[2]) {
    double amounts[2];
    ball->velocity = add_normals(ball->velocity, 2, touches, kicks, amounts);
    for (int i = 0; i < 2; i++) {
        ball->work += ball->mass * amounts[i] * touches[i].speed;
        ball->lost += 0.5 * ball->mass * amounts[i] * kicks[i];
    }
    if (ball->tangents) {
        tangents_vanish(ball);
    }
}

// A cusp is a wedge of no angle. The limit of its bounces is one bounce, straight back.
static void turn_back_in_cusp(workspace *workspace, ball_state *ball, const wall *wall) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    vec2 carried = pose_velocity_at(&pose, ball->position);
    vec2 relative = sub(ball->velocity, carried);
    touch tip = {.normal = times(-1, unit(relative))};
    tip.speed = dot(tip.normal, carried);
    reflect(workspace, ball, &tip, -norm(relative));
}

// Replaces endless bounces on the spot by their limit. The ball has just met `wall` at `rate`.
static void end_endless_bounces(workspace *workspace, ball_state *ball, const wall *wall,
                                const touch *met, double rate) {
    double restitution = restitution_of(workspace, ball);
    const struct wall *last = &workspace->world->walls[ball->last_mirror];
    touch touches[2] = {*met, touch_at(workspace, ball, last, 0, ball->position)};
    double kicks[2];
    for (int i = 0; i < 2; i++) {
        kicks[i] = touches[i].speed - dot(touches[i].normal, ball->velocity);
    }
    if (fabs(touches[1].gap) <= STALL_LENGTH * workspace->world->length_tolerance &&
        are_independent(met->normal, touches[1].normal) &&
        bounces_never_end(dot(met->normal, touches[1].normal), restitution, rate, -kicks[1])) {
        settle_in_wedge(ball, touches, kicks);
    } else if (ball->stalls >= CUSP_STALLS && ball->stalls < 2 * CUSP_STALLS && ball->radius == 0 &&
               restitution == 1 && !has_run_away(workspace, ball->velocity)) {
        turn_back_in_cusp(workspace, ball, wall);
        ball->stalls = 2 * CUSP_STALLS; // only once
    }
}

bool bounce_off(workspace *workspace, ball_state *ball, const wall *wall) {
    touch touch = touch_at(workspace, ball, wall, 0, ball->position);
    if (has_overshot(workspace, ball->position, &touch)) {
        ball->position = add_times(ball->position, -touch.gap, touch.normal);
    }
    double restitution = restitution_of(workspace, ball);
    double rate = dot(touch.normal, ball->velocity) - touch.speed;
    double noise = rate_noise(workspace, taxicab(ball->velocity));
    bool sticks = !is_too_fast_to_stick(workspace, ball->velocity, restitution * rate) &&
                  constraints_would_stick(workspace, ball, wall, restitution * rate);
    bool is_at_rest = sticks && constraints_would_stick(workspace, ball, wall, rate);
    if (rate < 0 && !is_at_rest) {
        if (ball->tangents) {
            tangents_reflect(workspace, ball, wall, restitution);
        }
        vec2 incoming = ball->velocity;
        reflect(workspace, ball, &touch, rate);
        if (ball->stalls > 0 && ball->last_mirror >= 0) {
            end_endless_bounces(workspace, ball, wall, &touch, rate);
        }
        if (rate < -noise) {
            record_event(workspace, ball, CAROM_BOUNCE, wall, true, incoming);
        }
    }
    ball->last_mirror = (int)(wall - workspace->world->walls);
    return !sticks || constraints_add(workspace, ball, wall);
}
