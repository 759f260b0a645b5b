#include "solvers/discs/clearance.h"

typedef struct nearest_wall {
    const wall *walls;
    vec2 point;
    double distance, time;
} nearest_wall;

static bool measure_wall(void *context, int item) {
    nearest_wall *search = context;
    const wall *wall = &search->walls[item];
    search->distance = wall_distance_within(wall, search->point, search->time, search->distance);
    return true;
}

// The distance to the body's nearest wall, or `limit` if that is less, in its own coordinates.
static double distance_to_body(const world *world, const body *body, vec2 point, double limit,
                               double time) {
    nearest_wall search = {&world->walls[body->first_wall], point, limit, time};
    int listed = body->watched_count + body->endless_count + (body->index ? 0 : body->finite_count);
    for (int i = 0; i < listed; i++) {
        measure_wall(&search, i);
    }
    if (body->index) {
        search.walls += listed;
        index_overlap(body->index, box_about(point, search.distance), measure_wall, &search);
    }
    return search.distance;
}

// Seen from a moving body, the safe circle drifts. Half of the clearance is left for that.
static void narrow_for_body(const world *world, kinematics *kinematics, int index,
                            const ball_state *state, safe_circle *circle) {
    pose pose = kinematics_pose(kinematics, index, state->time, 0);
    pose_bounds bounds = kinematics_bounds(kinematics, index, state->time);
    vec2 point = pose_to_body(&pose, state->position);
    double limit = (2 * circle->radius + state->radius) / pose.scale;
    double distance =
        pose.scale * distance_to_body(world, &world->bodies[index], point, limit, pose.time);
    double clearance = greater(distance - state->radius, 0);
    // A point of a wall that reaches the safe circle has come through the circle of radius
    // `distance`, where it moves no faster than this, as long as the body's center has moved less
    // than that.
    double arm = norm(sub(state->position, pose.center)) + 2 * distance;
    double speed = bounds.center[0] + arm * (bounds.angle[0] + 2 * bounds.scale[0] / pose.scale);
    double span = speed > 0 ? lesser(bounds.span, 0.5 * clearance / speed) : bounds.span;
    circle->radius = lesser(circle->radius, 0.5 * clearance);
    circle->expiry = lesser(circle->expiry, state->time.high + 0.99 * span);
}

// Item i of an index stands for the i-th group of bodies.
typedef struct nearby_bodies {
    const world *world;
    kinematics *kinematics;
    const ball_state *state;
    safe_circle *circle;
    int first, group_size;
} nearby_bodies;

static bool narrow_for_group(void *context, int item) {
    nearby_bodies *near = context;
    for (int i = 0; i < near->group_size && near->circle->radius > 0; i++) {
        int body = near->first + item * near->group_size + i;
        narrow_for_body(near->world, near->kinematics, body, near->state, near->circle);
    }
    return near->circle->radius > 0;
}

// The copies that are left out have the safe circle's own width to come before they reach it.
static void narrow_for_lattice(nearby_bodies *near, const moving_lattice *lattice) {
    const ball_state *state = near->state;
    safe_circle *circle = near->circle;
    near->first = lattice->first_body;
    near->group_size = lattice->bodies_a_copy;
    extent first = kinematics_extent(near->kinematics, near->first, near->group_size, state->time);
    double span = lesser(first.span, circle->radius / first.spread);
    circle->expiry = lesser(circle->expiry, state->time.high + 0.99 * span);
    double reach = 2 * circle->radius + state->radius + 0.5 * box_longer_side(first.bounds);
    box area = box_about(sub(state->position, box_middle(first.bounds)), reach);
    index_overlap(lattice->copies, area, narrow_for_group, near);
}

safe_circle find_safe_circle(const world *world, kinematics *kinematics, const ball_state *state,
                             double widest) {
    vec2 center = state->position;
    double distance =
        distance_to_body(world, &world->bodies[STILL_BODY], center, widest + state->radius, 0);
    safe_circle found = {center, distance - state->radius, INFINITY};
    nearby_bodies near = {world, kinematics, state, &found, 1, world->lone_count};
    narrow_for_group(&near, 0);
    for (int i = 0; i < world->lattice_count && found.radius > 0; i++) {
        narrow_for_lattice(&near, &world->lattices[i]);
    }
    if (world->confined && found.radius > 0) {
        near.first = 1 + world->unconfined_count;
        near.group_size = 1;
        box reach = box_about(center, found.radius + state->radius);
        index_overlap(world->confined, reach, narrow_for_group, &near);
    }
    found.radius = greater(0.99 * found.radius - 4 * world->length_tolerance, 0);
    return found;
}

wall_range range_of_walls(const world *world, kinematics *kinematics) {
    box area = empty_box();
    for (int i = 0; i < world->body_count; i++) {
        const body *body = &world->bodies[i];
        if (body->watched_count + body->endless_count > 0) {
            return (wall_range){.radius = INFINITY};
        }
        if (i == STILL_BODY) {
            area = body->finite_count > 0 ? body->bounds : area;
            continue;
        }
        pose pose = kinematics_pose(kinematics, i, instant_at(0), 0);
        if (!body->is_uniform || taxicab(pose.center_rate) + fabs(pose.scale_rate) > 0) {
            return (wall_range){.radius = INFINITY};
        }
        double arm = fabs(pose.scale) * (taxicab(body->bounds.low) + taxicab(body->bounds.high));
        area = box_joined(area, box_about(pose.center, arm));
    }
    return (wall_range){times(0.5, add(area.low, area.high)), norm(sub(area.high, area.low))};
}

wall_rates fastest_wall(const world *world, kinematics *kinematics, instant time, box area) {
    wall_rates most = {0};
    for (int i = 1; i < world->body_count; i++) {
        pose pose = kinematics_pose(kinematics, i, time, 0);
        pose_bounds bounds = kinematics_bounds(kinematics, i, time);
        double farthest = norm(sub(box_middle(area), pose.center)) + 0.5 * norm(box_size(area));
        double arm = lesser(farthest, world->plan.length);
        double turning = bounds.angle[1] + bounds.angle[0] * bounds.angle[0];
        double growing = (bounds.scale[1] + 2 * bounds.scale[0] * bounds.angle[0]) / pose.scale;
        double sweeping = bounds.angle[0] + bounds.scale[0] / pose.scale;
        most.speed = greater(most.speed, bounds.center[0] + arm * sweeping);
        most.accel = greater(most.accel, bounds.center[1] + arm * (turning + growing));
    }
    return most;
}
