#include "solvers/flight/workspace.h"

#include "base/error.h"
#include "solvers/flight/contacts.h"
#include "solvers/flight/gap.h"
#include "solvers/flight/stepper.h"
#include "solvers/flight/taylor.h"
#include "solvers/flight/variation.h"
#include "solvers/flight/varying.h"

#include <stdlib.h>

// Returns the most walls that a region has.
static int survey_walls(workspace *workspace) {
    const world *world = workspace->world;
    workspace->fast_paths = fast_paths_for(workspace->scene);
    if (workspace->observer.on_event || workspace->observer.on_flight) {
        workspace->fast_paths &=
            ~(unsigned)(FAST_RAY_LOOP | FAST_CONVEX_LOOP | FAST_PLAIN_BOUNCES | FAST_CIRCLE_LOOP);
    }
    if (world->bounds.low.x <= world->bounds.high.x) {
        workspace->middle = box_middle(world->bounds);
    }
    for (int i = 0; i < world->body_count; i++) {
        workspace->has_mirrors |=
            world->bodies[i].endless_count + world->bodies[i].finite_count > 0;
    }
    for (int i = 0; scene_is_periodic(workspace->scene) && i < world->wall_count; i++) {
        if (is_met_by_centre(workspace->scene, &world->walls[i]) &&
            wall_is_straight(&world->walls[i])) {
            workspace->glued[workspace->glued_count++] = i;
        }
    }
    int most = 0;
    for (int i = 0; i < world->region_count; i++) {
        const region *region = &world->regions[i];
        most = region->wall_count > most ? region->wall_count : most;
        workspace->deforms |= region->deforms && !region->is_plain_sum;
    }
    return most;
}

static bool list_mirrors(workspace *workspace) {
    const body *still = &workspace->world->bodies[STILL_BODY];
    int first = still->first_wall + still->watched_count;
    int count = still->endless_count + (still->index ? 0 : still->finite_count);
    workspace->lines = calloc((size_t)count / 2 + 1, sizeof *workspace->lines);
    workspace->arcs = calloc((size_t)count + 1, sizeof *workspace->arcs);
    workspace->ellipses = calloc((size_t)count + 1, sizeof *workspace->ellipses);
    workspace->chords = calloc((size_t)count + 1, sizeof *workspace->chords);
    if (!workspace->lines || !workspace->arcs || !workspace->ellipses || !workspace->chords) {
        return false;
    }
    for (int i = first, lines = 0; i < first + count; i++) {
        const wall *wall = &workspace->world->walls[i];
        if (wall_is_elliptic(wall)) {
            workspace->ellipses[workspace->ellipse_count++] = (listed_ellipse){ellipse_of(wall), i};
            i += QUARTERS - 1;
            continue;
        }
        if (wall->kind == WALL_CURVE) {
            workspace->chords[workspace->chord_count++] = curve_chord_of(wall, i);
            continue;
        }
        if (is_met_by_centre(workspace->scene, wall)) {
            continue;
        }
        if (!wall_is_straight(wall)) {
            workspace->arcs[workspace->arc_count++] = i;
            continue;
        }
        workspace->has_backs |= !acts_endless(workspace->world, wall);
        line_pair *pair = &workspace->lines[lines / 2];
        for (int lane = lines % 2; lane < 2; lane++) {
            pair->normal_x[lane] = wall->normal.x;
            pair->normal_y[lane] = wall->normal.y;
            pair->offset[lane] = wall->offset;
            pair->is_endless[lane] = acts_endless(workspace->world, wall) ? INFINITY : 0;
            pair->from[lane] = cross(wall->from, wall->normal) - pair->is_endless[lane];
            pair->to[lane] = cross(wall->to, wall->normal) + pair->is_endless[lane];
            pair->wall[lane] = i;
        }
        workspace->pair_count = lines++ / 2 + 1;
    }
    return true;
}

static bool list_corners(workspace *workspace) {
    const world *world = workspace->world;
    int count = workspace->world->convex_edges;
    if (!takes(workspace, FAST_BISECTION)) {
        return true;
    }
    workspace->corners = calloc(2 * (size_t)count, sizeof *workspace->corners);
    for (int i = 0; workspace->corners && i < 2 * count; i++) {
        workspace->corners[i] = world->walls[i % count].from;
    }
    return workspace->corners != NULL;
}

workspace *workspace_create(const carom_scene *scene, solver_kind solver,
                            const carom_observer *observer, bool measures_path,
                            carom_error *error) {
    workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace) {
        out_of_memory(error);
        return NULL;
    }
    workspace->scene = scene;
    workspace->world = scene->world;
    workspace->observer = observer ? *observer : (carom_observer){0};
    workspace->steps = solver_is_stepper(solver);
    workspace->measures_path = measures_path;
    size_t walls = (size_t)survey_walls(workspace) + 1;
    varying_survey(workspace);
    workspace->wall_depths = calloc(walls, sizeof *workspace->wall_depths);
    workspace->term_depths = calloc(2 * walls, sizeof *workspace->term_depths);
    workspace->depth_values = calloc(3 * walls, sizeof *workspace->depth_values);
    workspace->wall_weights = calloc(walls, sizeof *workspace->wall_weights);
    workspace->term_list = calloc(2 * walls + 1, sizeof *workspace->term_list);
    workspace->terms = calloc(2 * walls, sizeof *workspace->terms);
    workspace->pruner = pruner_create((int)walls);
    workspace->handover = calloc(walls > 1 ? (size_t)scene->world->wall_count : 1, sizeof(int));
    workspace->stepper = stepper_create(solver, scene->tolerance, field_dissipates(&scene->field));
    workspace->taylor = taylor_create(scene, solver);
    workspace->kinematics = kinematics_create(scene->world, error);
    if (!workspace->wall_depths || !workspace->term_depths || !workspace->depth_values ||
        !workspace->wall_weights || !workspace->term_list || !workspace->terms ||
        !workspace->pruner || !workspace->handover || !workspace->stepper || !workspace->taylor ||
        !workspace->kinematics || !list_mirrors(workspace) || !list_corners(workspace)) {
        workspace_destroy(workspace);
        out_of_memory(error);
        return NULL;
    }
    return workspace;
}

void workspace_destroy(workspace *workspace) {
    if (!workspace) {
        return;
    }
    kinematics_destroy(workspace->kinematics);
    stepper_destroy(workspace->stepper);
    taylor_destroy(workspace->taylor);
    variation_stepper_destroy(workspace->variation_stepper);
    free(workspace->wall_depths);
    free(workspace->term_depths);
    free(workspace->depth_values);
    free(workspace->wall_weights);
    free(workspace->term_list);
    free(workspace->terms);
    pruner_destroy(workspace->pruner);
    free(workspace->handover);
    free(workspace->lines);
    free(workspace->arcs);
    free(workspace->ellipses);
    free(workspace->chords);
    free(workspace->corners);
    free(workspace);
}

void workspace_copy_counts(workspace *copy, const workspace *original) {
    copy->tally = original->tally;
    copy->flights = original->flights;
}

workspace_tally *workspace_counts(workspace *workspace) {
    return &workspace->tally;
}

void workspace_count_labels(workspace *workspace, label_tally *labels) {
    workspace->labels = labels;
}
