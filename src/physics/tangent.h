// The tangent map follows the offset (dx, dv) of an infinitely near orbit, taken at the same time.
//     in flight:    dx' = dv,   dv' = the change of the acceleration, which each law gives
//     at an event:  the neighbour gets there later by delay = -grad(h).dx / h', where h = 0 is the
//                   event's surface, and for that long it keeps the motion that it had before
#ifndef PHYSICS_TANGENT_H
#define PHYSICS_TANGENT_H

#include "base/real_vec.h"

typedef struct tangent {
    real_vec position, velocity;
} tangent;

// A ball as a wall sees it. With h the gap and n its gradient, s = left_of(n) runs along the wall.
typedef struct wall_approach {
    real_vec normal;
    real curvature; // dn = curvature (s.dx) s, so it is positive where a wall bulges at the ball
    real turn_rate; // dn/dt = turn_rate s, along the orbit
    real rate;      // h'
    real accel;     // h''
} wall_approach;

// A flight whose acceleration is the same for the neighbour.
static inline tangent tangent_flown(tangent offset, real time) {
    return (tangent){real_add_times(offset.position, time, offset.velocity), offset.velocity};
}

// An orbit that exactly grazes the surface has no derivative, and is given no delay.
static inline real event_delay(tangent offset, real_vec gradient, real rate) {
    return pick(rate != 0, -real_dot(gradient, offset.position) / rate, real_of(0));
}

// The saltation at an event that changes the acceleration by `jump`.
static inline tangent tangent_after_jump(tangent offset, real_vec jump, real delay) {
    return (tangent){offset.position, real_add_times(offset.velocity, -delay, jump)};
}

#endif
