#include "solvers/flight/turning.h"

bool turning_takes(const workspace *workspace, const wall *wall) {
    const body *body = &workspace->world->bodies[wall->body];
    if (!wall_is_straight(wall) || wall->body == STILL_BODY || body->is_uniform) {
        return wall_is_straight(wall);
    }
    const shape *shape = &workspace->world->plan.shapes[body->shape];
    return body->edge < 0 && !shape->formula && !shape_resizes(shape) &&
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
