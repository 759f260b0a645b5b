// The pose of the room's body at each lane's own time, and a ball as that body sees it.
#ifndef SOLVERS_BATCH_SEARCH_POSE_H
#define SOLVERS_BATCH_SEARCH_POSE_H

#include "solvers/batch/search_state.h"
#include "solvers/turning_force.h"

// Gives the lanes that lack it the window in their column.
static inline void load_windows(lane_balls *balls, lane_search *each) {
    verdict lacks = (each->window.start != real_load(balls->window_start + each->slot)) |
                    (each->window.rate == 0);
    for (unsigned rest = lane_bits(lacks); rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        int slot = each->slot + lane;
        lane_motion_load(&balls->motion, (int64_t)balls->window_number[slot],
                         balls->window_start[slot], &LANE(each->window, lane), LANES);
    }
}

static inline real time_into_window(const lane_window *window, lane_clock clock) {
    return (clock.high - window->start) + clock.low;
}

// Horner's rule. Lanes whose polynomial is shorter have zeros in front.
static ALWAYS_INLINE lane_jet polynomial_at(const real *terms, int count, real u, real rate) {
    lane_jet sum = {terms[count - 1], real_of(0), real_of(0)};
    for (int k = count - 2; k >= 0; k--) {
        sum = (lane_jet){sum.value * u + terms[k], sum.rate * u + sum.value,
                         sum.accel * u + sum.rate};
    }
    return (lane_jet){sum.value, rate * sum.rate, 2 * rate * rate * sum.accel};
}

// Doubles a quarter of the angle twice, and restores the length.
static inline real_vec turned_by(real_vec first, real angle) {
    real_vec turn = turning_force_over(TURNING_LIMIT / WINDOW_TURN * angle).force;
    turn = real_rotate(turn, turn);
    turn = real_rotate(real_rotate(turn, turn), first);
    return real_times(1.5 - 0.5 * real_dot(turn, turn), turn);
}

// At the time `ahead`.
static void find_poses(const lane_round *round, unsigned vectors) {
    const int *counts = round->balls->motion.term_counts;
    lane_search *each = NULL;
    EACH_VECTOR(each, round, vectors) {
        const lane_window *window = &each->window;
        real u = (each->into_window + each->ahead) * window->rate - 1;
#pragma GCC unroll 4
        for (int part = 0; part < POSE_PARTS; part++) {
            if (counts[part] > 1) {
                each->pose.parts[part] =
                    polynomial_at(window->terms[part], counts[part], u, window->rate);
            } else {
                each->pose.parts[part].value = window->terms[part][0];
            }
        }
    }
    EACH_VECTOR(each, round, round->room->turns ? vectors : 0) {
        each->pose.turn = turned_by(each->window.turn, each->pose.parts[POSE_ANGLE].value);
    }
    EACH_VECTOR(each, round, round->room->turns ? 0 : vectors) {
        each->pose.turn = each->window.turn;
    }
}

static inline lane_point center_of(const lane_pose *pose) {
    const lane_jet *x = &pose->parts[POSE_X];
    const lane_jet *y = &pose->parts[POSE_Y];
    return (lane_point){{x->value, y->value}, {x->rate, y->rate}, {x->accel, y->accel}};
}

// With r the place from the center and w the spin, the body sees exp(-i angle) times
//     r,   r' - i w r,   r'' - 2 i w r' - (w^2 + i w') r
static ALWAYS_INLINE lane_point seen_from_body(const lane_room *room, const lane_pose *pose,
                                               lane_point ball) {
    if (!room->moves) {
        return ball;
    }
    lane_point center = center_of(pose);
    lane_point r = {real_sub(ball.position, center.position),
                    real_sub(ball.velocity, center.velocity), real_sub(ball.accel, center.accel)};
    if (room->turns) {
        const lane_jet *angle = &pose->parts[POSE_ANGLE];
        real_vec bend = {angle->rate * angle->rate, angle->accel};
        r.accel = real_sub(real_add_times(r.accel, -2 * angle->rate, real_left_of(r.velocity)),
                           real_rotate(bend, r.position));
        r.velocity = real_add_times(r.velocity, -angle->rate, real_left_of(r.position));
    }
    return (lane_point){real_unrotate(pose->turn, r.position),
                        real_unrotate(pose->turn, r.velocity), real_unrotate(pose->turn, r.accel)};
}

// To the line  normal . p = offset  of the body.
static ALWAYS_INLINE lane_jet gap_to_line(const lane_point *seen, const lane_jet *scale,
                                          real_vec normal, real offset, bool resizes) {
    lane_jet gap = {real_dot(normal, seen->position) - scale->value * offset,
                    real_dot(normal, seen->velocity), real_dot(normal, seen->accel)};
    if (resizes) {
        gap.rate -= scale->rate * offset;
        gap.accel -= scale->accel * offset;
    }
    return gap;
}

// The velocity of the body's point that stands at x.
static inline real_vec carried_velocity(const lane_pose *pose, real_vec x) {
    lane_point center = center_of(pose);
    const lane_jet *scale = &pose->parts[POSE_SCALE];
    real_vec growth = {scale->rate / scale->value, pose->parts[POSE_ANGLE].rate};
    return real_add(center.velocity, real_rotate(growth, real_sub(x, center.position)));
}

#endif
