// A ball that slides on a wall gets the acceleration lambda n that keeps the gap shut. So does its
// neighbour, which is therefore only a distance q farther along the wall:
//     dx = q s,   dv = q' s - q turn_rate n,   q'' = s.da + (lambda curvature + turn_rate^2) q
// where da is the change of all the other accelerations.
#ifndef PHYSICS_SLIDING_H
#define PHYSICS_SLIDING_H

#include "physics/tangent.h"

static inline tangent tangent_sliding(const wall_approach *wall, real lead, real lead_rate) {
    real_vec along = real_left_of(wall->normal);
    return (tangent){
        real_times(lead, along),
        real_add_times(real_times(lead_rate, along), -lead * wall->turn_rate, wall->normal)};
}

// q''
static inline real sliding_lead_accel(const wall_approach *wall, real lambda, real lead,
                                      real_vec accel_change) {
    return real_cross(wall->normal, accel_change) +
           (lambda * wall->curvature + wall->turn_rate * wall->turn_rate) * lead;
}

#endif
