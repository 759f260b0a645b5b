// What a finished scene tells of itself.
#include "scene/scene.h"

#include "base/error.h"
#include "physics/ledger.h"
#include "physics/wall_potential.h"
#include "scene/keys.h"

#include <stdlib.h>

const char *solver_name(solver_kind solver) {
    return solver_names[solver];
}

const char *scene_lacks_closed_form(const carom_scene *scene) {
    const world *world = scene->world;
    if (scene->field.potential) {
        return "it has a potential";
    }
    if (scene->field.friction > 0 && (field_has_potential(&scene->field) || world->region_count)) {
        return "friction acts together with gravity or a soft wall";
    }
    for (int i = 0; i < world->wall_count; i++) {
        const wall *wall = &world->walls[i];
        const body *body = &world->bodies[wall->body];
        if (wall->region < 0) {
            continue;
        }
        if (scene->shapes[world->regions[wall->region].shape].kind == SHAPE_CIRCLE) {
            return "a soft wall is curved";
        }
        double exponent = region_exponent(world, &world->regions[wall->region]);
        if (exponent != 1 && (exponent != 2 || wall->body != STILL_BODY)) {
            return exponent == 2 ? "a soft wall with an exponent of 2 moves"
                                 : "a soft wall's exponent is neither 1 nor 2";
        }
        if (wall->body != STILL_BODY && !body->is_uniform) {
            return "a soft wall moves other than by steady drift, spin or shrinking";
        }
    }
    return NULL;
}

static const char *const stiffness_reasons[] = {
    [STIFFNESS_NAMED] = "as the scene names it",
    [STIFFNESS_MIXED] = "that of the first soft shape; others differ or are mirrors",
    [STIFFNESS_SEALED] = "as named; shapes that touch are sunk into each other to seal the joint",
    [SOFT_LONE_ROOM] = "auto: a lone convex room that cannot heat a ball is soft, and firm",
    [SOFT_BOUND_STATE] = "auto: a ball starts beyond some walls, so those are soft and pull it in",
    [SOFT_FOR_EXPONENT] = "auto: soft and firm, since the scene gives the walls an exponent",
    [HARD_ALWAYS] = "segments, arcs and curves are mirrors, whatever is named",
    [HARD_FOR_SURFACES] = "a wall with a surface or a restitution of its own is hard",
    [HARD_FOR_RELAX] = "auto: mirrors, since the solver is relax",
    [HARD_FOR_RESTITUTION] = "auto: mirrors, since a soft wall cannot take energy",
    [HARD_FOR_DISCS] = "auto: mirrors, since the balls are discs",
    [HARD_FOR_SHAPES] = "auto: mirrors, so that no ball passes an obstacle, a wall or a joint",
    [HARD_FOR_CURVES] = "auto: a mirror, since the room is curved",
    [HARD_FOR_EDGES] = "auto: a mirror, since the room has many edges",
    [HARD_FOR_MOTION] = "auto: a mirror, since the room's motion can heat a ball without limit",
    [HARD_FOR_CORNERS] = "auto: a mirror, so that no ball cuts a corner that juts into the room",
};

bool scene_check_chaos_is_its_own(const carom_scene *scene, const char *wanted,
                                  carom_error *error) {
    return scene->stiffness_reason != SOFT_LONE_ROOM ||
           report(error, CAROM_BAD_INPUT,
                  "%s: its %s come from its soft corners and depend wholly on the stiffness, which "
                  "the scene does not name; set stiffness to a number, or to hard for mirrors",
                  scene->shapes[0].origin, wanted);
}

const char *scene_method(const carom_scene *scene, solver_kind solver, bool has_stepped) {
    if (solver == SOLVER_RELAX) {
        return "time steps for every ball";
    }
    if (has_stepped) {
        return "from event to event, with the time steps of relax while balls stayed in contact";
    }
    if (!field_is_uniform(&scene->field) && scene_lacks_closed_form(scene)) {
        return solver == SOLVER_TAYLOR ? "from event to event by Taylor series"
                                       : "stepped from event to event";
    }
    if (isinf(scene->stiffness)) {
        return "from event to event in closed form; a stepper serves only for sliding on curves";
    }
    return solver == SOLVER_TAYLOR
               ? "by Taylor series inside soft walls, in closed form between them"
           : solver == SOLVER_EXACT ? "from event to event in closed form"
                                    : "stepped inside soft walls, in closed form between them";
}

bool scenes_start_alike(const carom_scene *a, const carom_scene *b) {
    bool alike = a->ball_count == b->ball_count;
    for (size_t i = 0; alike && i < a->ball_count; i++) {
        alike = same_point(a->balls[i].position, b->balls[i].position) &&
                same_point(a->balls[i].velocity, b->balls[i].velocity);
    }
    return alike;
}

const scene_group *scene_group_of(const carom_scene *scene, size_t ball) {
    const scene_group *first = scene->groups;
    for (size_t count = scene->group_count; count > 1; count -= count / 2) {
        first += first[count / 2].first <= ball ? count / 2 : 0;
    }
    return first;
}

static void free_texts(char **texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(texts[i]);
    }
    free(texts);
}

void carom_scene_destroy(carom_scene *scene) {
    if (!scene) {
        return;
    }
    world_destroy(scene->world);
    surfaces_release(&scene->surfaces);
    potential_destroy(scene->field.potential);
    for (size_t i = 0; i < scene->shape_count; i++) {
        free(scene->shapes[i].vertices);
        free(scene->shapes[i].copies);
        free(scene->shapes[i].origin);
    }
    for (size_t i = 0; i < scene->function_count; i++) {
        waveform_release(&scene->functions[i]);
    }
    curve_store_release(&scene->curves);
    free_texts(scene->files, scene->file_count);
    free_texts(scene->labels, scene->label_count);
    free(scene->functions);
    free(scene->shapes);
    free(scene->balls);
    free(scene->groups);
    picture_settings_release(&scene->picture);
    free(scene->title);
    free(scene);
}

carom_scene_facts carom_scene_describe(const carom_scene *scene) {
    if (!scene) {
        return (carom_scene_facts){.title = "", .solver = "", .time = NAN, .stiffness_reason = ""};
    }
    return (carom_scene_facts){.title = scene->title,
                               .solver = solver_name(scene->solver),
                               .time = scene->time,
                               .start = scene->start,
                               .stiffness = scene->stiffness,
                               .length = scene->length,
                               .speed = scene->speed,
                               .seed = scene->seed,
                               .relaxation = scene->relaxation,
                               .ball_count = scene->ball_count,
                               .walls_move = world_moves(scene->world),
                               .file_count = scene->file_count,
                               .files = (const char *const *)scene->files,
                               .stiffness_reason = stiffness_reasons[scene->stiffness_reason]};
}

double scene_wall_depth(const carom_scene *scene, double speed) {
    double energy = kinetic_energy(scene->balls[0].mass, (vec2){speed, 0});
    return wall_depth_at(scene->stiffness, scene->exponent, energy);
}
