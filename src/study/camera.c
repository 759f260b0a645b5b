#include "study/camera.h"

#include "geometry/layout.h"

static bool is_carried(const shape *shape) {
    return shape_drifts(shape) || !function_is_constant(shape->angle);
}

bool camera_open(camera *camera, const carom_scene *scene, carom_error *error) {
    *camera = (struct camera){.scene = scene, .kinematics = kinematics_create(scene->world, error)};
    if (!camera->kinematics) {
        return false;
    }
    for (size_t i = 0; scene->picture.frame == FRAME_ROOM && i < scene->shape_count; i++) {
        if (is_carried(&scene->shapes[i])) {
            camera->turns = true;
            camera->shape = (int)i;
            camera->start = kinematics_shape_pose(camera->kinematics, camera->shape, 0);
            break;
        }
    }
    return true;
}

void camera_close(camera *camera) {
    kinematics_destroy(camera->kinematics);
    camera->kinematics = NULL;
}

// The point that stands to `to` as p stands to `from`. A camera turns and shifts, but never zooms.
static vec2 carry(const pose *from, const pose *to, vec2 p) {
    return add(to->center, rotate(to->turn, unrotate(from->turn, sub(p, from->center))));
}

vec2 camera_see(const camera *camera, vec2 point, double time) {
    if (!camera->turns) {
        return point;
    }
    pose now = kinematics_shape_pose(camera->kinematics, camera->shape, time);
    return carry(&now, &camera->start, point);
}

vec2 camera_to_lab(const camera *camera, vec2 seen, double time) {
    if (!camera->turns) {
        return seen;
    }
    pose now = kinematics_shape_pose(camera->kinematics, camera->shape, time);
    return carry(&camera->start, &now, seen);
}

vec2 camera_see_vector(const camera *camera, vec2 vector, double time) {
    if (!camera->turns) {
        return vector;
    }
    pose now = kinematics_shape_pose(camera->kinematics, camera->shape, time);
    return rotate(camera->start.turn, unrotate(now.turn, vector));
}

bool camera_sees_move(const camera *camera, size_t index) {
    const shape *shape = &camera->scene->shapes[index];
    if (camera->scene->world->layouts[index].deforms || shape_resizes(shape)) {
        return true;
    }
    if (camera->turns) {
        const world *world = camera->scene->world;
        return !world->spins_uniformly && ((int)index != camera->shape || shape->copy_count > 1);
    }
    return shape->kind == SHAPE_CIRCLE ? shape_drifts(shape) : is_carried(shape);
}

bool camera_sees_motion(const camera *camera) {
    for (size_t i = 0; i < camera->scene->shape_count; i++) {
        if (camera_sees_move(camera, i)) {
            return true;
        }
    }
    return false;
}
