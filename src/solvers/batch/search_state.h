// What the search keeps of one vector of balls while it takes them through a flight. Each stage
// passes over all the vectors before the next begins: their chains of operations are long, and the
// processor can overlap them only if they follow each other closely.
#ifndef SOLVERS_BATCH_SEARCH_STATE_H
#define SOLVERS_BATCH_SEARCH_STATE_H

#include "physics/potential_series.h"
#include "solvers/batch/lane_columns.h"

enum { FORCE_TERMS = 30, PATH_TERMS = FORCE_TERMS + 2 };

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

// These series are in the share of a flight's `unit` of time.
typedef struct path_series {
    real_vec position[PATH_TERMS], velocity[PATH_TERMS], accel[PATH_TERMS];
    real_vec arm[PATH_TERMS];  // from the body's center
    real_vec push[PATH_TERMS]; // the soft walls' part of the acceleration, along the body's axes
} path_series;

typedef struct wall_series {
    // Springs push with  scale preload - stiffness place,  where that is a symmetric matrix.
    real_vec stiffness[2], preload;
    real preload_lever;
    real parts[POSE_PARTS][PATH_TERMS], rates[POSE_PARTS][PATH_TERMS];
    real_vec turn[PATH_TERMS];
    // The push in the lab, and the work that it does for a unit change of the angle and the scale.
    real_vec force[PATH_TERMS];
    real torque[PATH_TERMS], lever[PATH_TERMS];
} wall_series;

typedef struct lane_search {
    int slot;
    series *rows, *second_rows; // of the potential, and of its curvature for the tangent map

    verdict flies, is_inside; // in this round, and in a soft wall
    lane_point start;
    lane_pose first_pose;
    real_vec first_place;
    real into_window, window_left;
    real limit; // of the flight's duration
    real jerk;  // bounds the third derivative of every gap until then

    real ahead;     // no wall is met before this time into the flight
    real_vec shift; // from the start to there
    lane_pose pose;
    lane_point seen; // from the body's center and along its axes, but not scaled
    verdict searches, needs_wall, arrives;
    real span; // how far to look for a wall
    // The likeliest wall, facing the ball, and the time before which no other can be met.
    real wall, offset, clear;
    real_vec normal;

    verdict goes; // on after it, rather than halting within it
    real time;    // for which it flies

    lane_window window;
    real now, unit, per_unit, term_count;
    path_series path, offset_path;
    wall_series walls;
    real work[PATH_TERMS], loss[PATH_TERMS];
} lane_search;

// The vectors that go through a flight together.
typedef struct lane_round {
    const lane_room *room;
    lane_balls *balls;
    lane_search *searches;
    unsigned vectors;  // a bit for each
    bool meets_inside; // some ball may be in a soft wall
    int term_count;    // of the acceleration's series; 0 if flights are parabolas
} lane_round;

#define EACH_VECTOR(each, round, bits)                                                             \
    for (unsigned rest_ = (bits); rest_ && ((each) = (round)->searches + __builtin_ctz(rest_));    \
         rest_ &= rest_ - 1)

static inline unsigned bit_if(const lane_search *each, verdict which) {
    return (unsigned)any(which) << (unsigned)each->slot / LANES;
}

static inline real_vec real_sub(real_vec a, real_vec b) {
    return (real_vec){a.x - b.x, a.y - b.y};
}

static inline real_vec real_add(real_vec a, real_vec b) {
    return (real_vec){a.x + b.x, a.y + b.y};
}

#endif
