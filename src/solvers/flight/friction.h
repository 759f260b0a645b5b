// How friction acts over a flight. Its direction is that of the velocity, which has none at rest
// and turns ever faster on the way there, so a flight freezes one of the forms in friction_grip.
#ifndef SOLVERS_FLIGHT_FRICTION_H
#define SOLVERS_FLIGHT_FRICTION_H

#include "solvers/flight/force.h"

// Below this speed a ball creeps along a line.
static inline double creeping_speed(const workspace *workspace) {
    const carom_scene *scene = workspace->scene;
    double stopping = sqrt(scene->field.friction * scene->length);
    return CREEPING_SPEED * lesser(scene->speed, greater(stopping, LEAST_SPEED * scene->speed));
}

// Whether friction holds the ball, and no wall that it rests on can move it.
static inline bool stays_at_rest(const ball_state *ball) {
    bool stays = ball->flight.grip == GRIP_STICKS;
    for (int i = 0; stays && i < constraint_count(ball); i++) {
        stays = ball->contacts->constraints[i].wall->body == STILL_BODY;
    }
    return stays;
}

// Stops a ball that friction or drag has all but stopped, and sets the flight's grip and heading.
void friction_choose(workspace *workspace, ball_state *ball);

// Adds it to the field's and the soft walls' load, a time `ahead` into the flight.
void friction_add(const workspace *workspace, const ball_state *ball, double ahead, vec2 velocity,
                  load *load);

// For a ball that sticks: takes out of the whole load what friction can bear.
void friction_hold(workspace *workspace, const ball_state *ball, double ahead, vec2 position,
                   load *load);

// Shortens the flight to where its grip holds, given a bound on the rate at which the other forces
// change. Returns that of the friction.
double friction_limit(const workspace *workspace, ball_state *ball, const load *load, double jerk);

// The change in a neighbour's acceleration, given that of the other forces.
vec2 friction_change(const workspace *workspace, const ball_state *ball, vec2 velocity,
                     tangent offset, vec2 change);

#endif
