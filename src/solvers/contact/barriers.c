#include "solvers/contact/barriers.h"

#include "base/error.h"

#include <stdlib.h>

bool barriers_open(barriers *barriers, const carom_scene *scene, instant start,
                   carom_error *error) {
    barriers->world = scene->world;
    if (!scene->world->plan.has_discs) {
        // Points meet walls as minute discs, so they too need the corners.
        world_plan plan = scene->world->plan;
        plan.has_discs = true;
        barriers->world = barriers->own_world = world_create(&plan, error);
    }
    barriers->kinematics = barriers->world ? kinematics_create(barriers->world, error) : NULL;
    if (!barriers->kinematics) {
        return false;
    }
    barriers->paths = calloc((size_t)barriers->world->body_count, sizeof *barriers->paths);
    if (!barriers->paths || !regions_open(&barriers->regions, scene, barriers->world)) {
        return out_of_memory(error);
    }
    barriers->paths[STILL_BODY].factor[0] = (vec2){1, 0};
    barriers->move = world_moves(barriers->world);
    barriers->point_radius = greater((barriers->move ? 1e-6 : 1e-9) * scene->length,
                                     1e3 * barriers->world->length_tolerance);
    // The balls can be read before the first step.
    barriers_begin_step(barriers, start, 1e-6 * barriers->world->plan.time_scale, 0);
    return true;
}

void barriers_close(barriers *barriers) {
    kinematics_destroy(barriers->kinematics);
    world_destroy(barriers->own_world);
    free(barriers->paths);
    regions_close(&barriers->regions);
}

static double farthest_corner(box area, vec2 from) {
    return norm((vec2){greater(fabs(area.low.x - from.x), fabs(area.high.x - from.x)),
                       greater(fabs(area.low.y - from.y), fabs(area.high.y - from.y))});
}

// Raises the bounds to cover one body for as long as it stays smooth, and returns that time.
static double cover_body(barriers *barriers, int index, instant start, box area,
                         barrier_pace *pace) {
    const body *body = &barriers->world->bodies[index];
    pose pose = kinematics_pose(barriers->kinematics, index, start, 0);
    pose_bounds bounds = kinematics_bounds(barriers->kinematics, index, start);
    double scale = fabs(pose.scale);
    double arm =
        body->watched_count + body->endless_count
            ? farthest_corner(area, pose.center)
            : scale * farthest_corner(body->bounds, (vec2){0, 0}) + barriers->regions.overhang;
    double rate[3];
    for (int i = 0; i < 3; i++) {
        rate[i] = bounds.angle[i] + bounds.scale[i] / scale;
    }
    pace->turning = greater(pace->turning, rate[0]);
    pace->speed = greater(pace->speed, bounds.center[0] + arm * rate[0]);
    pace->accel =
        greater(pace->accel, bounds.center[1] + arm * rate[1] + arm * bounds.angle[0] * rate[0]);
    pace->jerk = greater(pace->jerk, bounds.center[2] + arm * (rate[2] + 3 * rate[0] * rate[1]));
    return bounds.span;
}

barrier_pace barriers_pace(barriers *barriers, instant start, double duration, box area) {
    enum { MOST_STRETCHES = 64 };
    barrier_pace pace = {0};
    for (int body = 1; body < barriers->world->body_count; body++) {
        double ahead = 0;
        for (int i = 0; i < MOST_STRETCHES && ahead < duration; i++) {
            ahead += cover_body(barriers, body, instant_after(start, ahead), area, &pace);
        }
    }
    return pace;
}

void fit_parabola(const vec2 points[3], double duration, vec2 coefficients[3]) {
    vec2 half = sub(points[1], points[0]);
    vec2 whole = sub(points[2], points[0]);
    coefficients[0] = points[0];
    coefficients[1] = times(1 / duration, sub(times(4, half), whole));
    coefficients[2] = times(2 / (duration * duration), add_times(whole, -2, half));
}

void barriers_begin_step(barriers *barriers, instant start, double duration, double speed) {
    barriers->speed = speed;
    barriers->odometer += speed * duration;
    for (int body = 1; body < barriers->world->body_count; body++) {
        vec2 centers[3];
        vec2 factors[3];
        for (int i = 0; i < 3; i++) {
            pose pose = kinematics_pose(barriers->kinematics, body,
                                        instant_after(start, i * duration / 2), 0);
            centers[i] = pose.center;
            factors[i] = times(pose.scale, pose.turn);
        }
        fit_parabola(centers, duration, barriers->paths[body].center);
        fit_parabola(factors, duration, barriers->paths[body].factor);
    }
}

static vec2 value_at(const vec2 coefficients[3], double s) {
    return add_times(coefficients[0], s, add_times(coefficients[1], s, coefficients[2]));
}

static vec2 rate_at(const vec2 coefficients[3], double s) {
    return add_times(coefficients[1], 2 * s, coefficients[2]);
}

placement barriers_placement(const barriers *barriers, int body, double s) {
    const body_path *path = &barriers->paths[body];
    vec2 factor = value_at(path->factor, s);
    double scale = norm(factor);
    return (placement){value_at(path->center, s), times(1 / scale, factor), scale};
}

vec2 barriers_velocity(const barriers *barriers, const wall *wall, double s, vec2 x) {
    if (wall->body == STILL_BODY) {
        return (vec2){0, 0};
    }
    const body_path *path = &barriers->paths[wall->body];
    placement now = barriers_placement(barriers, wall->body, s);
    vec2 p = unplaced(&now, x);
    wall_view view = view_in_body(wall, p);
    vec2 foot = add_times(p, -view.distance, view.normal);
    return add(rate_at(path->center, s), rotate(rate_at(path->factor, s), foot));
}

bool barriers_cover(const barriers *barriers, const wall *wall, vec2 p) {
    if (is_plainly_covered(wall, p)) {
        return true;
    }
    wall_foot foot = wall_nearest(wall, p);
    if (!foot.at_end) {
        return true;
    }
    // Neighbours overlap by a rounding error, so that nothing slips through a joint.
    vec2 away = sub(p, foot.point);
    double distance = fabs(view_in_body(wall, p).distance);
    return norm(away) <= distance + barriers->world->length_tolerance;
}

bool barriers_face(const barriers *barriers, const wall *wall, double s, vec2 x) {
    if (wall->body != STILL_BODY) {
        placement body = barriers_placement(barriers, wall->body, s);
        x = unplaced(&body, x);
    }
    return view_in_body(wall, x).distance >= -barriers->world->length_tolerance &&
           barriers_cover(barriers, wall, x);
}

typedef struct wall_search {
    const barriers *barriers;
    vec2 x;
    double reach;
    wall_visitor *visit;
    void *context;
    vec2 p; // from here on, of the body being searched
    double body_reach;
    int first_finite;
} wall_search;

static bool try_wall(void *context, int item) {
    const wall_search *search = context;
    int index = search->first_finite + item;
    const wall *wall = &search->barriers->world->walls[index];
    vec2 away = sub(search->p, wall_nearest(wall, search->p).point);
    if (wall->region < 0 && dot(away, away) <= search->body_reach * search->body_reach) {
        search->visit(search->context, index);
    }
    return true;
}

static void search_body(wall_search *search, int index) {
    const body *body = &search->barriers->world->bodies[index];
    placement now = barriers_placement(search->barriers, index, 0);
    search->p = unplaced(&now, search->x);
    search->body_reach = search->reach / now.scale;
    search->first_finite = body->first_wall + body->watched_count + body->endless_count;
    for (int item = -body->endless_count; item < (body->index ? 0 : body->finite_count); item++) {
        try_wall(search, item);
    }
    if (body->index) {
        index_overlap(body->index, box_about(search->p, search->body_reach), try_wall, search);
    }
}

static bool search_pen(void *context, int item) {
    wall_search *search = context;
    search_body(search, item + 1 + search->barriers->world->roaming_count);
    return true;
}

void barriers_search(const barriers *barriers, vec2 x, double reach, wall_visitor *visit,
                     void *context) {
    wall_search search = {
        .barriers = barriers, .x = x, .reach = reach, .visit = visit, .context = context};
    for (int body = 0; body <= barriers->world->roaming_count; body++) {
        search_body(&search, body);
    }
    if (barriers->world->pens) {
        index_overlap(barriers->world->pens, box_about(x, reach), search_pen, &search);
    }
    regions_search(&barriers->regions, x, reach, visit, context);
}
