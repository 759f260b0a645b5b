#include "scene/start/joints.h"

#include "base/tolerances.h"
#include "geometry/approach.h"
#include "geometry/layout.h"
#include "geometry/shape_outline.h"

#include <stdlib.h>

// Edges placed, over all the times looked at.
enum { MOST_PLACINGS = 100000 };

// The walls at one time.
typedef struct snapshot {
    const leak_search *search;
    double time;
    placed_edge *edges;
    box *boxes;
    size_t count;
    size_t largest;  // a shape whose edges are found by the others, and need no search of their own
    double touching; // walls this near touch
    double range;    // of the search round each edge
    double clear;    // the least gap found that is not yet a touch
    const placed_edge *edge;
    bool has_ended;
} snapshot;

double depth_behind(const wall *wall, vec2 p) {
    return wall_is_straight(wall) ? dot(wall->normal, sub(wall->from, p))
                                  : wall->side * (wall->radius - norm(sub(p, wall->center)));
}

static const shape *shape_of(const snapshot *now, const placed_edge *edge) {
    return &now->search->world->plan.shapes[edge->shape];
}

// A room and an endless wall are solid without end behind their surface.
static bool is_unbounded(const shape *shape) {
    return shape->is_room || shape->kind == SHAPE_LINE;
}

// A ball goes through a glued edge anyway, and meets the same obstacle beyond it.
static bool is_glued(const snapshot *now, const placed_edge *edge) {
    int number = surface_at(shape_of(now, edge), edge->edge).number;
    return now->search->surfaces[number].law == SURFACE_PERIODIC;
}

static bool holds_at_depth(const snapshot *now, const placed_edge *edge, vec2 p, double depth) {
    const shape *shape = shape_of(now, edge);
    wall_foot foot = wall_nearest(&edge->wall, p);
    double behind = depth_behind(&edge->wall, p);
    bool is_beside =
        !is_unbounded(shape) && norm(sub(p, foot.point)) > fabs(behind) + now->touching;
    return !is_beside && (shape->kind == SHAPE_SEGMENT || behind >= 0.9 * depth);
}

// Whether the two walls go on past their meeting, to a point that is `depth` behind both. A segment
// has no depth, so there the point lies on it.
static bool is_tight(const snapshot *now, const leak *joint) {
    bool is_swapped = shape_of(now, joint->a)->kind == SHAPE_SEGMENT;
    const placed_edge *a = is_swapped ? joint->b : joint->a;
    const placed_edge *b = is_swapped ? joint->a : joint->b;
    vec2 first = wall_normal_at(&a->wall, joint->place);
    vec2 second = wall_normal_at(&b->wall, joint->place);
    vec2 way = shape_of(now, b)->kind == SHAPE_SEGMENT ? left_of(second) : add(first, second);
    double slope = dot(way, first);
    if (fabs(slope) < RATE_NOISE) {
        return false;
    }
    vec2 core = add_times(joint->place, -joint->depth / slope, way);
    return holds_at_depth(now, a, core, joint->depth) && holds_at_depth(now, b, core, joint->depth);
}

static bool try_pair(void *context, int item) {
    snapshot *now = context;
    const leak_search *search = now->search;
    leak joint = {.a = now->edge, .b = &now->edges[item], .time = now->time};
    joint.depth = search->depths[joint.a->shape] + search->depths[joint.b->shape];
    bool is_own = joint.a->shape == joint.b->shape && joint.a->copy == joint.b->copy;
    bool is_seen = joint.b < joint.a && joint.b->shape != now->largest;
    if (is_own || is_seen || joint.depth == 0 || isinf(joint.depth) || is_glued(now, joint.a) ||
        is_glued(now, joint.b) ||
        (is_unbounded(shape_of(now, joint.a)) && is_unbounded(shape_of(now, joint.b)))) {
        return true;
    }
    approach nearest = walls_approach(&joint.a->wall, &joint.b->wall);
    joint.place = nearest.place;
    if (nearest.distance > now->touching) {
        now->clear = lesser(now->clear, nearest.distance);
    } else if (!is_tight(now, &joint)) {
        now->has_ended = !search->found(search->context, &joint);
    }
    return !now->has_ended;
}

// Endless walls are cut to the part beside the finite ones.
static void place_edges(snapshot *now) {
    const world *world = now->search->world;
    placed_edge *next = now->edges;
    box finite = empty_box();
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        const shape *shape = &world->plan.shapes[i];
        for (size_t copy = 0; copy < shape->copy_count; copy++) {
            shape_instant at = {world, now->search->kinematics, i, copy, now->time};
            for (size_t edge = 0; edge < shape_edge_count(shape); edge++, next++) {
                *next = (placed_edge){shape_wall(&at, edge), i, copy, edge};
                if (shape->kind != SHAPE_LINE) {
                    finite = box_joined(finite, wall_bounds(&next->wall));
                }
            }
        }
    }
    for (size_t i = 0; i < now->count; i++) {
        wall *wall = &now->edges[i].wall;
        if (shape_of(now, &now->edges[i])->kind == SHAPE_LINE) {
            vec2 middle = wall_nearest(wall, box_middle(finite)).point;
            vec2 half = times(box_longer_side(finite) + now->range, left_of(wall->normal));
            *wall = wall_between(add(middle, half), sub(middle, half), 0);
        }
        now->boxes[i] = wall_bounds(wall);
    }
}

static bool check_snapshot(snapshot *now) {
    place_edges(now);
    box_index *index = index_create(now->boxes, now->count);
    now->clear = now->range;
    for (size_t i = 0; index && i < now->count && !now->has_ended; i++) {
        now->edge = &now->edges[i];
        if (now->edge->shape != now->largest) {
            index_overlap(index, box_padded(now->boxes[i], now->range), try_pair, now);
        }
    }
    index_destroy(index);
    return index != NULL;
}

// A time in which no two walls close in by more than `distance`.
static double time_to_close(const snapshot *now, double distance) {
    const world *world = now->search->world;
    kinematics *kinematics = now->search->kinematics;
    double time = INFINITY;
    for (int i = 1; i < world->body_count; i++) {
        const body *body = &world->bodies[i];
        pose_bounds bounds = kinematics_bounds(kinematics, i, instant_at(now->time));
        double scale = kinematics_pose(kinematics, i, instant_at(now->time), 0).scale;
        double arm = body->edge >= 0 ? body->edge_length : world->layouts[body->shape].reach;
        arm += world->plan.shapes[body->shape].kind == SHAPE_LINE ? world->plan.length / scale : 0;
        double speed = bounds.center[0] + arm * (bounds.scale[0] + 2 * scale * bounds.angle[0]);
        time = lesser(time, lesser(bounds.span, distance / (2 * speed)));
    }
    return time;
}

bool find_leaks(const leak_search *search, double end) {
    const world *world = search->world;
    snapshot now = {
        .search = search, .largest = SIZE_MAX, .touching = TOUCHING_GAP * world->plan.length};
    size_t most = 0;
    size_t copies = 0;
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        const shape *shape = &world->plan.shapes[i];
        now.count += shape->copy_count * shape_edge_count(shape);
        copies += shape->copy_count;
        if (shape->copy_count == 1 && shape_edge_count(shape) > most) {
            most = shape_edge_count(shape);
            now.largest = i;
        }
        if (search->depths[i] > 0) {
            now.touching = lesser(now.touching, search->depths[i] / 4);
        }
    }
    now.touching = greater(now.touching, world->length_tolerance);
    bool stands = end == 0 || !world_moves(world) || world->spins_uniformly;
    now.range =
        stands ? now.touching : world->plan.length / sqrt(16 * (double)(now.count + copies));
    now.edges = calloc(now.count + 1, sizeof *now.edges);
    now.boxes = calloc(now.count + 1, sizeof *now.boxes);
    bool ok = now.edges && now.boxes;
    for (size_t work = 0; ok && !now.has_ended && now.time <= end && work < MOST_PLACINGS;
         work += now.count) {
        if (isfinite(kinematics_lifetime(search->kinematics, now.time, &(carom_error){0}))) {
            break;
        }
        ok = check_snapshot(&now);
        now.time += stands ? INFINITY : time_to_close(&now, now.clear);
    }
    free(now.edges);
    free(now.boxes);
    return ok;
}
