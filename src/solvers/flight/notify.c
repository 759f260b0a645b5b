#include "solvers/flight/notify.h"

#include "solvers/flight/gap.h"

static void set_section(workspace *workspace, const ball_state *ball, const wall *wall,
                        carom_event *event) {
    vec2 on_body = ball->position;
    vec2 velocity = ball->velocity;
    double first_scale = 1;
    touch touch = touch_at(workspace, ball, wall, 0, ball->position);
    if (wall->body != STILL_BODY) {
        first_scale = kinematics_pose(workspace->kinematics, wall->body, instant_at(0), 0).scale;
        pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
        on_body = pose_to_body(&pose, ball->position);
        vec2 carried = pose_velocity_at(&pose, ball->position);
        double deforming = wall->kind == WALL_CURVE ? touch.speed - dot(touch.normal, carried) : 0;
        velocity = sub(velocity, add_times(carried, deforming, touch.normal));
    }
    double speed = norm(velocity);
    struct wall now = wall_when(wall, ball->time.high);
    event->arc_length = wall_arc_length(&now, on_body, first_scale);
    event->sine = speed > 0 ? cross(velocity, touch.normal) / speed : 0;
}

// A refracted ray has changed its mass, at the same energy.
static vec2 impulse_on(const ball_state *ball, carom_event_kind kind, vec2 incoming) {
    vec2 outgoing = kind == CAROM_ABSORB ? (vec2){0, 0} : ball->velocity;
    double ratio = kind == CAROM_REFRACT ? dot(outgoing, outgoing) / dot(incoming, incoming) : 1;
    return times(ball->mass, add_times(outgoing, -ratio, incoming));
}

void count_for_label(workspace *workspace, const ball_state *ball, carom_event_kind kind,
                     const wall *wall, vec2 incoming) {
    int label = surface_of(workspace->scene, wall)->label;
    if (label == NO_LABEL || kind == CAROM_LEAVE) {
        return;
    }
    label_tally *tally = &workspace->labels[label];
    tally->hits++;
    tally->passed += kind == CAROM_PASS || kind == CAROM_WRAP || kind == CAROM_REFRACT;
    tally->absorbed += kind == CAROM_ABSORB;
    vec2 normal = touch_at(workspace, ball, wall, 0, ball->position).normal;
    tally_impulse(tally, workspace->scene, fabs(dot(normal, impulse_on(ball, kind, incoming))));
}

void notify_observer(workspace *workspace, const ball_state *ball, carom_event_kind kind,
                     const wall *wall, bool is_bounce, vec2 incoming) {
    carom_event event = {.time = ball->time.high,
                         .kind = kind,
                         .ball = ball->number,
                         .other = wall->number,
                         .position = ball->position,
                         .velocity = ball->velocity,
                         .is_bounce = is_bounce,
                         .incoming_velocity = incoming,
                         .impulse = impulse_on(ball, kind, incoming),
                         .label = label_of(workspace->scene, wall)};
    if (is_bounce) {
        set_section(workspace, ball, wall, &event);
    }
    workspace->observer.on_event(workspace->observer.context, &event);
}
