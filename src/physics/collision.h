// Two smooth balls that touch, with s = x2 - x1 and closing = s.(v2 - v1) / s.s < 0:
//     v1' = v1 - change s m2 / M,   v2' = v2 + change s m1 / M,   change = -(1 + e) closing
#ifndef PHYSICS_COLLISION_H
#define PHYSICS_COLLISION_H

#include "base/real_vec.h"
#include "physics/restitution.h"

typedef struct pair_impact {
    real_vec first_kick, second_kick; // the changes of velocity
    real lost;
} pair_impact;

static inline real reduced_mass_of(real first, real second) {
    return first / (first + second) * second;
}

// `apart` and `relative` are the second ball's position and velocity less the first's. No unit
// normal is formed and the masses divide last: either would round the same way in every collision.
static inline pair_impact collision_of(real first_mass, real second_mass, real_vec apart,
                                       real_vec relative, double restitution) {
    real square = real_dot(apart, apart);
    real closing = real_dot(apart, relative) / square;
    real change = rebound(closing, restitution);
    real total = first_mass + second_mass;
    return (pair_impact){real_times(-change * second_mass / total, apart),
                         real_times(change * first_mass / total, apart),
                         rebound_loss(reduced_mass_of(first_mass, second_mass),
                                      closing * real_sqrt(square), restitution)};
}

#endif
