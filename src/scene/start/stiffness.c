// Settling `stiffness: auto`, and building the world with it. Walls are mirrors unless softness
// cannot change where a ball gets to, or is the point of the scene.
#include "geometry/outline.h"
#include "physics/wall_potential.h"
#include "scene/loader.h"

#include <stdlib.h>

// Stands for the stiffness of a bound state until that is known.
#define SOFTENED (-1.0)

// In a steady field, a room at rest keeps E. One that spins steadily in a central one keeps E - wL.
bool bounds_energy(const loader *load) {
    const carom_scene *scene = load->scene;
    if (!scene_has_room(scene) || !field_is_steady(&scene->field)) {
        return false;
    }
    const shape *room = &scene->shapes[0];
    vec2 center = {room->center_x.start, room->center_y.start};
    return !shape_deforms(room) && !shape_drifts(room) && !shape_resizes(room) &&
           (!shape_turns(room) || (!room->angle.function &&
                                   field_is_central(&scene->field, center, load->survey.bounds)));
}

static stiffness_reason reason_for_auto(const loader *load) {
    enum { MOST_SOFT_EDGES = 64 };
    const carom_scene *scene = load->scene;
    const shape *room = &scene->shapes[0];
    return scene->solver == SOLVER_RELAX                            ? HARD_FOR_RELAX
           : scene->wall_restitution < 1                            ? HARD_FOR_RESTITUTION
           : scene->has_discs                                       ? HARD_FOR_DISCS
           : !scene_has_room(load->scene) || scene->shape_count > 1 ? HARD_FOR_SHAPES
           : room->kind != SHAPE_OUTLINE || is_always_mirror(room)  ? HARD_FOR_CURVES
           : room->vertex_count > MOST_SOFT_EDGES                   ? HARD_FOR_EDGES
           : !load->bounds_energy                                   ? HARD_FOR_MOTION
           : !is_convex_polygon(room, scene->functions)             ? HARD_FOR_CORNERS
                                                                    : SOFT_LONE_ROOM;
}

double impact_energy(const loader *load, double wall_speed) {
    const carom_scene *scene = load->scene;
    double fall = 2 * load->survey.pull * scene->length;
    double most = 0;
    for (size_t i = 0; i < load->group_count; i++) {
        const ball_group *group = &load->groups[i];
        double speed = greater(sqrt(group->speed * group->speed + fall), wall_speed);
        most = greater(most, mass_of(&group->model) * speed * speed);
    }
    return (most > 0 ? most : mass_of(&load->groups[0].model) * scene->speed * scene->speed) / 2;
}

// A ball's energy counts a fall through the whole scene, so the force that stops it at this depth
// is also at least a thousand times its weight.
static double firm_stiffness(const loader *load, double exponent) {
    double depth = lesser(1e-3 * load->scene->length, 1e-2 * load->survey.narrowest);
    return impact_energy(load, load->survey.wall_speed) / wall_energy_at(1, exponent, depth);
}

// The room, or with none the endless walls if they close round a cell.
static bool encloses(const loader *load, const shape *shape) {
    return scene_has_room(load->scene) ? shape->is_room
                                       : shape->kind == SHAPE_LINE && load->survey.opening < 0;
}

// Makes the shapes in whose solid a point starts soft, for now with any stiffness. Gives whether
// one of those that `auto` may soften holds it.
static bool soften_holders(const loader *load, const bool *may_soften, vec2 point) {
    kinematics *kinematics = load->kinematics;
    bool is_held = false;
    int holder = kinematics_blocker(kinematics, load->scene->start, point, 0, false);
    for (int tries = 0; holder >= 0 && (tries == 0 || may_soften[holder]); tries++) {
        if (may_soften[holder]) {
            load->scene->shapes[holder].stiffness = SOFTENED;
            is_held = true;
        }
        holder = kinematics_blocker(kinematics, load->scene->start, point, 0, true);
    }
    return is_held;
}

// The heaviest of the points that start in a solid sets the stiffness.
static bool soften_for_outsiders(loader *load, const bool *may_soften) {
    carom_scene *scene = load->scene;
    double mass = 0;
    for (const ball_group *group = load->groups; group < load->groups + load->group_count;
         group++) {
        for (size_t i = 0; group->model.radius == 0 && i < given_places(group); i++) {
            if (soften_holders(load, may_soften, given_place(group, i))) {
                mass = greater(mass, mass_of(&group->model));
            }
        }
    }
    if (mass == 0) {
        return true;
    }
    bool is_outside = false;
    for (const shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        is_outside |= encloses(load, shape) && shape->stiffness == SOFTENED;
    }
    for (shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        if (shape->stiffness == SOFTENED || (is_outside && encloses(load, shape))) {
            shape->stiffness =
                mass * scene->speed * scene->speed / depth_power(scene->length, shape->exponent);
        }
    }
    scene->stiffness_reason = SOFT_BOUND_STATE;
    return make_world(load);
}

bool check_restitution(const loader *load) {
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

// The first soft shape stands for the scene.
static void sum_up_stiffness(const loader *load) {
    carom_scene *scene = load->scene;
    const shape *soft = NULL;
    bool is_mixed = false;
    for (const shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        soft = !soft && is_soft(shape->stiffness) ? shape : soft;
        is_mixed |= shape->stiffness != scene->shapes[0].stiffness;
    }
    scene->stiffness = soft ? soft->stiffness : INFINITY;
    scene->exponent = soft ? soft->exponent : 1;
    if (is_mixed && scene->stiffness_reason != SOFT_BOUND_STATE) {
        scene->stiffness_reason = STIFFNESS_MIXED;
    }
}

bool settle_stiffness(loader *load) {
    carom_scene *scene = load->scene;
    stiffness_reason reason = reason_for_auto(load);
    bool *may_soften = calloc(scene->shape_count + 1, sizeof *may_soften);
    if (!may_soften) {
        return out_of_memory(load->error);
    }
    for (shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        if (shape->stiffness == AUTO_STIFFNESS) {
            // A point in a peg, a hole or among discs is more likely a mistake than a bound state.
            bool is_mistake = shape->kind == SHAPE_CIRCLE || shape->is_extra || scene->has_discs;
            may_soften[shape - scene->shapes] =
                !is_always_mirror(shape) && (encloses(load, shape) || !is_mistake);
            bool is_spring =
                shape->exponent > 1 && !is_always_mirror(shape) && scene->wall_restitution == 1;
            bool is_soft = is_spring || reason == SOFT_LONE_ROOM;
            shape->stiffness = is_soft ? firm_stiffness(load, shape->exponent) : INFINITY;
            scene->stiffness_reason =
                is_spring && reason != SOFT_LONE_ROOM ? SOFT_FOR_EXPONENT : reason;
        } else if (is_always_mirror(shape) && is_soft(load->stiffness)) {
            scene->stiffness_reason = HARD_ALWAYS;
        }
    }
    bool needs_mirrors = surfaces_include(&scene->surfaces, SURFACE_GLASS) ||
                         scene->wall_restitution < 1 || scene->solver == SOLVER_RELAX;
    bool ok = make_world(load) && (needs_mirrors || soften_for_outsiders(load, may_soften));
    free(may_soften);
    sum_up_stiffness(load);
    return ok;
}
