// Reading and writing a vector of the balls' columns, for both kernels.
#ifndef SOLVERS_BATCH_LANE_COLUMNS_H
#define SOLVERS_BATCH_LANE_COLUMNS_H

#include "physics/reflection.h"
#include "physics/wall_potential.h"
#include "solvers/batch/kernel.h"

// A bit for each.
static inline unsigned vectors_in_use(const lane_balls *balls) {
    return (unsigned)((UINT64_C(1) << (balls->count + LANES - 1) / LANES) - 1);
}

static inline void store_if(verdict which, double *to, real value) {
    real_store(to, pick(which, value, real_load(to)));
}

static inline void add_to(double *total, real amount) {
    real_store(total, real_load(total) + amount);
}

static inline real one_if(verdict which) {
    return pick(which, real_of(1), real_of(0));
}

static inline real_vec load_vector(const double *x, const double *y, int slot) {
    return (real_vec){real_load(x + slot), real_load(y + slot)};
}

static inline void store_vector(double *x, double *y, int slot, real_vec value) {
    real_store(x + slot, value.x);
    real_store(y + slot, value.y);
}

static inline void store_vector_if(verdict which, double *x, double *y, int slot, real_vec value) {
    store_if(which, x + slot, value.x);
    store_if(which, y + slot, value.y);
}

static inline real real_norm(real_vec a) {
    return real_sqrt(real_dot(a, a));
}

static inline real edge_gap(const lane_edge *edge, real_vec position) {
    return real_dot(real_vec_of(edge->normal), position) - edge->offset;
}

// The wall that a ball has just crossed, while it is in any. Its gap is zero by definition: a
// rounded one would put k times its error into the energy.
static inline real wall_just_crossed(const lane_balls *balls, int slot) {
    return pick(real_load(balls->active_walls + slot) > 0, real_load(balls->last_wall + slot),
                real_of(-1));
}

// Flips the side of the wall crossed, if any, and sums the acceleration anew so that no rounding
// stays behind. Returns its change.
static inline real_vec cross_wall(const lane_room *room, lane_balls *balls, int slot,
                                  real crossed) {
    real_vec before = load_vector(balls->ax, balls->ay, slot);
    real_vec accel = {real_of(0), real_of(0)};
    real sides = real_of(0);
    for (int i = 0; i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        real side = real_load(balls->side[i] + slot);
        side = pick(crossed == edge->index, -side, side);
        real_store(balls->side[i] + slot, side);
        accel.x = pick(side < 0, accel.x + edge->accel * edge->normal.x, accel.x);
        accel.y = pick(side < 0, accel.y + edge->accel * edge->normal.y, accel.y);
        sides += side;
    }
    store_vector(balls->ax, balls->ay, slot, accel);
    real_store(balls->active_walls + slot, 0.5 * ((double)room->edge_count - sides));
    add_to(balls->crossings + slot, one_if(crossed >= 0));
    return (real_vec){accel.x - before.x, accel.y - before.y};
}

// At a place along the body's axes.
static inline real wall_potential(const lane_room *room, real_vec place, real scale) {
    real potential = real_of(0);
    for (int i = 0; room->is_soft && i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        real depth = scale * edge->offset - real_dot(real_vec_of(edge->normal), place);
        potential += wall_energy_at(edge->stiffness, room->exponent, real_max(depth, real_of(0)));
    }
    return potential;
}

typedef struct lane_clock {
    real high, low;
} lane_clock;

static inline lane_clock clock_after(const lane_balls *balls, int slot, real time) {
    real before = real_load(balls->high + slot);
    real after = before + time;
    return (lane_clock){after, real_load(balls->low + slot) + (time - (after - before))};
}

static inline real time_until(const lane_balls *balls, int slot, real time) {
    return (time - real_load(balls->high + slot)) - real_load(balls->low + slot);
}

// Lanes know no lasting contact, so they leave a ball that stalls to the general solver.
static inline verdict is_given_up(const lane_balls *balls, int slot) {
    return real_load(balls->stalls + slot) >= MOST_LANE_STALLS;
}

static inline void give_up(lane_balls *balls, int slot, verdict which) {
    store_if(which, balls->stalls + slot, real_of(MOST_LANE_STALLS));
}

static inline void count_stalls(const lane_room *room, lane_balls *balls, int slot, real duration,
                                verdict goes) {
    real counted =
        pick(duration < room->stall_time, real_load(balls->stalls + slot) + 1, real_of(0));
    store_if(goes, balls->stalls + slot, counted);
}

#endif
