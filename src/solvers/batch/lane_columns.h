// Reading and writing a vector of the balls' columns. Only kernel.c includes this.
#ifndef SOLVERS_BATCH_LANE_COLUMNS_H
#define SOLVERS_BATCH_LANE_COLUMNS_H

#include "physics/reflection.h"
#include "physics/wall_potential.h"
#include "solvers/batch/kernel.h"
#include "solvers/batch/lane_flights.h"

static inline void store_if(verdict which, double *to, real value) {
    real_store(to, pick(which, value, real_load(to)));
}

static inline void add_to(double *total, real amount) {
    real_store(total, real_load(total) + amount);
}

static inline real one_if(verdict which) {
    return pick(which, real_of(1), real_of(0));
}

static ALWAYS_INLINE lane_ball load_ball(room_kind kind, const lane_balls *balls, int slot) {
    lane_ball ball = {.position = {real_load(balls->x + slot), real_load(balls->y + slot)},
                      .velocity = {real_load(balls->vx + slot), real_load(balls->vy + slot)}};
    ball.speed = real_sqrt(real_dot(ball.velocity, ball.velocity));
    if (is_soft(kind)) {
        ball.accel = (real_vec){real_load(balls->ax + slot), real_load(balls->ay + slot)};
        ball.active_walls = real_load(balls->active_walls + slot);
        ball.crossed = pick(ball.active_walls > 0, real_load(balls->last_wall + slot), real_of(-1));
        ball.sides = balls->side[0] + slot;
    }
    return ball;
}

// Flips the side of the wall crossed, if any, and sums the acceleration anew so that no rounding
// stays behind. Returns that.
static inline real_vec cross_wall(const lane_room *room, lane_balls *balls, int slot,
                                  real crossed) {
    real_vec accel = {real_of(0), real_of(0)};
    real active_walls = real_of(0);
    for (int i = 0; i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        real side = real_load(balls->side[i] + slot);
        side = pick(crossed == edge->index, -side, side);
        real_store(balls->side[i] + slot, side);
        real inside = one_if(side < 0);
        accel = real_add_times(accel, inside * edge->accel, real_vec_of(edge->normal));
        active_walls += inside;
    }
    real_store(balls->ax + slot, accel.x);
    real_store(balls->ay + slot, accel.y);
    real_store(balls->active_walls + slot, active_walls);
    add_to(balls->crossings + slot, one_if(crossed >= 0));
    return accel;
}

static inline real wall_potential(const lane_room *room, const lane_ball *ball) {
    real potential = real_of(0);
    for (int i = 0; i < room->edge_count; i++) {
        real depth = real_max(-edge_gap(&room->edges[i], ball->position), real_of(0));
        potential += wall_energy(room->edges[i].stiffness, depth);
    }
    return potential;
}

static ALWAYS_INLINE real time_left(room_kind kind, const lane_balls *balls, int slot) {
    real left = (real_load(balls->until + slot) - real_load(balls->high + slot)) -
                real_load(balls->low + slot);
    return kind == OPEN_MIRRORS ? pick(real_load(balls->is_absorbed + slot) > 0, real_of(0), left)
                                : left;
}

static ALWAYS_INLINE verdict goes_on(room_kind kind, const lane_balls *balls, int slot,
                                     real duration) {
    return (duration < time_left(kind, balls, slot)) &
           (real_load(balls->stalls + slot) < MOST_LANE_STALLS);
}

static inline void count_stalls(const lane_room *room, lane_balls *balls, int slot, real duration,
                                verdict goes) {
    real stalls = real_load(balls->stalls + slot);
    real counted = pick(duration < room->stall_time, stalls + 1, real_of(0));
    real_store(balls->stalls + slot, pick(goes, counted, stalls));
}

#endif
