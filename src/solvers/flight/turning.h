// Flat soft walls that drift, shrink or spin uniformly. Each one's force is of constant size and
// turns at a constant rate, so a flight needs the walls' pose only once, and has a closed form.
#ifndef SOLVERS_FLIGHT_TURNING_H
#define SOLVERS_FLIGHT_TURNING_H

#include "solvers/flight/force.h"

// Notes in each active wall how it stands at the start of the flight.
void turning_prepare(workspace *workspace, ball_state *ball);

// (cos, sin). A wall turns little during a contact, and then four terms reach rounding error.
static inline vec2 turn_through(double angle) {
    double square = angle * angle;
    if (square > 5e-4) {
        return turning_force_over(angle).force;
    }
    return (vec2){1 - square * (0.5 - square * (1.0 / 24 - square * (1.0 / 720))),
                  angle -
                      angle * square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040)))};
}

// What load_at gives, from those notes.
static inline load turning_load(const workspace *workspace, const ball_state *ball, double ahead,
                                vec2 position) {
    load load = {.accel = field_uniform_accel(&workspace->scene->field)};
    for (int i = 0; i < ball->contacts->active_wall_count; i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        vec2 accel = rotate(turn_through(active->spin * ahead), active->accel);
        vec2 arm = sub(position, add_times(active->center, ahead, active->center_rate));
        load.accel = add(load.accel, accel);
        load.power += active->shrink_power + ball->mass * (dot(accel, active->center_rate) +
                                                           active->spin * cross(arm, accel));
    }
    return load;
}

// The closed form, for the `exact` solver.
flight_point turning_fly(const workspace *workspace, const ball_state *ball, double ahead);

#endif
