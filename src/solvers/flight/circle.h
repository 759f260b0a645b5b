// Flights in a magnetic field alone, which are the circles of physics/circular_flight.h.
#ifndef SOLVERS_FLIGHT_CIRCLE_H
#define SOLVERS_FLIGHT_CIRCLE_H

#include "solvers/flight/contacts.h"
#include "solvers/flight/search.h"

static inline bool flies_a_circle(const workspace *workspace, const ball_state *ball) {
    return takes(workspace, FAST_CIRCLES) && ball->cyclotron != 0 &&
           active_wall_count(ball) + constraint_count(ball) == 0;
}

// What flight_describe does, for such a flight.
void circle_describe(ball_state *ball);

flight_point circle_fly(const ball_state *ball, double ahead);

// When tau is reached. It divides last: a rounded 2 / w would misplace every crossing the same way.
static inline double circle_time(const ball_state *ball, double tau) {
    return 2 * atan(0.5 * ball->cyclotron * tau) / ball->cyclotron;
}

// Finds the mirror that ends the flight. False if that takes the general search.
bool search_circle(search *search);

// What ray_loop does, for circles.
int circle_loop(workspace *workspace, ball_state *ball, double until, int most);

#endif
