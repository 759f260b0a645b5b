// The pose of the room's body at each lane's own time, and a ball as that body sees it.
#ifndef SOLVERS_BATCH_SEARCH_POSE_H
#define SOLVERS_BATCH_SEARCH_POSE_H

#include "base/real_functions.h"
#include "solvers/batch/search_state.h"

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

static inline lane_jet horner_step(lane_jet sum, real x, real term) {
    return (lane_jet){sum.value * x + term, sum.rate * x + sum.value, sum.accel * x + sum.rate};
}

// Horner's rule in u^2, for the even and the odd terms side by side. Lanes whose polynomial is
// shorter have zeros in front.
static inline lane_jet polynomial_at(const real *terms, int count, real u, real rate) {
    if (count == 2) {
        return (lane_jet){terms[0] + u * terms[1], rate * terms[1], real_of(0)};
    }
    real square = u * u;
    int last = (count - 1) / 2 * 2;
    lane_jet even = {terms[last], real_of(0), real_of(0)};
    lane_jet odd = {terms[last + 1], real_of(0), real_of(0)};
    for (int k = last - 2; k >= 0; k -= 2) {
        even = horner_step(even, square, terms[k]);
        odd = horner_step(odd, square, terms[k + 1]);
    }
    real slope = even.rate + u * odd.rate;
    real bend = slope + 2 * u * odd.rate + 4 * square * (even.accel + u * odd.accel);
    return (lane_jet){even.value + u * odd.value, rate * (odd.value + 2 * u * slope),
                      2 * rate * rate * bend};
}

// At the time `ahead`. What is constant within windows is left as it is, unless `is_new`.
static STAGE void find_poses(const lane_round *round, unsigned vectors, bool is_new) {
    const int *counts = round->balls->motion.term_counts;
    lane_search *each = NULL;
    EACH_VECTOR(each, round, is_new ? vectors : 0) {
        for (int part = 0; part < POSE_PARTS; part++) {
            each->pose.parts[part].value = each->window.terms[part][0];
        }
        each->pose.turn = each->window.turn;
    }
    for (int part = 0; part < POSE_PARTS; part++) {
        EACH_VECTOR(each, round, counts[part] > 1 ? vectors : 0) {
            const lane_window *window = &each->window;
            real u = (each->into_window + each->ahead) * window->rate - 1;
            each->pose.parts[part] =
                polynomial_at(window->terms[part], counts[part], u, window->rate);
        }
    }
    EACH_VECTOR(each, round, round->room->turns ? vectors : 0) {
        real angle = each->pose.parts[POSE_ANGLE].value;
        each->pose.turn = real_rotate(real_turn(angle), each->window.turn);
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
