// The steps from a draft to a scene, and what they share. All of them need the C locale.
#ifndef SCENE_LOADER_H
#define SCENE_LOADER_H

#include "base/random.h"
#include "geometry/kinematics.h"
#include "scene/keys.h"
#include "scene/read/field.h"
#include "scene/scene.h"

// What `auto` is until the scene's scales are known.
#define AUTO_STIFFNESS 0.0

static inline bool is_soft(double stiffness) {
    return stiffness != AUTO_STIFFNESS && isfinite(stiffness);
}

typedef enum start_place {
    PLACE_GIVEN,
    PLACE_GENERIC, // a point with no position
    PLACE_SCATTERED,
} start_place;

typedef enum heading {
    HEAD_GIVEN,
    HEAD_RANDOM,
    HEAD_FAN,
} heading;

// One item of `balls`: the scene's balls `first` to first + count - 1.
typedef struct ball_group {
    field source;
    size_t first, count;
    scene_ball model; // its radius is the largest, and its mass 0 where the size decides
    double least_radius;
    start_place placement;
    heading heading;
    double speed;
    double fan_from, fan_to;
    bool has_region, is_beam;
    bool is_released; // so its balls may share their places with any others
    box region;
    vec2 beam_end; // it starts at the model's position
} ball_group;

// How many different places the scene names for a group's balls.
static inline size_t given_places(const ball_group *group) {
    return group->placement != PLACE_GIVEN ? 0 : group->is_beam ? group->count : 1;
}

// A beam includes both its ends. One of a single ball has that in its middle.
static inline vec2 given_place(const ball_group *group, size_t index) {
    if (!group->is_beam) {
        return group->model.position;
    }
    double share = group->count > 1 ? (double)index / (double)(group->count - 1) : 0.5;
    vec2 span = sub(group->beam_end, group->model.position);
    return share <= 0.5 ? add_times(group->model.position, share, span)
                        : add_times(group->beam_end, share - 1, span);
}

// What the walls measure at t = 0.
typedef struct shape_survey {
    box bounds;             // of the room, or else of all finite shapes; may be empty
    vec2 centroid;          // of the room
    double area, perimeter; // of the room, less its obstacles
    double narrowest;       // 4 area / perimeter of the thinnest shape
    double opening; // of the wedge between the endless walls; below 0 if they close round a cell
    double wall_speed;
    double pull;     // about the largest acceleration by gravity and the potential
    double collapse; // when a steadily shrinking shape is gone; INFINITY if none is
} shape_survey;

typedef struct loader {
    draft_reading reading;
    field root, balls;
    carom_scene *scene;
    carom_error *error;
    kinematics *kinematics; // of the scene's world, once it has one
    bool has_time, is_still;
    bool bounds_energy;         // of the room as typed, before it is held still
    double stiffness, exponent; // the scene-wide ones
    size_t edge_count, table_bytes, shape_capacity, function_capacity, file_capacity;
    void *known_functions, *known_ball_labels,
        *known_wall_labels; // search trees of those met so far
    ball_group *groups;
    size_t group_count;
    shape_survey survey;
} loader;

bool note_file(loader *load, const char *path);
bool make_world(loader *load); // anew, from the shapes as they are now

// read/: what the draft says.
bool read_settings(loader *load);
bool read_shapes(loader *load);
bool read_balls(loader *load);
bool read_picture(loader *load);
bool read_surfaces(loader *load, const field *item, shape *shapes, size_t count); // one item's

// Each fills the scene's last shape. The first three may add others, and then the shapes move.
bool read_form(loader *load, const field *item, shape *shape);
bool read_path(loader *load, const field *item);
bool read_outline_file(loader *load, const field *item, bool is_open);
bool read_curve(loader *load, field value, shape_form form, shape *shape);
bool read_two_points(loader *load, field value, shape_kind kind, shape *shape);

shape *add_shape(loader *load, field source); // the others may move
bool make_vertices(loader *load, field cause, shape_kind kind, size_t count, shape *shape);
bool count_edges(loader *load, field cause, double count);
int count_typed_edges(const shape *shape); // as `edges` numbers them, before any is dropped
bool add_surface(loader *load, surface made, int *number);

// Values that several keys take.
bool read_function_of_time(loader *load, field value, function_of_time *function);
bool read_stiffness(field value, double *stiffness);
bool read_exponent(field value, double *exponent);
bool read_seed(field value, uint64_t *seed);
bool read_trail(field value, bool *is_given, double *trail);
// `other_names`, which may be NULL, are what else the key accepts; they serve only as hints.
bool read_color(field value, const char *const *other_names, uint32_t *rgb);

// start/: what follows from it, in this order.
bool measure_scales(loader *load);
bool survey_motion(loader *load); // the survey's wall speed and time of collapse
bool bounds_energy(const loader *load);
void hold_still(loader *load); // fixes every function at its value for t = 0
bool check_restitution(const loader *load);
bool settle_surfaces(loader *load);
bool glue_edges(loader *load);
bool settle_stiffness(loader *load); // makes the world
bool settle_time(loader *load);
bool stop_short_of_crush(const loader *load, double *end);
bool check_functions(loader *load);
bool seal_joints(loader *load);
bool place_balls(loader *load);

// The largest of the balls' cyclotron frequencies.
double fastest_gyration(const loader *load);

static inline double function_at_start(const loader *load, function_of_time function) {
    return function_start(function, load->scene->functions);
}

static inline vec2 vertex_at_start(const loader *load, const vertex *vertex) {
    return vertex_start(vertex, load->scene->functions);
}

// The most kinetic energy that a ball brings to a wall, if none is slower than `wall_speed`.
double impact_energy(const loader *load, double wall_speed);

// A chain, an outline with bulges, or one with cavities.
bool is_always_mirror(const shape *shape);

static inline double disc_area(double radius) {
    return M_PI * radius * radius;
}

// A mass of 0 stands for the default.
static inline double mass_of(const scene_ball *ball) {
    return ball->mass > 0 ? ball->mass : ball->radius > 0 ? disc_area(ball->radius) : 1;
}

// Streams apart from those of ensembles, whose numbers count up from 2^61.
static inline random_stream shape_stream(const carom_scene *scene, size_t shape) {
    return random_open(scene->seed, (UINT64_C(1) << 62) + shape);
}

typedef enum draw { DRAW_SIZES, DRAW_PLACES, DRAW_HEADINGS, DRAW_COUNT } draw;

static inline random_stream group_stream(const loader *load, const ball_group *group, draw what) {
    uint64_t number = group->first * DRAW_COUNT + what;
    return random_open(load->scene->seed, (UINT64_C(1) << 63) + number);
}

#endif
