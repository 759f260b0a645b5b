// Resting and sliding. A contact that would never end becomes a constraint, which holds until its
// force would pull, a soft wall gives way, the ball is knocked off, or it slides past the end.
#ifndef SOLVERS_FLIGHT_CONSTRAINTS_H
#define SOLVERS_FLIGHT_CONSTRAINTS_H

#include "solvers/flight/force.h"

// Whether a ball that touches a wall, at this rate, would only hop by about a rounding error.
bool holds_would_stick(pilot *pilot, const mover *mover, const wall *wall, double rate);

static inline double idle_rate(const pilot *pilot) {
    return 1e-11 * pilot->scene->speed;
}

// Whether a gap is as good as unchanging, on the scene's scales.
static inline bool is_level(const pilot *pilot, gap g) {
    const carom_scene *scene = pilot->scene;
    return fabs(g.rate) <= idle_rate(pilot) &&
           fabs(g.accel) * scene->length <= 1e-15 * scene->speed * scene->speed;
}

// Whether a ball that touches a wall moves along with it, neither pressing nor leaving. A hold
// with no force then spares the search a gap that it could clear only in tiny steps.
bool holds_can_lean(pilot *pilot, const mover *mover, const wall *wall, gap g);

// Fails only if memory runs out.
bool holds_add(pilot *pilot, mover *mover, const wall *wall);

// Lets go of every hold that no longer holds, and seats the ball on the others.
void holds_review(pilot *pilot, mover *mover);

// Takes out any motion across the held walls, a time `ahead` into the leg. Returns the kinetic
// energy that it had.
double holds_seat(pilot *pilot, const mover *mover, double ahead, mover_state *state);

// How far, as an acceleration, the holds are from pulling or giving way; negative once one has.
double holds_margin(const pilot *pilot, const mover *mover, const load *load);

// Whether two normals can hold a ball between them.
static inline bool are_independent(vec2 first, vec2 second) {
    return fabs(cross(first, second)) > 1e-7;
}

#endif
