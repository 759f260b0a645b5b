#include "geometry/measures.h"

#include "geometry/curve.h"
#include "geometry/layout.h"

// (angle - sin angle) / 2: the area between an arc of the unit circle and its chord.
static double cap_area(double angle) {
    double square = angle * angle;
    if (square < 1e-3) {
        return angle * square / 12 * (1 - square / 20 * (1 - square / 42 * (1 - square / 72)));
    }
    return 0.5 * (angle - sin(angle));
}

static void add_triangle(shape_measures *sums, vec2 from, vec2 to) {
    double triangle = 0.5 * cross(from, to);
    sums->area += triangle;
    sums->centroid = add_times(sums->centroid, triangle / 3, add(from, to));
}

shape_measures measure_ring(const shape *outline, const vec2 *points, double time) {
    shape_measures sums = {0};
    placement about_first = {times(-1, points[0]), {1, 0}, 1, time};
    for (size_t edge = 0; edge < outline->vertex_count; edge++) {
        wall wall = placed_wall(outline, points, edge, &about_first);
        double length = wall_length(&wall);
        sums.perimeter += length;
        add_triangle(&sums, wall.from, wall.to);
        switch (wall.kind) {
        case WALL_EDGE:
        case WALL_LINE:
            break;
        case WALL_CURVE: {
            // What it sweeps out, with its overhangs, stands in for the triangle.
            curve_integrals swept = curve_integrate(&wall, -1, 1);
            sums.area += swept.area;
            sums.centroid = add(sums.centroid, swept.moment);
            add_triangle(&sums, wall.to, wall.from);
            add_triangle(&sums, wall.from, curve_place(&wall, -1));
            add_triangle(&sums, curve_place(&wall, 1), wall.to);
            break;
        }
        case WALL_ARC: {
            // About its circle's center, a cap's moment is chord^3 / 12.
            double cap = -wall.side * wall.radius * wall.radius * cap_area(length / wall.radius);
            double chord = norm(sub(wall.to, wall.from));
            sums.area += cap;
            sums.centroid = add_times(add_times(sums.centroid, cap, wall.center),
                                      -wall.side * chord * chord * chord / 12, wall.middle);
        }
        }
    }
    sums.centroid = add_times(points[0], sums.area != 0 ? 1 / sums.area : 0, sums.centroid);
    return sums;
}

shape_measures measure_unplaced(const shape *shape, const vec2 *points, double time) {
    if (shape->kind == SHAPE_OUTLINE) {
        return measure_ring(shape, points, time);
    }
    if (shape->kind == SHAPE_CIRCLE) {
        return (shape_measures){.area = M_PI * shape->radius * shape->radius,
                                .perimeter = 2 * M_PI * shape->radius};
    }
    double sides = shape->kind == SHAPE_SEGMENT ? 2 : 0;
    shape_measures sums = {.centroid = times(0.5, add(points[0], points[shape->vertex_count - 1]))};
    for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
        wall wall = own_wall(shape, points, edge, time);
        sums.perimeter += sides * wall_length(&wall);
    }
    return sums;
}

bool shape_measure(const shape *shape, const waveform *functions, shape_measures *measures,
                   carom_error *error) {
    layout layout;
    bool ok = layout_fill(&layout, shape, functions, error);
    if (ok) {
        placement first = layout.placement;
        first.shift = add(first.shift, shape->copies[0]);
        shape_measures own = measure_unplaced(shape, layout.points, 0);
        *measures = (shape_measures){.bounds = placed_bounds(shape, layout.points, &first),
                                     .centroid = placed(&first, own.centroid),
                                     .area = first.scale * first.scale * fabs(own.area),
                                     .perimeter = first.scale * own.perimeter};
    }
    layout_release(&layout);
    return ok;
}
