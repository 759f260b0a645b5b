// The scene's own length and speed. Each is made of the scene's quantities alone, so that a
// change of units changes nothing else.
#include "geometry/measures.h"
#include "scene/caps.h"
#include "scene/loader.h"

static void survey_shape(shape_survey *walls, const shape *shape, const shape_measures *measures,
                         bool has_room) {
    double area = fabs(measures->area);
    double copies = (double)shape->copy_count;
    if (shape->is_room) {
        walls->centroid = measures->centroid;
        walls->area = area;
    } else if (shape->is_cavity) {
        walls->area += copies * area;
    } else {
        // Obstacles may overlap, or reach outside the room.
        walls->area = greater(walls->area - copies * area, 0.5 * walls->area);
    }
    walls->perimeter += copies * measures->perimeter;
    if (area > 0) {
        walls->narrowest = lesser(walls->narrowest, 4 * area / measures->perimeter);
    }
    for (size_t i = 0; (shape->is_room || !has_room) && i < shape->copy_count; i++) {
        vec2 shift = shape->copies[i];
        box copy = {add(measures->bounds.low, shift), add(measures->bounds.high, shift)};
        walls->bounds = box_joined(walls->bounds, copy);
    }
}

static bool survey_walls(loader *load) {
    const carom_scene *scene = load->scene;
    load->survey =
        (shape_survey){.bounds = empty_box(), .narrowest = INFINITY, .collapse = INFINITY};
    for (size_t i = 0; i < scene->shape_count; i++) {
        const shape *shape = &scene->shapes[i];
        shape_measures measures;
        if (shape->kind == SHAPE_LINE) {
            continue;
        }
        if (!shape_measure(shape, scene->functions, &measures, load->error)) {
            return false;
        }
        box bounds = measures.bounds;
        if (!(greater(norm(bounds.low), norm(bounds.high)) <= 4 * LARGEST_NUMBER)) {
            return report(load->error, CAROM_BAD_INPUT, "%s: reaches beyond the limit of %g",
                          shape->origin, LARGEST_NUMBER);
        }
        survey_shape(&load->survey, shape, &measures, scene_has_room(load->scene));
    }
    return true;
}

static box ball_bounds(const loader *load) {
    box bounds = empty_box();
    for (size_t i = 0; i < load->group_count; i++) {
        const ball_group *group = &load->groups[i];
        if (group->has_region) {
            bounds = box_joined(bounds, group->region);
        }
        for (size_t ball = 0; ball < given_places(group); ball++) {
            bounds = box_joined(bounds, box_about(given_place(group, ball), group->model.radius));
        }
    }
    return bounds;
}

// Without a room, the scene is what holds the obstacles, the balls and the nearest point of each
// endless wall. The points that a wall was typed with count only if there is nothing else.
static void find_open_bounds(loader *load) {
    const carom_scene *scene = load->scene;
    box bounds = box_joined(load->survey.bounds, ball_bounds(load));
    if (scene->field.potential && box_longer_side(bounds) == 0) {
        bounds = box_with(bounds, (vec2){0, 0}); // about which formulas are usually typed
    }
    bool is_empty = bounds.low.x > bounds.high.x;
    vec2 middle = box_middle(bounds);
    box typed = bounds;
    for (size_t i = 0; i < scene->shape_count; i++) {
        const shape *line = &scene->shapes[i];
        if (line->kind != SHAPE_LINE) {
            continue;
        }
        vec2 a = vertex_at_start(load, &line->vertices[0]);
        vec2 b = vertex_at_start(load, &line->vertices[1]);
        vec2 along = unit(sub(b, a));
        typed = box_with(box_with(typed, a), b);
        if (!is_empty) {
            bounds = box_with(bounds, add_times(a, dot(sub(middle, a), along), along));
        }
    }
    load->survey.bounds = box_longer_side(bounds) > 1e-6 * box_longer_side(typed) ? bounds : typed;
}

// The angle of the wedge that the endless walls leave open at t = 0. It is pi for one wall or none,
// 0 for a channel, and below 0 for a closed cell.
static double opening_angle(const loader *load) {
    vec2 first = {0, 0};
    double least = 0;
    double most = 0;
    for (size_t i = 0; i < load->scene->shape_count; i++) {
        const shape *line = &load->scene->shapes[i];
        if (line->kind == SHAPE_LINE) {
            vec2 along = unit(sub(vertex_at_start(load, &line->vertices[1]),
                                  vertex_at_start(load, &line->vertices[0])));
            first = norm(first) > 0 ? first : along;
            double turn = atan2(cross(first, along), dot(first, along));
            least = lesser(least, turn);
            most = greater(most, turn);
        }
    }
    return M_PI - (most - least);
}

static double fastest_ball(const loader *load) {
    double speed = 0;
    for (size_t i = 0; i < load->group_count; i++) {
        speed = greater(speed, load->groups[i].speed);
    }
    return speed;
}

// Where nothing moves at first, only a soft wall can set a ball going.
static double resting_speed(const loader *load) {
    const carom_scene *scene = load->scene;
    for (size_t i = 0; i < scene->shape_count; i++) {
        double stiffness = scene->shapes[i].stiffness;
        if (is_soft(stiffness)) {
            return sqrt(stiffness * pow(scene->length, scene->shapes[i].exponent) /
                        mass_of(&load->groups[0].model));
        }
    }
    return 1;
}

double fastest_gyration(const loader *load) {
    double most = 0;
    for (size_t i = 0; i < load->group_count; i++) {
        const scene_ball *ball = &load->groups[i].model;
        most = greater(most, fabs(cyclotron_frequency(load->scene->field.magnetic, ball->charge,
                                                      mass_of(ball))));
    }
    return most;
}

// What the forces that depend on its motion do to a ball at this speed.
static double moving_accel(const loader *load, double speed) {
    const force_field *field = &load->scene->field;
    return field->friction + speed * field_velocity_rate(field, fastest_gyration(load));
}

bool measure_scales(loader *load) {
    carom_scene *scene = load->scene;
    if (!survey_walls(load)) {
        return false;
    }
    if (!scene_has_room(load->scene)) {
        find_open_bounds(load);
        load->survey.opening = opening_angle(load);
    }
    double speed = greater(fastest_ball(load),
                           sqrt(2 * scene->surfaces.hottest / mass_of(&load->groups[0].model)));
    double gravity = norm(field_uniform_accel(&scene->field));
    scene->length = box_longer_side(load->survey.bounds);
    if (scene->length == 0) {
        double accel = gravity + moving_accel(load, speed);
        double throw = accel > 0 ? speed * speed / accel : 0;
        scene->length = throw >= SMALLEST_SCALE && throw <= LARGEST_NUMBER ? throw : 1;
    }
    double slope = 0;
    if (scene->field.potential) {
        box region = load->survey.bounds;
        region = box_longer_side(region) > 0
                     ? box_around(box_middle(region), (vec2){scene->length, scene->length})
                     : box_about((vec2){0, 0}, scene->length);
        slope = potential_strength(scene->field.potential, region,
                                   speed > 0 ? scene->length / speed : 1);
    }
    load->survey.pull = gravity + slope;
    if (!survey_motion(load)) {
        return false;
    }
    // Walls set the speed only for balls that all but rest, so that runs which differ in their
    // walls' motion share their defaults.
    speed = sqrt(speed * speed + 2 * load->survey.pull * scene->length);
    speed = speed >= 0.01 * load->survey.wall_speed ? speed : load->survey.wall_speed;
    scene->speed = speed > 0 ? speed : resting_speed(load);
    scene->field.usual_strength = slope + moving_accel(load, scene->speed);
    if (lesser(scene->length, scene->speed) < SMALLEST_SCALE ||
        !(scene->speed <= 4 * LARGEST_NUMBER)) {
        return complain(load->root, "its size (%g) or speed (%g) is outside the limits of %g to %g",
                        scene->length, scene->speed, SMALLEST_SCALE, LARGEST_NUMBER);
    }
    return true;
}
