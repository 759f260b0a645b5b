// Each ball adds up its `push`, from which the pressure P follows. In a room of length L,
//     push = the normal impulse of the room's walls,   P = push / (t L).
// In a periodic room of free area A it is the virial, for balls that move in d dimensions:
//     push = integral of m v.v dt + each collision's impulse times the distance,
//     P = push / (d t A).
#ifndef SOLVERS_FLIGHT_PRESSURE_H
#define SOLVERS_FLIGHT_PRESSURE_H

#include "solvers/flight/ball.h"

static inline bool is_room_wall(const carom_scene *scene, const wall *wall) {
    return wall->number < scene->room.wall_count && !scene_is_periodic(scene);
}

// For a mirror that has changed the ball's velocity by this much.
static inline double push_of_bounce(const carom_scene *scene, const ball_state *ball,
                                    const wall *wall, double kick) {
    return is_room_wall(scene, wall) ? ball->mass * kick : 0;
}

static inline double virial_of_parabola(const ball_state *ball, vec2 accel, double ahead) {
    vec2 v = ball->velocity;
    return ball->mass * ahead *
           (dot(v, v) + ahead * (dot(v, accel) + ahead * dot(accel, accel) / 3));
}

// With a label, the impulse of the walls that have it. `end` is the state then.
double lasting_push(workspace *workspace, const ball_state *ball, int label, double ahead,
                    const flight_point *end);

// Books that for each label, for a flight that is over or one that is only being read.
void push_on_labels(workspace *workspace, const ball_state *ball, double ahead, bool is_over);

// In the first `ahead` of the ball's flight.
static inline double push_in_flight(const carom_scene *scene, workspace *workspace,
                                    const ball_state *ball, double ahead, const flight_point *end) {
    return scene_is_periodic(scene) || (ball->contacts && scene->room.wall_count > 0)
               ? lasting_push(workspace, ball, NO_LABEL, ahead, end)
               : 0;
}

#endif
