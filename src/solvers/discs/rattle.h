// The rule that ends endless bouncing. A collision is *prompt* if the ball has had next to no free
// path since its last, or if it is a hop that a force closes again within the contact solver's
// step. A ball's rattle counts such collisions, and two balls that rattle for long stay in contact.
#ifndef SOLVERS_DISCS_RATTLE_H
#define SOLVERS_DISCS_RATTLE_H

#include "base/tolerances.h"
#include "solvers/discs/disc.h"

typedef struct rattle_rule {
    double limit;
    double accel; // of the field, or about the largest of a wall if that is more
} rattle_rule;

// Some rattles end by themselves, and are followed exactly. A blow takes about a collision for each
// ball of a row, which collapses only if it has over pi / (1 - e) of them. A heavy ball takes
// pi sqrt(M / m) to rebound off a light one at a wall.
static inline rattle_rule rattle_rule_for(const carom_scene *scene) {
    double mass = 0;
    double lightest = INFINITY;
    for (size_t i = 0; i < scene->ball_count; i++) {
        mass += scene->balls[i].mass;
        lightest = lesser(lightest, scene->balls[i].mass);
    }
    double row = lesser((double)scene->ball_count, 1 / (1 - scene->ball_restitution));
    return (rattle_rule){.limit = LASTING_RATTLE + 4 * (row + sqrt(mass / lightest))};
}

// Of the smaller disc; the other ball may be a point.
static inline double smaller_radius(const disc *a, const disc *b) {
    double radius = lesser(a->radius, b->radius);
    return radius > 0 ? radius : a->radius + b->radius;
}

// Counts a collision at the speed `approach`, and returns the ball's free path in radii. A hop at a
// speed u for a time t against an acceleration a is about u^2 / a or a t^2 high.
static inline double count_rattle(disc *ball, double approach, double radius, double accel) {
    double time = ball->free_time;
    double path = approach / radius * time;
    double relief = path * (1 / PROMPT_PATH);
    if (accel > 0) {
        double speed = greater(approach, accel * time);
        relief = lesser(relief, speed * speed * (1 / (accel * PROMPT_HOP * radius)));
    }
    ball->rattle = greater(ball->rattle - relief, 0) + 1;
    ball->free_time = 0;
    return path;
}

// An inelastic light ball slows a heavy one by about m / M in each collision.
static inline bool rattle_lasts(const rattle_rule *rule, const disc *a, const disc *b) {
    double excess = lesser(a->rattle, b->rattle) - rule->limit;
    return excess > 0 && excess > lesser(BRAKING_RATTLE * (greater(a->state.mass / b->state.mass,
                                                                   b->state.mass / a->state.mass) -
                                                           1),
                                         MOST_BRAKING_RATTLE);
}

#endif
