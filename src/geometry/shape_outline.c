#include "geometry/shape_outline.h"

wall shape_wall(const shape_instant *at, size_t edge) {
    const shape *shape = &at->world->plan.shapes[at->shape];
    int index = (int)at->shape;
    vec2 shift = sub(shape->copies[at->copy], shape->copies[0]);
    if (shape->kind == SHAPE_CIRCLE) {
        pose pose = kinematics_shape_pose(at->kinematics, index, at->time);
        return wall_circle(add(pose.center, shift), fabs(pose.scale) * shape->radius,
                           shape->is_room ? -1 : 1);
    }
    vec2 from = kinematics_vertex(at->kinematics, index, edge, at->time);
    vec2 to = kinematics_vertex(at->kinematics, index, shape_next(shape, edge), at->time);
    wall made = wall_between(add(from, shift), add(to, shift),
                             shape->kind == SHAPE_OUTLINE ? shape->vertices[edge].bulge : 0);
    made.kind = shape->kind == SHAPE_LINE ? WALL_LINE : made.kind;
    return made;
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
