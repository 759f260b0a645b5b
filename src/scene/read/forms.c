// The keys that give a shape its form, before it is placed and moved.
#include "geometry/outline.h"
#include "scene/caps.h"
#include "scene/keys.h"
#include "scene/loader.h"

#include <stdlib.h>

bool count_edges(loader *load, field cause, double count) {
    if ((double)load->edge_count + count > MOST_EDGES) {
        return complain(cause, "the scene has more than the limit of %d edges and circles",
                        MOST_EDGES);
    }
    load->edge_count += (size_t)count;
    return load->scene->curves.piece_count <= MOST_CURVE_PIECES ||
           complain(cause, "the scene's curves have more than the limit of %d pieces",
                    MOST_CURVE_PIECES);
}

bool make_vertices(loader *load, field cause, shape_kind kind, size_t count, shape *shape) {
    if (!count_edges(load, cause, (double)count)) {
        return false;
    }
    shape->kind = kind;
    shape->vertex_count = count;
    shape->vertices = calloc(count ? count : 1, sizeof *shape->vertices);
    return shape->vertices || out_of_memory(load->error);
}

static bool read_vertex(loader *load, field value, bool may_bulge, vertex *vertex) {
    return expect_list(value, 2, 2 + may_bulge,
                       may_bulge ? "a vertex [x, y] or [x, y, bulge]" : "a point [x, y]") &&
           read_function_of_time(load, field_item(&value, 0), &vertex->x) &&
           read_function_of_time(load, field_item(&value, 1), &vertex->y) &&
           (value.node->count == 2 || read_number(field_item(&value, 2), &vertex->bulge));
}

static bool read_vertices(loader *load, field list, shape_kind kind, bool may_bulge, shape *shape) {
    bool ok = make_vertices(load, list, kind, list.node->count, shape);
    for (size_t i = 0; ok && i < shape->vertex_count; i++) {
        ok = read_vertex(load, field_item(&list, i), may_bulge, &shape->vertices[i]);
    }
    return ok;
}

bool read_two_points(loader *load, field value, shape_kind kind, shape *shape) {
    if (!expect_list(value, 2, 2, "two points [[x0, y0], [x1, y1]]") ||
        !read_vertices(load, value, kind, false, shape)) {
        return false;
    }
    vec2 a = vertex_at_start(load, &shape->vertices[0]);
    vec2 b = vertex_at_start(load, &shape->vertices[1]);
    return norm(sub(b, a)) >= SMALLEST_SCALE || complain(value, "the two points are the same");
}

// Whole quarter turns are made exactly, so that vertices on the axes have exact zeros.
static vec2 point_on_circle(int index, int count) {
    double angle = M_PI_2 * (4 * index % count) / count;
    vec2 point = {cos(angle), sin(angle)};
    for (int quarter = 0; quarter < 4 * index / count; quarter++) {
        point = left_of(point);
    }
    return point;
}

static bool read_regular(loader *load, field value, double radius, shape *shape) {
    int count = 0;
    if (!read_whole(value, 3, MOST_EDGES, &count) ||
        !make_vertices(load, value, SHAPE_OUTLINE, count, shape)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        shape->vertices[i] = fixed_vertex(times(radius, point_on_circle(i, count)));
    }
    return true;
}

static bool read_random(loader *load, field value, double radius, shape *shape) {
    int count = 0;
    if (!read_whole(value, 3, MOST_RANDOM_VERTICES, &count) ||
        !make_vertices(load, value, SHAPE_OUTLINE, count, shape)) {
        return false;
    }
    vec2 *points = calloc(count, sizeof *points);
    if (!points) {
        return out_of_memory(load->error);
    }
    random_stream stream = shape_stream(load->scene, (size_t)(shape - load->scene->shapes));
    bool ok = outline_random(&stream, count, radius, points, load->error) || blame(value);
    for (int i = 0; ok && i < count; i++) {
        shape->vertices[i] = fixed_vertex(points[i]);
    }
    free(points);
    return ok;
}

static bool read_rectangle(loader *load, field value, shape *shape) {
    double width = 0, height = 0;
    if (!expect_list(value, 2, 2, "[width, height]") ||
        !read_positive(field_item(&value, 0), &width) ||
        !read_positive(field_item(&value, 1), &height) ||
        !make_vertices(load, value, SHAPE_OUTLINE, 4, shape)) {
        return false;
    }
    const vec2 corners[] = {{-width, -height}, {width, -height}, {width, height}, {-width, height}};
    for (size_t i = 0; i < 4; i++) {
        shape->vertices[i] = fixed_vertex(times(0.5, corners[i]));
    }
    return true;
}

static bool find_form(const field *item, shape_form *form) {
    *form = FORM_COUNT;
    for (shape_form each = 0; each < FORM_COUNT; each++) {
        field value = field_at(item, shape_keys[each]);
        if (value.node && *form != FORM_COUNT) {
            return complain(*item, "has both '%s' and '%s'; a shape takes exactly one of them",
                            shape_keys[*form], shape_keys[each]);
        }
        *form = value.node ? each : *form;
    }
    return *form != FORM_COUNT ||
           complain(*item, "needs one of regular, vertices, box, circle, "
                           "ellipse, polar, curve, path, random, file or segment");
}

bool read_form(loader *load, const field *item, shape *shape) {
    shape_form form = FORM_COUNT;
    double radius = 1;
    field size = field_at(item, "radius");
    if (!find_form(item, &form) || !read_positive(size, &radius)) {
        return false;
    }
    if (size.node && form != FORM_REGULAR && form != FORM_RANDOM) {
        return complain(size, "goes only with regular or random; resize other shapes with scale");
    }
    field open = field_at(item, "open"), pick = field_at(item, "outline");
    bool is_open = false;
    if (!read_flag(open, &is_open)) {
        return false;
    }
    if (is_open && (shape->is_room || (form != FORM_VERTICES && form != FORM_FILE))) {
        return complain(open, shape->is_room ? "a chain has no inside; list it under obstacles"
                                             : "goes only with vertices or a table");
    }
    if (pick.node && form != FORM_PATH && form != FORM_FILE) {
        return complain(pick, "goes only with a path or a file");
    }
    field value = field_at(item, shape_keys[form]);
    switch (form) {
    case FORM_REGULAR:
        return read_regular(load, value, radius, shape);
    case FORM_VERTICES:
        return expect_list(value, 1, SIZE_MAX, "vertices [[x, y], ...]") &&
               read_vertices(load, value, is_open ? SHAPE_SEGMENT : SHAPE_OUTLINE, true, shape);
    case FORM_BOX:
        return read_rectangle(load, value, shape);
    case FORM_CIRCLE:
        shape->kind = SHAPE_CIRCLE;
        return read_positive(value, &shape->radius) && count_edges(load, value, 1);
    case FORM_RANDOM:
        return read_random(load, value, radius, shape);
    case FORM_ELLIPSE:
    case FORM_POLAR:
    case FORM_CURVE:
        return read_curve(load, value, form, shape);
    case FORM_FILE:
        return read_outline_file(load, item, is_open);
    case FORM_PATH:
        return read_path(load, item);
    default:
        return shape->is_room ? complain(value, "a segment has no inside; list it under obstacles")
                              : read_two_points(load, value, SHAPE_SEGMENT, shape);
    }
}
