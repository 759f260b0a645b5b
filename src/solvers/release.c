#include "geometry/clearance.h"
#include "solvers/simulation.h"

#include <stdlib.h>

bool release_open(carom_simulation *simulation, const carom_simulation *original) {
    const carom_scene *scene = simulation->scene;
    for (const scene_group *group = scene->groups; group < scene->groups + scene->group_count;
         group++) {
        if (!group->is_released || (group > scene->groups && group[-1].is_continued)) {
            continue;
        }
        if (!list_reserve(simulation->queues, 1)) {
            return false;
        }
        size_t i = simulation->queues.count++;
        simulation->queues.items[i] =
            original ? original->queues.items[i]
                     : (release_queue){group, group->first, release_time(group, 0)};
    }
    return true;
}

double next_release(const carom_simulation *simulation) {
    double due = INFINITY;
    for (size_t i = 0; i < simulation->queues.count; i++) {
        due = lesser(due, simulation->queues.items[i].due);
    }
    return due;
}

// How long another ball will at least stay in the way, if nothing hits it; 0 if it is clear. The
// distance r grows at r' = v.n, and r'' is at most (v x n)^2 / r plus the acceleration.
static double time_to_clear(carom_simulation *simulation, const scene_ball *ball, size_t other) {
    const carom_scene *scene = simulation->scene;
    ball_reading state = simulation->type->read(simulation->engine, other);
    vec2 apart = nearest_image(&scene->surfaces.cell, sub(state.position, ball->position));
    double reach = ball->radius + scene->balls[other].radius;
    double distance = norm(apart);
    if (state.is_out || distance >= reach) {
        return 0;
    }
    double way = reach * (1 + RELEASE_MARGIN) - distance;
    double accel = field_strength(&scene->field);
    double time = time_to_cover(way, norm(state.velocity), INFINITY, accel);
    if (distance > 0 && dot(apart, state.velocity) > 0) {
        double across = cross(apart, state.velocity) / distance;
        time = greater(time, time_to_cover(way, dot(apart, state.velocity) / distance, INFINITY,
                                           accel + across * across / distance));
    }
    return lesser(time, reach / scene->speed);
}

// Until the next look at the place, or 0 if it is free.
static double time_to_wait(carom_simulation *simulation, const scene_ball *ball) {
    const carom_scene *scene = simulation->scene;
    double wait = 0;
    if (simulation->type->list_near) {
        const int *near;
        size_t count =
            simulation->type->list_near(simulation->engine, ball->position, ball->radius, &near);
        for (size_t i = 0; i < count; i++) {
            wait = greater(wait, time_to_clear(simulation, ball, (size_t)near[i]));
        }
    }
    if (wait == 0 && world_moves(scene->world) &&
        kinematics_blocker(simulation->kinematics, simulation->now, ball->position, ball->radius,
                           true) >= 0) {
        wait = RELEASE_WATCH * scene->world->plan.time_scale;
    }
    return wait;
}

static bool release_next(carom_simulation *simulation, release_queue *queue, carom_error *error) {
    const carom_scene *scene = simulation->scene;
    const scene_ball *ball = &scene->balls[queue->next];
    if (!simulation_place_ball(simulation, queue->next, ball->position, ball->velocity,
                               &simulation->energy_released, error)) {
        return false;
    }
    queue->next++;
    queue->group +=
        queue->group->is_continued && queue->next == queue->group->first + queue->group->count;
    size_t turn = queue->next - queue->group->first;
    queue->due = turn < queue->group->count ? release_time(queue->group, turn) : INFINITY;
    return true;
}

bool release_due_balls(carom_simulation *simulation, carom_error *error) {
    double now = simulation->now;
    for (size_t i = 0; i < simulation->queues.count; i++) {
        release_queue *queue = &simulation->queues.items[i];
        while (queue->due <= now) {
            double wait = time_to_wait(simulation, &simulation->scene->balls[queue->next]);
            if (wait > 0) {
                queue->due = greater(now + wait, nextafter(now, INFINITY));
            } else if (!release_next(simulation, queue, error)) {
                return false;
            }
        }
    }
    return true;
}
