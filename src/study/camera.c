#include "study/camera.h"

#include "geometry/layout.h"

static bool is_carried(const shape *shape) {
    return shape_drifts(shape) || !function_is_constant(shape->angle);
}

static void follow_center(camera *camera) {
    const carom_scene *scene = camera->scene;
    double mass = 0;
    vec2 momentum = {0, 0};
    for (size_t i = 0; i < scene->ball_count; i++) {
        mass += scene->balls[i].mass;
        momentum = add_times(momentum, scene->balls[i].mass, scene->balls[i].velocity);
    }
    camera->turns = camera->follows_center = true;
    camera->velocity = times(1 / mass, momentum);
    camera->accel = scene->shape_count == 0 ? field_uniform_accel(&scene->field) : (vec2){0, 0};
    camera->start = (pose){.turn = {1, 0}};
}

vec2 camera_drift(const camera *camera, double time) {
    return add_times(camera->velocity, time - camera->scene->start, camera->accel);
}

static pose frame_at(const camera *camera, double time) {
    if (!camera->follows_center) {
        return kinematics_shape_pose(camera->kinematics, camera->shape, time);
    }
    vec2 mean_velocity = times(0.5, add(camera->velocity, camera_drift(camera, time)));
    return (pose){.center = times(time - camera->scene->start, mean_velocity), .turn = {1, 0}};
}

bool camera_open(camera *camera, const carom_scene *scene, carom_error *error) {
    *camera = (struct camera){.scene = scene, .kinematics = kinematics_create(scene->world, error)};
    if (!camera->kinematics) {
        return false;
    }
    if (scene->picture.frame == FRAME_CENTER_OF_MASS) {
        follow_center(camera);
    }
    for (size_t i = 0; scene->picture.frame == FRAME_ROOM && i < scene->shape_count; i++) {
        if (is_carried(&scene->shapes[i])) {
            camera->turns = true;
            camera->shape = (int)i;
            camera->start = kinematics_shape_pose(camera->kinematics, camera->shape, scene->start);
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
    pose now = frame_at(camera, time);
    return carry(&now, &camera->start, point);
}

vec2 camera_to_lab(const camera *camera, vec2 seen, double time) {
    if (!camera->turns) {
        return seen;
    }
    pose now = frame_at(camera, time);
    return carry(&camera->start, &now, seen);
}

vec2 camera_see_vector(const camera *camera, vec2 vector, double time) {
    if (!camera->turns) {
        return vector;
    }
    pose now = frame_at(camera, time);
    return rotate(camera->start.turn, unrotate(now.turn, vector));
}

void camera_see_state(const camera *camera, double time, vec2 *position, vec2 *velocity) {
    if (camera->turns) {
        pose now = frame_at(camera, time);
        now.scale_rate = 0;
        vec2 carried =
            camera->follows_center ? camera_drift(camera, time) : pose_velocity_at(&now, *position);
        *velocity = camera_see_vector(camera, sub(*velocity, carried), time);
        *position = carry(&now, &camera->start, *position);
    }
}

static bool sees_move(const camera *camera, size_t index) {
    const shape *shape = &camera->scene->shapes[index];
    if (camera->scene->world->layouts[index].deforms || shape_resizes(shape)) {
        return true;
    }
    if (camera->follows_center) {
        return taxicab(camera->velocity) > 0 || is_carried(shape);
    }
    if (camera->turns) {
        const world *world = camera->scene->world;
        return !world->spins_uniformly && ((int)index != camera->shape || shape->copy_count > 1);
    }
    return shape->kind == SHAPE_CIRCLE ? shape_drifts(shape) : is_carried(shape);
}

bool camera_sees_motion(const camera *camera) {
    for (size_t i = 0; i < camera->scene->shape_count; i++) {
        if (sees_move(camera, i)) {
            return true;
        }
    }
    return false;
}

seen_line camera_see_line(const camera *camera, const shape_instant *at) {
    wall line = shape_wall(at, 0);
    return (seen_line){camera_see(camera, line.from, at->time),
                       camera_see_vector(camera, unit(sub(line.to, line.from)), at->time)};
}

int camera_sample_count(const camera *camera, size_t index, int wanted, int most_points) {
    const shape *shape = &camera->scene->shapes[index];
    double points = (double)shape->copy_count * greater((double)shape->vertex_count, 16);
    return sees_move(camera, index) ? (int)greater(lesser(wanted, most_points / points), 2) : 1;
}

// Uneven but for the first and last, since even samples may catch a rhythm always in one phase.
double camera_sample_time(const camera *camera, int sample, int samples, double end_time) {
    double golden = (sqrt(5) - 1) / 2;
    double shift = sample > 0 && sample < samples - 1 ? fmod(golden * sample * sample, 1) - 0.5 : 0;
    return scene_time_at(camera->scene, end_time,
                         samples > 1 ? (sample + shift) / (samples - 1) : 0);
}

// The stretch between its two points, as far as that is near the first ball's start.
static box endless_bounds(const camera *camera, const shape_instant *at) {
    seen_line line = camera_see_line(camera, at);
    vec2 start = camera->scene->balls[0].position;
    vec2 foot = foot_on_line(line, start);
    vec2 ends[] = {line.from, camera_see(camera, shape_wall(at, 0).to, at->time)};
    box bounds = {foot, foot};
    for (int i = 0; i < 2; i++) {
        if (norm(sub(ends[i], foot)) <= 2 * norm(sub(start, foot))) {
            bounds = box_with(bounds, ends[i]);
        }
    }
    return bounds;
}

typedef struct seen_bounds {
    const camera *camera;
    double time;
    box bounds;
} seen_bounds;

static void bound_point(void *context, vec2 point) {
    seen_bounds *seen = context;
    seen->bounds = box_with(seen->bounds, camera_see(seen->camera, point, seen->time));
}

static box copy_bounds(const camera *camera, const shape_instant *at) {
    if (camera->scene->shapes[at->shape].kind == SHAPE_LINE) {
        return endless_bounds(camera, at);
    }
    if (!camera->turns) {
        return shape_bounds(at);
    }
    seen_bounds seen = {camera, at->time, empty_box()};
    shape_outline(at, 1e-4 * camera->scene->length, bound_point, &seen);
    return seen.bounds;
}

box camera_wall_bounds(const camera *camera, double end_time) {
    enum { SAMPLES = 997, MOST_POINTS = 1000000 };
    box bounds = empty_box();
    for (size_t i = 0; i < camera->scene->shape_count; i++) {
        int samples = camera_sample_count(camera, i, SAMPLES, MOST_POINTS);
        for (int sample = 0; sample < samples; sample++) {
            const shape *shape = &camera->scene->shapes[i];
            for (size_t copy = 0; copy < shape->copy_count - shape->image_count; copy++) {
                shape_instant at = camera_shape(
                    camera, i, copy, camera_sample_time(camera, sample, samples, end_time));
                bounds = box_joined(bounds, copy_bounds(camera, &at));
            }
        }
    }
    return bounds;
}
