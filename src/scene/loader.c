// The order of the steps from a draft to a scene.
#include "scene/loader.h"

#include "base/c_locale.h"
#include "geometry/outline.h"
#include "scene/controls.h"
#include "scene/words.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

bool note_file(loader *load, const char *path) {
    carom_scene *scene = load->scene;
    if (!array_reserve(scene->files, load->file_capacity, scene->file_count + 1)) {
        return out_of_memory(load->error);
    }
    scene->files[scene->file_count] = strdup(path);
    return scene->files[scene->file_count++] || out_of_memory(load->error);
}

bool make_world(loader *load) {
    carom_scene *scene = load->scene;
    world_plan plan = {.shapes = scene->shapes,
                       .shape_count = scene->shape_count,
                       .functions = scene->functions,
                       .function_count = scene->function_count,
                       .time_scale = waveforms_time_scale(scene->functions, scene->function_count,
                                                          scene->length / scene->speed),
                       .length = scene->length,
                       .start = scene->start,
                       .has_discs = scene->has_discs};
    kinematics_destroy(load->kinematics);
    world_destroy(scene->world);
    scene->world = world_create(&plan, load->error);
    load->kinematics = scene->world ? kinematics_create(scene->world, load->error) : NULL;
    scene->has_jacobi =
        scene->world && scene->world->spins_uniformly && !scene->surfaces.is_random &&
        !surfaces_include(&scene->surfaces, SURFACE_ABSORB) && !field_dissipates(&scene->field) &&
        field_is_central(&scene->field, scene->world->pivot, load->survey.bounds);
    return load->kinematics;
}

static bool prepare_outlines(const loader *load) {
    const carom_scene *scene = load->scene;
    bool ok = true;
    for (shape *shape = scene->shapes; ok && shape < scene->shapes + scene->shape_count; shape++) {
        ok = (shape->kind != SHAPE_OUTLINE && shape->kind != SHAPE_SEGMENT) ||
             outline_prepare(shape, scene->functions, scene->length / scene->speed, load->error);
    }
    return ok;
}

// Whether a force changes within a flight, other than in a slide.
static bool has_varying_forces(const carom_scene *scene) {
    const world *world = scene->world;
    bool varies = !field_is_uniform(&scene->field) || world_has_springs(world);
    for (const wall *wall = world->walls; wall < world->walls + world->wall_count; wall++) {
        varies |= wall->region >= 0 && (wall->body != STILL_BODY || !wall_is_straight(wall));
    }
    return varies;
}

// A GSL stepper would take many steps for such a force, so it is not the default there.
static bool settle_solver(const loader *load) {
    carom_scene *scene = load->scene;
    if (!scene->solver_is_named && has_varying_forces(scene)) {
        scene->solver = scene_lacks_closed_form(scene) ? SOLVER_TAYLOR : SOLVER_EXACT;
    }
    const char *lack = scene->solver == SOLVER_EXACT ? scene_lacks_closed_form(scene) : NULL;
    return !lack || complain(field_at(&load->root, "solver"),
                             "exact has no closed form for this scene, since %s; use taylor", lack);
}

// The scales come before the walls are held still, so that both forms of a scene share them.
static bool fill_scene(loader *load) {
    const carom_draft *draft = load->reading.draft;
    if ((draft->is_file && !note_file(load, draft->origin)) || !read_settings(load) ||
        !read_shapes(load) || !read_balls(load) || !read_picture(load) || !measure_scales(load)) {
        return false;
    }
    load->bounds_energy = bounds_energy(load);
    if (load->is_still) {
        hold_still(load);
    }
    if (!prepare_outlines(load) || !check_restitution(load) || !settle_surfaces(load) ||
        !settle_stiffness(load) || !settle_solver(load) || !settle_time(load) ||
        !check_functions(load) || !seal_joints(load)) {
        return false;
    }
    if (scene_has_room(load->scene)) {
        load->scene->room =
            (room_facts){shape_typed_count(load->scene->shapes),
                         kinematics_area(load->kinematics, 0, 0) - load->survey.area};
    }
    control_list controls;
    return place_balls(load) && (!field_at(&load->root, "controls").node ||
                                 read_controls(&load->root, load->scene, &controls));
}

carom_scene *carom_scene_create(const carom_draft *draft, carom_error *error) {
    if (!is_given(draft, "draft", error)) {
        return NULL;
    }
    carom_error cause = {CAROM_OK, ""};
    loader load = {.reading = {.draft = draft, .error = &cause},
                   .root = {.node = &draft->root, .reading = &load.reading},
                   .scene = calloc(1, sizeof(carom_scene)),
                   .error = &cause};
    locale_t callers = c_locale_enter();
    bool ok = load.scene ? fill_scene(&load) : out_of_memory(&cause);
    c_locale_leave(callers);
    tdestroy(load.known_functions, free);
    tdestroy(load.known_ball_labels, free);
    tdestroy(load.known_wall_labels, free);
    kinematics_destroy(load.kinematics);
    free(load.groups);
    if (ok) {
        return load.scene;
    }
    carom_scene_destroy(load.scene);
    make_printable(cause.message);
    if (error) {
        *error = cause;
    }
    return NULL;
}

carom_scene *carom_scene_load(const char *name, carom_error *error) {
    carom_draft *draft = carom_draft_load(name, error);
    carom_scene *scene = draft ? carom_scene_create(draft, error) : NULL;
    carom_draft_destroy(draft);
    return scene;
}
