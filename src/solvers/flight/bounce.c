#include "solvers/flight/bounce.h"

#include "solvers/flight/constraints.h"
#include "solvers/flight/notify.h"
#include "solvers/flight/pressure.h"
#include "solvers/flight/tangents.h"

// In a wedge whose normals have the cosine c < 0, bounces on the spot come at the rates
//     r[k + 1] = -(1 + e) c r[k] - e r[k - 1].
// They never end if x^2 + (1 + e) c x + e has real roots, and r[k + 1] / r[k] is over the smaller.
static bool bounces_never_end(double cosine, double restitution, double rate, double next_rate) {
    double half = -0.5 * (1 + restitution) * cosine;
    double square = half * half - restitution;
    return restitution < 1 && square >= 0 && next_rate < (half - sqrt(square)) * rate;
}

// Their limit is a ball that moves with both walls. It has just met the first at `rate`.
static void settle_in_wedge(ball_state *ball, const touch touches[2], double restitution,
                            double rate) {
    double kicks[2];
    for (int i = 0; i < 2; i++) {
        kicks[i] = touches[i].speed - dot(touches[i].normal, ball->velocity);
    }
    if (!are_independent(touches[0].normal, touches[1].normal) ||
        !bounces_never_end(dot(touches[0].normal, touches[1].normal), restitution, rate,
                           -kicks[1])) {
        return;
    }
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

// Whether the ball touches the wall that it last met as well, which then goes second.
static bool is_wedged(workspace *workspace, const ball_state *ball, touch touches[2]) {
    if (ball->last_mirror < 0) {
        return false;
    }
    const wall *last = &workspace->world->walls[ball->last_mirror];
    touches[1] = touch_at(workspace, ball, last, 0, ball->position);
    return fabs(touches[1].gap) <= STALL_LENGTH * length_tolerance_at(workspace, ball->position) &&
           dot(touches[0].normal, touches[1].normal) < 0;
}

// A cusp is a wedge of no angle. An elastic point comes straight back out of it, and any other
// stops. Where the walls are hollow it is the tip of a spike, from which a point just rebounds.
static double restitution_in_cusp(workspace *workspace, const ball_state *ball, const wall *wall) {
    double restitution = surface_of(workspace->scene, wall)->restitution;
    double opening = curvature_at(workspace, ball, wall) +
                     curvature_at(workspace, ball, &workspace->world->walls[ball->last_mirror]);
    return opening < 0 ? restitution : floor(restitution);
}

// Returns whether the ball was on its way into one.
static bool turns_in_cusp(workspace *workspace, ball_state *ball, const wall *wall,
                          const touch touches[2]) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    vec2 carried = pose_velocity_at(&pose, ball->position);
    vec2 relative = sub(ball->velocity, carried);
    vec2 outward = add(touches[0].normal, touches[1].normal);
    if (ball->radius > 0 || norm(outward) > CUSP_SINE || dot(relative, outward) >= 0) {
        return false;
    }
    vec2 normal = times(-1, unit(relative));
    wall_impact impact = reflection(ball->mass, normal, -norm(relative), dot(normal, carried),
                                    restitution_in_cusp(workspace, ball, wall));
    take_impact(ball, &impact);
    return true;
}

// The mirror that faces a point from within rounding, across the one that it touches; or -1.
static int mirror_across(workspace *workspace, const ball_state *ball, const touch *touch) {
    const world *world = workspace->world;
    double reach = 0.5 * STALL_LENGTH * length_tolerance_at(workspace, ball->position);
    vec2 probe = add_times(ball->position, reach - touch->gap, touch->normal);
    bool is_blocked =
        kinematics_blocker(workspace->kinematics, ball->time.high, probe, 0.9 * reach, true) >= 0;
    for (int i = 0; is_blocked && i < world->wall_count; i++) {
        const wall *wall = &world->walls[i];
        struct touch other = touch_at(workspace, ball, wall, 0, ball->position);
        if (wall->region < 0 && fabs(other.gap) <= 2 * reach &&
            dot(other.normal, touch->normal) < 0 &&
            excess_at(workspace, ball, wall, ball->position) <= 2 * reach) {
            return i;
        }
    }
    return -1;
}

// A point that skims a bulge passes on, if it would dip in by less than rounding. But another
// mirror may touch the first there. That one then counts as the last, and they form a cusp.
static bool passes_by(workspace *workspace, ball_state *ball, const wall *wall, const touch *touch,
                      double rate) {
    if (ball->radius > 0 || wall_is_straight(wall) || constraint_count(ball) > 0 ||
        fabs(rate) > CUSP_SINE * taxicab(ball->velocity) ||
        curvature_at(workspace, ball, wall) <= 0) {
        return false;
    }
    int across = mirror_across(workspace, ball, touch);
    if (across >= 0) {
        ball->last_mirror = across;
        return false;
    }
    body_view view;
    view_ahead(&view, workspace, ball, wall->body, INFINITY);
    double accel = wall_gap(&view, wall).accel;
    double tolerance = length_tolerance_at(workspace, ball->position);
    return touch->gap > 0 && 2 * rate * rate < accel * (tolerance + 4 * touch->gap);
}

bool bounce_off(workspace *workspace, ball_state *ball, const wall *wall) {
    touch touch = knows_normal(workspace, ball, wall)
                      ? (struct touch){0, ball->flight.normal, 0}
                      : touch_at(workspace, ball, wall, 0, ball->position);
    if (has_overshot(workspace, ball->position, &touch)) {
        ball->position = add_times(ball->position, -touch.gap, touch.normal);
    }
    double restitution = surface_of(workspace->scene, wall)->restitution;
    double rate = dot(touch.normal, ball->velocity) - touch.speed;
    if (passes_by(workspace, ball, wall, &touch, rate)) {
        return true;
    }
    double noise = rate_noise(workspace, taxicab(ball->velocity));
    vec2 incoming = ball->velocity;
    struct touch touches[2] = {touch};
    bool is_in_wedge = (ball->stalls > 0 || !is_too_fast_to_stick(workspace, incoming, rate)) &&
                       is_wedged(workspace, ball, touches);
    if (is_in_wedge && turns_in_cusp(workspace, ball, wall, touches)) {
        record_event(workspace, ball, CAROM_BOUNCE, wall, true, incoming);
        const struct wall *last = &workspace->world->walls[ball->last_mirror];
        return restitution_in_cusp(workspace, ball, wall) > 0 ||
               (constraints_add(workspace, ball, last) && constraints_add(workspace, ball, wall));
    }
    bool sticks = !is_too_fast_to_stick(workspace, ball->velocity, restitution * rate) &&
                  constraints_would_stick(workspace, ball, wall, restitution * rate);
    bool is_at_rest = sticks && constraints_would_stick(workspace, ball, wall, rate);
    if (rate < 0 && !is_at_rest) {
        if (ball->tangents) {
            tangents_reflect(workspace, ball, wall, restitution);
        }
        reflect(ball, &touch, rate, restitution);
        if (is_in_wedge) {
            settle_in_wedge(ball, touches, restitution, rate);
        }
        ball->push += push_of_bounce(workspace->scene, ball, wall,
                                     is_in_wedge ? norm(sub(ball->velocity, incoming))
                                                 : rebound(rate, restitution));
        if (rate < -noise) {
            record_event(workspace, ball, CAROM_BOUNCE, wall, true, incoming);
        }
    }
    ball->last_mirror = (int)(wall - workspace->world->walls);
    return !sticks || constraints_add(workspace, ball, wall);
}
