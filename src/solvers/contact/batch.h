// Contacts, four at a time. Lengths are in the pile's size and speeds in such lengths a step, and
// only differences between two balls are kept, so single precision is enough.
#ifndef SOLVERS_CONTACT_BATCH_H
#define SOLVERS_CONTACT_BATCH_H

#include "base/inlining.h"
#include "base/quad.h"
#include "base/vec2.h"

#include <string.h>

enum { BATCH_SIZE = 4 };

// What the pushes add to a particle's mean velocity over the step.
typedef struct rough_kick {
    float x, y;
} rough_kick;

// Four plane vectors, with x and y in turn.
typedef struct quad_vec {
    quad low, high;
} quad_vec;

// Contacts that share no ball. A push is an impulse over the reduced mass. It is to add
// lack - give * push to the rate at which the gap opens, and lies between 0 and `most`.
// A wall, and each end of a place that is empty, is the spare particle past the last.
typedef struct contact_batch {
    int a[BATCH_SIZE], b[BATCH_SIZE];
    quad_vec normal;       // from b to a
    quad a_share, b_share; // of the push, in each one's velocity; the second is negative
    quad lack, give, most, push;
} contact_batch;

// What the passes do not need of a batch.
typedef struct batch_notes {
    double mass[BATCH_SIZE];
    int link[BATCH_SIZE]; // the pair, or the wall contact
    int count;
    quad depth, size;
    quad rate, slip;            // along the normal and across it, without pushes
    quad bend;                  // the rate at which their slip alone opens the gap
    quad load;                  // the pair's
    quad first_push, last_push; // before the passes, and before their latest round
} batch_notes;

typedef double two_kicks __attribute__((vector_size(sizeof(quad))));

static ALWAYS_INLINE quad load_two(const rough_kick *one, const rough_kick *other) {
    double halves[2];
    memcpy(&halves[0], one, sizeof *one);
    memcpy(&halves[1], other, sizeof *other);
    return (quad)(two_kicks){halves[0], halves[1]};
}

static ALWAYS_INLINE void store_two(rough_kick *one, rough_kick *other, quad both) {
    double halves[2] = {((two_kicks)both)[0], ((two_kicks)both)[1]};
    memcpy(one, &halves[0], sizeof *one);
    memcpy(other, &halves[1], sizeof *other);
}

// Four particles' kicks, and where they are kept.
typedef struct four_kicks {
    rough_kick *at[BATCH_SIZE];
    quad_vec value;
} four_kicks;

static ALWAYS_INLINE four_kicks kicks_of(const int particles[BATCH_SIZE], rough_kick *kicks) {
    rough_kick *at[] = {kicks + particles[0], kicks + particles[1], kicks + particles[2],
                        kicks + particles[3]};
    return (four_kicks){{at[0], at[1], at[2], at[3]},
                        {load_two(at[0], at[1]), load_two(at[2], at[3])}};
}

static ALWAYS_INLINE quad_vec quad_sub(quad_vec a, quad_vec b) {
    return (quad_vec){a.low - b.low, a.high - b.high};
}

static ALWAYS_INLINE quad quad_x(quad_vec v) {
    return (quad){v.low[0], v.low[2], v.high[0], v.high[2]};
}

static ALWAYS_INLINE quad quad_y(quad_vec v) {
    return (quad){v.low[1], v.low[3], v.high[1], v.high[3]};
}

static ALWAYS_INLINE quad quad_dot(quad_vec a, quad_vec b) {
    quad_vec products = {a.low * b.low, a.high * b.high};
    return quad_x(products) + quad_y(products);
}

static ALWAYS_INLINE quad quad_cross(quad_vec a, quad_vec b) {
    return quad_x(a) * quad_y(b) - quad_y(a) * quad_x(b);
}

static ALWAYS_INLINE void add_to_kicks(const four_kicks *kicks, quad gain, quad_vec normal) {
    store_two(kicks->at[0], kicks->at[1],
              kicks->value.low + (quad){gain[0], gain[0], gain[1], gain[1]} * normal.low);
    store_two(kicks->at[2], kicks->at[3],
              kicks->value.high + (quad){gain[2], gain[2], gain[3], gain[3]} * normal.high);
}

static inline quad quad_positive(quad a) {
    return quad_max(a, quad_of(0));
}

static inline vec2 normal_of(const contact_batch *batch, size_t lane) {
    const float *parts = (const float *)&batch->normal;
    return (vec2){parts[2 * lane], parts[2 * lane + 1]};
}

static inline void set_normal(contact_batch *batch, size_t lane, vec2 normal) {
    float *parts = (float *)&batch->normal;
    parts[2 * lane] = (float)normal.x;
    parts[2 * lane + 1] = (float)normal.y;
}

#endif
