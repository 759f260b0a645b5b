// Resting and sliding. A contact that would never end becomes a constraint, which holds until its
// force would pull, a soft wall gives way, the ball is knocked off, or it slides past the end.
#ifndef SOLVERS_FLIGHT_CONSTRAINTS_H
#define SOLVERS_FLIGHT_CONSTRAINTS_H

#include "solvers/flight/force.h"

// Whether a ball that touches a wall, at this rate, would only hop by about a rounding error.
bool constraints_would_stick(workspace *workspace, const ball_state *ball, const wall *wall,
                             double rate);

static inline double idle_rate(const workspace *workspace) {
    return IDLE_RATE * workspace->scene->speed;
}

// As wall_curvature gives it, where the ball is now.
static inline double curvature_at(workspace *workspace, const ball_state *ball, const wall *wall) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    struct wall now = wall_when(wall, pose.time);
    return wall_curvature(&now, pose_to_body(&pose, ball->position)) / pose.scale;
}

// Whether a gap is as good as unchanging, on the scene's scales.
static inline bool is_level(const workspace *workspace, gap g) {
    const carom_scene *scene = workspace->scene;
    return fabs(g.rate) <= idle_rate(workspace) &&
           fabs(g.accel) * scene->length <= IDLE_ACCEL * scene->speed * scene->speed;
}

// Whether a ball that touches a wall moves along with it, neither pressing nor leaving. A
// constraint with no force then spares the search a gap that it could clear only in tiny steps.
bool constraints_can_rest(workspace *workspace, const ball_state *ball, const wall *wall, gap g);

// Whether a disc that slides into a travelling bend has run into the same piece again, a time
// `ahead` into its flight. That is a bounce.
bool constraints_meet_again(workspace *workspace, const ball_state *ball, double ahead,
                            const flight_point *state);

// Bounds on a slide along a curve are far too wide near its centers of curvature. This doubles the
// flight, up to `limit`, for as long as the load is seen to change little, and adds what it
// sees to the jerk of the other forces.
void constraints_measure_jerk(workspace *workspace, ball_state *ball, const load *load,
                              double free_jerk, double limit);

// Fails only if memory runs out.
bool constraints_add(workspace *workspace, ball_state *ball, const wall *wall);

// Lets go of every constraint that no longer holds, and seats the ball on the others. It may end
// the flight that is being planned.
void constraints_review(workspace *workspace, ball_state *ball);

// Takes out any motion across the held walls, a time `ahead` into the flight. Returns the kinetic
// energy that it had.
double constraints_seat(workspace *workspace, const ball_state *ball, double ahead,
                        flight_point *state);

// How far, as an acceleration, the constraints are from pulling or giving way; negative once one
// has.
double constraints_margin(const workspace *workspace, const ball_state *ball, const load *load);

// Whether two normals can hold a ball between them.
static inline bool are_independent(vec2 first, vec2 second) {
    return fabs(cross(first, second)) > PARALLEL_SINE;
}

#endif
