// What a mirror does to a ball: the limit of a soft wall as k grows.
#ifndef SOLVERS_FLIGHT_BOUNCE_H
#define SOLVERS_FLIGHT_BOUNCE_H

#include "solvers/flight/gap.h"

static inline double restitution_of(const workspace *workspace, const ball_state *ball) {
    return ball->is_elastic ? 1 : workspace->scene->wall_restitution;
}

// Only a rare overshoot is taken back: doing so every time would always round one way.
static inline bool has_overshot(const workspace *workspace, vec2 position, const touch *touch) {
    return touch->gap < -0.5 * length_tolerance_at(workspace, position);
}

// Reverses the (negative) rate at which the ball meets the wall, and books the energy.
static inline void reflect(const workspace *workspace, ball_state *ball, const touch *touch,
                           double rate) {
    wall_impact impact =
        reflection(ball->mass, touch->normal, rate, touch->speed, restitution_of(workspace, ball));
    ball->velocity = add(ball->velocity, impact.kick);
    ball->work += impact.work;
    ball->lost += impact.lost;
}

// A rate so high that the ball cannot stick to the wall, whatever acts on it.
static inline bool is_too_fast_to_stick(const workspace *workspace, vec2 velocity, double rate) {
    return fabs(rate) > STICKING_RATE * (taxicab(velocity) + workspace->scene->speed);
}

// The ball touches the mirror: it bounces, or comes to rest on it. Fails only if memory runs out.
bool bounce_off(workspace *workspace, ball_state *ball, const wall *wall);

#endif
