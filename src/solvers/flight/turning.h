// Flat soft walls that drift or shrink uniformly, and spin or rock. Each one's force is of constant
// size, so a flight needs the walls' whole pose only once. GSL's steppers fly it.
#ifndef SOLVERS_FLIGHT_TURNING_H
#define SOLVERS_FLIGHT_TURNING_H

#include "solvers/flight/force.h"

bool turning_takes(const workspace *workspace, const wall *wall);

// Notes in each active wall how it stands at the start of the flight.
void turning_prepare(workspace *workspace, ball_state *ball);

// (cos, sin). A wall turns little during most contacts.
static inline vec2 turn_through(double angle) {
    if (fabs(angle) > SMALL_TURN) {
        return turning_force_over(angle).force;
    }
    vec2 change = small_turn(angle);
    return (vec2){1 + change.x, change.y};
}

// What load_at gives, from those notes.
static inline load turning_load(const workspace *workspace, const ball_state *ball, double ahead,
                                vec2 position) {
    load load = {.accel = field_uniform_accel(&workspace->scene->field)};
    for (int i = 0; i < ball->contacts->active_wall_count; i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        double angle = active->spin * ahead;
        double spin = active->spin;
        if (active->rocking) {
            vec2 more =
                kinematics_rocking(workspace->kinematics, active->rocking, ball->time, ahead);
            angle += more.x - active->rocked;
            spin += more.y;
        }
        vec2 accel = ahead == 0 ? active->accel : rotate(turn_through(angle), active->accel);
        vec2 arm = sub(position, add_times(active->center, ahead, active->center_rate));
        load.accel = add(load.accel, accel);
        load.power += active->shrink_power +
                      ball->mass * (dot(accel, active->center_rate) + spin * cross(arm, accel));
    }
    return load;
}

#endif
