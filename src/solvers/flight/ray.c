#include "solvers/flight/ray.h"

typedef struct ray_visit {
    const workspace *workspace;
    const ball_state *ball;
    const ray *ray;
    int first_wall;
    meeting hit;
} ray_visit;

// The time of a hit near an end, given when and where the ray meets the wall's line or circle;
// INFINITY if it misses.
static double hit_time(const ray *ray, const wall *wall, double time, vec2 place) {
    double excess = wall_excess(wall, place, 1);
    if (excess <= ray->length_tolerance) {
        return time;
    }
    double speed = norm(ray->velocity);
    touch touch = wall_touch(wall, place, 1, ray->radius);
    double rate = fabs(dot(touch.normal, ray->velocity));
    // Beyond a wall's end, a disc may lie across its line by right.
    bool straddles = ray->radius > 0 && touch.gap < -2 * ray->length_tolerance;
    if (straddles || !passes_wall_end(excess, rate, speed, ray->length_tolerance)) {
        return INFINITY;
    }
    if (wall_is_straight(wall) || rate > SKIMMING_SINE * speed) {
        return time;
    }
    // A ray that skims an arc may go on to slide along it, so it has to reach the arc itself.
    double later = time + excess / speed;
    bool arrives = excess * excess <= 2 * ray->length_tolerance * (wall->radius + ray->radius) &&
                   wall_excess(wall, add_times(ray->position, later, ray->velocity), 1) <=
                       ray->length_tolerance;
    return arrives ? later : INFINITY;
}

meeting ray_meets_curves(const workspace *workspace, const ray *ray, const curve_chord *chords,
                         int count, meeting first) {
    double speed = norm(ray->velocity);
    unsigned near = 0;
    for (int i = 0; i < count; i++) {
        near |= (unsigned)curve_may_be_hit(&chords[i], ray->position, ray->velocity,
                                           taxicab(ray->velocity), ray->length_tolerance)
                << i;
    }
    for (; near; near &= near - 1) {
        int index = chords[__builtin_ctz(near)].wall;
        curve_hit hit = curve_cast(&workspace->world->walls[index], &ray->position, &ray->velocity,
                                   speed, ray->length_tolerance);
        if (hit.time < first.time) {
            first = (meeting){hit.time, index, hit.is_at_end};
            *ray->normal = hit.normal;
        }
    }
    return first;
}

static double visit_wall(void *context, int item, double entry, double limit) {
    (void)entry;
    (void)limit;
    ray_visit *visit = context;
    int index = visit->first_wall + item;
    const wall *wall = &visit->workspace->world->walls[index];
    if (wall->kind == WALL_CURVE) {
        if (!is_followed(visit->workspace, visit->ball, wall)) {
            curve_chord chord = curve_chord_of(wall, index);
            visit->hit = ray_meets_curves(visit->workspace, visit->ray, &chord, 1, visit->hit);
        }
        return visit->hit.time;
    }
    double time = ray_meeting(visit->ray, wall);
    if (time < visit->hit.time) {
        vec2 place = add_times(visit->ray->position, time, visit->ray->velocity);
        bool is_at_end = is_near_end(visit->ray, wall, place);
        time = is_at_end ? hit_time(visit->ray, wall, time, place) : time;
        if (time < visit->hit.time && !is_followed(visit->workspace, visit->ball, wall)) {
            visit->hit = (meeting){time, index, is_at_end};
        }
    }
    return visit->hit.time;
}

meeting ray_search_all(const workspace *workspace, const ball_state *ball, ray ray, double limit) {
    const body *body = &workspace->world->bodies[STILL_BODY];
    ray_visit visit = {
        workspace, ball, &ray, body->first_wall + body->watched_count, {limit, -1, false}};
    int unindexed = body->endless_count + (body->index ? 0 : body->finite_count);
    for (int i = 0; i < unindexed; i++) {
        visit_wall(&visit, i, 0, limit);
    }
    if (body->index) {
        visit.first_wall += body->endless_count;
        beam path = {ray.position, ray.velocity, ray.radius + 2 * ray.length_tolerance};
        index_cast(body->index, &path, visit.hit.time, visit_wall, &visit);
    }
    return visit.hit;
}
