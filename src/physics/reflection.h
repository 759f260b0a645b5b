// A mirror with unit normal n and normal speed u, met at the rate r = n.v - u < 0:
//     v' = v + kick n,   kick = -(1 + e) r,   work = m kick u
// It is the limit of a soft wall as k grows.
#ifndef PHYSICS_REFLECTION_H
#define PHYSICS_REFLECTION_H

#include "physics/restitution.h"
#include "physics/tangent.h"

// What a surface does to a ball.
typedef struct wall_impact {
    real_vec kick;   // the change of velocity
    real work, lost; // for the ledger
} wall_impact;

static inline wall_impact reflection(real mass, real_vec normal, real rate, real wall_speed,
                                     double restitution) {
    real kick = rebound(rate, restitution);
    return (wall_impact){real_times(kick, normal), mass * kick * wall_speed,
                         rebound_loss(mass, rate, restitution)};
}

// The neighbour bounces later by `delay`, off a normal that has turned and at a rate that has
// changed. The kick is linear in the rate. Any jump in the acceleration is for tangent_after_jump.
static inline tangent tangent_reflected(tangent offset, const wall_approach *wall, real delay,
                                        double restitution) {
    real_vec along = real_left_of(wall->normal);
    real lead = real_dot(along, offset.position);
    real turn = wall->curvature * lead + wall->turn_rate * delay;
    real rate_change =
        real_dot(wall->normal, offset.velocity) + wall->turn_rate * lead + wall->accel * delay;
    real kick = rebound(wall->rate, restitution);
    real_vec velocity =
        real_add_times(offset.velocity, rebound(rate_change, restitution), wall->normal);
    return (tangent){real_add_times(offset.position, -kick * delay, wall->normal),
                     real_add_times(velocity, kick * turn, along)};
}

#endif
