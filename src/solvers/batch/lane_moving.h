// The flights of a vector of balls in a convex room that moves in any way as one body, or stands
// still, under gravity. Their states are those of the lab. Only kernel.c includes this.
#ifndef SOLVERS_BATCH_LANE_MOVING_H
#define SOLVERS_BATCH_LANE_MOVING_H

#include "geometry/parabola_length.h"
#include "solvers/batch/lane_columns.h"
#include "solvers/batch/lane_pose.h"
#include "solvers/batch/lane_tangents.h"

enum { GAUSS_NODES = 4 };

// The Gauss-Legendre collocation rule of order 8, on [0, 1].
static const double GAUSS_TIMES[] = {0.069431844202973714, 0.33000947820757187, 0.66999052179242813,
                                     0.93056815579702634};
static const double GAUSS_WEIGHTS[] = {0.17392742256872692, 0.32607257743127305,
                                       0.32607257743127305, 0.17392742256872692};
static const double GAUSS_MATRIX[GAUSS_NODES][GAUSS_NODES] = {
    {0.086963711284363462, -0.026604180084998794, 0.012627462689404725, -0.0035551496857956833},
    {0.18811811749986806, 0.16303628871563652, -0.027880428602470895, 0.0067355005945381559},
    {0.16719192197418878, 0.35395300603374397, 0.16303628871563652, -0.014190694931141144},
    {0.1774825722545226, 0.31344511474186837, 0.35267675751627187, 0.086963711284363462}};

// In soft walls that turn, the force depends on the time alone, so the rule needs no iteration.
// Returns the walls' work.
static inline real fly_turning(const lane_room *room, const lane_motion *motion, lane_ball *ball,
                               real from, real time) {
    real_vec pushes[GAUSS_NODES];
    real_vec velocities[GAUSS_NODES];
    lane_pose poses[GAUSS_NODES];
    for (int i = 0; i < GAUSS_NODES; i++) {
        poses[i] = pose_in_lanes(motion, from + GAUSS_TIMES[i] * time);
        pushes[i] = real_rotate(poses[i].turn, ball->accel);
    }
    for (int i = 0; i < GAUSS_NODES; i++) {
        velocities[i] =
            real_add_times(ball->velocity, GAUSS_TIMES[i] * time, real_vec_of(room->gravity));
        for (int j = 0; j < GAUSS_NODES; j++) {
            velocities[i] = real_add_times(velocities[i], GAUSS_MATRIX[i][j] * time, pushes[j]);
        }
    }
    real_vec way = real_vec_of((vec2){0, 0});
    real_vec kick = real_vec_of(room->gravity);
    real power = real_of(0);
    for (int i = 0; i < GAUSS_NODES; i++) {
        const lane_pose *pose = &poses[i];
        real_vec arm = real_sub(ball->position, pose->center);
        for (int j = 0; j < GAUSS_NODES; j++) {
            arm = real_add_times(arm, GAUSS_MATRIX[i][j] * time, velocities[j]);
        }
        power += GAUSS_WEIGHTS[i] * (real_dot(pushes[i], pose->center_rate) +
                                     pose->growth.y * real_cross(arm, pushes[i]) +
                                     pose->growth.x * pose->scale * ball->lever);
        way = real_add_times(way, real_of(GAUSS_WEIGHTS[i]), velocities[i]);
        kick = real_add_times(kick, real_of(GAUSS_WEIGHTS[i]), pushes[i]);
    }
    ball->position = real_add_times(ball->position, time, way);
    ball->velocity = real_add_times(ball->velocity, time, kick);
    return time * power;
}

static inline real_vec accel_in_lab(const lane_room *room, const lane_pose *pose,
                                    const lane_ball *ball, bool soft) {
    real_vec gravity = real_vec_of(room->gravity);
    return soft ? real_add_times(gravity, real_of(1), real_rotate(pose->turn, ball->accel))
                : gravity;
}

// Takes the ball and the pose on from a time `from` into the window, and adds to the two totals.
static ALWAYS_INLINE void fly_moving(bool soft, const lane_room *room, const lane_motion *motion,
                                     lane_ball *ball, lane_pose *pose, real from, real time,
                                     real *work, real *free_path) {
    lane_pose first = *pose;
    lane_ball inside = *ball;
    real_vec accel = accel_in_lab(room, pose, ball, soft);
    verdict is_free = ball->active_walls == 0;
    *free_path += parabola_length(ball->velocity, room->gravity, pick(is_free, time, real_of(0)));
    ball->position =
        real_add_times(ball->position, time, real_add_times(ball->velocity, 0.5 * time, accel));
    ball->velocity = real_add_times(ball->velocity, time, accel);
    if (motion->moves) {
        *pose = pose_in_lanes(motion, from + time);
    }
    if (soft && !motion->turns) {
        *work +=
            real_dot(real_rotate(pose->turn, ball->accel), real_sub(pose->center, first.center)) +
            ball->lever * (pose->scale - first.scale);
    } else if (soft && any(~is_free)) {
        *work += pick(is_free, real_of(0), fly_turning(room, motion, &inside, from, time));
        ball->position = real_vec_pick(is_free, ball->position, inside.position);
        ball->velocity = real_vec_pick(is_free, ball->velocity, inside.velocity);
    }
}

// The flight ends with the window at the latest, which is `left` away.
static ALWAYS_INLINE lane_flight plan_moving(bool soft, const lane_room *room,
                                             const lane_motion *motion, const lane_pose *pose,
                                             const lane_ball *ball, real left) {
    real push = soft ? real_sqrt(real_dot(ball->accel, ball->accel)) : real_of(0);
    real horizon = left;
    if (motion->moves) {
        // Time to cross the room or for a wall to turn the ball round keeps the bounds tight.
        real speed = ball->speed + 1e-3 * room->speed;
        horizon = real_min(room->length / speed, horizon);
        horizon = soft ? real_min(2 * (speed + room->speed) / push, horizon) : horizon;
    }
    if (soft && motion->turns) {
        horizon = pick(push > 0, real_min(real_of(motion->longest_step), horizon), horizon);
    }
    moving_view view = view_from_body(motion, pose, ball, accel_in_lab(room, pose, ball, soft),
                                      push + norm(room->gravity), horizon);
    lane_ball seen = *ball;
    seen.position = along_body_axes(pose, real_sub(ball->position, pose->center));
    return plan_in_view(room, &seen, view, room->length_tolerance / 16 / pose->scale, soft);
}

// The balls' walls push on them with `accel` along the body's axes. A change of scale then does
// the work `lever` times that change.
static inline real lever_of(const lane_room *room, const lane_ball *ball) {
    real lever = real_of(0);
    for (int i = 0; i < room->edge_count; i++) {
        lever += pick(side_of(ball, i) < 0, real_of(room->edges[i].accel * room->edges[i].offset),
                      real_of(0));
    }
    return lever;
}

static ALWAYS_INLINE void read_moving(bool soft, const lane_room *room, const lane_motion *motion,
                                      lane_balls *balls, int slot, lane_ball ball, lane_pose pose,
                                      real from, real ahead, verdict halts) {
    real work = real_load(balls->work + slot);
    real free_path = real_load(balls->free_path + slot);
    fly_moving(soft, room, motion, &ball, &pose, from, pick(halts, ahead, real_of(0)), &work,
               &free_path);
    store_if(halts, balls->reading.work + slot, work);
    store_if(halts, balls->reading.free_path + slot, free_path);
    store_if(halts, balls->reading.x + slot, ball.position.x);
    store_if(halts, balls->reading.y + slot, ball.position.y);
    store_if(halts, balls->reading.vx + slot, ball.velocity.x);
    store_if(halts, balls->reading.vy + slot, ball.velocity.y);
    ball.position = along_body_axes(&pose, real_sub(ball.position, pose.center));
    store_if(halts, balls->reading.potential + slot,
             soft ? pose.scale * wall_potential(room, &ball) : real_of(0));
    store_if(halts, balls->has_halted + slot, real_of(1));
}

// At the wall, the gap is the scale times the one in the body's coordinates.
static inline wall_approach moving_approach(const lane_room *room, const lane_motion *motion,
                                            const lane_pose *pose, const lane_ball *ball,
                                            real_vec own_normal) {
    moving_view view =
        view_from_body(motion, pose, ball, real_vec_of(room->gravity), real_of(0), real_of(0));
    real rate = pose->scale * real_dot(own_normal, view.velocity);
    return (wall_approach){.normal = real_rotate(pose->turn, own_normal),
                           .turn_rate = pose->growth.y,
                           .rate = rate,
                           .accel = pose->scale * real_dot(own_normal, view.accel) +
                                    2 * pose->growth.x * rate};
}

static ALWAYS_INLINE void end_moving_flight(bool soft, const lane_room *room, lane_balls *balls,
                                            int slot, lane_ball *ball, const lane_pose *pose,
                                            const lane_flight *flight, verdict goes, real work) {
    verdict arrives = goes & flight->arrives;
    real reached = pick(arrives, flight->wall, real_of(-1));
    store_if(goes, balls->last_wall + slot, reached);
    add_to(balls->bounces + slot, one_if(arrives & (ball->active_walls == 0)));
    real_vec jump =
        soft ? real_sub(cross_wall(room, balls, slot, reached), ball->accel) : ball->accel;
    if (balls->tangent_count > 0) {
        lane_arrival at = {.time = flight->duration,
                           .goes = goes,
                           .arrives = arrives,
                           .velocity = ball->velocity,
                           .accel_jump = real_rotate(pose->turn, jump)};
        at.power_jump = real_dot(at.accel_jump, carried_velocity(pose, ball->position));
        at.mirror = moving_approach(room, &balls->motion, pose, ball, flight->normal);
        carry_tangents(soft ? MOVING_SOFT : MOVING_MIRRORS, room, balls, slot, balls->tangent_count,
                       flight, &at);
    }
    if (!soft) {
        real_vec normal = real_rotate(pose->turn, flight->normal);
        real wall_speed = real_dot(normal, carried_velocity(pose, ball->position));
        real rate = real_min(real_dot(normal, ball->velocity) - wall_speed, real_of(0));
        wall_impact impact =
            reflection(real_of(1), normal, pick(arrives, rate, real_of(0)), wall_speed, 1);
        ball->velocity = real_add_times(ball->velocity, real_of(1), impact.kick);
        work += impact.work;
    }
    store_if(goes, balls->work + slot, work);
    store_if(goes, balls->peak_square_speed + slot,
             real_max(real_load(balls->peak_square_speed + slot),
                      real_dot(ball->velocity, ball->velocity)));
    store_if(goes, balls->x + slot, ball->position.x);
    store_if(goes, balls->y + slot, ball->position.y);
    store_if(goes, balls->vx + slot, ball->velocity.x);
    store_if(goes, balls->vy + slot, ball->velocity.y);
}

// Takes the balls that are in the window through one flight each, from the pose at their times.
// False if none is left in it.
static ALWAYS_INLINE bool step_moving(bool soft, const lane_room *room, const lane_motion *motion,
                                      lane_balls *balls, int slot, lane_pose *pose) {
    room_kind kind = soft ? MOVING_SOFT : MOVING_MIRRORS;
    verdict is_in = (real_load(balls->high + slot) == motion->start) &
                    (real_load(balls->has_halted + slot) == 0);
    if (!any(is_in)) {
        return false;
    }
    lane_ball ball = load_ball(kind, balls, slot);
    ball.lever = soft ? lever_of(room, &ball) : real_of(0);
    real from = real_load(balls->low + slot);
    real left = (motion->end - motion->start) - from;
    lane_flight flight = plan_moving(soft, room, motion, pose, &ball, real_max(left, real_of(0)));
    verdict goes = is_in & goes_on(kind, balls, slot, flight.duration);
    if (any(is_in & ~goes)) {
        balls->has_given_up |= any(real_load(balls->stalls + slot) >= MOST_LANE_STALLS);
        read_moving(soft, room, motion, balls, slot, ball, *pose, from,
                    time_left(kind, balls, slot), is_in & ~goes);
    }
    real time = pick(goes, flight.duration, real_of(0));
    real work = real_load(balls->work + slot);
    real free_path = real_load(balls->free_path + slot);
    count_stalls(room, balls, slot, flight.duration, goes);
    fly_moving(soft, room, motion, &ball, pose, from, time, &work, &free_path);
    store_if(goes, balls->free_path + slot, free_path);
    end_moving_flight(soft, room, balls, slot, &ball, pose, &flight, goes, work);

    // Here `high` is the start of the ball's window, and `low` the time into it.
    verdict leaves = goes & (time >= left);
    store_if(goes, balls->low + slot, pick(leaves, real_of(0), from + time));
    store_if(leaves, balls->high + slot, real_of(motion->end));
    return true;
}

// True if all have halted or left the window.
static ALWAYS_INLINE bool run_moving(bool soft, const lane_room *room, const lane_motion *motion,
                                     lane_balls *balls, int flights) {
    lane_pose poses[MOST_SLOTS / LANES];
    unsigned moving = (1U << (balls->count + LANES - 1) / LANES) - 1;
    for (int slot = 0; slot < balls->count; slot += LANES) {
        poses[slot / LANES] = pose_in_lanes(motion, real_load(balls->low + slot));
    }
    for (int flight = 0; moving && flight < flights; flight++) {
        for (unsigned rest = moving; rest; rest &= rest - 1) {
            int vector = __builtin_ctz(rest);
            if (!step_moving(soft, room, motion, balls, vector * LANES, &poses[vector])) {
                moving &= ~(1U << vector);
            }
        }
    }
    return !moving;
}

#endif
