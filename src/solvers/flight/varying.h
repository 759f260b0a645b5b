// Flights whose forces change in size: in any field that is not uniform, or in a soft wall whose
// force grows with the depth. The searches need a bound on the jerk. It is found for a range of
// places and speeds, and the flight is then kept short enough to stay within that range.
#ifndef SOLVERS_FLIGHT_VARYING_H
#define SOLVERS_FLIGHT_VARYING_H

#include "solvers/flight/contacts.h"

static inline bool is_in_spring(const ball_state *ball) {
    bool found = false;
    for (int i = 0; i < active_wall_count(ball); i++) {
        found |= ball->contacts->active_walls[i].exponent > 1;
    }
    return found;
}

// Whether every wall that acts on the ball pushes the same way all the time, and as hard if soft.
bool has_constant_contacts(const ball_state *ball);

// The rate at which the heading of a ball that brakes turns.
static inline double heading_spin(const ball_state *ball) {
    return constraint_count(ball) > 0 ? 0 : -ball->cyclotron;
}

// Notes in a new workspace whether there are any, and the potential's gentle box.
void varying_survey(workspace *workspace);

// What flight_describe does, for such a flight.
void varying_describe(workspace *workspace, ball_state *ball);

// For one that has turned out to be a FLIGHT_CONSTANT.
flight_point varying_fly_constantly(workspace *workspace, const ball_state *ball, double ahead);

// After each flight in a potential. False, with CAROM_CUT_SHORT, if the ball cannot go on.
bool varying_check(const workspace *workspace, ball_state *ball, carom_error *error);

#endif
