#include "solvers/flight/circle.h"

#include "physics/circular_flight.h"
#include "solvers/flight/bounce.h"
#include "solvers/flight/ray.h"

// A flight turns by at most a radian, so that a cubic still draws it. This is tan(1 / 2).
#define LONGEST_TANGENT 0.54630248984379051326

void circle_describe(ball_state *ball) {
    double rate = fabs(ball->cyclotron);
    ball->flight.kind = FLIGHT_CIRCLE;
    ball->flight.accel = magnetic_accel(ball->cyclotron, ball->velocity);
    ball->flight.jerk = rate * rate * norm(ball->velocity);
    ball->flight.duration = 1 / rate;
}

static inline flight_point at_tau(const ball_state *ball, double tau) {
    tangent end = magnetic_flown(ball->cyclotron, (tangent){ball->position, ball->velocity}, tau);
    return (flight_point){end.position, end.velocity, ball->work, 0};
}

flight_point circle_fly(const ball_state *ball, double ahead) {
    double w = ball->cyclotron;
    return at_tau(ball, ahead == ball->flight.found.time ? ball->flight.found.tau
                                                         : magnetic_tau(w, ahead));
}

// Gives tau for a time. A hit near a wall's end, or on the back of a thin one, is unsure.
static inline meeting first_mirror(const workspace *workspace, const ball_state *ball) {
    ray ray = ray_of(workspace, ball);
    parabolic_flight flight = {.position = ball->position,
                               .velocity = ball->velocity,
                               .accel = ball->flight.accel,
                               .radius = ball->radius,
                               .rate_noise = ray.noise,
                               .bend = 0.5 * ball->cyclotron * ball->cyclotron};
    meeting first = first_line_circled(workspace->lines, workspace->pair_count, &flight,
                                       workspace->has_backs ? ray.zone : 0);
    for (int i = 0; i < workspace->arc_count; i++) {
        // The gap of arc_gap, times r.
        const wall *arc = &workspace->world->walls[workspace->arcs[i]];
        double r = arc->radius + arc->side * ball->radius;
        vec2 arm = sub(ball->position, arc->center);
        double size = 0.5 * arc->side * (dot(arm, arm) - r * r);
        double accel = arc->side * (dot(ray.velocity, ray.velocity) + dot(arm, flight.accel));
        double tau = circle_closing_time(size, arc->side * dot(arm, ray.velocity),
                                         magnetic_gap_bend(ball->cyclotron, size, accel),
                                         ray.noise * r, ray.length_tolerance * r, ray.zone * r);
        tau = r > 0 && r + ball->radius > 0 ? tau : INFINITY;
        if (wall_has_ends(arc) && tau < first.time &&
            wall_excess(arc, at_tau(ball, tau).position, 1) > 1e-3 * r) {
            continue;
        }
        first.wall = tau < first.time ? workspace->arcs[i] : first.wall;
        first.time = lesser(tau, first.time);
    }
    double longest = 2 * LONGEST_TANGENT / fabs(ball->cyclotron);
    if (first.time >= longest) {
        return (meeting){longest, -1, false};
    }
    const wall *wall = &workspace->world->walls[first.wall];
    if (!acts_endless(workspace->world, wall) && wall_has_ends(wall)) {
        first.is_at_end = is_near_end(&ray, wall, at_tau(ball, first.time).position);
    }
    // A ball that stays on a wall needs more care too.
    first.is_at_end |= first.time * taxicab(ray.velocity) < STALL_LENGTH * ray.length_tolerance;
    return first;
}

static inline void aim_circle(ball_state *ball, meeting next) {
    flight *flight = &ball->flight;
    if (next.wall >= 0) {
        flight->duration = circle_time(ball, next.time);
        flight->target = next.wall;
    }
    flight->ending = next.wall >= 0 ? END_HITS : END_WAYPOINT;
    flight->found.time = flight->duration;
    flight->found.tau = next.time;
}

bool search_circle(search *search) {
    if (!takes(search->workspace, FAST_CIRCLE_HITS)) {
        return false;
    }
    meeting next = first_mirror(search->workspace, search->ball);
    if (!next.is_at_end) {
        aim_circle(search->ball, next);
    }
    return !next.is_at_end;
}

__attribute__((flatten)) int circle_loop(workspace *workspace, ball_state *ball, double until,
                                         int most) {
    ball_state copy = *ball; // a copy that can stay in registers
    double restitution = workspace->scene->wall_restitution;
    int flights = 0;
    while (flights < most && copy.flight.kind == FLIGHT_CIRCLE && copy.flight.found.tau > 0 &&
           copy.flight.duration == copy.flight.found.time && !ball_reaches(&copy, until)) {
        flight_point end = at_tau(&copy, copy.flight.found.tau);
        bool hits = copy.flight.ending == END_HITS;
        touch touch = {0};
        double rate = 0;
        if (hits) {
            touch = wall_touch(&workspace->world->walls[copy.flight.target], end.position, 1,
                               copy.radius);
            rate = dot(touch.normal, end.velocity);
            if (!is_plain_bounce(workspace, &copy, end.position, &touch, rate, restitution)) {
                break;
            }
        }
        fly_plainly(workspace, &copy, end, true);
        if (hits) {
            bounce_plainly(workspace, &copy, &touch, rate, restitution);
            workspace->tally.bounces++;
        }
        flights++;
        circle_describe(&copy);
        meeting next = first_mirror(workspace, &copy);
        if (next.is_at_end) {
            *ball = copy;
            ball_plan(workspace, ball);
            return flights;
        }
        aim_circle(&copy, next);
    }
    *ball = copy;
    return flights;
}
