// The next wall of a straight flight among still walls, where every hit has a closed form.
#ifndef SOLVERS_FLIGHT_RAY_H
#define SOLVERS_FLIGHT_RAY_H

#include "solvers/flight/contacts.h"
#include "solvers/flight/gap.h"

typedef struct ray {
    vec2 position, velocity;
    double radius;
    double length_tolerance, zone, noise;
    int last_mirror;
    vec2 *normal; // where a search leaves that of the curve which is hit
} ray;

static inline ray ray_of(const workspace *workspace, const ball_state *ball) {
    double length_tolerance = length_tolerance_at(workspace, ball->position);
    return (ray){ball->position,
                 ball->velocity,
                 ball->radius,
                 length_tolerance,
                 touching_zone(length_tolerance, ball->radius),
                 rate_noise(workspace, taxicab(ball->velocity)),
                 ball->last_mirror,
                 NULL};
}

static inline double ray_meets_line(const ray *ray, const wall *wall) {
    double size = dot(wall->normal, ray->position) - (wall->offset + ray->radius);
    double time =
        guarded_closing_time(size, dot(wall->normal, ray->velocity), ray->noise, ray->zone);
    return size >= -ray->zone || wall->kind == WALL_LINE ? time : INFINITY;
}

static inline double ray_meets_circle(const ray *ray, const wall *wall) {
    // The gap of arc_gap, times r.
    double r = wall->radius + wall->side * ray->radius;
    vec2 arm = sub(ray->position, wall->center);
    double size = 0.5 * wall->side * (dot(arm, arm) - r * r);
    double rate = wall->side * dot(arm, ray->velocity);
    double accel = wall->side * dot(ray->velocity, ray->velocity);
    size = gap_closed_at_graze(size, rate, accel, ray->length_tolerance * r);
    double time = circle_closing_time(size, rate, accel, ray->noise * r, ray->length_tolerance * r,
                                      ray->zone * r);
    return r > 0 ? time : INFINITY;
}

// When the ray meets the wall's whole line or circle from the free side, or INFINITY.
static inline double ray_meeting(const ray *ray, const wall *wall) {
    switch (wall->kind) {
    case WALL_EDGE:
    case WALL_LINE:
        return ray_meets_line(ray, wall);
    case WALL_ARC:
        return ray_meets_circle(ray, wall);
    case WALL_CURVE:
        break;
    }
    UNREACHABLE();
}

static inline bool is_near_end(const ray *ray, const wall *wall, vec2 place) {
    return wall_has_ends(wall) && wall_excess(wall, place, 1) > -JOINT_STEP * ray->length_tolerance;
}

static inline flight_ending ending_at(meeting hit) {
    return hit.wall < 0 ? END_WAYPOINT : hit.is_at_end ? END_HITS_END : END_HITS;
}

// The earlier of `first` and a point's meeting with up to 32 pieces of curves.
meeting ray_meets_curves(const workspace *workspace, const ray *ray, const curve_chord *chords,
                         int count, meeting first);

// A search may name an ellipse by its first quarter. This gives the wall that a flight ends on.
static inline int wall_aimed_at(const workspace *workspace, const ball_state *ball, meeting hit) {
    for (int i = 0; i < workspace->ellipse_count; i++) {
        if (workspace->ellipses[i].first_quarter == hit.wall) {
            vec2 place = add_times(ball->position, hit.time, ball->velocity);
            return hit.wall + ellipse_quarter_at(&workspace->world->walls[hit.wall], place);
        }
    }
    return hit.wall;
}

// Looks at every wall, with care for their ends.
meeting ray_search_all(const workspace *workspace, const ball_state *ball, ray ray, double limit);

// The earlier of `first` and a meeting with an arc, which counts as at an end unless it is clearly
// not. With b = arm.v and c = arm.arm - r^2, the time is (b - side sqrt(b^2 - c v.v)) / v.v. Where
// that cancels, the landing is still as exact as the start. The time is negative if the ray grazes
// the circle or is already going into it, which takes the care of ray_meets_circle.
static ALWAYS_INLINE meeting guess_arc(const ray *ray, const wall *arc, int index, meeting first) {
    double r = arc->radius + arc->side * ray->radius;
    vec2 arm = sub(arc->center, ray->position);
    double square_speed = dot(ray->velocity, ray->velocity);
    double b = dot(arm, ray->velocity);
    double c = dot(arm, arm) - r * r;
    double square = b * b - c * square_speed;
    double blur = SKIMMING_SINE * SKIMMING_SINE * (b * b + r * r * square_speed);
    if (lesser(lesser(square + blur, r), arc->side > 0 ? b : r) <= 0) {
        return first;
    }
    double depth = -arc->side * c;
    double goes_in = lesser(
        lesser(4 * ray->zone * r - depth, 8 * ray->length_tolerance * r + depth), arc->side * b);
    if (greater(goes_in, blur - square) > 0) {
        return (meeting){-1, index, false};
    }
    double way = b - arc->side * sqrt(square);
    double slowness = 1 / square_speed;
    double time = way * slowness;
    double doubt = 1e-3 * r + 2 * JOINT_STEP * ray->zone;
    double within = INFINITY;
    if (wall_has_ends(arc)) {
        within = way * (slowness * dot(ray->velocity, arc->middle)) -
                 (dot(arm, arc->middle) + arc->cos_half * r);
    }
    return lesser(lesser(way, within + doubt), first.time - time) > 0
               ? (meeting){time, index, within < doubt}
               : first;
}

// The first wall that the ray may hit. Only near a wall's end can it be the wrong one.
static ALWAYS_INLINE meeting ray_first_guess(const workspace *workspace, const ray *ray) {
    meeting first = {INFINITY, -1, false};
    if (workspace->has_backs) {
        first = first_front_met(workspace->lines, workspace->pair_count, ray->position,
                                ray->velocity, ray->radius, ray->noise, ray->zone);
    } else if (workspace->pair_count > 0) {
        first = first_line_met(workspace->lines, workspace->pair_count, ray->position,
                               ray->velocity, ray->radius, ray->noise);
    }
    for (int i = 0; i < workspace->arc_count; i++) {
        int index = workspace->arcs[i];
        first = guess_arc(ray, &workspace->world->walls[index], index, first);
    }
    for (int i = 0; i < workspace->ellipse_count; i++) {
        const listed_ellipse *each = &workspace->ellipses[i];
        double time = ellipse_closing_time(&each->oval, sub(ray->position, each->oval.center),
                                           ray->velocity, ray->noise, ray->length_tolerance);
        first.is_at_end &= time >= first.time;
        first.wall = time < first.time ? each->first_quarter : first.wall;
        first.time = lesser(time, first.time);
    }
    if (workspace->chord_count > 0) {
        struct ray copy = *ray; // so that the caller's can stay in registers
        return ray_meets_curves(workspace, &copy, workspace->chords, workspace->chord_count, first);
    }
    return first;
}

static inline ptrdiff_t corners_passed(const ray *ray, const vec2 *first, ptrdiff_t step,
                                       int count) {
    double level = cross(ray->velocity, ray->position);
    ptrdiff_t passed = 0;
#pragma GCC unroll 4
    for (int i = 1; i < count; i++) {
        passed += cross(ray->velocity, first[i * step]) < level;
    }
    return passed;
}

// The wall that a ray leaving one wall of a convex room heads for. Going round from there, the
// corners lie first to its right and then to its left. Several are tried at once, since each try
// is a long wait.
static inline meeting ray_across_room(const workspace *workspace, const ray *ray) {
    enum { WAYS = 4 };
    const vec2 *corner = workspace->corners + ray->last_mirror + 1;

    int left = workspace->world->convex_edges - 1;
    for (int step; (step = left / WAYS) > 0; left -= (WAYS - 1) * step) {
        corner += step * corners_passed(ray, corner, step, WAYS);
    }
    corner += corners_passed(ray, corner, 1, left);
    int wall = (int)(corner - workspace->corners);
    wall -= wall >= workspace->world->convex_edges ? workspace->world->convex_edges : 0;
    return (meeting){ray_meeting(ray, &workspace->world->walls[wall]), wall, false};
}

// Where the flight ends, up to `limit`: at a wall, or with none at a waypoint.
static ALWAYS_INLINE meeting ray_search(const workspace *workspace, const ball_state *ball,
                                        const ray *ray, double limit) {
    const world *world = workspace->world;
    meeting hit = {INFINITY, -1, false};
    bool is_sure = !world->bodies[STILL_BODY].index;
    if (is_sure) {
        hit = ray_first_guess(workspace, ray);
        if (hit.time >= limit) {
            return (meeting){limit, -1, false};
        }
        const wall *wall = &world->walls[hit.wall];
        is_sure = hit.time >= 0;
        if (hit.is_at_end && wall->kind != WALL_CURVE) {
            is_sure &= !is_near_end(ray, wall, add_times(ray->position, hit.time, ray->velocity));
            hit.is_at_end = false;
        }
        if (ball->contacts || ball->surfaces || wall->region >= 0) {
            is_sure &= !is_followed(workspace, ball, wall);
        }
    }
    if (workspace->corners && ray->last_mirror >= 0 && ray->radius == 0 && !ball->contacts) {
        hit = ray_across_room(workspace, ray);
        vec2 place = add_times(ray->position, hit.time, ray->velocity);
        is_sure = hit.time < limit && wall_excess(&world->walls[hit.wall], place, 1) <= 0;
    }
    if (!is_sure) {
        hit = ray_search_all(workspace, ball, *ray, limit);
    }
    if (lands_too_roughly(hit.time * taxicab(ray->velocity), world->length_tolerance) &&
        hit.wall >= 0 && !acts_endless(world, &world->walls[hit.wall])) {
        return (meeting){FAR_FLIGHT_SHARE * hit.time, -1, false};
    }
    return hit;
}

#endif
