// Sealing the joints of soft shapes. An obstacle's side that ends at another shape's surface is
// carried on into its solid, where no free space changes. A joint that still leaks is refused.
#include "base/list.h"
#include "base/tolerances.h"
#include "geometry/measures.h"
#include "physics/wall_potential.h"
#include "scene/loader.h"
#include "scene/start/joints.h"

#include <stdlib.h>

// One end of an edge, moved on along that edge.
typedef struct extension {
    size_t shape, vertex, edge;
    vec2 shift; // in the scene's coordinates
} extension;

typedef struct sealing {
    loader *load;
    extension *extensions;
    size_t count, capacity;
    bool has_leak, ok;
} sealing;

// A ball that has met a moving wall is faster by twice its speed.
static bool measure_depths(const loader *load, double *depths, bool *may_leak) {
    const carom_scene *scene = load->scene;
    double energy = impact_energy(load, scene->speed * (load->survey.wall_speed > 0) +
                                            2 * load->survey.wall_speed);
    double smallest = INFINITY;
    for (size_t i = 0; i < load->group_count; i++) {
        smallest = lesser(smallest, load->groups[i].least_radius);
    }
    bool has_obstacle = false;
    bool is_deep = false;
    for (size_t i = 0; i < scene->shape_count; i++) {
        const shape *shape = &scene->shapes[i];
        bool is_obstacle = !shape->is_room && shape->kind != SHAPE_LINE;
        depths[i] = wall_depth_at(shape->stiffness, shape->exponent, energy);
        shape_measures size;
        if (is_obstacle && depths[i] > 0) {
            if (!shape_measure(shape, scene->functions, &size, load->error)) {
                return false;
            }
            // No convex shape is deeper than this, so it is a hill and not a wall.
            depths[i] = depths[i] < 2 * fabs(size.area) / size.perimeter ? depths[i] : INFINITY;
        }
        has_obstacle |= is_obstacle;
        // A disc's centre cannot reach a joint while its rim sinks in by less than its radius.
        is_deep |= depths[i] > smallest && isfinite(depths[i]);
    }
    *may_leak =
        has_obstacle && is_deep && (scene->shape_count > 1 || scene->shapes->copy_count > 1);
    return true;
}

// Whether the strip that the edge from `end` to `across` sweeps out is solid, in every copy.
static bool is_hidden(const sealing *work, const shape *shape, vec2 end, vec2 across, vec2 shift) {
    enum { STATIONS = 4 };
    for (size_t copy = 0; copy < shape->copy_count; copy++) {
        vec2 from = add(end, sub(shape->copies[copy], shape->copies[0]));
        for (int i = 0; i < STATIONS * STATIONS; i++) {
            int row = i / STATIONS;
            double along = 1e-3 + 0.998 * (i % STATIONS) / (STATIONS - 1);
            vec2 p =
                add_times(add_times(from, along, sub(across, end)), (row + 1.0) / STATIONS, shift);
            if (kinematics_blocker(work->load->kinematics, 0, p, 0, false) < 0) {
                return false;
            }
        }
    }
    return true;
}

// Notes the extension of `side` into `other`, if it ends there and the longer side stays hidden.
static void try_extension(sealing *work, const placed_edge *side, const wall *other,
                          const leak *joint) {
    const carom_scene *scene = work->load->scene;
    const shape *shape = &scene->shapes[side->shape];
    if (shape->is_room || shape->kind == SHAPE_LINE || !wall_is_straight(&side->wall) ||
        side->copy > 0) {
        return;
    }
    bool at_start =
        norm(sub(side->wall.from, joint->place)) < norm(sub(side->wall.to, joint->place));
    vec2 end = at_start ? side->wall.from : side->wall.to;
    vec2 way = unit(sub(end, at_start ? side->wall.to : side->wall.from));
    double slope = -dot(way, wall_normal_at(other, joint->place));
    double missing = SEAL_DEPTHS * joint->depth - depth_behind(other, end);
    if (slope < SEAL_SINE || missing <= 0) {
        return;
    }
    extension made = {side->shape, at_start ? side->edge : shape_next(shape, side->edge),
                      side->edge, times(missing / slope, way)};
    vec2 across = end;
    if (shape->kind == SHAPE_OUTLINE) {
        size_t before = shape_previous(shape, made.vertex);
        size_t neighbour = at_start ? before : shape_next(shape, made.vertex);
        across = kinematics_vertex(work->load->kinematics, (int)side->shape, neighbour, 0);
        if (shape->vertices[at_start ? before : made.vertex].bulge != 0 ||
            depth_behind(other, across) < -TOUCHING_GAP * scene->length) {
            return;
        }
    } else if (made.vertex > 0 && made.vertex + 1 < shape->vertex_count) {
        return; // only the ends of a chain can move without bending it
    }
    if (is_hidden(work, shape, end, across, made.shift)) {
        work->ok = array_reserve(work->extensions, work->capacity, work->count + 1) ||
                   out_of_memory(work->load->error);
        if (work->ok) {
            work->extensions[work->count++] = made;
        }
    }
}

static bool plan_seal(void *context, const leak *joint) {
    sealing *work = context;
    work->has_leak = true;
    if (joint->time > 0) {
        return false;
    }
    try_extension(work, joint->a, &joint->b->wall, joint);
    if (work->ok) {
        try_extension(work, joint->b, &joint->a->wall, joint);
    }
    return work->ok;
}

static int by_end(const void *a, const void *b) {
    const extension *first = a, *second = b;
    return first->shape != second->shape ? (first->shape > second->shape ? 1 : -1)
           : first->vertex != second->vertex
               ? (first->vertex > second->vertex ? 1 : -1)
               : (first->edge > second->edge) - (first->edge < second->edge);
}

// An end that meets several walls moves once, by the most that any of them asks.
static void extend(sealing *work) {
    carom_scene *scene = work->load->scene;
    qsort(work->extensions, work->count, sizeof *work->extensions, by_end);
    for (extension *each = work->extensions; each < work->extensions + work->count; each++) {
        if (each + 1 < work->extensions + work->count && by_end(each, each + 1) == 0) {
            each[1].shift = norm(each->shift) > norm(each[1].shift) ? each->shift : each[1].shift;
            continue;
        }
        pose pose = kinematics_shape_pose(work->load->kinematics, (int)each->shape, 0);
        vec2 shift = times(1 / pose.scale, unrotate(pose.turn, each->shift));
        vertex *moved = &scene->shapes[each->shape].vertices[each->vertex];
        moved->x.start += shift.x;
        moved->y.start += shift.y;
    }
    scene->stiffness_reason = STIFFNESS_SEALED;
}

static bool refuse_leak(void *context, const leak *joint) {
    sealing *work = context;
    const shape *shapes = work->load->scene->shapes;
    const placed_edge *first = joint->a->shape < joint->b->shape ? joint->a : joint->b;
    const placed_edge *second = first == joint->a ? joint->b : joint->a;
    work->ok = report(
        work->load->error, CAROM_BAD_INPUT,
        "%s: it touches %s%s near (%.6g, %.6g) at t = %.6g, and balls would pass "
        "between the two, since they sink %.2g into soft walls; use stiffness: hard, "
        "or keep the shapes apart or well overlapped",
        shapes[second->shape].origin, first->shape == second->shape ? "another copy of " : "",
        shapes[first->shape].origin, joint->place.x, joint->place.y, joint->time, joint->depth);
    return false;
}

// Gives each leak to `found`, and makes the extensions that it asks for.
static bool search_joints(loader *load, const double *depths,
                          bool (*found)(void *context, const leak *joint), bool *has_leak) {
    const carom_scene *scene = load->scene;
    sealing work = {.load = load, .ok = true};
    leak_search search = {scene->world, load->kinematics, scene->surfaces.items, depths, found,
                          &work};
    work.ok = (find_leaks(&search, scene->time) || out_of_memory(load->error)) && work.ok;
    if (work.ok && work.count > 0) {
        extend(&work);
    }
    free(work.extensions);
    *has_leak = work.has_leak;
    return work.ok && (work.count == 0 || make_world(load));
}

// In a bound state the walls are there to be passed.
bool seal_joints(loader *load) {
    const carom_scene *scene = load->scene;
    if (isinf(scene->stiffness) || scene->stiffness_reason == SOFT_BOUND_STATE) {
        return true;
    }
    double *depths = calloc(scene->shape_count, sizeof *depths);
    bool may_leak = false;
    bool ok = (depths || out_of_memory(load->error)) && measure_depths(load, depths, &may_leak) &&
              (!may_leak || search_joints(load, depths, plan_seal, &may_leak)) &&
              (!may_leak || search_joints(load, depths, refuse_leak, &may_leak));
    free(depths);
    return ok;
}
