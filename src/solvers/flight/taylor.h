// A flight as its Taylor series in s = (t - start) / h. With a[k] the terms of the acceleration,
//     v[k + 1] = h a[k] / (k + 1),   x[k + 1] = h v[k] / (k + 1)
// and a[k] needs only the terms up to k. Terms are added until they are negligible. If the
// equations are linear that sums their closed form, with no cancellation and no case for each
// resonance.
#ifndef SOLVERS_FLIGHT_TAYLOR_H
#define SOLVERS_FLIGHT_TAYLOR_H

#include "geometry/pose_series.h"
#include "solvers/flight/contacts.h"

// A body whose soft walls the ball is in. All but `pull` are along the body's own axes.
typedef struct body_series {
    int body;
    pose_series pose;
    plane_series arm;        // from the body's center to the ball, in the scene
    plane_series path;       // the same
    plane_series push, pull; // what its walls add to the acceleration; the second in the scene
    series torque, lever;    // the work per unit mass for each radian, and each unit of scale
} body_series;

enum { MOST_POWER = 4 };

// A soft wall whose push varies on its own body: a spring, or a circle.
typedef struct wall_series {
    const wall *wall;
    double strength;           // its stiffness over the mass
    int power;                 // of the depth in its force
    body_series *body;         // NULL if it is still
    series depths[MOST_POWER]; // to the powers from 1 up
    plane_series arm, normal;  // from a circle's center
    series square, inverse;    // of the arm's length
} wall_series;

typedef struct flight_series {
    double h, rate; // the second is 1 / h
    double reach;   // the share of h for which it holds
    int count;      // of the terms of each series here
    plane_series position, velocity;
    series power, loss; // d/ds of the work and of the energy lost
    bool does_work, loses;
    int body_count;
    body_series *bodies; // those that move
    wall_series *walls;
    int wall_count;
} flight_series;

// Room for one thread's series. NULL if memory ran out.
taylor *taylor_create(const carom_scene *scene, solver_kind solver);
void taylor_destroy(taylor *taylor);

// Whether the ball's forces are of the kinds that have a series.
bool taylor_takes(const workspace *workspace, const ball_state *ball);

// For such a ball, its flight's accel and an h within the spans of its walls' motions. The series
// lasts until the next one is made. NULL if it holds for next to no time, as at a singularity.
const flight_series *taylor_expand(workspace *workspace, const ball_state *ball, double h);

// The same again, which costs nothing if it is still kept.
const flight_series *taylor_recall(workspace *workspace, const ball_state *ball, double h);

flight_point taylor_sum(const flight_series *series, const ball_state *ball, double ahead);

#endif
