// The scene's walls as one time step sees them: each body on a path that is quadratic in
// time and exact at both ends of the step. Between steps one thread updates them; then all read.
#ifndef SOLVERS_CONTACT_BARRIERS_H
#define SOLVERS_CONTACT_BARRIERS_H

#include "geometry/layout.h"
#include "solvers/contact/regions.h"

// A time s into the step, the body's point p stands at center(s) + factor(s) p, in complex numbers.
typedef struct body_path {
    vec2 center[3], factor[3]; // the coefficients of 1, s and s^2
} body_path;

typedef struct barriers {
    const world *world;
    world *own_world; // NULL if the scene's serves
    kinematics *kinematics;
    body_path *paths;
    regions regions;
    bool move;
    double point_radius; // keeps a point clear of rounding errors, so that it knows its side
    double speed;        // no wall is faster during this step
    double odometer;     // no wall has gone farther by the end of this step
} barriers;

// Bounds over all the walls.
typedef struct barrier_pace {
    double speed, accel, jerk;
    double turning; // spin, or relative growth
} barrier_pace;

// How a ball's centre stands to the whole line or circle that a wall is part of.
typedef struct wall_view {
    double distance; // negative behind it
    vec2 normal;
} wall_view;

// After a failure the caller still closes them.
bool barriers_open(barriers *barriers, const carom_scene *scene, instant start, carom_error *error);
void barriers_close(barriers *barriers);

// `area` holds every ball; it says how much of an endless wall matters.
barrier_pace barriers_pace(barriers *barriers, instant start, double duration, box area);
void barriers_begin_step(barriers *barriers, instant start, double duration, double speed);

// Visits every mirror that is within `reach` of x at the start of the step, and the first wall of
// each soft region that may push on a ball there.
void barriers_search(const barriers *barriers, vec2 x, double reach, wall_visitor *visit,
                     void *context);

placement barriers_placement(const barriers *barriers, int body, double s);

// The velocity of the point of the wall's whole line or circle that is nearest to x.
vec2 barriers_velocity(const barriers *barriers, const wall *wall, double s, vec2 x);

// Whether x lies square to the wall, on its free side, rather than behind it or past an end.
bool barriers_face(const barriers *barriers, const wall *wall, double s, vec2 x);

// Whether p, in the body's coordinates, is not past an end of the wall.
bool barriers_cover(const barriers *barriers, const wall *wall, vec2 p);

// The coefficients of the parabola through three points that are duration / 2 apart.
void fit_parabola(const vec2 points[3], double duration, vec2 coefficients[3]);

// NULL for a mirror.
static inline const region *region_of(const barriers *barriers, int wall) {
    int region = barriers->world->walls[wall].region;
    return region < 0 ? NULL : &barriers->world->regions[region];
}

static inline const wall *wall_of(const barriers *barriers, const region *region, int i) {
    return &barriers->world->walls[region->walls[i]];
}

static inline wall_view view_in_body(const wall *wall, vec2 p) {
    if (wall->kind != WALL_ARC) {
        return (wall_view){dot(wall->normal, p) - wall->offset, wall->normal};
    }
    vec2 arm = sub(p, wall->center);
    double length = norm(arm);
    return (wall_view){wall->side * (length - wall->radius),
                       length > 0 ? times(wall->side / length, arm) : (vec2){0, 1}};
}

static inline wall_view barriers_view(const barriers *barriers, const wall *wall, double s,
                                      vec2 x) {
    if (wall->body == STILL_BODY) {
        return view_in_body(wall, x);
    }
    placement body = barriers_placement(barriers, wall->body, s);
    wall_view view = view_in_body(wall, unplaced(&body, x));
    return (wall_view){view.distance * body.scale, rotate(body.turn, view.normal)};
}

// A quick test that settles most cases of barriers_cover.
static inline bool is_plainly_covered(const wall *wall, vec2 p) {
    if (wall->kind == WALL_ARC) {
        return wall->cos_half <= -1;
    }
    return cross(sub(p, wall->from), wall->normal) >= 0 &&
           cross(sub(p, wall->to), wall->normal) <= 0;
}

#endif
