// Filling in what the model leaves open. Each choice needs the scene as the earlier ones make it.
#include "base/error.h"
#include "base/random.h"
#include "geometry/kinematics.h"
#include "geometry/measures.h"
#include "scene/draft/draft.h"
#include "study/explore/rooms.h"

#include <inttypes.h>

static const uint64_t START_STREAM = 0x7374617274; // apart from the scene's own random numbers

#define NEAREST_START 1.2 // in radii of the room
#define FARTHEST_START 2.5

static bool has_value(const node *map, const char *key) {
    const node *item = map && map->kind == NODE_MAP ? node_find(map, key) : NULL;
    return item && item->kind != NODE_NULL;
}

static const node *ball_of(const carom_draft *draft) {
    const node *balls = node_find(&draft->root, "balls");
    return balls && balls->kind == NODE_LIST && balls->count > 0 ? &balls->items[0] : balls;
}

static bool remake_scene(room *made, carom_error *error) {
    carom_scene_destroy(made->scene);
    made->scene = carom_scene_create(made->draft, error);
    return made->scene;
}

static bool set_seed(carom_draft *draft, uint64_t seed, carom_error *error) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, seed);
    return carom_draft_set(draft, "seed", digits, error);
}

static bool check_model(const carom_scene *scene, carom_error *error) {
    if (!scene_has_room(scene) || scene->ball_count > 1) {
        return report(error, CAROM_BAD_INPUT, "an exploration needs a room and a single ball");
    }
    return scene->solver != SOLVER_RELAX ||
           report(error, CAROM_BAD_INPUT, "an exploration cannot use the relax solver");
}

// To the farthest vertex, or for a circle to the wall.
static double room_radius(const carom_scene *scene, kinematics *walls, vec2 centroid) {
    const shape *outline = &scene->shapes[0];
    double radius = outline->kind == SHAPE_CIRCLE ? scene->length / 2 : 0;
    for (size_t i = 0; outline->kind == SHAPE_OUTLINE && i < outline->vertex_count; i++) {
        radius = greater(radius, norm(sub(kinematics_vertex(walls, 0, i, 0), centroid)));
    }
    return radius;
}

// `offset` is in radii of the room.
static bool place_ball(room *made, vec2 offset, carom_error *error) {
    const carom_scene *scene = made->scene;
    shape_measures measures;
    kinematics *walls = shape_measure(&scene->shapes[0], scene->functions, &measures, error)
                            ? kinematics_create(scene->world, error)
                            : NULL;
    if (!walls) {
        return false;
    }
    double radius = room_radius(scene, walls, measures.centroid);
    kinematics_destroy(walls);
    return carom_draft_set_point(made->draft, "balls.0.position",
                                 add_times(measures.centroid, radius, offset), error);
}

// At sqrt(k L / m) a ball swings out by about the room's size L. An `auto` stiffness makes that 1.
static bool launch_ball(room *made, vec2 direction, double speed, carom_error *error) {
    const char *key = "balls.0.velocity";
    const node *root = &made->draft->root;
    if (speed == 0 &&
        (has_value(root, "stiffness") || has_value(node_find(root, "room"), "stiffness"))) {
        if (!carom_draft_set_point(made->draft, key, direction, error) ||
            !remake_scene(made, error)) {
            return false;
        }
        const carom_scene *scene = made->scene;
        double square =
            scene->stiffness * pow(scene->length, scene->exponent) / scene->balls[0].mass;
        speed = isfinite(square) ? sqrt(square) : 1;
    }
    return carom_draft_set_point(made->draft, key, times(speed > 0 ? speed : 1, direction), error);
}

static bool choose_start(room *made, const room_plan *plan, carom_error *error) {
    const carom_explore_options *options = plan->options;
    random_stream chance = random_open(made->scene->seed, START_STREAM);
    double distance = random_between(&chance, NEAREST_START, FARTHEST_START);
    vec2 bearing = random_direction(&chance);
    vec2 heading = random_direction(&chance);
    distance = options->distance > 0 ? options->distance : distance;
    const node *ball = ball_of(plan->model);
    bool is_launched =
        has_value(ball, "velocity") || has_value(ball, "speed") || has_value(ball, "direction");
    return (has_value(ball, "position") || place_ball(made, times(distance, bearing), error)) &&
           (is_launched || launch_ball(made, heading, options->speed, error)) &&
           remake_scene(made, error);
}

static double to_two_digits(double number) {
    double unit = pow(10, floor(log10(number)) - 1);
    return unit * round(number / unit);
}

static bool restore_time(carom_draft *draft, const carom_draft *model, carom_error *error) {
    node *time = node_append(&draft->root, "time");
    return (time && node_copy(time, node_find(&model->root, "time"))) || out_of_memory(error);
}

// The default time of a room that shrinks away is already nearly all that it has.
static bool choose_run(room *made, const room_plan *plan, carom_error *error) {
    const carom_scene *scene = made->scene;
    const shape *outline = &scene->shapes[0];
    bool vanishes = outline->shrink > 0 || outline->scale.rate < 0;
    made->usual_time = scene->time;
    bool ok = has_value(&plan->model->root, "time")
                  ? restore_time(made->draft, plan->model, error)
                  : carom_draft_set_number(
                        made->draft, "time",
                        vanishes ? scene->time : to_two_digits(LONGER_RUN * scene->time), error);
    return ok &&
           (scene->solver_is_named || scene_lacks_closed_form(scene) ||
            carom_draft_set(made->draft, "solver", "exact", error)) &&
           remake_scene(made, error);
}

bool room_open(room *made, const room_plan *plan, uint64_t seed, carom_error *error) {
    *made = (room){.draft = carom_draft_copy(plan->model, error)};
    bool ok = made->draft && set_seed(made->draft, seed, error) &&
              carom_draft_set(made->draft, "time", "null", error) && remake_scene(made, error) &&
              check_model(made->scene, error) && choose_start(made, plan, error) &&
              choose_run(made, plan, error);
    if (!ok) {
        room_close(made);
    }
    return ok;
}

void room_close(room *made) {
    carom_scene_destroy(made->scene);
    carom_draft_destroy(made->draft);
    *made = (room){0};
}

bool room_open_first(room *made, const room_plan *plan, carom_error *error) {
    const carom_explore_options *options = plan->options;
    if (options->count < 1 || options->count > CAROM_MOST_ROOMS) {
        return report(error, CAROM_BAD_INPUT, "the count of rooms must be from 1 to 1e6");
    }
    if (!(options->distance >= 0 && options->speed >= 0)) {
        return report(error, CAROM_BAD_INPUT, "a start's distance and speed cannot be negative");
    }
    carom_scene *model = carom_scene_create(plan->model, error);
    if (!model) {
        return false;
    }
    uint64_t seed = model->seed;
    bool has_time = model->time > 0;
    if (model->start > 0) {
        carom_scene_destroy(model);
        return report(error, CAROM_BAD_INPUT,
                      "explore makes new rooms, so its scene takes no start");
    }
    carom_scene_destroy(model);
    if (seed > (uint64_t)(INT64_MAX - SEED_STEP * options->count)) {
        return report(error, CAROM_BAD_INPUT, "an exploration's seeds must stay below 2^63");
    }
    return (has_time || report(error, CAROM_BAD_INPUT, "an exploration needs a time above 0")) &&
           room_open(made, plan, seed, error);
}
