// A lane_motion's pose in each lane, and a ball as that body sees it. Only kernel.c includes this.
#ifndef SOLVERS_BATCH_LANE_POSE_H
#define SOLVERS_BATCH_LANE_POSE_H

#include "solvers/batch/lane_flights.h"
#include "solvers/batch/lane_motion.h"

typedef struct lane_jet {
    real value, rate, accel;
} lane_jet;

// In complex numbers, the body's point y stands at center + scale turn y. The logarithm of
// scale turn has the derivatives `growth` and `growth_rate`.
typedef struct lane_pose {
    real_vec center, center_rate, center_accel;
    real_vec turn, growth, growth_rate;
    real scale;
} lane_pose;

// Clenshaw's rule, for the even and the odd terms of each series side by side.
static inline lane_jet lane_function_at(const lane_function *function, double start, real time) {
    lane_jet sum = {function->value + function->rate * time, real_of(function->rate), real_of(0)};
    if (!function->has_piece) {
        return sum;
    }
    const piece *piece = &function->piece;
    real x = (instant_since(instant_at(start), piece->first) + time) * piece->scale - 1;
    real twice = 4 * x * x - 2;
    real next[6] = {0};
    real after[6] = {0};
    for (int k = piece->last_pair; k > 0; k--) {
#pragma GCC unroll 6
        for (int i = 0; i < 6; i++) {
            real term = (piece->series[k][i / 2][i % 2] - after[i]) + twice * next[i];
            after[i] = next[i];
            next[i] = term;
        }
    }
    real sums[3];
#pragma GCC unroll 3
    for (ptrdiff_t i = 0; i < 3; i++) {
        real even = piece->series[0][i][0] + (0.5 * twice * next[2 * i] - after[2 * i]);
        real odd = piece->series[0][i][1] + ((twice - 1) * next[2 * i + 1] - after[2 * i + 1]);
        sums[i] = even + x * odd;
    }
    return (lane_jet){sum.value + sums[0], sum.rate + sums[1], sums[2]};
}

// A window turns by up to four times what the series can.
static inline real_vec turned_by(vec2 first, real angle) {
    real_vec turn = turning_force_over(0.25 * angle).force;
    turn = real_rotate(turn, turn);
    turn = real_rotate(real_rotate(turn, turn), real_vec_of(first));
    return real_times(1.5 - 0.5 * real_dot(turn, turn), turn);
}

// `time` counts from the window's start.
static ALWAYS_INLINE lane_pose pose_in_lanes(const lane_motion *motion, real time) {
    lane_jet x = lane_function_at(&motion->center_x, motion->start, time);
    lane_jet y = lane_function_at(&motion->center_y, motion->start, time);
    lane_jet angle = lane_function_at(&motion->angle, motion->start, time);
    lane_jet own = lane_function_at(&motion->scale, motion->start, time);
    real shrinking = motion->shrinking.value + motion->shrinking.rate * time;
    real scale = own.value * shrinking;
    real inverse = 1 / scale;
    real growth = inverse * (own.rate * shrinking + own.value * motion->shrinking.rate);
    real bend = inverse * (own.accel * shrinking + 2 * own.rate * motion->shrinking.rate);
    return (lane_pose){{x.value, y.value},
                       {x.rate, y.rate},
                       {x.accel, y.accel},
                       motion->turns ? turned_by(motion->turn, angle.value)
                                     : real_vec_of(motion->turn),
                       {growth, angle.rate},
                       {bend - growth * growth, angle.accel},
                       scale};
}

static inline real_vec real_sub(real_vec a, real_vec b) {
    return (real_vec){a.x - b.x, a.y - b.y};
}

// The velocity of the body's point that stands at x.
static inline real_vec carried_velocity(const lane_pose *pose, real_vec x) {
    real_vec swirl = real_rotate(pose->growth, real_sub(x, pose->center));
    return (real_vec){pose->center_rate.x + swirl.x, pose->center_rate.y + swirl.y};
}

static inline real_vec along_body_axes(const lane_pose *pose, real_vec vector) {
    return real_times(1 / pose->scale, real_unrotate(pose->turn, vector));
}

// Leibniz's rule on y = u / (scale turn), where u = x - center. The ball's own acceleration turns
// with the body.
static inline real jerk_in_body(const pose_bounds *bounds, real scale, real distance, real speed,
                                real accel, real horizon) {
    real inverse = 1 / (scale - bounds->scale[0] * horizon);
    real s1 = bounds->scale[0] * inverse;
    real s2 = bounds->scale[1] * inverse;
    real g1 = bounds->angle[0] + s1;
    real g2 = bounds->angle[1] + s2 + s1 * s1;
    real g3 = bounds->angle[2] + bounds->scale[2] * inverse + s1 * (3 * s2 + 2 * s1 * s1);
    real u3 = accel * bounds->angle[0] + bounds->center[2];
    real u2 = accel + bounds->center[1];
    real u1 = speed + u2 * horizon;
    real u0 = distance + u1 * horizon;
    return inverse *
           (u3 + 3 * (g1 * u2 + (g2 + g1 * g1) * u1) + (g3 + g1 * (3 * g2 + g1 * g1)) * u0);
}

// For a ball of the acceleration `accel`, whose size stays below `most_accel`. With g = growth:
//     y' = (u' - g u) / (scale turn),   y'' = (u'' - 2 g u' - (g' - g^2) u) / (scale turn)
static ALWAYS_INLINE moving_view view_from_body(const lane_motion *motion, const lane_pose *pose,
                                                const lane_ball *ball, real_vec accel,
                                                real most_accel, real horizon) {
    real_vec u = real_sub(ball->position, pose->center);
    real_vec u1 = real_sub(ball->velocity, pose->center_rate);
    real_vec bend = real_sub(pose->growth_rate, real_rotate(pose->growth, pose->growth));
    real_vec u2 = real_add_times(real_sub(accel, pose->center_accel), real_of(-2),
                                 real_rotate(pose->growth, u1));
    const pose_bounds *bounds = &motion->bounds;
    horizon = real_min(0.25 * pose->scale / bounds->scale[0], horizon);
    return (moving_view){along_body_axes(pose, real_sub(u1, real_rotate(pose->growth, u))),
                         along_body_axes(pose, real_sub(u2, real_rotate(bend, u))),
                         motion->moves
                             ? jerk_in_body(bounds, pose->scale, real_sqrt(real_dot(u, u)),
                                            real_sqrt(real_dot(u1, u1)), most_accel, horizon)
                             : real_of(0),
                         horizon};
}

#endif
