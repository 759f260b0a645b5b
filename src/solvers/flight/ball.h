// One ball among the walls. It moves in legs: stretches with a smooth force and no crossing
// inside. Plan a leg, read it as often as you like, then finish it or cut it short.
#ifndef SOLVERS_FLIGHT_BALL_H
#define SOLVERS_FLIGHT_BALL_H

#include "base/instant.h"
#include "solvers/engine.h"

#include <carom/simulation.h>

// The workspace that one thread moves its balls with: the walls' motion, the stepper, the counts.
typedef struct pilot pilot;

// The soft walls that a ball is in and the walls that it rests on.
typedef struct contacts contacts;

typedef struct leg {
    double duration; // INFINITY if nothing lies ahead
    vec2 accel;      // at the start
    double jerk;     // bounds |da/dt| over the leg; 0 for a line or a parabola
    int flight;      // how it is flown
    int ending;      // what happens at its end, and to which wall or term
    int target, detail;
} leg;

typedef struct mover {
    vec2 position, velocity; // at the start of the leg
    instant time;
    leg leg;
    double mass, radius;
    double work, lost;
    double free_path;   // the distance flown outside walls, if the pilot measures it
    contacts *contacts; // NULL until it needs some
    int ball;
    int stalls;      // events in a row that have got it nowhere
    int last_mirror; // the wall that it last bounced off, or -1
    bool is_elastic; // whatever the scene says; the guard against inelastic collapse sets it
} mover;

typedef struct mover_state {
    vec2 position, velocity;
    double work; // in all, so far
} mover_state;

typedef struct pilot_tally {
    int64_t bounces, crossings;
    double peak_kinetic; // of any one ball
} pilot_tally;

// `observer` may be NULL; it and the scene outlive the pilot. `solver` is not SOLVER_RELAX.
pilot *pilot_create(const carom_scene *scene, solver_kind solver, const carom_observer *observer,
                    bool measures_path, carom_error *error);
void pilot_destroy(pilot *pilot);
pilot_tally *pilot_counts(pilot *pilot);

// Finds which soft walls the ball is in. The caller has set position, velocity, time, mass, radius
// and ball in a zeroed or used mover; the ledger is left as it is.
bool mover_start(pilot *pilot, mover *mover, carom_error *error);
void mover_release(mover *mover);

void mover_plan(pilot *pilot, mover *mover);

// Whether the ball is in no wall and rests on none, so that only gravity acts.
bool mover_is_free(const mover *mover);

// Plans a leg without a search, for a free ball among mirrors that cannot reach one in that time.
static inline void mover_coast(mover *mover, vec2 gravity, double duration) {
    mover->leg = (leg){.duration = duration, .accel = gravity};
}

// The state a time `ahead` into the leg. Reading changes nothing.
mover_state mover_read(pilot *pilot, const mover *mover, double ahead);
double mover_wall_potential(pilot *pilot, const mover *mover, double ahead, vec2 position);
double mover_free_path(const mover *mover, double ahead);
carom_flight mover_flight(pilot *pilot, const mover *mover, double ahead);

// The ball at a time within its leg, as an engine reports it.
ball_reading mover_reading(pilot *pilot, const mover *mover, instant time);

// Flies the whole leg, which is finite, and handles the crossing or bounce at its end. Tells the
// observer of the flight and the event. Fails with CAROM_CUT_SHORT if walls crush the ball.
bool mover_finish(pilot *pilot, mover *mover, carom_error *error);

// Flies the first `ahead` of the leg and tells the observer. The caller may then change the
// velocity, and plans a new leg.
void mover_cut(pilot *pilot, mover *mover, double ahead);

// Plans and finishes legs, from a planned one on, until the present leg reaches `until`, the
// pilot has counted `bounce_limit` bounces, or `leg_budget` legs are done. Leaves a planned leg.
bool mover_run(pilot *pilot, mover *mover, double until, int64_t bounce_limit, int leg_budget,
               carom_error *error);

// Whether the planned leg goes on to `time`.
static inline bool mover_reaches(const mover *mover, double time) {
    return mover->leg.duration >= instant_since(instant_at(time), mover->time);
}

// How much of its leg the ball has flown at a time.
static inline double mover_flown(const mover *mover, instant time) {
    return lesser(greater(instant_since(time, mover->time), 0), mover->leg.duration);
}

#endif
