// A checked scene, with every default filled in. Immutable.
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "geometry/curve_cut.h"
#include "geometry/world.h"
#include "physics/field.h"
#include "scene/surfaces.h"

#include <carom/scene.h>

typedef enum solver_kind {
    SOLVER_RK8PD,
    SOLVER_RKF45,
    SOLVER_RKCK,
    SOLVER_RK4,
    SOLVER_RK2,
    SOLVER_MSADAMS,
    SOLVER_EXACT,
    SOLVER_RELAX,
} solver_kind;

// Why the walls have the stiffness that they have. scene.c puts each into words.
typedef enum stiffness_reason {
    STIFFNESS_NAMED,
    STIFFNESS_MIXED,
    STIFFNESS_SEALED,
    SOFT_LONE_ROOM,
    SOFT_BOUND_STATE,
    SOFT_FOR_EXPONENT,
    HARD_ALWAYS,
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

typedef enum picture_theme { THEME_LIGHT, THEME_DARK } picture_theme;
typedef enum picture_frame { FRAME_LAB, FRAME_ROOM, FRAME_UNFOLDED } picture_frame;
typedef enum picture_style { STYLE_AUTO, STYLE_PATH, STYLE_DENSITY, STYLE_BALLS } picture_style;

// The scene's `picture` key. Zeroed, it leaves every choice to the drawing code.
typedef struct picture_settings {
    int width, height; // size: [width, height], in pixels
    bool has_window;   // window: [[x0, y0], [x1, y1]]
    box window;
    bool has_inset; // inset: a second, magnified window
    box inset;
    picture_theme theme;
    picture_frame frame;
    picture_style style;
    bool has_floor; // floor: the colour of the room
    uint32_t floor_rgb;
    double fps;
    double length;  // of a film, in seconds
    bool has_trail; // trail: how much scene time it shows; 0 for none, `all` is INFINITY
    double trail;
} picture_settings;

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
    size_t ball_count; // at least 1
    char **labels;     // the balls of a group share one
    size_t label_count;
    bool has_discs;
    bool has_jacobi; // the walls all spin as one, in a field that keeps E - wL
    double exponent; // of the shape that `stiffness` stands for
    surface_table surfaces;
    compartments compartments;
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

#endif
