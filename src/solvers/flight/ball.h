// One ball among the walls. It moves in flights: stretches with a smooth force and no crossing
// inside. Plan a flight, read it as often as you like, then finish it or cut it short.
#ifndef SOLVERS_FLIGHT_BALL_H
#define SOLVERS_FLIGHT_BALL_H

#include "base/instant.h"
#include "solvers/engine.h"

#include <carom/simulation.h>

// The workspace that one thread moves its balls with: the walls' motion, the stepper, the counts.
typedef struct workspace workspace;

// The soft walls that a ball is in and the walls that it rests on.
typedef struct contacts contacts;

// The tangent vectors that it carries: see tangents.h.
typedef struct ball_tangents ball_tangents;

typedef struct flight {
    double duration; // INFINITY if nothing lies ahead
    vec2 accel;      // at the start
    double jerk;     // bounds |da/dt| over the flight; 0 for a line or a parabola
    int kind;        // how it is flown
    int ending;      // what happens at its end, and to which wall or term
    int target, detail;
    int grip; // how friction acts
    union {
        float frequency; // of a potential or springs, in V / L: the stepper's first guess
        float span;      // the h of a Taylor series
    };
    union {
        vec2 heading; // against which it does, unless the ball slides
        vec2 normal;  // of the curve that a ray ends on, or 0
        struct {
            double time, tau;
        } found; // the end of a circle, as its search had it
    };
} flight;

typedef struct ball_state {
    vec2 position, velocity; // at the start of the flight
    instant time;
    flight flight;
    double mass, radius;
    double work, lost;
    double push;             // see pressure.h
    double free_path;        // the distance flown outside walls, if the workspace measures it
    contacts *contacts;      // NULL until it needs some
    surface_state *surfaces; // NULL if all the walls only reflect
    ball_tangents *tangents; // NULL unless asked for
    int number;
    int stalls;             // events in a row that have got it nowhere
    int last_mirror;        // the wall that it last bounced off, or -1
    uint16_t short_flights; // in a potential, less those that long ones make up for
    // Out of play, as once absorbed: it stands still, meets nothing and counts in no total.
    bool is_out;
    double smooth_time; // about how far ahead the potential could last be bounded
    double cyclotron;   // its frequency in the magnetic field
} ball_state;

typedef struct flight_point {
    vec2 position, velocity;
    double work; // in all, so far
    double lost; // within this flight
} flight_point;

typedef struct workspace_tally {
    int64_t bounces, crossings;
    double peak_kinetic; // of any one ball
} workspace_tally;

// `observer` may be NULL; it and the scene outlive the workspace. `solver` is not SOLVER_RELAX.
workspace *workspace_create(const carom_scene *scene, solver_kind solver,
                            const carom_observer *observer, bool measures_path, carom_error *error);
void workspace_destroy(workspace *workspace);
workspace_tally *workspace_counts(workspace *workspace);
void workspace_count_labels(workspace *workspace, label_tally *labels);

// Finds which soft walls the ball is in. The caller has set position, velocity, time, mass, radius
// and number in a zeroed or used ball; the ledger is left as it is.
bool ball_start(workspace *workspace, ball_state *ball, carom_error *error);
void ball_release(ball_state *ball);

// Before ball_start, for a ball from another solver: its work, and what surfaces have done to it.
bool ball_resume(ball_state *ball, const ball_reading *reading, carom_error *error);

// For a clone: into a zeroed ball, which is to be released either way, and a new workspace.
bool ball_copy(ball_state *copy, const ball_state *ball, carom_error *error);
void workspace_copy_counts(workspace *copy, const workspace *original);

void ball_plan(workspace *workspace, ball_state *ball);

// The only mirrors that a free ball can meet within a time.
typedef struct wall_shortlist {
    double time;
    int count;
    const int *walls;
} wall_shortlist;

// Saves the search for them. The flight lasts no longer than that time.
void ball_plan_among(workspace *workspace, ball_state *ball, const wall_shortlist *shortlist);

// Whether the ball is in no wall and rests on none, so that only the field acts.
bool ball_is_free(const ball_state *ball);

// Plans a flight without a search, for a free ball among mirrors that cannot reach one in that
// time.
static inline void ball_coast(ball_state *ball, vec2 accel, double duration) {
    ball->flight = (flight){.duration = duration, .accel = accel};
}

// The state a time `ahead` into the flight. Reading changes nothing.
flight_point ball_read(workspace *workspace, const ball_state *ball, double ahead);
double ball_wall_potential(workspace *workspace, const ball_state *ball, double ahead,
                           vec2 position);
double ball_free_path(workspace *workspace, const ball_state *ball, double ahead,
                      const flight_point *end);
carom_flight ball_flight_so_far(workspace *workspace, const ball_state *ball, double ahead);

// The ball at a time within its flight, as an engine reports it.
ball_reading ball_reading_at(workspace *workspace, const ball_state *ball, instant time);

// Flies the whole flight, which is finite, and handles the crossing or bounce at its end. Tells the
// observer of the flight and the event. Fails with CAROM_CUT_SHORT if walls crush the ball.
bool ball_finish(workspace *workspace, ball_state *ball, carom_error *error);

// Flies the first `ahead` of the flight and tells the observer. The caller may then change the
// velocity, and plans a new flight.
void ball_cut(workspace *workspace, ball_state *ball, double ahead);

// Plans and finishes flights, from a planned one on, until the present flight reaches `until`, the
// workspace has counted `bounce_limit` bounces, or `flight_budget` flights are done. Leaves a
// planned flight.
bool ball_run(workspace *workspace, ball_state *ball, double until, int64_t bounce_limit,
              int flight_budget, carom_error *error);

// Whether the planned flight goes on to `time`.
static inline bool ball_reaches(const ball_state *ball, double time) {
    return ball->flight.duration >= instant_since(instant_at(time), ball->time);
}

// How much of its flight the ball has flown at a time.
static inline double ball_flown(const ball_state *ball, instant time) {
    return lesser(greater(instant_since(time, ball->time), 0), ball->flight.duration);
}

#endif
