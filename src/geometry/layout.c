#include "geometry/layout.h"

#include "base/error.h"
#include "geometry/curve_wall.h"

#include <stdlib.h>

static double reach_of(const wall *wall) {
    double ends = greater(norm(wall->from), norm(wall->to));
    switch (wall->kind) {
    case WALL_EDGE:
    case WALL_LINE:
        return ends;
    case WALL_CURVE:
        return ends + wall->piece->height;
    case WALL_ARC:
        return greater(ends, norm(wall_nearest(wall, times(2, wall->center)).point));
    }
    UNREACHABLE();
}

bool layout_fill(layout *layout, const shape *shape, const waveform *functions,
                 carom_error *error) {
    double angle = function_start(shape->angle, functions);
    *layout = (struct layout){.points = calloc(shape->vertex_count + 1, sizeof(vec2)),
                              .placement = {.shift = {function_start(shape->center_x, functions),
                                                      function_start(shape->center_y, functions)},
                                            .turn = {cos(angle), sin(angle)},
                                            .scale = function_start(shape->scale, functions)},
                              .deforms = shape_deforms(shape)};
    if (!layout->points) {
        return out_of_memory(error);
    }
    for (size_t i = 0; i < shape->vertex_count; i++) {
        layout->points[i] = vertex_start(&shape->vertices[i], functions);
    }
    for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
        wall wall = own_wall(shape, layout->points, edge, 0);
        layout->reach = greater(layout->reach, reach_of(&wall));
    }
    return true;
}

void layout_release(layout *layout) {
    free(layout->points);
}

static wall placed_curve(const shape *shape, const vec2 *points, size_t edge,
                         const placement *placement) {
    const vertex *start = &shape->vertices[edge];
    wall made = wall_along(start->curve, start->bulge, placement->shift,
                           times(placement->scale, placement->turn), placement->time);
    made.from = placed(placement, points[edge]);
    made.to = placed(placement, points[shape_next(shape, edge)]);
    if (shape->formula && placement->time != 0) {
        curve_find_ends(&made);
    }
    return made;
}

wall placed_wall(const shape *shape, const vec2 *points, size_t edge, const placement *placement) {
    if (shape->kind == SHAPE_CIRCLE) {
        return wall_circle(placement->shift, placement->scale * shape->radius,
                           shape->is_room ? -1 : 1);
    }
    if (shape->vertices[edge].curve) {
        return placed_curve(shape, points, edge, placement);
    }
    wall made = wall_between(placed(placement, points[edge]),
                             placed(placement, points[shape_next(shape, edge)]),
                             shape->vertices[edge].bulge);
    made.kind = shape->kind == SHAPE_LINE ? WALL_LINE : made.kind;
    return made;
}

box placed_bounds(const shape *shape, const vec2 *points, const placement *placement) {
    box bounds = empty_box();
    for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
        wall wall = placed_wall(shape, points, edge, placement);
        wall.kind = wall.kind == WALL_LINE ? WALL_EDGE : wall.kind;
        bounds = box_joined(bounds, wall_bounds(&wall));
    }
    return bounds;
}

wall own_wall(const shape *shape, const vec2 *points, size_t edge, double time) {
    placement own = unmoved_at(time);
    return placed_wall(shape, points, edge, &own);
}

box own_bounds(const shape *shape, const vec2 *points, double time) {
    placement own = unmoved_at(time);
    return placed_bounds(shape, points, &own);
}

box layout_bounds(const layout *layout, const shape *shape) {
    box one = placed_bounds(shape, layout->points, &layout->placement);
    box copies = box_of_points(shape->copies, shape->copy_count);
    return (box){add(one.low, copies.low), add(one.high, copies.high)};
}
