#include "solvers/flight/workspace.h"

#include "base/error.h"
#include "solvers/flight/gap.h"
#include "solvers/flight/stepper.h"

#include <stdlib.h>

static vec2 place_of(const vertex *vertex) {
    return (vec2){vertex->x.start, vertex->y.start};
}

static bool is_convex_room(const shape *shape) {
    size_t count = shape->vertex_count;
    bool is_convex = shape->is_room && shape->kind == SHAPE_OUTLINE;
    for (size_t i = 0; is_convex && i < count; i++) {
        const vertex *corner = &shape->vertices[i];
        vec2 before = sub(place_of(corner), place_of(&shape->vertices[(i + count - 1) % count]));
        vec2 after = sub(place_of(&shape->vertices[(i + 1) % count]), place_of(corner));
        is_convex = vertex_is_fixed(corner) && corner->bulge == 0 && cross(before, after) > 0;
    }
    return is_convex;
}

// Returns the most walls that a region has.
static int survey_walls(pilot *pilot) {
    const world *world = pilot->world;
    vec2 gravity = pilot->scene->gravity;
    pilot->is_still = !world_moves(world);

    pilot->has_rays = pilot->is_still && world->region_count == 0 && dot(gravity, gravity) == 0 &&
                      !pilot->observer.on_event && !pilot->observer.on_flight;
    if (world->bounds.low.x <= world->bounds.high.x) {
        pilot->middle = box_middle(world->bounds);
    }
    for (int i = 0; i < world->body_count; i++) {
        pilot->has_mirrors |= world->bodies[i].endless_count + world->bodies[i].finite_count > 0;
    }
    if (world->plan.shape_count > 0 && is_convex_room(&world->plan.shapes[0])) {
        pilot->convex_edges = (int)world->plan.shapes[0].vertex_count;
    }
    pilot->is_convex = true;
    for (size_t i = pilot->convex_edges > 0; pilot->is_convex && i < world->plan.shape_count; i++) {
        pilot->is_convex = world->plan.shapes[i].kind == SHAPE_LINE;
    }
    pilot->is_flat = pilot->is_still && pilot->is_convex && !world->bodies[STILL_BODY].index;
    int most = 0;
    for (int i = 0; i < world->region_count; i++) {
        const region *region = &world->regions[i];
        most = region->wall_count > most ? region->wall_count : most;
        pilot->deforms |= region->deforms && !region->is_plain_sum;
    }
    return most;
}

static bool list_mirrors(pilot *pilot) {
    const body *still = &pilot->world->bodies[STILL_BODY];
    int first = still->first_wall + still->watched_count;
    int count = still->endless_count + (still->index ? 0 : still->finite_count);
    pilot->lines = calloc((size_t)count / 2 + 1, sizeof *pilot->lines);
    pilot->arcs = calloc((size_t)count + 1, sizeof *pilot->arcs);
    if (!pilot->lines || !pilot->arcs) {
        return false;
    }
    for (int i = first, lines = 0; i < first + count; i++) {
        const wall *wall = &pilot->world->walls[i];
        if (wall->kind == WALL_ARC) {
            pilot->arcs[pilot->arc_count++] = i;
            continue;
        }
        pilot->has_backs |= !acts_endless(pilot, wall);
        line_pair *pair = &pilot->lines[lines / 2];
        for (int lane = lines % 2; lane < 2; lane++) {
            pair->normal_x[lane] = wall->normal.x;
            pair->normal_y[lane] = wall->normal.y;
            pair->offset[lane] = wall->offset;
            pair->is_endless[lane] = acts_endless(pilot, wall) ? INFINITY : 0;
            pair->from[lane] = cross(wall->from, wall->normal) - pair->is_endless[lane];
            pair->to[lane] = cross(wall->to, wall->normal) + pair->is_endless[lane];
            pair->wall[lane] = i;
        }
        pilot->pair_count = lines++ / 2 + 1;
    }
    return true;
}

static bool list_corners(pilot *pilot) {
    const world *world = pilot->world;
    int count = pilot->convex_edges;
    if (count == 0 || world->wall_count != count || !world->bodies[STILL_BODY].index) {
        return true;
    }
    pilot->corners = calloc(2 * (size_t)count, sizeof *pilot->corners);
    for (int i = 0; pilot->corners && i < 2 * count; i++) {
        pilot->corners[i] = world->walls[i % count].from;
    }
    return pilot->corners != NULL;
}

pilot *pilot_create(const carom_scene *scene, solver_kind solver, const carom_observer *observer,
                    bool measures_path, carom_error *error) {
    pilot *pilot = calloc(1, sizeof *pilot);
    if (!pilot) {
        out_of_memory(error);
        return NULL;
    }
    pilot->scene = scene;
    pilot->world = scene->world;
    pilot->observer = observer ? *observer : (carom_observer){0};
    pilot->is_exact = solver == SOLVER_EXACT;
    pilot->measures_path = measures_path;
    pilot->stick_height = 32 * scene->world->slack;
    size_t walls = (size_t)survey_walls(pilot) + 1;
    pilot->wall_depths = calloc(walls, sizeof *pilot->wall_depths);
    pilot->term_depths = calloc(2 * walls, sizeof *pilot->term_depths);
    pilot->depth_values = calloc(3 * walls, sizeof *pilot->depth_values);
    pilot->wall_weights = calloc(walls, sizeof *pilot->wall_weights);
    pilot->term_weights = calloc(2 * walls, sizeof *pilot->term_weights);
    pilot->terms = calloc(2 * walls, sizeof *pilot->terms);
    pilot->pruner = pruner_create((int)walls);
    pilot->handover = calloc(walls > 1 ? (size_t)scene->world->wall_count : 1, sizeof(int));
    pilot->stepper = stepper_create(solver, scene->tolerance);
    pilot->stage = stage_create(scene->world, error);
    if (!pilot->wall_depths || !pilot->term_depths || !pilot->depth_values ||
        !pilot->wall_weights || !pilot->term_weights || !pilot->terms || !pilot->pruner ||
        !pilot->handover || !pilot->stepper || !pilot->stage || !list_mirrors(pilot) ||
        !list_corners(pilot)) {
        pilot_destroy(pilot);
        out_of_memory(error);
        return NULL;
    }
    return pilot;
}

void pilot_destroy(pilot *pilot) {
    if (!pilot) {
        return;
    }
    stage_destroy(pilot->stage);
    stepper_destroy(pilot->stepper);
    free(pilot->wall_depths);
    free(pilot->term_depths);
    free(pilot->depth_values);
    free(pilot->wall_weights);
    free(pilot->term_weights);
    free(pilot->terms);
    pruner_destroy(pilot->pruner);
    free(pilot->handover);
    free(pilot->lines);
    free(pilot->arcs);
    free(pilot->corners);
    free(pilot);
}

pilot_tally *pilot_counts(pilot *pilot) {
    return &pilot->tally;
}
