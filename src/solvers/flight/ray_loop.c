#include "solvers/flight/ray_loop.h"

#include "solvers/flight/bounce.h"
#include "solvers/flight/pressure.h"
#include "solvers/flight/ray.h"
#include "solvers/flight/surfaces.h"

static void aim_at(flight *flight, meeting next) {
    flight->duration = next.time;
    flight->target = next.wall;
    flight->ending = (int)ending_at(next);
}

// The speed stays as it is, so rules with room to spare settle at once that no bounce is special.
static int loop_in_convex_room(workspace *workspace, ball_state *ball, double until, int most) {
    double speed = taxicab(ball->velocity);
    convex_limits rules = {.least_time = 1e-5 * workspace->scene->length / speed,
                           .least_kick = 1e-2 * (speed + workspace->scene->speed),
                           .most_depth = 0.5 * workspace->world->length_tolerance,
                           .radius = ball->radius,
                           .mass = ball->mass,
                           .room_walls = workspace->scene->room.wall_count,
                           .usual_speed = workspace->scene->speed,
                           .measures_path = workspace->measures_path};
    if (!is_too_fast_to_stick(workspace, times(1.5, ball->velocity), rules.least_kick / 3) ||
        is_stall(workspace, times(0.5, ball->velocity), ball->radius, rules.least_time)) {
        return 0;
    }
    convex_orbit orbit = {ball->position, ball->velocity, ball->time, .path = ball->free_path,
                          .push = ball->push};
    int bounces =
        bounce_in_convex_room(workspace->lines, workspace->pair_count, &rules, until, most, &orbit);
    if (bounces > 0) {
        ball->position = orbit.position;
        ball->velocity = orbit.velocity;
        ball->time = orbit.time;
        ball->free_path = orbit.path;
        ball->push = orbit.push;
        ball->stalls = 0;
        ball->last_mirror = orbit.last_wall;
        aim_at(&ball->flight, orbit.next);
        workspace->tally.peak_kinetic =
            greater(0.5 * ball->mass * orbit.top_speed_squared, workspace->tally.peak_kinetic);
    }
    return bounces;
}

// The same as wall_touch gives, with what it works out for an ellipse at hand.
static inline touch touch_at_end(const workspace *workspace, const ball_state *ball, vec2 place,
                                 const vec2 *normal) {
    for (int i = 0; i < workspace->ellipse_count; i++) {
        if (workspace->ellipses[i].first_quarter == ball->flight.target) {
            return ellipse_touch(&workspace->ellipses[i].oval, place);
        }
    }
    const wall *wall = &workspace->world->walls[ball->flight.target];
    return wall->kind == WALL_CURVE && taxicab(*normal) > 0 && !wall_is_elliptic(wall)
               ? (touch){0, *normal, 0}
               : wall_touch(wall, place, 1, ball->radius);
}

// Takes glued edges and mirrors in its stride, unless they have labels. Returns its flights.
static ALWAYS_INLINE int loop_among(bool has_surfaces, workspace *workspace, ball_state *ball,
                                    double until, int most) {
    int wraps = 0;
    ball_state copy = *ball; // a copy that can stay in registers
    int bounces = 0;
    while (bounces + wraps < most && copy.flight.ending == END_HITS &&
           !ball_reaches(&copy, until)) {
        const surface *surface =
            workspace->scene->surfaces.items +
            (has_surfaces ? workspace->world->walls[copy.flight.target].surface : 0);
        bool is_glued = has_surfaces && surface->law == SURFACE_PERIODIC;
        if (has_surfaces &&
            (surface->label != NO_LABEL || !(is_glued || surface_only_reflects(surface)))) {
            break;
        }
        double duration = copy.flight.duration;
        vec2 place = add_times(copy.position, duration, copy.velocity);
        touch touch = touch_at_end(workspace, &copy, place, &ball->flight.normal);
        double rate = dot(touch.normal, copy.velocity);
        if (!is_plain_bounce(workspace, &copy, place, &touch, rate, surface->restitution)) {
            break;
        }
        if (has_surfaces && scene_is_periodic(workspace->scene)) {
            copy.push += virial_of_parabola(&copy, (vec2){0, 0}, duration);
        }
        fly_plainly(workspace, &copy, (flight_point){.position = place, .velocity = copy.velocity},
                    true);
        if (is_glued) {
            copy.last_mirror = copy.flight.target;
            wrap_round(&copy, surface->shift);
            wraps++;
        } else {
            bounce_plainly(workspace, &copy, &touch, rate, surface->restitution);
            bounces++;
        }
        ray ray = ray_of(workspace, &copy);
        ray.normal = &ball->flight.normal;
        aim_at(&copy.flight, ray_search(workspace, ball, &ray, INFINITY));
    }
    copy.flight.target =
        wall_aimed_at(workspace, &copy, (meeting){copy.flight.duration, copy.flight.target, false});
    copy.flight.normal = ball->flight.normal;
    *ball = copy;
    workspace->tally.bounces += bounces;
    workspace->tally.crossings += wraps;
    return bounces + wraps;
}

__attribute__((flatten)) static int loop_anywhere(workspace *workspace, ball_state *ball,
                                                  double until, int most) {
    if (workspace->scene->surfaces.count == 1) {
        return loop_among(false, workspace, ball, until, most);
    }
    return ball->surfaces && ball->surfaces->passing.count > 0
               ? 0
               : loop_among(true, workspace, ball, until, most);
}

int ray_loop(workspace *workspace, ball_state *ball, double until, int most) {
    bool is_convex =
        takes(workspace, FAST_CONVEX_LOOP) && workspace->pair_count > 0 && !ball->contacts;
    int bounces = is_convex && ball->flight.ending == END_HITS
                      ? loop_in_convex_room(workspace, ball, until, most)
                      : 0;
    workspace->tally.bounces += bounces;
    return bounces > 0 ? bounces : loop_anywhere(workspace, ball, until, is_convex ? 1 : most);
}
