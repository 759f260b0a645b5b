// Measures the shapes, has their walls built, and sorts and indexes those.
#include "geometry/world.h"

#include "base/error.h"
#include "geometry/builder.h"
#include "geometry/layout.h"
#include "geometry/outline.h"
#include "geometry/solids.h"

#include <stdlib.h>

enum { MOST_UNINDEXED = 16, MOST_UNINDEXED_BODIES = 8 };

static bool lay_out(world *world, carom_error *error) {
    world->layouts = calloc(world->plan.shape_count + 1, sizeof *world->layouts);
    if (!world->layouts) {
        return out_of_memory(error);
    }
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        const shape *shape = &world->plan.shapes[i];
        layout *layout = &world->layouts[i];
        if (!layout_fill(layout, shape, world->plan.functions, error)) {
            return false;
        }
        bool has_two_ends = shape->kind == SHAPE_LINE || shape->kind == SHAPE_SEGMENT;
        if (has_two_ends && norm(sub(layout->points[1], layout->points[0])) == 0) {
            return report(error, CAROM_BAD_INPUT, "%s: its two points are the same", shape->origin);
        }
    }
    return true;
}

static void measure(world *world) {
    double largest = 0;
    world->bounds = empty_box();
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        const shape *shape = &world->plan.shapes[i];
        const layout *layout = &world->layouts[i];
        box all = layout_bounds(layout, shape);
        world->bounds = shape->kind == SHAPE_LINE ? world->bounds : box_joined(world->bounds, all);
        largest = greater(largest, greater(box_magnitude(all), norm(layout->placement.shift)));
        for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
            wall wall = placed_wall(shape, layout->points, edge, &layout->placement);
            largest = greater(largest, wall.kind == WALL_ARC ? wall.radius : 0);
        }
    }
    world->length_tolerance = LENGTH_ROUNDING * greater(largest, world->plan.length);
}

static void find_convexity(world *world) {
    const shape *shapes = world->plan.shapes;
    if (world->plan.shape_count > 0 && shapes->is_room && !shapes->is_two_sided &&
        !shape_deforms(shapes) && is_convex_polygon(shapes, world->plan.functions)) {
        world->convex_edges = (int)shapes[0].vertex_count;
    }
    world->is_convex = true;
    for (size_t i = world->convex_edges > 0; i < world->plan.shape_count; i++) {
        world->is_convex &= shapes[i].kind == SHAPE_LINE;
    }
}

static bool spins_about(const shape *shape, const layout *layout, double spin, vec2 pivot) {
    vec2 center = add(layout->placement.shift, shape->copies[0]);
    return !layout->deforms && !shape_drifts(shape) && !shape_resizes(shape) &&
           shape->copy_count == 1 && same_point(center, pivot) &&
           (shape->kind == SHAPE_CIRCLE || (!shape->angle.function && shape->angle.rate == spin));
}

static void find_spin(world *world) {
    const shape *shapes = world->plan.shapes;
    double spin = 0;
    vec2 pivot = {0, 0};
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        if (shapes[i].angle.rate != 0 && (spin == 0 || shape_turns(&shapes[i]))) {
            spin = shapes[i].angle.rate;
            pivot = add(world->layouts[i].placement.shift, shapes[i].copies[0]);
        }
    }
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        spin = spins_about(&shapes[i], &world->layouts[i], spin, pivot) ? spin : 0;
    }
    if (spin != 0) {
        world->spins_uniformly = true;
        world->spin = spin;
        world->pivot = pivot;
    }
}

typedef enum confinement { LONE, IN_LATTICE, CONFINED, CONFINEMENTS } confinement;

static confinement confinement_of(const world *world, int number, bool confines) {
    const body *body = &world->bodies[number];
    if (number == STILL_BODY || body->only_drifts) {
        return LONE;
    }
    const shape *shape = &world->plan.shapes[body->shape];
    bool may_grow = shape->scale.function || shape->scale.rate > 0 || shape->shrink < 0;
    if (body->edge >= 0 || shape->formula || shape_drifts(shape) || may_grow) {
        return shape->copy_count > MOST_UNINDEXED_BODIES ? IN_LATTICE : LONE;
    }
    return confines && !shape->is_room && shape->kind != SHAPE_LINE ? CONFINED : LONE;
}

static bool sort_bodies(world *world) {
    int count = world->body_count;
    int tallies[CONFINEMENTS] = {0};
    for (int i = 0; i < count; i++) {
        tallies[confinement_of(world, i, true)]++;
    }
    bool confines = tallies[CONFINED] > MOST_UNINDEXED_BODIES;
    int first_confined = count - (confines ? tallies[CONFINED] : 0);
    world->unconfined_count = first_confined - 1;
    world->lone_count = world->unconfined_count - tallies[IN_LATTICE];
    body *sorted = calloc(count + 1, sizeof *sorted);
    int *places = calloc(count + 1, sizeof *places);
    bool ok = sorted && places;
    int next[CONFINEMENTS] = {0, 1 + world->lone_count, first_confined};
    for (int i = 0; ok && i < count; i++) {
        places[i] = next[confinement_of(world, i, confines)]++;
        sorted[places[i]] = world->bodies[i];
    }
    for (int i = 0; ok && i < world->wall_count; i++) {
        world->walls[i].body = places[world->walls[i].body];
    }
    free(ok ? world->bodies : sorted);
    world->bodies = ok ? sorted : world->bodies;
    free(places);
    return ok;
}

// Within a body, the watched walls come first, then the endless ones, and then the rest.
static int run_of(const world *world, const wall *wall) {
    bool is_watched = wall->region >= 0 && world->regions[wall->region].is_watched;
    return 3 * wall->body + (is_watched ? 0 : wall->kind == WALL_LINE ? 1 : 2);
}

// A counting sort.
static void place_walls(world *world, wall *sorted, int *starts) {
    for (const wall *wall = world->walls; wall < world->walls + world->wall_count; wall++) {
        starts[run_of(world, wall) + 1]++;
    }
    int *own = starts;
    for (body *body = world->bodies; body < world->bodies + world->body_count; body++, own += 3) {
        body->first_wall = own[0];
        body->watched_count = own[1];
        body->endless_count = own[2];
        body->finite_count = own[3];
        for (int i = 1; i <= 3; i++) {
            own[i] += own[i - 1];
        }
    }
    int *lists = world->region_walls;
    for (const wall *wall = world->walls; wall < world->walls + world->wall_count; wall++) {
        int place = starts[run_of(world, wall)]++;
        sorted[place] = *wall;
        if (wall->region >= 0) {
            region *region = &world->regions[wall->region];
            region->walls = region->walls ? region->walls : lists;
            *lists++ = place;
        }
    }
}

static bool sort_walls(world *world) {
    wall *sorted = calloc(world->wall_count + 1, sizeof *sorted);
    int *starts = calloc(3 * (size_t)world->body_count + 1, sizeof *starts);
    world->region_walls = calloc(world->wall_count + 1, sizeof(int));
    bool ok = sorted && starts && world->region_walls;
    if (ok) {
        place_walls(world, sorted, starts);
    }
    free(ok ? world->walls : sorted);
    world->walls = ok ? sorted : world->walls;
    free(starts);
    return ok;
}

static void find_inner_circle(const world *world, body *body) {
    const wall *walls = world->walls + body->first_wall;
    int count = body->watched_count + body->finite_count;
    if (count == 0 || body->endless_count > 0 || walls->number > 0 ||
        !world->plan.shapes->is_room || body->edge >= 0 || body_formula(world, body)) {
        return;
    }
    bool has_middle = !body->turns && body->finite_count > 0;
    body->inner_center = has_middle ? box_middle(body->bounds) : (vec2){0, 0};
    double radius = INFINITY;
    for (int i = 0; i < count; i++) {
        radius = wall_distance_within(&walls[i], body->inner_center, 0, radius);
    }
    body->inner_radius = (1 - INNER_MARGIN) * radius;
}

static bool index_body(const world *world, body *body, box *boxes) {
    const wall *walls = world->walls + body->first_wall + body->watched_count + body->endless_count;
    body->bounds = empty_box();
    for (int i = 0; i < body->finite_count; i++) {
        boxes[i] = wall_bounds(&walls[i]);
        body->bounds = box_joined(body->bounds, boxes[i]);
    }
    body->is_polygonal = true;
    for (int i = body->first_wall; &world->walls[i] < walls + body->finite_count; i++) {
        body->is_polygonal &= wall_is_straight(&world->walls[i]);
    }
    find_inner_circle(world, body);
    if (body->finite_count <= MOST_UNINDEXED || body_formula(world, body)) {
        return true;
    }
    body->index = index_create(boxes, body->finite_count);
    if (!body->index || body != &world->bodies[STILL_BODY]) {
        return body->index != NULL;
    }
    vec2 *normals = calloc(body->finite_count, sizeof *normals);
    for (int i = 0; normals && i < body->finite_count; i++) {
        normals[i] = walls[i].kind == WALL_EDGE ? walls[i].normal : (vec2){0, 0};
    }
    bool ok = normals && index_prepare_casts(body->index, boxes, normals, body->finite_count);
    free(normals);
    return ok;
}

static bool index_confined(world *world, box *boxes) {
    int first = 1 + world->unconfined_count;
    int count = world->body_count - first;
    for (int i = 0; i < count; i++) {
        const body *body = &world->bodies[first + i];
        const layout *layout = &world->layouts[body->shape];
        boxes[i] = box_about(add(layout->placement.shift, body->copy),
                             layout->placement.scale * layout->reach + 4 * world->length_tolerance);
    }
    world->confined = count ? index_create(boxes, count) : NULL;
    return world->confined || count == 0;
}

static bool index_lattices(world *world, box *boxes) {
    world->lattices = calloc(world->plan.shape_count + 1, sizeof *world->lattices);
    bool ok = world->lattices != NULL;
    for (int first = 1 + world->lone_count, end = first; ok && first <= world->unconfined_count;
         first = end) {
        int number = world->bodies[first].shape;
        while (end <= world->unconfined_count && world->bodies[end].shape == number) {
            end++;
        }
        const shape *shape = &world->plan.shapes[number];
        int bodies_a_copy = (end - first) / (int)shape->copy_count;
        for (size_t i = 0; i < shape->copy_count; i++) {
            boxes[i] = box_about(sub(shape->copies[i], shape->copies[0]), 0);
        }
        moving_lattice *made = &world->lattices[world->lattice_count++];
        *made = (moving_lattice){first, bodies_a_copy, index_create(boxes, shape->copy_count)};
        ok = made->copies != NULL;
    }
    return ok;
}

static bool index_all(world *world) {
    box *boxes = calloc(world->wall_count + 1, sizeof *boxes);
    bool ok = boxes && index_confined(world, boxes) && index_lattices(world, boxes);
    for (int i = 0; ok && i < world->body_count; i++) {
        ok = index_body(world, &world->bodies[i], boxes);
    }
    free(boxes);
    world->solids = ok ? solids_create(world) : NULL;
    return world->solids != NULL;
}

world *world_create(const world_plan *plan, carom_error *error) {
    world *world = calloc(1, sizeof *world);
    if (!world) {
        out_of_memory(error);
        return NULL;
    }
    world->plan = *plan;
    if (lay_out(world, error)) {
        measure(world);
        find_spin(world);
        find_convexity(world);
        if (build_walls(world) && sort_bodies(world) && sort_walls(world) && index_all(world)) {
            return world;
        }
        out_of_memory(error);
    }
    world_destroy(world);
    return NULL;
}

void world_destroy(world *world) {
    if (!world) {
        return;
    }
    for (int i = 0; i < world->body_count; i++) {
        index_destroy(world->bodies[i].index);
    }
    for (int i = 0; i < world->region_count; i++) {
        if (i == 0 || world->regions[i].shape != world->regions[i - 1].shape) {
            free((void *)world->regions[i].terms);
        }
    }
    free(world->region_walls);
    for (size_t i = 0; world->layouts && i < world->plan.shape_count; i++) {
        layout_release(&world->layouts[i]);
    }
    solids_destroy(world->solids, world->plan.shape_count);
    index_destroy(world->confined);
    for (int i = 0; i < world->lattice_count; i++) {
        index_destroy(world->lattices[i].copies);
    }
    free(world->lattices);
    free(world->layouts);
    free(world->walls);
    free(world->bodies);
    free(world->regions);
    free(world);
}
