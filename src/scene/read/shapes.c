// The room, obstacles, endless walls and compartments.
#include "base/list.h"
#include "scene/caps.h"
#include "scene/keys.h"
#include "scene/loader.h"

#include <stdlib.h>

shape *add_shape(loader *load, field source) {
    if (!array_reserve(load->scene->shapes, load->shape_capacity, load->scene->shape_count + 1)) {
        out_of_memory(load->error);
        return NULL;
    }
    shape *added = &load->scene->shapes[load->scene->shape_count++];
    *added = (shape){.scale = {.start = 1},
                     .copies = calloc(1, sizeof *added->copies),
                     .copy_count = 1,
                     .stiffness = load->stiffness,
                     .exponent = load->exponent,
                     .origin = field_origin(source)};
    if (!added->copies || !added->origin) {
        out_of_memory(load->error);
        return NULL;
    }
    return added;
}

static bool read_motion(loader *load, const field *item, shape *shape) {
    field center = field_at(item, "center");
    field scale = field_at(item, "scale");
    double spin = 0;
    bool ok =
        (!center.node || (expect_list(center, 2, 2, "[x, y]") &&
                          read_function_of_time(load, field_item(&center, 0), &shape->center_x) &&
                          read_function_of_time(load, field_item(&center, 1), &shape->center_y))) &&
        read_function_of_time(load, field_at(item, "angle"), &shape->angle) &&
        read_function_of_time(load, scale, &shape->scale) &&
        read_number(field_at(item, "spin"), &spin) &&
        read_number(field_at(item, "shrink"), &shape->shrink);
    double first_scale = ok ? function_at_start(load, shape->scale) : 1;
    shape->angle.rate += spin;
    return ok && (first_scale >= SMALLEST_SCALE ||
                  complain(scale, "must be positive at t = 0, not %g", first_scale));
}

typedef struct copy_lattice {
    int columns, rows;
    vec2 step;
    bool is_staggered;
} copy_lattice;

static bool lay_out(loader *load, field cause, copy_lattice grid, shape *shape) {
    double count = (double)grid.columns * grid.rows - (grid.is_staggered ? grid.rows / 2 : 0);
    if (!count_edges(load, cause, (count - 1) * greater(1, (double)shape->vertex_count))) {
        return false;
    }
    vec2 *copies = reallocarray(shape->copies, (size_t)count, sizeof *copies);
    if (!copies) {
        return out_of_memory(load->error);
    }
    shape->copies = copies;
    shape->copy_count = (size_t)count;
    for (int row = 0; row < grid.rows; row++) {
        bool is_shifted = grid.is_staggered && row % 2 == 1;
        for (int column = 0; column < grid.columns - is_shifted; column++) {
            *copies++ = (vec2){(column + 0.5 * is_shifted) * grid.step.x, row * grid.step.y};
        }
    }
    return true;
}

static bool read_repeat(loader *load, field repeat, shape *shape) {
    if (field_is_nothing(repeat)) {
        return true;
    }
    if (shape->is_room) {
        return complain(repeat, "only an obstacle can be repeated");
    }
    copy_lattice grid = {.columns = 1, .rows = 1};
    field step = field_at(&repeat, "step");
    if (!expect_map(repeat, repeat_keys, "{columns: N, rows: N, step: [dx, dy]}") ||
        !read_whole(field_at(&repeat, "columns"), 1, MOST_EDGES, &grid.columns) ||
        !read_whole(field_at(&repeat, "rows"), 1, MOST_EDGES, &grid.rows) ||
        !require_key(&repeat, "step") || !read_pair(step, "[dx, dy]", &grid.step) ||
        !read_flag(field_at(&repeat, "stagger"), &grid.is_staggered)) {
        return false;
    }
    if ((grid.columns > 1 && grid.step.x == 0) || (grid.rows > 1 && grid.step.y == 0)) {
        return complain(step, "a step of 0 puts the copies on top of each other");
    }
    return lay_out(load, repeat, grid, shape);
}

bool is_always_mirror(const shape *shape) {
    for (size_t i = 0; i < shape->vertex_count; i++) {
        if (shape->vertices[i].bulge != 0) {
            return true;
        }
    }
    return shape->kind == SHAPE_SEGMENT || shape->is_cavity || shape->next_cavity;
}

static bool read_own_stiffness(field value, shape *shape) {
    if (!read_stiffness(value, &shape->stiffness)) {
        return false;
    }
    if (!is_always_mirror(shape)) {
        return true;
    }
    bool was_soft = is_soft(shape->stiffness);
    shape->stiffness = was_soft ? INFINITY : shape->stiffness;
    return !value.node || !was_soft ||
           complain(value, "%s is always a mirror, and cannot be soft",
                    shape->kind == SHAPE_SEGMENT             ? "a segment or a chain"
                    : shape->is_cavity || shape->next_cavity ? "an obstacle with a hole"
                                                             : "a curved outline");
}

static bool read_shape(loader *load, field item, bool is_room) {
    size_t first = load->scene->shape_count;
    shape *shape = add_shape(load, item);
    if (!shape) {
        return false;
    }
    shape->is_room = is_room;
    bool ok = expect_map(item, shape_keys, "a shape such as {regular: 6} or {file: room.csv}") &&
              read_form(load, &item, shape);
    for (size_t i = first; ok && i < load->scene->shape_count; i++) {
        shape = &load->scene->shapes[i];
        ok = read_motion(load, &item, shape) &&
             read_repeat(load, field_at(&item, "repeat"), shape) &&
             read_own_stiffness(field_at(&item, "stiffness"), shape) &&
             read_exponent(field_at(&item, "exponent"), &shape->exponent);
    }
    return ok && read_surfaces(load, &item, load->scene->shapes + first,
                               load->scene->shape_count - first);
}

static bool read_wall(loader *load, field item) {
    if (item.node->kind == NODE_LIST && item.node->count > 0 &&
        item.node->items[0].kind != NODE_LIST) {
        return complain(item, "a wall is two points, so a list of one is [[[x0, y0], [x1, y1]]]");
    }
    shape *shape = add_shape(load, item);
    return shape && read_two_points(load, item, SHAPE_LINE, shape);
}

static bool add_dividers(loader *load, field source) {
    const compartments *bins = &load->scene->compartments;
    shape *divider = add_shape(load, source);
    if (!divider || !make_vertices(load, source, SHAPE_SEGMENT, 2, divider)) {
        return false;
    }
    double width = (bins->to - bins->from) / bins->count;
    divider->stiffness = INFINITY;
    divider->vertices[0] = fixed_vertex((vec2){bins->from + width, bins->floor});
    divider->vertices[1] = fixed_vertex((vec2){bins->from + width, bins->floor + bins->height});
    return lay_out(load, source, (copy_lattice){bins->count - 1, 1, {width, 0}, false}, divider);
}

static bool read_compartments(loader *load, field value) {
    compartments *bins = &load->scene->compartments;
    if (field_is_nothing(value)) {
        return true;
    }
    bool ok = expect_map(value, compartment_keys, "{from, to, count, floor, height}") &&
              require_key(&value, "from") && require_key(&value, "to") &&
              require_key(&value, "count") && require_key(&value, "height") &&
              read_number(field_at(&value, "from"), &bins->from) &&
              read_number(field_at(&value, "to"), &bins->to) &&
              read_whole(field_at(&value, "count"), 1, MOST_COMPARTMENTS, &bins->count) &&
              read_number(field_at(&value, "floor"), &bins->floor) &&
              read_not_negative(field_at(&value, "height"), &bins->height) &&
              (bins->to > bins->from || complain(value, "'to' must be greater than 'from'"));
    bool has_dividers = bins->count > 1 && bins->floor + bins->height > bins->floor;
    return ok && (!has_dividers || add_dividers(load, value));
}

bool read_shapes(loader *load) {
    field room = field_at(&load->root, "room");
    field obstacles = field_at(&load->root, "obstacles");
    field walls = field_at(&load->root, "walls");
    size_t obstacle_count = 0;
    bool has_walls = !field_is_nothing(walls);
    if (!count_items(obstacles, &obstacle_count) ||
        (has_walls && !expect_list(walls, 0, SIZE_MAX, "a list of walls [[x0, y0], [x1, y1]]"))) {
        return false;
    }
    size_t wall_count = has_walls ? walls.node->count : 0;
    load->shape_capacity = obstacle_count + wall_count + 1;
    load->scene->shapes = calloc(load->shape_capacity, sizeof(shape));
    if (!load->scene->shapes) {
        return out_of_memory(load->error);
    }
    int plain = 0;
    load->scene->surfaces.coldest = INFINITY;
    bool ok = add_surface(load, (surface){.label = NO_LABEL, .restitution = NAN}, &plain) &&
              (!room.node || field_is(room, "none") || read_shape(load, room, true));
    for (size_t i = 0; ok && i < obstacle_count; i++) {
        ok = read_shape(load, nth_item(&obstacles, i), false);
    }
    for (size_t i = 0; ok && i < wall_count; i++) {
        ok = read_wall(load, field_item(&walls, i));
    }
    return ok && read_compartments(load, field_at(&load->root, "compartments"));
}
