// Flat soft walls that drift, shrink or spin uniformly. Each one's force is of constant size and
// turns at a constant rate, so a leg needs the walls' pose only once, and has a closed form.
#ifndef SOLVERS_FLIGHT_TURNING_H
#define SOLVERS_FLIGHT_TURNING_H

#include "solvers/flight/force.h"

// Notes in each push how it stands at the start of the leg.
void turning_prepare(pilot *pilot, mover *mover);

// (cos, sin). A wall turns little during a contact, and then four terms reach rounding error.
static inline vec2 turn_through(double angle) {
    double square = angle * angle;
    if (square > 5e-4) {
        turning turn = turning_force_over(angle).force;
        return (vec2){turn.x, turn.y};
    }
    return (vec2){1 - square * (0.5 - square * (1.0 / 24 - square * (1.0 / 720))),
                  angle -
                      angle * square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040)))};
}

// What load_at gives, from those notes.
static inline load turning_load(const pilot *pilot, const mover *mover, double ahead,
                                vec2 position) {
    load load = {.accel = pilot->scene->gravity};
    for (int i = 0; i < mover->contacts->push_count; i++) {
        const push *push = &mover->contacts->pushes[i];
        vec2 accel = rotate(turn_through(push->spin * ahead), push->accel);
        vec2 arm = sub(position, add_times(push->center, ahead, push->center_rate));
        load.accel = add(load.accel, accel);
        load.power += push->shrink_power + mover->mass * (dot(accel, push->center_rate) +
                                                          push->spin * cross(arm, accel));
    }
    return load;
}

// The closed form, for the `exact` solver.
mover_state turning_fly(const pilot *pilot, const mover *mover, double ahead);

#endif
