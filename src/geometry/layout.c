#include "geometry/layout.h"

#include "base/error.h"

#include <stdlib.h>

static bool first_value(function_of_time function, const shape *shape,
                        const time_function *functions, double *value, carom_error *error) {
    const char *origin = shape_name(shape);
    *value = function.start;
    if (function.function) {
        const time_function *term = &functions[function.function - 1];
        void *evaluator = term->open(term->definition);
        if (!evaluator) {
            return out_of_memory(error);
        }
        *value += term->evaluate(evaluator, 0);
        term->close(evaluator);
        origin = term->origin ? term->origin : origin;
    }
    return isfinite(*value) ||
           report(error, CAROM_BAD_INPUT, "%s: the value is not finite at t = 0", origin);
}

static double reach_of(const shape *shape, const vec2 *points) {
    double reach = 0;
    placement own = unmoved();
    for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
        wall wall = placed_wall(shape, points, edge, &own);
        reach = greater(reach, greater(norm(wall.from), norm(wall.to)));
        switch (wall.kind) {
        case WALL_EDGE:
        case WALL_LINE:
            break;
        case WALL_ARC: {
            reach = greater(reach, norm(wall_nearest(&wall, times(2, wall.center)).point));
        }
        }
    }
    return reach;
}

bool layout_fill(layout *layout, const shape *shape, const time_function *functions,
                 carom_error *error) {
    *layout = (struct layout){.points = calloc(shape->vertex_count + 1, sizeof(vec2))};
    if (!layout->points) {
        return out_of_memory(error);
    }
    for (size_t i = 0; i < shape->vertex_count; i++) {
        const vertex *vertex = &shape->vertices[i];
        layout->deforms |= !vertex_is_fixed(vertex);
        if (!first_value(vertex->x, shape, functions, &layout->points[i].x, error) ||
            !first_value(vertex->y, shape, functions, &layout->points[i].y, error)) {
            return false;
        }
    }
    layout->reach = reach_of(shape, layout->points);
    placement *placement = &layout->placement;
    double angle = 0;
    if (!first_value(shape->center_x, shape, functions, &placement->shift.x, error) ||
        !first_value(shape->center_y, shape, functions, &placement->shift.y, error) ||
        !first_value(shape->angle, shape, functions, &angle, error) ||
        !first_value(shape->scale, shape, functions, &placement->scale, error)) {
        return false;
    }
    placement->turn = (vec2){cos(angle), sin(angle)};
    return placement->scale > 0 ||
           report(error, CAROM_BAD_INPUT, "%s: the scale must be positive at t = 0, not %g",
                  shape_name(shape), placement->scale);
}

void layout_release(layout *layout) {
    free(layout->points);
}

wall placed_wall(const shape *shape, const vec2 *points, size_t edge, const placement *placement) {
    if (shape->kind == SHAPE_CIRCLE) {
        return wall_circle(placement->shift, placement->scale * shape->radius,
                           shape->is_room ? -1 : 1);
    }
    wall made = wall_between(placed(placement, points[edge]),
                             placed(placement, points[shape_next(shape, edge)]),
                             shape->kind == SHAPE_OUTLINE ? shape->vertices[edge].bulge : 0);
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

box layout_bounds(const layout *layout, const shape *shape) {
    box one = placed_bounds(shape, layout->points, &layout->placement);
    box copies = box_of_points(shape->copies, shape->copy_count);
    return (box){add(one.low, copies.low), add(one.high, copies.high)};
}
