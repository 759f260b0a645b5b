// The smooth motion within one leg.
#ifndef SOLVERS_FLIGHT_FLIGHT_H
#define SOLVERS_FLIGHT_FLIGHT_H

#include "solvers/flight/workspace.h"

// Fills in the leg's accel, jerk and kind of flight, and shortens it to where they are valid.
void flight_describe(pilot *pilot, mover *mover);

// Marks a planned leg as brief if it is.
void flight_check_brief(pilot *pilot, mover *mover);

static inline bool flies_a_ray(const pilot *pilot, const leg *leg) {
    return pilot->is_still && leg->flight <= FLIGHT_STEADY && taxicab(leg->accel) == 0;
}

mover_state flight_in_walls(pilot *pilot, const mover *mover, double ahead);

static inline mover_state parabola(const mover *mover, vec2 accel, double ahead) {
    return (mover_state){parabola_at(mover->position, mover->velocity, accel, ahead),
                         add_times(mover->velocity, ahead, accel), mover->work};
}

static inline mover_state flight_state(pilot *pilot, const mover *mover, double ahead) {
    return mover->leg.flight == FLIGHT_PARABOLA ? parabola(mover, mover->leg.accel, ahead)
                                                : flight_in_walls(pilot, mover, ahead);
}

#endif
