// What the search keeps of one vector of balls while it takes them through a flight. The work goes
// in short stages, each over all the vectors: a processor overlaps only about a hundred waiting
// operations, so one long chain after another would leave it mostly idle.
#ifndef SOLVERS_BATCH_SEARCH_STATE_H
#define SOLVERS_BATCH_SEARCH_STATE_H

#include "physics/potential_series.h"
#include "solvers/batch/lane_columns.h"

enum { FORCE_TERMS = 30, PATH_TERMS = FORCE_TERMS + 3 };

typedef struct lane_jet {
    real value, rate, accel;
} lane_jet;

typedef struct lane_point {
    real_vec position, velocity, accel;
} lane_point;

typedef struct lane_pose {
    lane_jet parts[POSE_PARTS];
    real_vec turn;
} lane_pose;

// The soft walls that hold a ball at the start of its flight, along their body's axes.
typedef struct lane_contact {
    real_vec push; // their acceleration of it
    real lever;    // their work for a unit change of the scale
    // Springs push with  scale preload - stiffness place,  where that is a symmetric matrix.
    real_vec stiffness[2], preload;
    real preload_lever;
    real_vec place, center;
    real scale;
} lane_contact;

typedef struct lane_search {
    int slot;
    verdict flies, is_inside; // in this round, and in a soft wall
    lane_point start;
    real now, into_window;
    real speed; // as the body sees it, and never quite zero
    real limit; // of the flight's duration
    real jerk;  // bounds the third derivative of every gap until then

    real ahead;     // the time into the flight that the search has got to
    real_vec shift; // from the start to there
    lane_pose pose;
    lane_point seen; // from the body's center and along its axes, but not scaled
    verdict searches, looks, needs_proof, arrives;
    real span;         // how far to look
    real safe;         // no wall is met before this time
    real clear;        // and before this one, none but the chosen one
    real wall, offset; // that one, with its normal facing the ball
    real_vec normal;
    real root, closing, bending; // of the parabola to it: the speed there, and the size of its bend

    verdict goes; // on after the flight, rather than halting within it
    real time;    // for which it flies

    lane_contact contact;
    lane_window window;

    // Series are in the share of this unit of time. Work and loss begin with their first powers.
    real unit, per_unit;
    real term_count; // of the acceleration
    real_vec path[PATH_TERMS], turn[PATH_TERMS], pull[PATH_TERMS];
    real work[PATH_TERMS], loss[PATH_TERMS];
} lane_search;

// The vectors that go through a flight together.
typedef struct lane_round {
    const lane_room *room;
    lane_balls *balls;
    lane_search *searches;
    const potential_series *potential; // NULL for none
    series *rows, *second_rows;        // of its formulas, for one vector at a time
    unsigned vectors;                  // a bit for each
    bool meets_inside;                 // some ball may be in a soft wall
    int term_count;                    // the most of any ball; 0 if flights are parabolas
} lane_round;

// A function of its own, with all that it calls inlined.
#define STAGE __attribute__((flatten, noinline))

#define EACH_VECTOR(each, round, bits)                                                             \
    for (unsigned rest_ = (bits); rest_ && ((each) = (round)->searches + __builtin_ctz(rest_));    \
         rest_ &= rest_ - 1)

static inline unsigned bit_if(const lane_search *each, verdict which) {
    return (unsigned)any(which) << (unsigned)each->slot / LANES;
}

static inline bool has_springs(const lane_round *round) {
    return round->meets_inside && round->room->exponent > 1;
}

static inline bool walls_work(const lane_round *round) {
    return round->meets_inside && round->room->moves;
}

static inline real_vec real_sub(real_vec a, real_vec b) {
    return (real_vec){a.x - b.x, a.y - b.y};
}

static inline real_vec real_add(real_vec a, real_vec b) {
    return (real_vec){a.x + b.x, a.y + b.y};
}

// At most 9% over the length, and without a root.
static inline real norm_bound(real_vec a) {
    return real_max(real_abs(a.x), real_abs(a.y)) + 0.4143 * real_min(real_abs(a.x), real_abs(a.y));
}

#define ZERO_VECTOR real_vec_of((vec2){0, 0})

#endif
