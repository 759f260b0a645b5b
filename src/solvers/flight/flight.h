// The smooth motion within one flight.
#ifndef SOLVERS_FLIGHT_FLIGHT_H
#define SOLVERS_FLIGHT_FLIGHT_H

#include "solvers/flight/force.h"

// Fills in the flight's accel, jerk and kind of flight, and shortens it to where they are valid.
void flight_describe(workspace *workspace, ball_state *ball);

// Its parts. About the time to cross the scene: bounds taken over longer would be too loose to use.
double flight_horizon(const workspace *workspace, const ball_state *ball);
// What the turning of the soft walls' normals adds to the jerk, and then what the constraints add.
// Both may shorten the flight. `forces` bounds the sum of the sizes of all accelerations.
double flight_turning_jerk(workspace *workspace, ball_state *ball, double forces);
void flight_add_constraint_jerk(workspace *workspace, ball_state *ball, const load *load,
                                double forces);

// Not for a sliding point, whose way may be barred by a wall that only touches its own.
static inline bool flies_a_ray(const workspace *workspace, const ball_state *ball) {
    return takes(workspace, FAST_RAYS) && ball->flight.kind <= FLIGHT_STEADY &&
           taxicab(ball->flight.accel) == 0 && (ball->radius > 0 || constraint_count(ball) != 1);
}

flight_point flight_in_walls(workspace *workspace, const ball_state *ball, double ahead);

static inline flight_point parabola(const ball_state *ball, vec2 accel, double ahead) {
    return (flight_point){parabola_at(ball->position, ball->velocity, accel, ahead),
                          add_times(ball->velocity, ahead, accel), ball->work, 0};
}

static inline flight_point flight_state(workspace *workspace, const ball_state *ball,
                                        double ahead) {
    return ball->flight.kind == FLIGHT_PARABOLA ? parabola(ball, ball->flight.accel, ahead)
                                                : flight_in_walls(workspace, ball, ahead);
}

#endif
