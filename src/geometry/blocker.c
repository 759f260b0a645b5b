// Whether a ball may stand at a place.
#include "geometry/kinematics_parts.h"
#include "geometry/solids.h"

#include <float.h>

typedef struct inquiry {
    kinematics *kinematics;
    double time;
    vec2 point;
    double radius, tolerance;
    bool mirrors_only;
    int blocker;
    bool seeks_glass; // the innermost, in place of a blocker
} inquiry;

// The same question, put to one shape in its own coordinates.
typedef struct probe {
    const inquiry *inquiry;
    const shape *shape;
    const vec2 *points;
    const box_index *edges;
    pose pose;
    vec2 point;
    double distance; // to the nearest edge, among those that are near
    double too_near; // an edge within this blocks the ball on either side
    bool is_enclosed, is_blocked;
    bool is_on_opening;
} probe;

static void visit_near(const box_index *index, size_t count, box area,
                       bool (*visit)(void *context, int item), void *context) {
    if (index) {
        index_overlap(index, area, visit, context);
        return;
    }
    for (size_t i = 0; i < count && visit(context, (int)i); i++) {
    }
}

static wall edge_of(const probe *probe, int edge) {
    placement own = unmoved();
    own.time = probe->inquiry->time;
    return placed_wall(probe->shape, probe->points, edge, &own);
}

// A ball that is put somewhere may lie across an edge that lets it through.
static bool is_opening(const probe *probe, int edge) {
    return probe->inquiry->mirrors_only && surface_at(probe->shape, edge).lets_through;
}

static bool measure_edge(void *context, int edge) {
    probe *probe = context;
    wall wall = edge_of(probe, edge);
    if (is_opening(probe, edge)) {
        probe->is_on_opening |=
            probe->pose.scale * wall_distance(&wall, probe->point) <= probe->inquiry->tolerance;
        return true;
    }
    probe->distance =
        wall_distance_within(&wall, probe->point, probe->inquiry->time, probe->distance);
    return probe->distance >= probe->too_near;
}

// A point is enclosed if the chords that pass to its right and the caps that hold it are
// odd in number. One exactly on a chord counts as just to the right of it, or else just above.
static bool count_edge(void *context, int edge) {
    probe *probe = context;
    vec2 p = probe->point;
    wall wall = {.from = probe->points[edge], .to = probe->points[shape_next(probe->shape, edge)]};
    wall = probe->shape->vertices[edge].bulge != 0 ? edge_of(probe, edge) : wall;
    vec2 from = wall.from;
    vec2 to =
        probe->shape->formula ? edge_of(probe, (int)shape_next(probe->shape, edge)).from : wall.to;
    vec2 chord = sub(to, from);
    double side = cross(chord, sub(p, from));
    bool is_left = side != 0 ? side > 0 : chord.y != 0 ? chord.y < 0 : chord.x > 0;
    if ((from.y > p.y) != (to.y > p.y) && is_left == (chord.y > 0)) {
        probe->is_enclosed = !probe->is_enclosed;
    }
    probe->is_enclosed ^= wall_cap_holds(&wall, p, is_left);
    return true;
}

// Negative on the solid side. Its size is right only up to `reach`.
static double gap_of(probe *probe, double reach) {
    const shape *shape = probe->shape;
    bool is_thin = shape->is_two_sided && !probe->inquiry->seeks_glass &&
                   (!shape->is_room || probe->inquiry->mirrors_only);
    if (shape->kind == SHAPE_CIRCLE) {
        double gap = (shape->is_room ? -1 : 1) * (norm(probe->point) - shape->radius);
        return !is_thin ? gap : is_opening(probe, 0) ? reach : fabs(gap);
    }
    if (shape->kind == SHAPE_LINE) {
        return dot(edge_of(probe, 0).normal, sub(probe->point, probe->points[0]));
    }
    size_t count = shape_edge_count(shape);
    probe->distance = reach;
    probe->is_on_opening = false;
    visit_near(probe->edges, count, box_about(probe->point, reach), measure_edge, probe);
    if (shape->kind == SHAPE_SEGMENT || is_thin || probe->is_on_opening ||
        probe->distance < probe->too_near) {
        return probe->distance;
    }
    probe->is_enclosed = false;
    box ray = {probe->point, {INFINITY, probe->point.y}};
    visit_near(probe->edges, count, ray, count_edge, probe);
    return probe->is_enclosed == shape_is_free_inside(shape) ? probe->distance : -probe->distance;
}

static bool is_in_cavity(probe probe, double reach) {
    const world *world = probe.inquiry->kinematics->world;
    for (int number = probe.shape->next_cavity; number; number = probe.shape->next_cavity) {
        probe.shape = &world->plan.shapes[number];
        probe.points = world->layouts[number].points;
        probe.edges = world->solids->by_shape[number].edges;
        if (gap_of(&probe, reach) >= probe.too_near) {
            return true;
        }
    }
    return false;
}

static bool try_copy(void *context, int copy) {
    probe *probe = context;
    const inquiry *inquiry = probe->inquiry;
    vec2 offset = sub(probe->shape->copies[copy], probe->shape->copies[0]);
    double scale = fabs(probe->pose.scale);
    probe->point = pose_to_body(&probe->pose, sub(inquiry->point, offset));
    probe->too_near = (inquiry->radius - inquiry->tolerance) / scale;
    double reach = (inquiry->radius + 2 * inquiry->tolerance) / scale;
    probe->is_blocked =
        gap_of(probe, reach) < probe->too_near &&
        ((probe->shape->is_two_sided && !inquiry->seeks_glass) || !is_in_cavity(*probe, reach));
    return !probe->is_blocked;
}

// Where a copy's offset must lie for it to be near the ball.
static box offsets_near(const probe *probe, box bounds) {
    const inquiry *inquiry = probe->inquiry;
    box offsets = empty_box();
    for (int i = 0; i < 4; i++) {
        vec2 corner = {i % 2 ? bounds.high.x : bounds.low.x, i / 2 ? bounds.high.y : bounds.low.y};
        vec2 shift = sub(inquiry->point, pose_to_world(&probe->pose, corner));
        offsets = box_with(offsets, add(probe->shape->copies[0], shift));
    }
    return box_padded(offsets, inquiry->radius + inquiry->tolerance);
}

static double extent_of(const world *world, int number) {
    vec2 size = times(world->layouts[number].placement.scale,
                      box_size(world->solids->by_shape[number].bounds));
    return size.x * size.y;
}

// Whether the shape would be a better answer than the one found so far.
static bool comes_first(const inquiry *inquiry, int number) {
    const world *world = inquiry->kinematics->world;
    const shape *shape = &world->plan.shapes[number];
    int found = inquiry->blocker;
    if (inquiry->seeks_glass) {
        double lead = found < 0 ? 1 : extent_of(world, found) - extent_of(world, number);
        return shape->is_glass && !shape->is_cavity && (lead > 0 || (lead == 0 && number > found));
    }
    return (!shape->is_cavity || shape->is_two_sided) && (found < 0 || number <= found) &&
           (!inquiry->mirrors_only || shape->stiffness == INFINITY);
}

static void try_shape(inquiry *inquiry, int number) {
    const world *world = inquiry->kinematics->world;
    const shape *shape = &world->plan.shapes[number];
    if (!comes_first(inquiry, number)) {
        return;
    }
    const solid *solid = &world->solids->by_shape[number];
    probe probe = {.inquiry = inquiry,
                   .shape = shape,
                   .points = world->layouts[number].points,
                   .edges = solid->edges,
                   .pose = kinematics_shape_pose(inquiry->kinematics, number, inquiry->time)};
    box bounds = solid->bounds;
    if (world->layouts[number].deforms && inquiry->time != 0) {
        kinematics_fill_points(inquiry->kinematics, shape, inquiry->time);
        placement own = unmoved();
        own.time = inquiry->time;
        probe.points = inquiry->kinematics->points;
        probe.edges = NULL;
        bounds = placed_bounds(shape, probe.points, &own);
    }
    const box_index *copies = shape->is_room || shape->kind == SHAPE_LINE ? NULL : solid->copies;
    visit_near(copies, shape->copy_count, copies ? offsets_near(&probe, bounds) : bounds, try_copy,
               &probe);
    inquiry->blocker = probe.is_blocked ? number : inquiry->blocker;
}

static bool try_obstacle(void *context, int item) {
    inquiry *inquiry = context;
    const solids *solids = inquiry->kinematics->world->solids;
    if (inquiry->time == 0 || item >= solids->moving_count) {
        try_shape(inquiry, solids->order[solids->unbounded_count + item]);
    }
    return true;
}

int kinematics_blocker(kinematics *kinematics, double time, vec2 point, double radius,
                       bool mirrors_only) {
    const solids *solids = kinematics->world->solids;
    double tolerance =
        greater(kinematics->world->length_tolerance, 4 * DBL_EPSILON * (norm(point) + radius));
    inquiry inquiry = {kinematics, time, point, radius, tolerance, mirrors_only, -1, false};
    int unindexed = solids->unbounded_count + (time == 0 ? 0 : solids->moving_count);
    for (int i = 0; i < unindexed; i++) {
        try_shape(&inquiry, solids->order[i]);
    }
    index_overlap(solids->obstacles, box_about(point, radius), try_obstacle, &inquiry);
    return inquiry.blocker;
}

int kinematics_glass_at(kinematics *kinematics, vec2 point) {
    const world *world = kinematics->world;
    inquiry inquiry = {kinematics, 0, point, 0, world->length_tolerance, false, -1, true};
    index_overlap(world->solids->obstacles, box_about(point, 0), try_obstacle, &inquiry);
    return inquiry.blocker;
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
