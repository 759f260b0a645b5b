// A mirror with unit normal n and normal speed u, met at the rate r = n.v - u < 0:
//     v' = v + kick n,   kick = -(1 + e) r,   work = m kick u
// It is the limit of a soft wall as k grows.
#ifndef PHYSICS_REFLECTION_H
#define PHYSICS_REFLECTION_H

#include "base/real_vec.h"
#include "physics/restitution.h"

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

#endif
