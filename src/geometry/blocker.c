// Whether a ball may stand at a place.
#include "geometry/kinematics_parts.h"
#include "geometry/solids.h"

#include <float.h>

typedef struct place_query {
    kinematics *kinematics;
    double time;
    vec2 point;
    double radius, tolerance;
    bool mirrors_only;
    int blocker;
    bool seeks_glass; // the innermost, in place of a blocker
} place_query;

// The same question, put to one shape in its own coordinates.
typedef struct shape_query {
    const place_query *query;
    const shape *shape;
    const vec2 *points;
    const box_index *edges;
    pose pose;
    vec2 point;
    double distance; // to the nearest edge, among those that are near
    double too_near; // an edge within this blocks the ball on either side
    bool is_enclosed, is_blocked;
    bool is_on_opening;
} shape_query;

static void visit_near(const box_index *index, size_t count, box area,
                       bool (*visit)(void *context, int item), void *context) {
    if (index) {
        index_overlap(index, area, visit, context);
        return;
    }
    for (size_t i = 0; i < count && visit(context, (int)i); i++) {
    }
}

static wall edge_of(const shape_query *local, int edge) {
    return own_wall(local->shape, local->points, edge, local->query->time);
}

// A ball that is put somewhere may lie across an edge that lets it through.
static bool is_opening(const shape_query *local, int edge) {
    return local->query->mirrors_only && surface_at(local->shape, edge).lets_through;
}

static bool measure_edge(void *context, int edge) {
    shape_query *local = context;
    wall wall = edge_of(local, edge);
    if (is_opening(local, edge)) {
        local->is_on_opening |=
            local->pose.scale * wall_distance(&wall, local->point) <= local->query->tolerance;
        return true;
    }
    local->distance =
        wall_distance_within(&wall, local->point, local->query->time, local->distance);
    return local->distance >= local->too_near;
}

// A point is enclosed if the chords that pass to its right and the caps that hold it are
// odd in number. One exactly on a chord counts as just to the right of it, or else just above.
static bool count_edge(void *context, int edge) {
    shape_query *local = context;
    vec2 p = local->point;
    wall wall = {.from = local->points[edge], .to = local->points[shape_next(local->shape, edge)]};
    wall = local->shape->vertices[edge].bulge != 0 ? edge_of(local, edge) : wall;
    vec2 from = wall.from;
    vec2 to =
        local->shape->formula ? edge_of(local, (int)shape_next(local->shape, edge)).from : wall.to;
    vec2 chord = sub(to, from);
    double side = cross(chord, sub(p, from));
    bool is_left = side != 0 ? side > 0 : chord.y != 0 ? chord.y < 0 : chord.x > 0;
    if ((from.y > p.y) != (to.y > p.y) && is_left == (chord.y > 0)) {
        local->is_enclosed = !local->is_enclosed;
    }
    local->is_enclosed ^= wall_cap_holds(&wall, p, is_left);
    return true;
}

// Negative on the solid side. Its size is right only up to `reach`.
static double gap_of(shape_query *local, double reach) {
    const shape *shape = local->shape;
    bool is_thin = shape->is_two_sided && !local->query->seeks_glass &&
                   (!shape->is_room || local->query->mirrors_only);
    if (shape->kind == SHAPE_CIRCLE) {
        double gap = (shape->is_room ? -1 : 1) * (norm(local->point) - shape->radius);
        return !is_thin ? gap : is_opening(local, 0) ? reach : fabs(gap);
    }
    if (shape->kind == SHAPE_LINE) {
        return dot(edge_of(local, 0).normal, sub(local->point, local->points[0]));
    }
    size_t count = shape_edge_count(shape);
    local->distance = reach;
    local->is_on_opening = false;
    visit_near(local->edges, count, box_about(local->point, reach), measure_edge, local);
    if (shape->kind == SHAPE_SEGMENT || is_thin || local->is_on_opening ||
        local->distance < local->too_near) {
        return local->distance;
    }
    local->is_enclosed = false;
    box ray = {local->point, {INFINITY, local->point.y}};
    visit_near(local->edges, count, ray, count_edge, local);
    return local->is_enclosed == shape_is_free_inside(shape) ? local->distance : -local->distance;
}

static bool is_in_cavity(shape_query local, double reach) {
    const world *world = local.query->kinematics->world;
    for (int number = local.shape->next_cavity; number; number = local.shape->next_cavity) {
        local.shape = &world->plan.shapes[number];
        local.points = world->layouts[number].points;
        local.edges = world->solids->by_shape[number].edges;
        if (gap_of(&local, reach) >= local.too_near) {
            return true;
        }
    }
    return false;
}

static bool try_copy(void *context, int copy) {
    shape_query *local = context;
    const place_query *query = local->query;
    vec2 offset = sub(local->shape->copies[copy], local->shape->copies[0]);
    double scale = fabs(local->pose.scale);
    local->point = pose_to_body(&local->pose, sub(query->point, offset));
    local->too_near = (query->radius - query->tolerance) / scale;
    double reach = (query->radius + 2 * query->tolerance) / scale;
    local->is_blocked =
        gap_of(local, reach) < local->too_near &&
        ((local->shape->is_two_sided && !query->seeks_glass) || !is_in_cavity(*local, reach));
    return !local->is_blocked;
}

// Where a copy's offset must lie for it to be near the ball.
static box offsets_near(const shape_query *local, box bounds) {
    const place_query *query = local->query;
    box offsets = empty_box();
    for (int i = 0; i < 4; i++) {
        vec2 corner = {i % 2 ? bounds.high.x : bounds.low.x, i / 2 ? bounds.high.y : bounds.low.y};
        vec2 shift = sub(query->point, pose_to_world(&local->pose, corner));
        offsets = box_with(offsets, add(local->shape->copies[0], shift));
    }
    return box_padded(offsets, query->radius + query->tolerance);
}

static double extent_of(const world *world, int number) {
    vec2 size = times(world->layouts[number].placement.scale,
                      box_size(world->solids->by_shape[number].bounds));
    return size.x * size.y;
}

// Whether the shape would be a better answer than the one found so far.
static bool comes_first(const place_query *query, int number) {
    const world *world = query->kinematics->world;
    const shape *shape = &world->plan.shapes[number];
    int found = query->blocker;
    if (query->seeks_glass) {
        double lead = found < 0 ? 1 : extent_of(world, found) - extent_of(world, number);
        return shape->is_glass && !shape->is_cavity && (lead > 0 || (lead == 0 && number > found));
    }
    return (!shape->is_cavity || shape->is_two_sided) && (found < 0 || number <= found) &&
           (!query->mirrors_only || shape->stiffness == INFINITY);
}

static void try_shape(place_query *query, int number) {
    const world *world = query->kinematics->world;
    const shape *shape = &world->plan.shapes[number];
    if (!comes_first(query, number)) {
        return;
    }
    const solid *solid = &world->solids->by_shape[number];
    shape_query local = {.query = query,
                         .shape = shape,
                         .points = world->layouts[number].points,
                         .edges = solid->edges,
                         .pose = kinematics_shape_pose(query->kinematics, number, query->time)};
    if (world->layouts[number].deforms && query->time != 0) {
        kinematics_fill_points(query->kinematics, shape, query->time);
        local.points = query->kinematics->points;
        local.edges = NULL;
    }
    box offsets = empty_box();
    if (solid->copies) {
        offsets = offsets_near(&local, local.points == world->layouts[number].points
                                           ? solid->bounds
                                           : own_bounds(shape, local.points, query->time));
    }
    visit_near(solid->copies, shape->copy_count, offsets, try_copy, &local);
    query->blocker = local.is_blocked ? number : query->blocker;
}

static bool try_obstacle(void *context, int item) {
    place_query *query = context;
    const solids *solids = query->kinematics->world->solids;
    if (query->time == 0 || item >= solids->moving_count) {
        try_shape(query, solids->order[solids->unbounded_count + item]);
    }
    return true;
}

int kinematics_blocker(kinematics *kinematics, double time, vec2 point, double radius,
                       bool mirrors_only) {
    const solids *solids = kinematics->world->solids;
    double tolerance =
        greater(kinematics->world->length_tolerance, 4 * DBL_EPSILON * (norm(point) + radius));
    place_query query = {kinematics, time, point, radius, tolerance, mirrors_only, -1, false};
    int unindexed = solids->unbounded_count + (time == 0 ? 0 : solids->moving_count);
    for (int i = 0; i < unindexed; i++) {
        try_shape(&query, solids->order[i]);
    }
    index_overlap(solids->obstacles, box_about(point, radius), try_obstacle, &query);
    return query.blocker;
}

int kinematics_glass_at(kinematics *kinematics, vec2 point) {
    const world *world = kinematics->world;
    place_query query = {kinematics, 0, point, 0, world->length_tolerance, false, -1, true};
    index_overlap(world->solids->obstacles, box_about(point, 0), try_obstacle, &query);
    return query.blocker;
}

static bool rim_is_in(kinematics *kinematics, const region *region, vec2 point, double radius) {
    for (int i = 0; i < region->wall_count; i++) {
        const wall *wall = &kinematics->world->walls[region->walls[i]];
        pose pose =
            kinematics_pose(kinematics, wall->body, instant_at(kinematics->world->plan.start), 0);
        double gap = pose.scale * (dot(wall->normal, pose_to_body(&pose, point)) - wall->offset);
        kinematics->depths[i] = greater(radius - gap - kinematics->world->length_tolerance, 0);
    }
    depth_formula_choose(region->terms, region->term_count, kinematics->depths, kinematics->values,
                         kinematics->takes_second);
    return kinematics->values[region->term_count - 1] > 0;
}

bool kinematics_is_free(kinematics *kinematics, vec2 point, double radius) {
    const world *world = kinematics->world;
    bool is_free = kinematics_blocker(kinematics, world->plan.start, point, radius, false) < 0;
    for (int i = 0; is_free && radius > 0 && world->plan.has_discs && i < world->region_count;
         i++) {
        is_free = world->regions[i].is_plain_sum ||
                  !rim_is_in(kinematics, &world->regions[i], point, radius);
    }
    return is_free;
}
