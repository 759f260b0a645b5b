// Moves a vector of balls by one flight at a time: plan it from the state alone, fly it, and bounce
// or cross at its end. A lane that has halted flies a flight of no length. No lane's bits depend on
// its neighbours, so the vector width changes no result.
#ifndef LANES
#define LANES 2
#endif

#include "solvers/batch/kernel.h"

#include "solvers/batch/lane_moving.h"
#include "solvers/batch/lane_tangents.h"

#define KERNEL_NAME(lanes) KERNEL_NAME_OF(lanes)
#define KERNEL_NAME_OF(lanes) lane_kernel_##lanes

static ALWAYS_INLINE lane_flight plan(room_kind kind, const lane_room *room,
                                      const lane_ball *ball) {
    return spins(kind)     ? plan_in_view(room, ball, view_from_room(room, ball, is_soft(kind)),
                                          real_of(room->length_tolerance / 16), is_soft(kind))
           : is_soft(kind) ? plan_still_soft(room, ball)
                           : plan_still_mirrors(room, ball);
}

// Returns the walls' work.
static ALWAYS_INLINE real fly(room_kind kind, const lane_room *room, lane_ball *ball, real time) {
    if (spins(kind)) {
        return fly_spinning(room->spin, ball, time, is_soft(kind));
    }
    fly_still(ball, time, is_soft(kind));
    return real_of(0);
}

static inline real free_flight(const lane_ball *ball, real time) {
    return pick(ball->active_walls == 0, ball->speed * time, real_of(0));
}

// Returns the wall's work. The normal of an arc is not a unit vector.
static ALWAYS_INLINE real bounce(room_kind kind, const lane_room *room, lane_ball *ball,
                                 verdict arrives, real_vec normal) {
    real wall_speed = room->spin * real_cross(ball->position, normal);
    real rate = real_dot(normal, ball->velocity);
    if (spins(kind)) {
        rate -= wall_speed;
    } else if (room->arc_count + room->ellipse_count > 0) {
        rate /= real_dot(normal, normal);
    }
    wall_impact impact = reflection(real_of(1), normal, rate, wall_speed, 1);
    real_vec after = {ball->velocity.x + impact.kick.x, ball->velocity.y + impact.kick.y};
    ball->velocity = real_vec_pick(arrives, after, ball->velocity);
    return pick(arrives, impact.work, real_of(0));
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

static ALWAYS_INLINE void finish_flight(room_kind kind, bool has_tangents, const lane_room *room,
                                        lane_balls *balls, int slot, lane_ball ball,
                                        const lane_flight *flight, verdict goes) {
    count_stalls(room, balls, slot, flight->duration, goes);
    real time = pick(goes, flight->duration, real_of(0));
    verdict arrives = goes & flight->arrives;

    add_to(balls->free_path + slot, free_flight(&ball, time));

    real reached = pick(arrives, flight->wall, real_of(-1));
    store_if(goes, balls->last_wall + slot, reached);

    real work = fly(kind, room, &ball, time);
    if (kind == OPEN_MIRRORS) {
        arrives = go_through_openings(room, balls, slot, &ball, reached);
    }
    add_to(balls->bounces + slot, one_if(arrives & (ball.active_walls == 0)));
    lane_arrival at = {time, ball.turn, goes, arrives, ball.position, .velocity = ball.velocity};
    if (is_soft(kind)) {
        real_vec accel = cross_wall(room, balls, slot, reached);
        at.accel_jump = (real_vec){accel.x - ball.accel.x, accel.y - ball.accel.y};
    } else {
        work += bounce(kind, room, &ball, arrives, flight->normal);
    }
    if (has_tangents && balls->tangent_count == 1) { // a constant, to keep the vector in registers
        carry_tangents(kind, room, balls, slot, 1, flight, &at);
    } else if (has_tangents) {
        carry_tangents(kind, room, balls, slot, balls->tangent_count, flight, &at);
    }
    if (spins(kind)) {
        add_to(balls->work + slot, work);
        real_store(balls->peak_square_speed + slot,
                   real_max(real_load(balls->peak_square_speed + slot),
                            real_dot(ball.velocity, ball.velocity)));
    }
    real_store(balls->x + slot, ball.position.x);
    real_store(balls->y + slot, ball.position.y);
    real_store(balls->vx + slot, ball.velocity.x);
    real_store(balls->vy + slot, ball.velocity.y);

    real before = real_load(balls->high + slot);
    real after = before + time;
    real_store(balls->high + slot, after);
    add_to(balls->low + slot, time - (after - before));
}

static ALWAYS_INLINE void take_reading(room_kind kind, const lane_room *room, lane_balls *balls,
                                       int slot, lane_ball ball) {
    real ahead = time_left(kind, balls, slot);
    real_store(balls->reading.free_path + slot,
               real_load(balls->free_path + slot) + free_flight(&ball, ahead));
    real_store(balls->reading.work + slot,
               real_load(balls->work + slot) + fly(kind, room, &ball, ahead));
    real_store(balls->reading.x + slot, ball.position.x);
    real_store(balls->reading.y + slot, ball.position.y);
    real_store(balls->reading.vx + slot, ball.velocity.x);
    real_store(balls->reading.vy + slot, ball.velocity.y);
    if (is_soft(kind)) {
        real_store(balls->reading.potential + slot, wall_potential(room, &ball));
    }
}

// Lanes know no lasting contact, so they give up a ball that stalls. So they do if rounding has let
// one out of its room, in a graze at a joint.
static ALWAYS_INLINE void halt(room_kind kind, const lane_room *room, lane_balls *balls, int slot,
                               lane_ball ball, real duration) {
    if (room->is_closed) {
        store_if((duration == INFINITY) & (ball.speed > 0), balls->stalls + slot,
                 real_of(MOST_LANE_STALLS));
    }
    balls->has_given_up |= any(real_load(balls->stalls + slot) >= MOST_LANE_STALLS);
    take_reading(kind, room, balls, slot, ball);
}

// One flight for the vector that starts at `slot`, or its reading and false if all its balls halt.
static ALWAYS_INLINE bool step(room_kind kind, bool has_tangents, const lane_room *room,
                               lane_balls *balls, int slot) {
    lane_ball ball = load_ball(kind, balls, slot);
    lane_flight flight = plan(kind, room, &ball);
    verdict goes = goes_on(kind, balls, slot, flight.duration);
    if (!any(goes)) {
        halt(kind, room, balls, slot, ball, flight.duration);
        return false;
    }
    finish_flight(kind, has_tangents, room, balls, slot, ball, &flight, goes);
    return true;
}

// In a still soft room every second flight is a free flight, which is cheaper to plan. A ball in a
// wall waits out this step, and so the lanes fall into time with each other.
static ALWAYS_INLINE void step_free_balls(bool has_tangents, const lane_room *room,
                                          lane_balls *balls, int slot) {
    lane_ball ball = load_ball(STILL_SOFT, balls, slot);
    lane_flight flight = plan_free_flight(room, &ball);
    verdict goes = goes_on(STILL_SOFT, balls, slot, flight.duration) & (ball.active_walls == 0);
    finish_flight(STILL_SOFT, has_tangents, room, balls, slot, ball, &flight, goes);
}

// The vectors take turns, so that the processor has work while a division is under way.
static ALWAYS_INLINE bool run(room_kind kind, bool has_tangents, const lane_room *room,
                              lane_balls *balls, int flights) {
    unsigned moving = (1U << (balls->count + LANES - 1) / LANES) - 1;
    for (int flight = 0; moving && flight < flights; flight++) {
        for (unsigned rest = moving; rest; rest &= rest - 1) {
            int vector = __builtin_ctz(rest);
            if (kind == STILL_SOFT && flight % 2 == 1) {
                step_free_balls(has_tangents, room, balls, vector * LANES);
            } else if (!step(kind, has_tangents, room, balls, vector * LANES)) {
                moving &= ~(1U << vector);
            }
        }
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
    case STILL_SOFT:
        return run(STILL_SOFT, has_tangents, room, balls, flights);
    case SPINNING_MIRRORS:
        return run(SPINNING_MIRRORS, has_tangents, room, balls, flights);
    case SPINNING_SOFT:
        return run(SPINNING_SOFT, has_tangents, room, balls, flights);
    case MOVING_MIRRORS:
    case MOVING_SOFT:
        break;
    }
    UNREACHABLE();
}

__attribute__((flatten)) bool KERNEL_NAME(LANES)(const lane_room *room, lane_balls *balls,
                                                 int flights) {
    if (has_windows(room->kind)) {
        return is_soft(room->kind) ? run_moving(true, room, &balls->motion, balls, flights)
                                   : run_moving(false, room, &balls->motion, balls, flights);
    }
    return balls->tangent_count > 0 ? run_in_room(true, room, balls, flights)
                                    : run_in_room(false, room, balls, flights);
}
