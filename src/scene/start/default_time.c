// The default `time`: about a hundred bounces, or until the balls have left or stopped.
#include "geometry/layout.h"
#include "physics/wall_potential.h"
#include "scene/loader.h"

enum { BOUNCES = 100, OPEN_CROSSINGS = 4, SETTLING_CROSSINGS = 40, DRAG_TIMES = 7 };
enum { MOST_FORESEEN_VERTICES = 128 };

// The width of all other discs that a disc sweeps, with sqrt(2) for their own motion.
static double collision_width(const loader *load) {
    double radii = 0;
    for (size_t i = 0; i < load->group_count; i++) {
        const ball_group *group = &load->groups[i];
        radii += (double)group->count * 0.5 * (group->least_radius + group->model.radius);
    }
    return 4 * M_SQRT2 * radii * (1 - 1 / (double)load->scene->ball_count);
}

// Each hop of a dropped ball lasts e times as long as the one before, unless a wall drives it.
static double hopping_time(const loader *load) {
    const carom_scene *scene = load->scene;
    double loss = load->survey.wall_speed > 0 ? 0 : 1 - scene->surfaces.least_restitution;
    return 2 * scene->speed / (load->survey.pull * loss);
}

// Of a scene without a room. `contact` is how long a bounce takes.
static double open_time(const loader *load, double contact) {
    const carom_scene *scene = load->scene;
    double crossing = scene->length / scene->speed;
    double gravity = load->survey.pull;
    size_t lines = 0;
    for (size_t i = 0; i < scene->shape_count; i++) {
        lines += scene->shapes[i].kind == SHAPE_LINE;
    }
    if (lines > 0 && gravity > 0) {
        double flight = lines > 1 ? 2 * crossing : 2 * scene->speed / gravity;
        return lesser(BOUNCES * (flight + contact), hopping_time(load));
    }
    // A magnetic field or a potential may bring a ball back again and again.
    if (scene->field.magnetic != 0 || scene->field.potential) {
        double gyration = fastest_gyration(load);
        double radian = gyration > 0 ? lesser(1 / gyration, BOUNCES * crossing) : 0;
        return OPEN_CROSSINGS * 2 * M_PI * greater(crossing, radian);
    }
    // A ball leaves a wedge for good, and the narrower that is, the farther it first goes in.
    double narrowness = 1 / sin(lesser(greater(load->survey.opening, 0), M_PI / 2));
    return lesser(narrowness * (OPEN_CROSSINGS * crossing + contact),
                  BOUNCES * (crossing + contact));
}

// From one bounce or collision to the next.
static double room_flight_time(const loader *load) {
    const shape_survey *walls = &load->survey;
    return 1 /
           ((walls->perimeter / M_PI + collision_width(load)) / walls->area * load->scene->speed);
}

// By then friction or drag has brought a ball to rest, unless something drives it.
static double stopping_time(const loader *load) {
    const force_field *field = &load->scene->field;
    double speed = load->scene->speed;
    if (load->survey.wall_speed > 0 || !field_is_steady(field)) {
        return INFINITY;
    }
    double braking = lesser(1.1 * speed / field->friction, DRAG_TIMES / field->drag);
    return load->survey.pull > 0
               ? 4 * greater(braking, field->drag * load->scene->length / load->survey.pull)
               : braking;
}

// When a shape shrinks away or closes up, if that is steady or comes by `horizon`. Looking ahead
// costs as much as it does in the run, so many moving vertices are left to that.
static double collapse_time(const loader *load, double horizon) {
    const world *world = load->scene->world;
    size_t moving = 0;
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        moving += world->layouts[i].deforms ? world->plan.shapes[i].vertex_count : 0;
    }
    carom_error ending = {0};
    horizon = lesser(horizon, 0.95 * load->survey.collapse);
    double time = moving <= MOST_FORESEEN_VERTICES
                      ? kinematics_lifetime(load->kinematics, horizon, &ending)
                      : INFINITY;
    return ending.status == CAROM_CUT_SHORT ? time : load->survey.collapse;
}

static double default_end(const loader *load) {
    const carom_scene *scene = load->scene;
    double energy = 0.5 * mass_of(&load->groups[0].model) * scene->speed * scene->speed;
    double contact = 4 * wall_depth_at(scene->stiffness, scene->exponent, energy) / scene->speed;
    double time = scene_has_room(load->scene) ? BOUNCES * (room_flight_time(load) + contact)
                                              : open_time(load, contact);
    time = lesser(time, stopping_time(load));
    if (scene_suggests_pile(scene) && load->survey.pull > 0) {
        time = SETTLING_CROSSINGS * (scene->length / scene->speed);
    }
    double last_release = 0;
    for (const scene_group *group = scene->groups; group < scene->groups + scene->group_count;
         group++) {
        last_release = greater(last_release, release_time(group, group->count - 1) - scene->start);
    }
    time += last_release;
    time = lesser(time, 0.9 * (collapse_time(load, scene->start + 1.05 * time) - scene->start));
    return scene->start + time;
}

bool settle_time(loader *load) {
    carom_scene *scene = load->scene;
    if (load->has_time) {
        return true;
    }
    scene->time = default_end(load);
    return scene->time >= scene->start ? stop_short_of_crush(load, &scene->time)
                                       : complain(field_at(&load->root, "start"),
                                                  "a shape has shrunk away or closed up by then");
}
