// The tangent map of one ball in the general solver (physics/tangent.h). It only reads the motion.
#ifndef SOLVERS_FLIGHT_TANGENTS_H
#define SOLVERS_FLIGHT_TANGENTS_H

#include "solvers/exponents.h"
#include "solvers/flight/force.h"

enum { KEPT_READINGS = 5 }; // at doubling times, so one of them is near a tenth of the present

struct ball_tangents {
    tangent_frame frame; // at the start of the flight, but for the jump below
    int count;
    bool is_orthogonal;
    bool has_landed; // a bounce without rebound has taken a place and a velocity for good
    // The jump in acceleration at an event is known only once the next flight is planned.
    load load_before;
    double delays[PHASE_DIMENSIONS];
    bool is_delayed;
    bool is_at_kink; // of a still potential, where the delays follow from that jump alone
    instant start;
    int64_t events;        // the ball's bounces and crossings since
    int64_t events_before; // the workspace's, before the flight's ending
    double next_reading;
    tangent_growth readings[KEPT_READINGS]; // the latest first
};

// Gives the ball a copy. This and the next two fail only if memory runs out.
bool ball_set_tangents(ball_state *ball, const ball_tangents *tangents, carom_error *error);

// These two start or restart a ball's tangents, at the start of its flight. For exponents: `count`
// of them, which leave out exactly the first tenth of a run that lasts `duration`, and about that
// of a run that `may_end_early`.
bool ball_measure_exponents(const carom_scene *scene, ball_state *ball, int count, double duration,
                            bool may_end_early, carom_error *error);
bool ball_carry_matrix(ball_state *ball, carom_error *error);

// These two read them a time `ahead` into the flight. Column j of the matrix is the derivative of
// the state then by x, y, vx or vy at the start, with both times fixed.
carom_exponents ball_exponents(workspace *workspace, const ball_state *ball, double ahead);
void ball_matrix(workspace *workspace, const ball_state *ball, double ahead,
                 tangent columns[PHASE_DIMENSIONS]);

// The solver calls the rest for a ball that has tangents: before it moves to a flight's `end`,
// before it is reflected there, and once the ending has been handled.
void tangents_fly(workspace *workspace, const ball_state *ball, double ahead,
                  const flight_point *end);
void tangents_reflect(workspace *workspace, const ball_state *ball, const wall *wall,
                      double restitution);
void tangents_refract(workspace *workspace, const ball_state *ball, const wall *wall, double ratio);
void tangents_delay(const ball_state *ball,
                    vec2 normal); // at a still wall that leaves the velocity
void tangents_cross(workspace *workspace, const ball_state *ball);

// For an ending that leaves all neighbours in the same state.
void tangents_vanish(const ball_state *ball);

#endif
