// The motion of a room's one body, cut into windows of time. Within one, each part of the pose is a
// polynomial. Every lane holds a copy of the window that its ball is in.
#ifndef SOLVERS_BATCH_LANE_MOTION_H
#define SOLVERS_BATCH_LANE_MOTION_H

#include "formula/stretch.h"
#include "geometry/kinematics.h"
#include "solvers/batch/lane_room.h"

enum { POSE_X, POSE_Y, POSE_ANGLE, POSE_SCALE, POSE_PARTS };
enum { WINDOW_TERMS = MOST_DEGREE + 2, KEPT_WINDOWS = 512 };

#define WINDOW_TURN 2 // radians: the most to either side of a window's middle

typedef struct lane_window {
    real start, end;
    real next;     // the start of the next window, which may overlap this one
    real rate;     // the polynomials are in u = (t - start) rate - 1, which runs from -1 to 1
    real_vec turn; // at u = 0, from which the angle counts
    // About any time, the turn's Taylor terms are at most those of exp(spin s) / (1 - series_rate
    // s). The latter factor also bounds those of the center and the scale.
    real spin, series_rate;
    // With r the ball's place from the center, the third derivative of a gap is at most
    //     |x'''| + jerk + jerk_factors . (|r|, |r'|, |r''|)
    real center_accel, jerk, jerk_factors[3];
    real reach; // bounds |r| in the free region
    real terms[POSE_PARTS][WINDOW_TERMS];
} lane_window;

typedef struct lane_motion {
    const lane_room *room;
    kinematics *kinematics;
    int term_counts[POSE_PARTS]; // the most in any window so far
    double (*kept)[sizeof(lane_window) / sizeof(real)];
} lane_motion;

// Close it even if memory ran out.
bool lane_motion_open(lane_motion *motion, const lane_room *room, const world *world);
void lane_motion_close(lane_motion *motion);

// Copies the window that begins at `start` into one lane of a lane_window of so many `lanes`, which
// began as all zeros. It depends on nothing but `start`, and is kept under its number.
void lane_motion_load(lane_motion *motion, int64_t number, double start, double *lane, int lanes);

#endif
