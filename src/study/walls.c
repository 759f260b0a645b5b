// carom_walls: the outlines as arrays.
#include "base/error.h"
#include "base/list.h"
#include "geometry/shape_outline.h"
#include "scene/scene.h"

#include <carom/walls.h>

#include <stdlib.h>

#define USUAL_TOLERANCE 1e-4 // of the scene's size

struct carom_walls {
    const carom_scene *scene;
    kinematics *kinematics;
    carom_outline *outlines;
    size_t count;
    LIST_OF(vec2) points;
    LIST_OF(int) numbers;
    int number; // of the wall that is being traced
    bool has_memory;
};

carom_walls *carom_walls_create(const carom_scene *scene, carom_error *error) {
    if (!is_given(scene, "scene", error)) {
        return NULL;
    }
    carom_walls *walls = calloc(1, sizeof *walls);
    if (!walls) {
        out_of_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < scene->shape_count; i++) {
        walls->count += scene->shapes[i].copy_count;
    }
    walls->scene = scene;
    walls->kinematics = kinematics_create(scene->world, error);
    walls->outlines = calloc(walls->count + 1, sizeof *walls->outlines);
    if (!walls->kinematics || !(walls->outlines || out_of_memory(error))) {
        carom_walls_destroy(walls);
        return NULL;
    }
    return walls;
}

void carom_walls_destroy(carom_walls *walls) {
    if (walls) {
        kinematics_destroy(walls->kinematics);
        free(walls->outlines);
        free(walls->points.items);
        free(walls->numbers.items);
        free(walls);
    }
}

static void keep_point(void *context, vec2 point) {
    carom_walls *walls = context;
    walls->has_memory =
        walls->has_memory && list_reserve(walls->points, 1) && list_reserve(walls->numbers, 1);
    if (walls->has_memory) {
        walls->points.items[walls->points.count++] = point;
        walls->numbers.items[walls->numbers.count++] = walls->number;
    }
}

// What all the copies of a shape share.
static carom_outline describe(const shape_instant *at) {
    const shape *shape = &at->world->plan.shapes[at->shape];
    double length = 0;
    for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
        wall side = shape_wall(at, edge);
        length += wall_length(&side);
    }
    carom_outline_kind kind = shape->kind == SHAPE_LINE      ? CAROM_ENDLESS_WALL
                              : shape->kind == SHAPE_SEGMENT ? CAROM_THIN_MIRROR
                              : shape->is_cavity             ? CAROM_CAVITY
                              : shape->is_room               ? CAROM_ROOM
                                                             : CAROM_OBSTACLE;
    return (carom_outline){.kind = kind,
                           .wall_count = shape_typed_count(shape),
                           .area = kinematics_area(at->kinematics, (int)at->shape, at->time),
                           .perimeter = kind == CAROM_THIN_MIRROR ? 2 * length : length,
                           .stiffness = kind == CAROM_THIN_MIRROR ? INFINITY : shape->stiffness};
}

static bool trace_all(carom_walls *walls, double time, double stray) {
    const carom_scene *scene = walls->scene;
    carom_outline *outline = walls->outlines;
    walls->points.count = walls->numbers.count = 0;
    int first_wall = 0;
    walls->has_memory = true;
    for (size_t i = 0; i < scene->shape_count; i++) {
        const shape *shape = &scene->shapes[i];
        shape_instant at = {scene->world, walls->kinematics, i, 0, time};
        carom_outline alike = describe(&at);
        for (; at.copy < shape->copy_count; at.copy++, outline++) {
            size_t before = walls->points.count;
            for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
                walls->number = first_wall + shape_typed_edge(shape, edge);
                edge_outline(&at, edge, stray, keep_point, walls);
            }
            *outline = alike;
            outline->first_wall = first_wall;
            outline->point_count = walls->points.count - before;
            first_wall += alike.wall_count;
        }
    }
    for (size_t i = 0, first = 0; walls->has_memory && i < walls->count; i++) {
        walls->outlines[i].points = walls->points.items + first;
        walls->outlines[i].walls = walls->numbers.items + first;
        first += walls->outlines[i].point_count;
    }
    return walls->has_memory;
}

static bool check_time(carom_walls *walls, double time, carom_error *error) {
    if (!(time >= 0) || isinf(time)) {
        return report(error, CAROM_BAD_INPUT, "there are no walls at t = %g", time);
    }
    carom_error ending;
    return kinematics_lifetime(walls->kinematics, time, &ending) >= time ||
           report(error, ending.status, "%s", ending.message);
}

const carom_outline *carom_walls_at(carom_walls *walls, double time, double tolerance,
                                    size_t *count, carom_error *error) {
    bool ok = is_given(walls, "object for the walls", error) && check_time(walls, time, error) &&
              (tolerance >= 0 ||
               report(error, CAROM_BAD_INPUT, "the tolerance cannot be %g", tolerance)) &&
              (trace_all(walls, time,
                         tolerance > 0 ? tolerance : USUAL_TOLERANCE * walls->scene->length) ||
               out_of_memory(error));
    *count = ok ? walls->count : 0;
    return ok ? walls->outlines : NULL;
}
