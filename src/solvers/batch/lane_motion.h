// The pose of a room's one body at each lane's own time. The lanes go through time window by
// window. Within one, every function of time is one Chebyshev series, which all of them share.
#ifndef SOLVERS_BATCH_LANE_MOTION_H
#define SOLVERS_BATCH_LANE_MOTION_H

#include "formula/fitter.h"
#include "geometry/kinematics.h"

// At a time s into the window: value + rate s + the piece.
typedef struct lane_function {
    double value, rate;
    bool has_piece;
    piece piece;
} lane_function;

typedef struct lane_motion {
    double start, end;
    bool moves, turns;
    vec2 turn;                                      // at the start
    lane_function center_x, center_y, angle, scale; // the angle counts from `turn`
    lane_function shrinking;                        // a factor of the scale
    pose_bounds bounds;
    double longest_step; // over which the Gauss rule is exact to rounding
} lane_motion;

// The window that begins at a time. It depends on nothing else.
void lane_motion_from(lane_motion *motion, kinematics *kinematics, int body, double start);

#endif
