#include "solvers/flight/notify.h"

#include "solvers/flight/gap.h"

static void set_section(pilot *pilot, const mover *mover, const wall *wall, carom_event *event) {
    vec2 on_body = mover->position;
    vec2 velocity = mover->velocity;
    double first_scale = 1;
    if (wall->body != STILL_BODY) {
        first_scale = stage_pose(pilot->stage, wall->body, instant_at(0), 0).scale;
        pose pose = stage_pose(pilot->stage, wall->body, mover->time, 0);
        on_body = pose_to_body(&pose, mover->position);
        velocity = sub(velocity, pose_velocity_at(&pose, mover->position));
    }
    double speed = norm(velocity);
    vec2 normal = touch_at(pilot, mover, wall, 0, mover->position).normal;
    event->arc_length = wall_arc_length(wall, on_body, first_scale);
    event->sine = speed > 0 ? cross(velocity, normal) / speed : 0;
}

void notify_observer(pilot *pilot, const mover *mover, carom_event_kind kind, const wall *wall,
                     bool is_bounce) {
    carom_event event = {.time = mover->time.high,
                         .kind = kind,
                         .ball = mover->ball,
                         .other = wall->number,
                         .position = mover->position,
                         .velocity = mover->velocity,
                         .is_bounce = is_bounce};
    if (is_bounce) {
        set_section(pilot, mover, wall, &event);
    }
    pilot->observer.on_event(pilot->observer.context, &event);
}
