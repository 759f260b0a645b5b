// A checked scene, with every default filled in. Immutable.
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "geometry/curve_cut.h"
#include "geometry/world.h"
#include "physics/field.h"
#include "scene/picture.h"
#include "scene/surfaces.h"

#include <carom/scene.h>

typedef enum solver_kind {
    SOLVER_RK8PD,
    SOLVER_RKF45,
    SOLVER_RKCK,
    SOLVER_RK4,
    SOLVER_RK2,
    SOLVER_MSADAMS,
    SOLVER_TAYLOR,
    SOLVER_EXACT,
    SOLVER_RELAX,
} solver_kind;

static inline bool solver_is_stepper(solver_kind solver) {
    return solver < SOLVER_TAYLOR;
}

// Why the walls have the stiffness that they have. scene.c puts each into words.
typedef enum stiffness_reason {
    STIFFNESS_NAMED,
    STIFFNESS_MIXED,
    STIFFNESS_SEALED,
    SOFT_LONE_ROOM,
    SOFT_BOUND_STATE,
    SOFT_FOR_EXPONENT,
    HARD_ALWAYS,
    HARD_FOR_SURFACES,
    HARD_FOR_RELAX,
    HARD_FOR_RESTITUTION,
    HARD_FOR_DISCS,
    HARD_FOR_SHAPES,
    HARD_FOR_CURVES,
    HARD_FOR_EDGES,
    HARD_FOR_MOTION,
    HARD_FOR_CORNERS,
} stiffness_reason;

typedef enum coloring {
    COLOR_AUTO,
    COLOR_FIXED,
    COLOR_INITIAL, // by where the ball starts
    COLOR_RANDOM,
    COLOR_FINAL, // by where it ends
} coloring;

typedef struct scene_ball {
    vec2 position, velocity;
    double mass, radius, charge;
    uint64_t stream; // the state of its random numbers; 0 for that of the seed
    char *label;     // NULL for none
    coloring coloring;
    uint32_t rgb; // 0xRRGGBB, with COLOR_FIXED
} scene_ball;

// Its dividers are among the scene's shapes, as segments.
typedef struct compartments {
    int count; // 0 for none
    double from, to, floor, height;
} compartments;

// One item of `balls`.
typedef struct scene_group {
    size_t first, count;
    int label; // in the scene's list, or NO_LABEL
    bool is_released, has_trail;
    bool is_continued;            // the next group's balls wait in its queue
    double release, release_from; // the time between its balls, and when the first is due
    double trail;                 // as in picture_settings
} scene_group;

// What the pressure depends on.
typedef struct room_facts {
    int wall_count;      // the walls numbered below this are the room's
    double covered_area; // by obstacles
} room_facts;

struct carom_scene {
    char *title;
    char **files;
    size_t file_count;
    double start, time;  // at which a run begins and ends
    bool starts_pressed; // discs overlap slightly, as those of a saved pile do
    force_field field;
    double ball_restitution, wall_restitution;
    solver_kind solver;
    bool solver_is_named; // by the user, rather than by default
    double tolerance;
    int relaxation;
    uint64_t seed;
    double stiffness; // as in carom_scene_facts
    stiffness_reason stiffness_reason;
    double length, speed; // positive; every cutoff is a multiple of these, so units do not matter
    shape *shapes;        // the room if any, then obstacles, endless walls and dividers
    size_t shape_count;
    curve_store curves;
    waveform *functions;
    size_t function_count;
    world *world;
    scene_ball *balls;
    size_t ball_count;   // at least 1
    scene_group *groups; // in the order of their balls; none is empty
    size_t group_count;
    char **labels; // all different
    size_t label_count;
    bool has_discs, has_releases;
    bool has_jacobi; // the walls all spin as one, in a field that keeps E - wL
    double exponent; // of the shape that `stiffness` stands for
    surface_table surfaces;
    compartments compartments;
    room_facts room;
    picture_settings picture;
    unsigned fast_paths_off; // a bit for each fast_path; tests set them to get the general solver
};

const char *solver_name(solver_kind solver);

// Why `exact` cannot run the scene, or NULL if it can. It needs the equations of every
// flight to be linear. A scene that names `exact` in vain is refused when loaded.
const char *scene_lacks_closed_form(const carom_scene *scene);

// Refuses a lone room that `stiffness: auto` made soft, whose chaos is all due to that choice.
// `wanted` is what was asked for, such as "exponents" or "orbits".
bool scene_check_chaos_is_its_own(const carom_scene *scene, const char *wanted, carom_error *error);

// How `solver` moves the balls of this scene, in words. `has_stepped`: the contact solver took
// part.
const char *scene_method(const carom_scene *scene, solver_kind solver, bool has_stepped);

// Whether each ball of one has the place and the velocity that it has in the other.
bool scenes_start_alike(const carom_scene *a, const carom_scene *b);

static inline const surface *surface_of(const carom_scene *scene, const wall *wall) {
    return &scene->surfaces.items[wall->surface];
}

// NULL for none.
static inline const char *label_of(const carom_scene *scene, const wall *wall) {
    int label = surface_of(scene, wall)->label;
    return label == NO_LABEL ? NULL : scene->surfaces.labels.items[label];
}

static inline bool scene_is_periodic(const carom_scene *scene) {
    return scene->surfaces.cell.edge_count > 0;
}

// Whether no wall takes energy from a ball or gives it heat.
static inline bool scene_walls_are_elastic(const carom_scene *scene) {
    return scene->surfaces.least_restitution == 1 &&
           !surfaces_include(&scene->surfaces, SURFACE_THERMAL);
}

// The refractive index at a point: 1 outside all glass.
struct kinematics;
double scene_index_at(const carom_scene *scene, struct kinematics *kinematics, vec2 point);

// A share of the way through a run that goes on to `end`.
static inline double scene_time_at(const carom_scene *scene, double end, double share) {
    return share == 1 ? end : scene->start + share * (end - scene->start);
}

// A room is the first shape.
static inline bool scene_has_room(const carom_scene *scene) {
    return scene->shape_count > 0 && scene->shapes[0].is_room;
}

static inline bool scene_has_collisions(const carom_scene *scene) {
    return scene->has_discs && scene->ball_count > 1;
}

// Whether to expect a pile, for the default time and what is shown. No solver asks this.
static inline bool scene_suggests_pile(const carom_scene *scene) {
    return scene->solver == SOLVER_RELAX ||
           (scene_has_collisions(scene) && field_has_potential(&scene->field) &&
            lesser(scene->ball_restitution, scene->surfaces.least_restitution) < 1);
}

// How deep the first ball goes at this speed, into the shape that `stiffness` stands for.
double scene_wall_depth(const carom_scene *scene, double speed);

const scene_group *scene_group_of(const carom_scene *scene, size_t ball);

// At which a group's ball is due, counting from 0.
static inline double release_time(const scene_group *group, size_t turn) {
    return group->release_from + (double)turn * group->release;
}

#endif
