// Turning groups into balls, each with a size, a velocity and a place that is checked.
#include "geometry/shape_outline.h"
#include "scene/caps.h"
#include "scene/start/placed.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_SAVED_OVERLAP 0.5 // in radii

static int larger_ball_first(const void *a, const void *b) {
    double first = ((const scene_ball *)a)->radius, second = ((const scene_ball *)b)->radius;
    return (first < second) - (first > second);
}

// Both ends are included, unless they are the same direction.
static double fan_angle(const ball_group *group, size_t index) {
    double width = group->fan_to - group->fan_from;
    bool is_whole_turn = fabs(fabs(width) - 2 * M_PI) < 1e-4;
    size_t gaps = group->count - !is_whole_turn;
    return group->fan_from + width * (gaps ? (double)index / (double)gaps : 0.5);
}

static void make_balls(const loader *load, const ball_group *group) {
    scene_ball *balls = load->scene->balls + group->first;
    bool is_mixed = group->least_radius < group->model.radius;
    random_stream stream = group_stream(load, group, DRAW_SIZES);
    for (size_t i = 0; i < group->count; i++) {
        balls[i] = group->model;
        balls[i].stream = i == 0 ? group->model.stream : 0;
        balls[i].radius = random_between(&stream, group->least_radius, group->model.radius);
    }
    // Small discs find space among large ones, but not the other way round.
    if (is_mixed) {
        qsort(balls, group->count, sizeof *balls, larger_ball_first);
    }
    for (size_t i = 0; i < given_places(group); i++) {
        balls[i].position = given_place(group, i);
    }
    stream = group_stream(load, group, DRAW_HEADINGS);
    for (size_t i = 0; group->heading != HEAD_GIVEN && group->speed > 0 && i < group->count; i++) {
        double angle = group->heading == HEAD_FAN ? fan_angle(group, i) : 0;
        balls[i].velocity =
            times(group->speed, group->heading == HEAD_FAN ? (vec2){cos(angle), sin(angle)}
                                                           : random_direction(&stream));
    }
}

typedef struct ball_name {
    char text[96];
} ball_name;

static ball_name name_of(const carom_scene *scene, size_t ball) {
    const char *label = scene->balls[ball].label;
    ball_name name;
    snprintf(name.text, sizeof name.text, label ? "ball %zu ('%.60s')" : "ball %zu", ball, label);
    return name;
}

static bool check_clear_of_mirrors(const loader *load, const ball_group *group, size_t number) {
    const scene_ball *ball = &load->scene->balls[number];
    vec2 at = ball->position;
    int blocker = kinematics_blocker(load->kinematics, load->scene->start, at, ball->radius, true);
    // A ball that is released waits for a moving wall to leave its place.
    if (blocker < 0 ||
        (group->is_released && load->scene->start > 0 && world_moves(load->scene->world))) {
        return true;
    }
    int holder = kinematics_blocker(load->kinematics, load->scene->start, at, 0, true);
    const shape *shape = &load->scene->shapes[holder < 0 ? blocker : holder];
    ball_name name = name_of(load->scene, number);
    if (holder < 0 || shape->kind == SHAPE_SEGMENT) {
        return complain(group->source,
                        "%s does not fit at (%g, %g): with radius %g it overlaps a wall (%s)",
                        name.text, at.x, at.y, ball->radius, shape->origin);
    }
    return complain(group->source, "%s starts at (%g, %g), %s (%s)%s", name.text, at.x, at.y,
                    shape->is_room              ? "outside the mirror room"
                    : shape->kind == SHAPE_LINE ? "outside the free region, behind a mirror"
                                                : "inside a mirror obstacle",
                    shape->origin,
                    shape->kind == SHAPE_LINE
                        ? "; a wall is free on the left, going from its first "
                          "point to its second"
                    : shape->is_room ? "; only soft walls pull a ball in"
                                     : "; only a soft one can hold a ball");
}

static bool check_clear_of_discs(const loader *load, const ball_group *group, size_t number,
                                 const placed_discs *placed) {
    carom_scene *scene = load->scene;
    // Points may share a place in great numbers, so only discs do the looking.
    int other =
        group->model.radius > 0 && !group->is_released ? placed_overlap(placed, number) : -1;
    if (other < 0) {
        return true;
    }
    const scene_ball *a = &scene->balls[number], *b = &scene->balls[other];
    double overlap = a->radius + b->radius -
                     norm(nearest_image(&scene->surfaces.cell, sub(a->position, b->position)));
    if (scene->start > 0 && overlap < MOST_SAVED_OVERLAP * lesser(a->radius, b->radius)) {
        scene->starts_pressed = true;
        return true;
    }
    return complain(group->source, "%s at (%g, %g) and %s at (%g, %g) overlap by %.3g",
                    name_of(scene, number).text, a->position.x, a->position.y,
                    name_of(scene, other).text, b->position.x, b->position.y, overlap);
}

// The n-th point of an even sequence that fills the box, starting a little off `origin`.
static vec2 candidate(box area, vec2 origin, int n) {
    const vec2 stride = {0.7548776662466927, 0.5698402909980532}; // powers of the plastic number
    vec2 size = box_size(area);
    vec2 from = sub(origin, area.low);
    return add(area.low, (vec2){fmod(from.x + (0.0618 + n * stride.x) * size.x, size.x),
                                fmod(from.y + (-0.0873 + 1 + n * stride.y) * size.y, size.y)});
}

// Somewhere well clear of the walls, and off any axis of symmetry.
static bool find_generic_place(const loader *load, const placed_discs *placed, size_t ball) {
    vec2 *place = &load->scene->balls[ball].position;
    double length = load->scene->length;
    box area = load->survey.bounds;
    if (!scene_has_room(load->scene)) {
        area = box_padded(area.low.x <= area.high.x ? area : (box){{0, 0}, {0, 0}}, 0.5 * length);
    }
    vec2 origin = scene_has_room(load->scene) ? load->survey.centroid : box_middle(area);
    for (int round = 0; 64 << round <= SIZE_CAP(1 << 19); round++) {
        double clearance = ldexp(0.1 * length, -2 * round);
        for (int n = 0; n < 64 << round; n++) {
            *place = candidate(area, origin, n);
            if (isfinite(norm(*place)) &&
                kinematics_blocker(load->kinematics, load->scene->start, *place, clearance, false) <
                    0 &&
                placed_overlap(placed, ball) < 0) {
                return true;
            }
        }
    }
    return false;
}

static bool place_generic(const loader *load, const placed_discs *placed) {
    const scene_ball *found = NULL;
    for (const ball_group *group = load->groups; group < load->groups + load->group_count;
         group++) {
        if (group->placement != PLACE_GENERIC) {
            continue;
        }
        if (!found && !find_generic_place(load, placed, group->first)) {
            return complain(group->source, "found no free space for a ball; give it a position");
        }
        found = found ? found : &load->scene->balls[group->first];
        for (size_t i = 0; i < group->count; i++) {
            load->scene->balls[group->first + i].position = found->position;
        }
    }
    return true;
}

static int larger_group_first(const void *a, const void *b) {
    const ball_group *first = a, *second = b;
    int order = larger_ball_first(&first->model, &second->model);
    return order ? order : (first->first > second->first) - (first->first < second->first);
}

static bool place_in_order(const loader *load, const ball_group *scattered, size_t count) {
    double extent = load->scene->length;
    for (size_t i = 0; i < count; i++) {
        box area = scatter_area(load, &scattered[i]);
        extent = greater(extent, greater(norm(area.low), norm(area.high)));
    }
    placed_discs *placed = placed_create(load, extent);
    bool ok = placed || out_of_memory(load->error);
    for (size_t i = 0; ok && i < load->group_count; i++) {
        const ball_group *group = &load->groups[i];
        for (size_t ball = group->first; ok && ball < group->first + given_places(group); ball++) {
            ok = check_clear_of_mirrors(load, group, ball) &&
                 check_clear_of_discs(load, group, ball, placed);
        }
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = scatter(load, &scattered[i], placed);
    }
    ok = ok && place_generic(load, placed);
    placed_destroy(placed);
    return ok;
}

static bool can_join(const ball_group *group, const ball_group *next) {
    return group->first + group->count == next->first && group->has_region == next->has_region &&
           same_point(group->region.low, next->region.low) &&
           same_point(group->region.high, next->region.high) && group->model.radius > 0 &&
           next->model.radius > 0 && !group->is_released && !next->is_released;
}

// Lists the groups to scatter, largest first, and returns their number.
static size_t list_scattered(const loader *load, bool join, ball_group *scattered) {
    size_t count = 0;
    for (size_t i = 0; i < load->group_count; i++) {
        const ball_group *group = &load->groups[i];
        if (group->placement != PLACE_SCATTERED) {
            continue;
        }
        if (join && count > 0 && can_join(&scattered[count - 1], group)) {
            ball_group *joint = &scattered[count - 1];
            joint->count += group->count;
            joint->model.radius = greater(joint->model.radius, group->model.radius);
            joint->least_radius = lesser(joint->least_radius, group->least_radius);
        } else {
            scattered[count++] = *group;
        }
    }
    qsort(scattered, count, sizeof *scattered, larger_group_first);
    return count;
}

// A mixture may be too dense to scatter kind by kind, and yet fit on one lattice.
static bool place_all(const loader *load, ball_group *scattered) {
    size_t apart = list_scattered(load, false, scattered);
    if (place_in_order(load, scattered, apart)) {
        return true;
    }
    size_t joined = list_scattered(load, true, scattered);
    return joined < apart && place_in_order(load, scattered, joined);
}

static bool check_starts_in_potential(const loader *load) {
    const carom_scene *scene = load->scene;
    for (size_t i = 0; scene->field.potential && i < scene->ball_count; i++) {
        vec2 place = scene->balls[i].position;
        double value = potential_value(scene->field.potential, place, scene->start);
        if (!isfinite(value)) {
            return complain(field_at(&load->root, "potential"),
                            "is %s at (%g, %g), where ball %zu starts",
                            isnan(value) ? "undefined" : "infinite", place.x, place.y, i);
        }
    }
    return true;
}

bool place_balls(loader *load) {
    carom_scene *scene = load->scene;
    if (scene_has_room(load->scene) && scene->start > 0 && world_moves(scene->world)) {
        load->survey.bounds =
            shape_bounds(&(shape_instant){scene->world, load->kinematics, .time = scene->start});
        load->survey.centroid = box_middle(load->survey.bounds);
    }
    box room = load->survey.bounds;
    if (scene_has_room(load->scene) &&
        lesser(room.high.x - room.low.x, room.high.y - room.low.y) < 1e-12 * norm(room.low)) {
        return complain(field_at(&load->root, "room"),
                        "is too small for its distance from the origin, and is lost in rounding");
    }
    scene->balls = calloc(scene->ball_count, sizeof *scene->balls);
    ball_group *scattered = calloc(load->group_count, sizeof *scattered);
    bool ok = (scene->balls && scattered) || out_of_memory(load->error);
    for (size_t i = 0; ok && i < load->group_count; i++) {
        make_balls(load, &load->groups[i]);
    }
    ok = ok && place_all(load, scattered);
    for (size_t i = 0; ok && i < scene->ball_count; i++) {
        scene->balls[i].mass = mass_of(&scene->balls[i]);
    }
    free(scattered);
    return ok && check_starts_in_potential(load);
}
