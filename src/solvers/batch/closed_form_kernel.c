// Moves a vector of balls among still walls by one flight at a time: plan it from the state alone,
// fly it, and bounce or cross at its end. A lane that has halted flies a flight of no length.
#ifndef LANES
#define LANES 2
#endif

#include "solvers/batch/closed_form_flights.h"
#include "solvers/batch/lane_tangents.h"

static inline bool has_openings(room_kind kind) {
    return kind == OPEN_MIRRORS || kind == MAGNETIC_MIRRORS;
}

static ALWAYS_INLINE lane_ball load_ball(room_kind kind, const lane_room *room,
                                         const lane_balls *balls, int slot) {
    lane_ball ball = {.position = load_vector(balls->x, balls->y, slot),
                      .velocity = load_vector(balls->vx, balls->vy, slot)};
    ball.speed = real_norm(ball.velocity);
    if (kind == STILL_SOFT) {
        ball.accel = load_vector(balls->ax, balls->ay, slot);
        ball.active_walls = real_load(balls->active_walls + slot);
    } else if (kind == MAGNETIC_MIRRORS) {
        ball.accel = magnetic_accel(room->cyclotron, ball.velocity);
    }
    return ball;
}

static ALWAYS_INLINE void fly(room_kind kind, const lane_room *room, lane_ball *ball, real tau) {
    if (kind == STILL_SOFT) {
        real_vec mean_velocity = real_add_times(ball->velocity, 0.5 * tau, ball->accel);
        ball->position = real_add_times(ball->position, tau, mean_velocity);
        ball->velocity = real_add_times(ball->velocity, tau, ball->accel);
    } else {
        tangent end = flown_freely(kind, room, ball->position, ball->velocity, tau);
        ball->position = end.position;
        ball->velocity = end.velocity;
    }
}

static inline real free_flight(const lane_ball *ball, real time) {
    return pick(ball->active_walls == 0, ball->speed * time, real_of(0));
}

// The normal of a curved mirror is not a unit vector.
static inline real_vec bounced(const lane_room *room, real_vec velocity, real_vec normal) {
    real rate = real_dot(normal, velocity);
    if (room->arc_count + room->ellipse_count > 0) {
        rate /= real_dot(normal, normal);
    }
    real_vec kick = reflection(real_of(1), normal, rate, real_of(0), 1).kick;
    return (real_vec){velocity.x + kick.x, velocity.y + kick.y};
}

// Returns the balls that have arrived at a mirror, and not at an opening.
static inline verdict go_through_openings(const lane_room *room, lane_balls *balls, int slot,
                                          lane_ball *ball, real reached) {
    verdict is_glued = real_of(0) != 0;
    verdict absorbs = is_glued;
    real_vec shift = {real_of(0), real_of(0)};
    for (int i = 0; i < room->glued_count; i++) {
        verdict is_there = reached == room->openings[i].index;
        shift = real_vec_pick(is_there, real_vec_of(room->openings[i].shift), shift);
        is_glued |= is_there;
    }
    for (int i = room->glued_count; i < room->opening_count; i++) {
        absorbs |= reached == room->openings[i].index;
    }
    ball->position = (real_vec){ball->position.x + shift.x, ball->position.y + shift.y};
    add_to(balls->wrapped_x + slot, shift.x);
    add_to(balls->wrapped_y + slot, shift.y);
    add_to(balls->crossings + slot, one_if(is_glued));
    add_to(balls->is_absorbed + slot, one_if(absorbs));
    return (reached >= 0) & ~(is_glued | absorbs);
}

// Either sign of an arc's normal will do.
static ALWAYS_INLINE wall_approach mirror_approach(room_kind kind, const lane_room *room,
                                                   const lane_flight *flight, real_vec velocity) {
    real curvature = flight->curvature;
    real_vec n = real_times(pick(curvature > 0, curvature, real_of(1)), flight->normal);
    real slip = real_cross(n, velocity);
    wall_approach wall = {n, curvature, curvature * slip, real_dot(n, velocity),
                          curvature * slip * slip};
    if (kind == MAGNETIC_MIRRORS) {
        wall.accel += real_dot(n, magnetic_accel(room->cyclotron, velocity));
    }
    return wall;
}

// Through a flight and its event, which the ball has yet to undergo.
static ALWAYS_INLINE void carry_tangents(room_kind kind, const lane_room *room, lane_balls *balls,
                                         int slot, int count, const lane_flight *flight,
                                         real_vec velocity, real_vec accel_jump, verdict goes) {
    tangent_frame frame;
    load_frame(&frame, balls->tangents, slot, count);
    wall_approach wall = mirror_approach(kind, room, flight, velocity);
    for (int i = 0; i < count; i++) {
        tangent offset = frame.vectors[i];
        offset = flown_freely(kind, room, offset.position, offset.velocity, flight->tau);
        frame.vectors[i] =
            kind == STILL_SOFT
                ? tangent_crossed(offset, accel_jump, real_of(0), velocity)
                : tangent_bounced(room, kind == MAGNETIC_MIRRORS, offset, &wall, flight->arrives);
    }
    frame_orthogonalize(&frame, count, balls->time_scale);
    store_frame_if(goes, &frame, balls->tangents, slot, count);
}

static ALWAYS_INLINE void finish_flight(room_kind kind, bool has_tangents, const lane_room *room,
                                        lane_balls *balls, int slot, lane_ball ball,
                                        lane_flight flight, verdict goes) {
    count_stalls(room, balls, slot, flight.duration, goes);
    real time = pick(goes, flight.duration, real_of(0));
    flight.tau = pick(goes, flight.tau, real_of(0));
    flight.arrives &= goes;
    add_to(balls->free_path + slot, free_flight(&ball, time));
    real reached = pick(flight.arrives, flight.wall, real_of(-1));
    store_if(goes, balls->last_wall + slot, reached);

    fly(kind, room, &ball, flight.tau);
    if (has_openings(kind) && room->opening_count > 0) {
        flight.arrives = go_through_openings(room, balls, slot, &ball, reached);
    }
    add_to(balls->bounces + slot, one_if(flight.arrives & (ball.active_walls == 0)));
    real_vec jump = kind == STILL_SOFT ? cross_wall(room, balls, slot, reached) : ball.accel;
    if (has_tangents && balls->tangent_count == 1) { // a constant, to keep the vector in registers
        carry_tangents(kind, room, balls, slot, 1, &flight, ball.velocity, jump, goes);
    } else if (has_tangents) {
        carry_tangents(kind, room, balls, slot, balls->tangent_count, &flight, ball.velocity, jump,
                       goes);
    }
    if (kind != STILL_SOFT) {
        ball.velocity = real_vec_pick(flight.arrives, bounced(room, ball.velocity, flight.normal),
                                      ball.velocity);
    }
    store_vector(balls->x, balls->y, slot, ball.position);
    store_vector(balls->vx, balls->vy, slot, ball.velocity);
    lane_clock clock = clock_after(balls, slot, time);
    real_store(balls->high + slot, clock.high);
    real_store(balls->low + slot, clock.low);
}

static ALWAYS_INLINE real time_left(room_kind kind, const lane_balls *balls, int slot) {
    real left = time_until(balls, slot, real_load(balls->until + slot));
    return has_openings(kind) ? pick(real_load(balls->is_absorbed + slot) > 0, real_of(0), left)
                              : left;
}

static ALWAYS_INLINE verdict goes_on(room_kind kind, const lane_balls *balls, int slot,
                                     real duration) {
    return (duration < time_left(kind, balls, slot)) & ~is_given_up(balls, slot);
}

// A ball is also given up if rounding has let it out of its room, in a graze at a joint.
static ALWAYS_INLINE void halt(room_kind kind, const lane_room *room, lane_balls *balls, int slot,
                               lane_ball ball, real duration) {
    if (room->is_closed) {
        give_up(balls, slot, (duration == INFINITY) & (ball.speed > 0));
    }
    balls->has_given_up |= any(is_given_up(balls, slot));
    real tau = time_left(kind, balls, slot);
    real_store(balls->reading.free_path + slot,
               real_load(balls->free_path + slot) + free_flight(&ball, tau));
    for (int i = 0; kind == MAGNETIC_MIRRORS && i < LANES; i++) {
        tau[i] = magnetic_tau(room->cyclotron, tau[i]);
    }
    fly(kind, room, &ball, tau);
    store_vector(balls->reading.x, balls->reading.y, slot, ball.position);
    store_vector(balls->reading.vx, balls->reading.vy, slot, ball.velocity);
    real_store(balls->reading.potential + slot, wall_potential(room, ball.position, real_of(1)));
    real_store(balls->reading.accel + slot, real_norm(ball.accel));
    tangent_frame frame;
    int count = balls->tangent_count;
    load_frame(&frame, balls->tangents, slot, count);
    for (tangent *offset = frame.vectors; offset < frame.vectors + count; offset++) {
        *offset = flown_freely(kind, room, offset->position, offset->velocity, tau);
    }
    store_frame_if(real_of(0) == 0, &frame, balls->read_tangents, slot, count);
}

// In a soft room every second flight is a free flight, which is cheaper to plan. A ball in a wall
// waits out a step for those that `are_free`, and so the lanes fall into time with each other.
// All the vectors are planned before any flies, so that the processor has work while a division is
// under way. Returns those that have not halted.
static ALWAYS_INLINE unsigned step(room_kind kind, bool has_tangents, const lane_room *room,
                                   lane_balls *balls, unsigned moving, bool are_free) {
    lane_flight flights[MOST_SLOTS / LANES];
    real speeds[MOST_SLOTS / LANES];
    for (unsigned rest = moving; rest; rest &= rest - 1) {
        int vector = __builtin_ctz(rest);
        lane_ball ball = load_ball(kind, room, balls, vector * LANES);
        speeds[vector] = ball.speed;
        flights[vector] = kind == STILL_SOFT
                              ? plan_among_soft_walls(room, balls, vector * LANES, &ball, are_free)
                              : plan_among_mirrors(kind, room, &ball);
    }
    for (unsigned rest = moving; rest; rest &= rest - 1) {
        int vector = __builtin_ctz(rest);
        int slot = vector * LANES;
        lane_ball ball = load_ball(kind, room, balls, slot);
        ball.speed = speeds[vector];
        verdict goes = goes_on(kind, balls, slot, flights[vector].duration);
        if (are_free || any(goes)) {
            finish_flight(kind, has_tangents, room, balls, slot, ball, flights[vector],
                          are_free ? goes & (ball.active_walls == 0) : goes);
        } else {
            halt(kind, room, balls, slot, ball, flights[vector].duration);
            moving &= ~(1U << vector);
        }
    }
    return moving;
}

static ALWAYS_INLINE bool run(room_kind kind, bool has_tangents, const lane_room *room,
                              lane_balls *balls, int flights) {
    unsigned moving = vectors_in_use(balls);
    for (int flight = 0; moving && flight < flights; flight++) {
        moving = kind == STILL_SOFT && flight % 2 == 1
                     ? step(kind, has_tangents, room, balls, moving, true)
                     : step(kind, has_tangents, room, balls, moving, false);
    }
    return !moving;
}

static ALWAYS_INLINE bool run_in_room(bool has_tangents, const lane_room *room, lane_balls *balls,
                                      int flights) {
    switch (room->kind) {
    case STILL_MIRRORS:
        return run(STILL_MIRRORS, has_tangents, room, balls, flights);
    case OPEN_MIRRORS:
        return run(OPEN_MIRRORS, has_tangents, room, balls, flights);
    case MAGNETIC_MIRRORS:
        return run(MAGNETIC_MIRRORS, has_tangents, room, balls, flights);
    case STILL_SOFT:
        return run(STILL_SOFT, has_tangents, room, balls, flights);
    case SEARCHED:
        break;
    }
    UNREACHABLE();
}

__attribute__((flatten)) bool KERNEL_NAME(closed_form, LANES)(const lane_room *room,
                                                              lane_balls *balls, int flights) {
    return balls->tangent_count > 0 ? run_in_room(true, room, balls, flights)
                                    : run_in_room(false, room, balls, flights);
}
