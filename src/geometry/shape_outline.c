#include "geometry/shape_outline.h"

#include "geometry/layout.h"

static placement placement_of(const shape_instant *at) {
    const vec2 *copies = at->world->plan.shapes[at->shape].copies;
    pose pose = kinematics_shape_pose(at->kinematics, (int)at->shape, at->time);
    return (placement){add(pose.center, sub(copies[at->copy], copies[0])), pose.turn, pose.scale,
                       at->time};
}

static wall wall_of(const shape_instant *at, const placement *placement, size_t edge) {
    const shape *shape = &at->world->plan.shapes[at->shape];
    const layout *layout = &at->world->layouts[at->shape];
    if (!layout->deforms || shape->formula) {
        wall made = placed_wall(shape, layout->points, edge, placement);
        return shape->kind == SHAPE_CIRCLE ? wall_circle(made.center, fabs(made.radius), made.side)
                                           : made;
    }
    int index = (int)at->shape;
    vec2 shift = sub(shape->copies[at->copy], shape->copies[0]);
    vec2 from = kinematics_vertex(at->kinematics, index, edge, at->time);
    vec2 to = kinematics_vertex(at->kinematics, index, shape_next(shape, edge), at->time);
    wall made = wall_between(add(from, shift), add(to, shift), shape->vertices[edge].bulge);
    made.kind = shape->kind == SHAPE_LINE ? WALL_LINE : made.kind;
    return made;
}

wall shape_wall(const shape_instant *at, size_t edge) {
    placement placement = placement_of(at);
    return wall_of(at, &placement, edge);
}

box shape_bounds(const shape_instant *at) {
    placement placement = placement_of(at);
    box bounds = empty_box();
    for (size_t edge = 0; edge < shape_edge_count(&at->world->plan.shapes[at->shape]); edge++) {
        wall wall = wall_of(at, &placement, edge);
        bounds = box_joined(bounds, wall_bounds(&wall));
    }
    return bounds;
}

void edge_outline(const shape_instant *at, size_t edge, double stray, point_visitor *visit,
                  void *context) {
    wall wall = shape_wall(at, edge);
    visit(context, wall.from);
    int chords = wall_chord_count(&wall, stray);
    for (int i = 1; i < chords; i++) {
        visit(context, wall_point_at(&wall, (double)i / chords));
    }
    if (edge + 1 == shape_edge_count(&at->world->plan.shapes[at->shape])) {
        visit(context, wall.to);
    }
}

void shape_outline(const shape_instant *at, double stray, point_visitor *visit, void *context) {
    for (size_t edge = 0; edge < shape_edge_count(&at->world->plan.shapes[at->shape]); edge++) {
        edge_outline(at, edge, stray, visit, context);
    }
}
