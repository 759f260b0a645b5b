// Gluing a room's edges in pairs, and repeating the obstacles that reach across them.
#include "geometry/layout.h"
#include "scene/loader.h"

#include <stdlib.h>

// Edges that agree this well, over their length, are opposite. A table's digits are enough.
#define GLUE_MISFIT 1e-9

#define refuse(load, ...) complain(field_at(&(load)->root, "room"), __VA_ARGS__)

static bool is_glued(const loader *load, shape *room, size_t edge) {
    return load->scene->surfaces.items[shape_surface(room, edge)->number].law == SURFACE_PERIODIC;
}

static wall edge_of(const shape *room, const layout *layout, size_t edge) {
    return placed_wall(room, layout->points, edge, &layout->placement);
}

// Of the straight edges that are as long and run the other way, the most squarely across; or -1.
static int opposite_of(const shape *room, const layout *layout, const wall *own) {
    vec2 chord = sub(own->to, own->from);
    int found = -1;
    double least = INFINITY;
    for (size_t i = 0; i < shape_edge_count(room); i++) {
        wall other = edge_of(room, layout, i);
        double aside = fabs(dot(chord, sub(other.to, own->from)));
        if (wall_is_straight(&other) && aside < least &&
            norm(add(chord, sub(other.to, other.from))) <= GLUE_MISFIT * norm(chord)) {
            found = (int)i;
            least = aside;
        }
    }
    return found;
}

// Gives the edge a surface of its own, which takes a ball to the other.
static bool glue(loader *load, shape *room, size_t edge, const wall *own, const wall *other) {
    surface_table *table = &load->scene->surfaces;
    edge_surface *kept = shape_surface(room, edge);
    if (table->cell.edge_count == MOST_GLUED_EDGES) {
        return refuse(load, "has more than the limit of %d periodic edges", MOST_GLUED_EDGES);
    }
    vec2 shift = times(0.5, add(sub(other->to, own->from), sub(other->from, own->to)));
    vec2 normal = times(copysign(1, dot(own->normal, shift)), own->normal);
    table->cell.edges[table->cell.edge_count++] =
        (glued_edge){normal, dot(normal, own->from), shift, 0};
    surface made = {SURFACE_PERIODIC, table->items[kept->number].label, .shift = shift};
    return add_surface(load, made, &kept->number);
}

static bool glue_pairs(loader *load, shape *room, const layout *layout) {
    int first_new = (int)load->scene->surfaces.count;
    for (size_t i = 0; i < shape_edge_count(room); i++) {
        if (!is_glued(load, room, i) || shape_surface(room, i)->number >= first_new) {
            continue;
        }
        wall own = edge_of(room, layout, i);
        int across = wall_is_straight(&own) ? opposite_of(room, layout, &own) : -1;
        if (across < 0 || shape_surface(room, across)->number >= first_new) {
            return refuse(load,
                          "a periodic edge needs a straight one of the same length parallel to it, "
                          "as in a box or a regular hexagon, and edge %d has none",
                          shape_typed_edge(room, i));
        }
        if (shape_surface(room, across)->names_law && !is_glued(load, room, across)) {
            return refuse(load,
                          "edge %d is periodic, but the opposite edge %d has another surface; "
                          "give both the same, or make the first a mirror with surface: mirror",
                          shape_typed_edge(room, i), shape_typed_edge(room, across));
        }
        wall other = edge_of(room, layout, across);
        if (!glue(load, room, i, &own, &other) || !glue(load, room, across, &other, &own)) {
            return false;
        }
    }
    return true;
}

// The cells round a parallelogram include those that share only a corner with it.
static void list_images(periodic_cell *cell) {
    cell->width = INFINITY;
    for (int i = 0; i < cell->edge_count; i++) {
        cell->images[cell->image_count++] = cell->edges[i].shift;
        cell->width = lesser(cell->width, norm(cell->edges[i].shift));
    }
    for (int i = 0; cell->edge_count == 4 && i < 4; i++) {
        vec2 corner = add(cell->edges[i / 2].shift, cell->edges[2 + i % 2].shift);
        cell->images[cell->image_count++] = corner;
        cell->width = lesser(cell->width, norm(corner));
    }
    for (glued_edge *edge = cell->edges; edge < cell->edges + cell->edge_count; edge++) {
        double across = (1 - GLUE_MISFIT) * dot(edge->normal, edge->shift);
        for (int i = 0; i < cell->image_count; i++) {
            edge->images_beyond |= (unsigned)(dot(edge->normal, cell->images[i]) <= -across) << i;
        }
    }
}

// A disc lies in several cells at once, so they must fit together, and it must meet only one image
// of another.
static bool check_discs(loader *load, const shape *room, const layout *layout) {
    const periodic_cell *cell = &load->scene->surfaces.cell;
    size_t count = shape_edge_count(room);
    bool fits = count == 4 || (count == 6 && cell->edge_count == 6);
    for (size_t i = 0; fits && i < count; i++) {
        wall edge = edge_of(room, layout, i);
        fits = wall_is_straight(&edge) && opposite_of(room, layout, &edge) >= 0 &&
               depth_in_cell(cell, edge.from) >= -GLUE_MISFIT * cell->width;
    }
    if (!fits) {
        return refuse(load, "with discs, a periodic room must be a parallelogram, or a convex "
                            "hexagon with every edge glued; other walls can be obstacles");
    }
    for (int i = 0; i < cell->edge_count; i++) {
        double across = dot(cell->edges[i].normal, cell->edges[i].shift);
        if (2 * cell->largest_radius >= across) {
            return refuse(load,
                          "is only %g across its periodic edges, too narrow for a disc of "
                          "radius %g",
                          across, cell->largest_radius);
        }
    }
    return true;
}

static bool has_copy(const shape *shape, vec2 copy, double misfit) {
    for (size_t i = 0; i < shape->copy_count; i++) {
        if (taxicab(sub(shape->copies[i], copy)) <= misfit) {
            return true;
        }
    }
    return false;
}

// Whether a shape within `bounds` may be touched from the room. A convex one lies inside its edges.
static bool is_in_reach(const periodic_cell *cell, box room, box bounds) {
    vec2 half = times(0.5, box_size(bounds));
    box shared = box_shared(room, bounds);
    bool is_near = shared.low.x <= shared.high.x && shared.low.y <= shared.high.y;
    for (int i = 0; cell->edge_count <= 6 && i < cell->edge_count; i++) {
        vec2 normal = cell->edges[i].normal;
        is_near &=
            dot(normal, box_middle(bounds)) + fabs(normal.x) * half.x + fabs(normal.y) * half.y >=
            cell->edges[i].offset;
    }
    return is_near;
}

// An obstacle stands in every cell, so those of its images that a ball can touch become copies.
static bool add_images(loader *load, shape *obstacle, box room, box bounds) {
    const periodic_cell *cell = &load->scene->surfaces.cell;
    size_t typed = obstacle->copy_count;
    size_t capacity = typed;
    for (size_t i = 0; i < typed * (size_t)cell->image_count; i++) {
        vec2 copy = add(obstacle->copies[i % typed], cell->images[i / typed]);
        if (!is_in_reach(cell, room, (box){add(bounds.low, copy), add(bounds.high, copy)}) ||
            has_copy(obstacle, copy, GLUE_MISFIT * cell->width)) {
            continue;
        }
        if (!count_edges(load, field_at(&load->root, "obstacles"),
                         (double)shape_edge_count(obstacle))) {
            return false;
        }
        if (!array_reserve(obstacle->copies, capacity, obstacle->copy_count + 1)) {
            return out_of_memory(load->error);
        }
        obstacle->copies[obstacle->copy_count++] = copy;
        obstacle->image_count++;
    }
    return true;
}

static bool repeat_obstacle(loader *load, shape *obstacle, box room) {
    if (obstacle->center_x.rate != 0 || obstacle->center_y.rate != 0) {
        return report(load->error, CAROM_BAD_INPUT,
                      "%s: in a periodic room, an obstacle cannot drift steadily out of its cell",
                      obstacle->origin);
    }
    layout layout;
    bool ok = layout_fill(&layout, obstacle, load->scene->functions, load->error);
    if (ok) {
        const periodic_cell *cell = &load->scene->surfaces.cell;
        bool wanders = shape_drifts(obstacle) || shape_resizes(obstacle) || layout.deforms;
        box bounds = wanders ? box_about(box_middle(room), 2 * box_longer_side(room))
                     : shape_turns(obstacle)
                         ? box_about(layout.placement.shift, layout.placement.scale * layout.reach)
                         : placed_bounds(obstacle, layout.points, &layout.placement);
        ok = add_images(load, obstacle, room,
                        box_padded(bounds, cell->largest_radius + GLUE_MISFIT * cell->width));
    }
    layout_release(&layout);
    return ok;
}

static bool make_cell(loader *load, shape *room, const layout *layout) {
    carom_scene *scene = load->scene;
    if (!glue_pairs(load, room, layout)) {
        return false;
    }
    periodic_cell *cell = &scene->surfaces.cell;
    list_images(cell);
    for (size_t i = 0; i < load->group_count; i++) {
        cell->largest_radius = greater(cell->largest_radius, load->groups[i].model.radius);
    }
    bool ok = !scene->has_discs || check_discs(load, room, layout);
    box bounds = placed_bounds(room, layout->points, &layout->placement);
    for (shape *other = room + 1; ok && other < scene->shapes + scene->shape_count; other++) {
        ok = other->kind == SHAPE_LINE
                 ? refuse(load, "a periodic room does not go with endless walls; use a segment")
                 : repeat_obstacle(load, other, bounds);
    }
    return ok;
}

bool glue_edges(loader *load) {
    shape *room = load->scene->shapes;
    bool is_periodic = false;
    for (size_t i = 0; scene_has_room(load->scene) && i < shape_edge_count(room); i++) {
        is_periodic |= is_glued(load, room, i);
    }
    if (!is_periodic) {
        return true;
    }
    if (shape_moves(room)) {
        return refuse(load, "a periodic room must stand still");
    }
    layout layout;
    bool ok = layout_fill(&layout, room, load->scene->functions, load->error) &&
              make_cell(load, room, &layout);
    layout_release(&layout);
    return ok;
}
