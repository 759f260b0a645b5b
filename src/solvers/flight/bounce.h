// What a mirror does to a ball: the limit of a soft wall as k grows.
#ifndef SOLVERS_FLIGHT_BOUNCE_H
#define SOLVERS_FLIGHT_BOUNCE_H

#include "geometry/parabola_length.h"
#include "solvers/flight/gap.h"
#include "solvers/flight/pressure.h"

// Only a rare overshoot is taken back: doing so every time would always round one way.
static inline bool has_overshot(const workspace *workspace, vec2 position, const touch *touch) {
    return touch->gap < -0.5 * length_tolerance_at(workspace, position);
}

static inline void take_impact(ball_state *ball, const wall_impact *impact) {
    ball->velocity = add(ball->velocity, impact->kick);
    ball->work += impact->work;
    ball->lost += impact->lost;
}

// For a ball that meets a mirror at a (negative) rate.
static inline void reflect(ball_state *ball, const touch *touch, double rate, double restitution) {
    wall_impact impact = reflection(ball->mass, touch->normal, rate, touch->speed, restitution);
    take_impact(ball, &impact);
}

// A rate so high that the ball cannot stick to the wall, whatever acts on it.
static inline bool is_too_fast_to_stick(const workspace *workspace, vec2 velocity, double rate) {
    return fabs(rate) > STICKING_RATE * (taxicab(velocity) + workspace->scene->speed);
}

// Whether the flight ends at `place` in a bounce that needs none of the care that bounce_off takes.
static inline bool is_plain_bounce(const workspace *workspace, const ball_state *ball, vec2 place,
                                   const touch *touch, double rate, double restitution) {
    return rate < 0 && is_too_fast_to_stick(workspace, ball->velocity, restitution * rate) &&
           !has_overshot(workspace, place, touch) &&
           !is_stall(workspace, ball->velocity, ball->radius, ball->flight.duration);
}

// Whether the search for a ray has left the wall's normal in the flight.
static inline bool knows_normal(const workspace *workspace, const ball_state *ball,
                                const wall *wall) {
    return wall->kind == WALL_CURVE && takes(workspace, FAST_RAYS) &&
           ball->flight.ending == END_HITS && taxicab(ball->flight.normal) > 0 &&
           !wall_is_elliptic(wall);
}

// What ball_cut does for a free ball that nobody watches, on a flight that gets it somewhere.
static ALWAYS_INLINE void fly_plainly(workspace *workspace, ball_state *ball, flight_point end,
                                      bool keeps_speed) {
    if (workspace->measures_path) {
        ball->free_path += keeps_speed ? ball->flight.duration * norm(ball->velocity)
                                       : parabola_length(ball->velocity, ball->flight.accel,
                                                         ball->flight.duration);
    }
    note_kinetic(workspace, ball->mass, end.velocity);
    ball->position = end.position;
    ball->velocity = end.velocity;
    ball->time = instant_after(ball->time, ball->flight.duration);
    ball->stalls = 0;
}

// What bounce_off then does for a plain bounce off the flight's target, except to count it.
static ALWAYS_INLINE void bounce_plainly(const workspace *workspace, ball_state *ball,
                                         const touch *touch, double rate, double restitution) {
    reflect(ball, touch, rate, restitution);
    ball->last_mirror = ball->flight.target;
    ball->push +=
        push_of_bounce(workspace->scene, ball, &workspace->world->walls[ball->flight.target],
                       rebound(rate, restitution));
}

// The ball touches the mirror: it bounces, or comes to rest on it. Fails only if memory runs out.
bool bounce_off(workspace *workspace, ball_state *ball, const wall *wall);

#endif
