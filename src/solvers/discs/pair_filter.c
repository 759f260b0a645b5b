#ifndef LANES
#define LANES 2
#endif

#include "solvers/discs/pair_filter.h"

#include "base/real.h"

#if LANES > 2
#include <immintrin.h>
#endif

#define FILTER_NAME(lanes) FILTER_NAME_OF(lanes)
#define FILTER_NAME_OF(lanes) filter_pairs_##lanes

#if LANES == 2
#define EVERY_OTHER(i) (i), (i) + 2
#elif LANES == 4
#define EVERY_OTHER(i) (i), (i) + 2, (i) + 4, (i) + 6
#else
#define EVERY_OTHER(i) (i), (i) + 2, (i) + 4, (i) + 6, (i) + 8, (i) + 10, (i) + 12, (i) + 14
#endif

typedef int64_t lane_order __attribute__((vector_size(sizeof(real))));

// Every other number of a and then b, from the first (0) or the second (1).
#ifdef __clang__
#define UNZIP(a, b, first) __builtin_shufflevector(a, b, EVERY_OTHER(first))
#else
#define UNZIP(a, b, first) __builtin_shuffle(a, b, (lane_order){EVERY_OTHER(first)})
#endif

enum { FIELDS = CACHE_LINE / sizeof(double) };
#define FIELD(name) (offsetof(disc, name) / sizeof(double))
_Static_assert(FIELD(state.time.low) < FIELDS, "a neighbour is read from one cache line");

typedef struct real2 {
    real x, y;
} real2;

// A ball in each lane, at the start of its flight.
typedef struct lane_discs {
    real radius;
    real2 position, velocity;
    real time_high, time_low;
} lane_discs;

// Unzipping three times turns rows of eight fields into a vector for each field.
static inline lane_discs gather(const disc *discs, const int *balls) {
    real rows[4][FIELDS];
#pragma GCC unroll 8
    for (int i = 0; i < FIELDS; i++) {
        const char *line = (const char *)&discs[balls[i * LANES / FIELDS]];
        memcpy(&rows[0][i], line + i * sizeof(real) % CACHE_LINE, sizeof(real));
    }
#pragma GCC unroll 3
    for (int pass = 0; pass < 3; pass++) {
#pragma GCC unroll 4
        for (size_t i = 0; i < FIELDS / 2; i++) {
            rows[pass + 1][i] = UNZIP(rows[pass][2 * i], rows[pass][2 * i + 1], 0);
            rows[pass + 1][i + FIELDS / 2] = UNZIP(rows[pass][2 * i], rows[pass][2 * i + 1], 1);
        }
    }
    const real *field = rows[3];
    return (lane_discs){field[FIELD(radius)],
                        {field[FIELD(state.position.x)], field[FIELD(state.position.y)]},
                        {field[FIELD(state.velocity.x)], field[FIELD(state.velocity.y)]},
                        field[FIELD(state.time.high)],
                        field[FIELD(state.time.low)]};
}

uint64_t FILTER_NAME(LANES)(const disc *discs, const ball_snapshot *ball, const int *candidates,
                            size_t count) {
    const motion *own = &ball->motion;
    vec2 gravity = ball->gravity;
    double own_reach = ball->radius + 0x1p-40 * taxicab(own->position);
    double horizon = ball->horizon;
    uint64_t likely = 0;
    for (size_t i = 0; i < count; i += LANES) {
        lane_discs other = gather(discs, &candidates[i]);
        real flown = (ball->time.high - other.time_high) + (ball->time.low - other.time_low);
        real2 apart = {(other.position.x - own->position.x) + flown * other.velocity.x,
                       (other.position.y - own->position.y) + flown * other.velocity.y};
        real2 closing = {other.velocity.x - own->velocity.x, other.velocity.y - own->velocity.y};
        if (taxicab(gravity) > 0) {
            real2 gain = {flown * gravity.x, flown * gravity.y};
            apart = (real2){apart.x + 0.5 * flown * gain.x, apart.y + 0.5 * flown * gain.y};
            closing = (real2){closing.x + gain.x, closing.y + gain.y};
        }
        real reach = own_reach + other.radius;
        real widest = 1.001 * reach * reach;
        real miss = apart.x * closing.y - apart.y * closing.x;
        real speed_squared = closing.x * closing.x + closing.y * closing.y;
        real approach = -(apart.x * closing.x + apart.y * closing.y);
        real2 last = {apart.x + horizon * closing.x, apart.y + horizon * closing.y};
        verdict is_soon =
            (approach <= horizon * speed_squared) | (last.x * last.x + last.y * last.y < widest);
        likely |=
            (uint64_t)lane_bits((approach > 0) & (miss * miss < widest * speed_squared) & is_soon)
            << i;
    }
    return likely;
}
