// Settling `stiffness: auto`, and building the world with it.
#include "geometry/outline.h"
#include "scene/loader.h"

#include <stdlib.h>

static bool wants_mirrors(const carom_scene *scene) {
    enum { MOST_SOFT_EDGES = 64 };
    for (size_t i = 0; i < scene->shape_count; i++) {
        const shape *shape = &scene->shapes[i];
        if (shape->kind == SHAPE_CIRCLE || shape->vertex_count > MOST_SOFT_EDGES ||
            is_always_mirror(shape)) {
            return true;
        }
    }
    return scene->has_discs || scene->wall_restitution < 1 || scene->solver == SOLVER_RELAX;
}

// A ball goes m v^2 / 2k deep. Its v counts a fall through the whole scene, so this k is also at
// least a thousand times its weight.
static double firm_stiffness(const loader *load) {
    const carom_scene *scene = load->scene;
    double depth = lesser(1e-3 * scene->length, 1e-2 * load->survey.narrowest);
    double fall = 2 * norm(scene->gravity) * scene->length;
    double most = 0;
    for (size_t i = 0; i < load->group_count; i++) {
        const ball_group *group = &load->groups[i];
        double speed = greater(sqrt(group->speed * group->speed + fall), load->survey.wall_speed);
        most = greater(most, mass_of(&group->model) * speed * speed);
    }
    if (most == 0) {
        most = mass_of(&load->groups[0].model) * scene->speed * scene->speed;
    }
    return most / (2 * depth);
}

static bool make_world(loader *load) {
    carom_scene *scene = load->scene;
    world_plan plan = {.shapes = scene->shapes,
                       .shape_count = scene->shape_count,
                       .functions = scene->functions,
                       .function_count = scene->function_count,
                       .time_scale = scene->length / scene->speed,
                       .length = scene->length,
                       .has_discs = scene->has_discs};
    world_destroy(scene->world);
    scene->world = world_create(&plan, load->error);
    return scene->world;
}

// The mass of the heaviest point that starts outside the room; 0 if there is none.
static bool weigh_outsiders(const loader *load, double *mass) {
    kinematics *kinematics = kinematics_create(load->scene->world, load->error);
    if (!kinematics) {
        return false;
    }
    *mass = 0;
    for (size_t i = 0; i < load->group_count; i++) {
        const ball_group *group = &load->groups[i];
        if (group->placement == PLACE_GIVEN && group->model.radius == 0 &&
            kinematics_blocker(kinematics, 0, group->model.position, 0, false) == 0) {
            *mass = greater(*mass, mass_of(&group->model));
        }
    }
    kinematics_destroy(kinematics);
    return true;
}

static bool soften_for_outsiders(loader *load) {
    carom_scene *scene = load->scene;
    double mass = 0;
    if (!weigh_outsiders(load, &mass)) {
        return false;
    }
    if (mass == 0) {
        return true;
    }
    scene->shapes[0].stiffness = mass * scene->speed * scene->speed / scene->length;
    return make_world(load);
}

static bool check_restitution(const loader *load) {
    const carom_scene *scene = load->scene;
    for (size_t i = 0; scene->wall_restitution < 1 && i < scene->shape_count; i++) {
        if (is_soft(scene->shapes[i].stiffness)) {
            return complain(field_at(&load->root, "restitution"),
                            "a soft wall's restitution must be 1; use stiffness: hard, or "
                            "restitution: {balls: %g} for collisions alone",
                            scene->ball_restitution);
        }
    }
    return true;
}

bool build_world(loader *load) {
    carom_scene *scene = load->scene;
    for (size_t i = 0; i < scene->shape_count; i++) {
        shape *shape = &scene->shapes[i];
        if (shape->kind == SHAPE_OUTLINE &&
            !outline_prepare(shape, scene->functions, scene->length / scene->speed, load->error)) {
            return false;
        }
    }
    if (!check_restitution(load)) {
        return false;
    }
    bool may_soften = load->has_room && scene->shapes[0].stiffness == AUTO_STIFFNESS &&
                      scene->wall_restitution == 1 && scene->solver != SOLVER_RELAX;
    double chosen = wants_mirrors(scene) ? INFINITY : firm_stiffness(load);
    for (size_t i = 0; i < scene->shape_count; i++) {
        if (scene->shapes[i].stiffness == AUTO_STIFFNESS) {
            scene->shapes[i].stiffness = chosen;
        }
    }
    if (!make_world(load) || (may_soften && !soften_for_outsiders(load))) {
        return false;
    }
    scene->stiffness = scene->shape_count > 0              ? scene->shapes[0].stiffness
                       : load->stiffness == AUTO_STIFFNESS ? chosen
                                                           : load->stiffness;
    return true;
}
