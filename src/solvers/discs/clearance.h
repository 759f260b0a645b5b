// How far the walls are. Most balls of a gas collide long before they could reach one, and can
// do without the search for it.
#ifndef SOLVERS_DISCS_CLEARANCE_H
#define SOLVERS_DISCS_CLEARANCE_H

#include "geometry/crossing.h"
#include "geometry/kinematics.h"
#include "solvers/discs/disc.h"

// A safe circle round the ball, at the start of its flight. Its radius is 0 where a wall is at
// hand.
safe_circle find_safe_circle(const world *world, kinematics *kinematics, const ball_state *state,
                             double widest);

// How long the ball is sure to stay in its safe circle, from the start of its flight.
static inline double time_in_safe_circle(const safe_circle *circle, const ball_state *state,
                                         double gravity) {
    double room = circle->radius - norm(sub(state->position, circle->center));
    double speed = norm(state->velocity);
    double stay = gravity > 0 ? closing_time(greater(room, 0), -speed, -gravity) : room / speed;
    return lesser(circle->expiry - state->time.high, greater(stay, 0));
}

// A circle that holds every wall for ever.
typedef struct wall_range {
    vec2 center;
    double radius; // INFINITY unless the walls are finite and do no more than spin steadily
} wall_range;

wall_range range_of_walls(const world *world, kinematics *kinematics);

// Whether a free ball is outside the range, and neither heads nor falls towards it.
static inline bool has_escaped(const wall_range *range, const ball_state *state, vec2 gravity) {
    vec2 out = sub(state->position, range->center);
    double reach = range->radius + state->radius;
    return dot(out, out) > reach * reach && dot(out, state->velocity) >= 0 &&
           dot(out, gravity) >= 0;
}

typedef struct wall_rates {
    double speed, accel;
} wall_rates;

// About the most that any wall reaches at present within an area.
wall_rates fastest_wall(const world *world, kinematics *kinematics, instant time, box area);

#endif
