// What a mirror does to a ball: the limit of a soft wall as k grows.
#ifndef SOLVERS_FLIGHT_BOUNCE_H
#define SOLVERS_FLIGHT_BOUNCE_H

#include "solvers/flight/gap.h"

static inline double restitution_of(const pilot *pilot, const mover *mover) {
    return mover->is_elastic ? 1 : pilot->scene->wall_restitution;
}

// Only a rare overshoot is taken back: doing so every time would always round one way.
static inline bool has_overshot(const pilot *pilot, vec2 position, const touch *touch) {
    return touch->gap < -0.5 * slack_at(pilot, position);
}

// Reverses the (negative) rate at which the ball meets the wall, and books the energy.
static inline void reflect(const pilot *pilot, mover *mover, const touch *touch, double rate) {
    double restitution = restitution_of(pilot, mover);
    double kick = rebound(rate, restitution);
    mover->velocity = add_times(mover->velocity, kick, touch->normal);
    mover->work += mover->mass * kick * touch->speed;
    mover->lost += rebound_loss(mover->mass, rate, restitution);
}

// A rate so high that the ball cannot stick to the wall, whatever acts on it.
static inline bool is_brisk(const pilot *pilot, vec2 velocity, double rate) {
    return fabs(rate) > 1e-3 * (taxicab(velocity) + pilot->scene->speed);
}

// The ball touches the mirror: it bounces, or comes to rest on it. Fails only if memory runs out.
bool bounce_off(pilot *pilot, mover *mover, const wall *wall);

#endif
