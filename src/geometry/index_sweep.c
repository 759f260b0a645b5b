// The items along a curved path. The swept square must have passed each of a box's four sides, and
// its lead on each is a parabola in time.
#include "geometry/index_walk.h"

#include <float.h>

// Roots found in floats are exact for a parabola whose terms are off by less than this share.
#define ROUNDING 0x1p-20

// Terms between these keep every product within the range of floats.
#define LEAST_TERM 1e-18
#define MOST_TERM 1e15

// From beyond this many sizes of the tree, floats cannot tell its items apart.
#define FAR 64

// The lead on a side at x is start - sign x + rate s + accel s^2 / 2.
typedef struct lead {
    quad start, rate, twice_accel, minus_inverse_accel;
    quad sign, rate_sign, minus_inverse_rate;
    bool is_straight;
} lead;

typedef struct tree_sweep {
    lead leads[4]; // by side
} tree_sweep;

static double rounded_up(double term) {
    term += ROUNDING * fabs(term);
    return fabs(term) < LEAST_TERM ? LEAST_TERM : term;
}

static inline lead lead_on(int side, const sweep *path) {
    double sign = side == LOW_X || side == LOW_Y ? 1 : -1;
    vec2 way = side < LOW_Y ? (vec2){sign, 0} : (vec2){0, sign};
    double start = rounded_up(dot(way, path->start) + lesser(fabs(dot(way, path->pad)), MOST_TERM));
    double rate = rounded_up(dot(way, path->velocity) + path->spread);
    bool is_straight = dot(way, path->accel) + path->bend == 0;
    double accel = rounded_up(dot(way, path->accel) + path->bend);
    return (lead){quad_of(start),      quad_of(rate), quad_of(2 * accel),
                  quad_of(-1 / accel), quad_of(sign), quad_of(copysign(1, rate)),
                  quad_of(-1 / rate),  is_straight};
}

// Where a lead is zero: NaN if nowhere. Neither form of the root cancels.
typedef struct roots {
    quad first, last;
} roots;

static inline roots roots_of(const lead *lead, quad sides) {
    quad start = lead->start - lead->sign * sides;
    if (lead->is_straight) {
        quad zero = start * lead->minus_inverse_rate;
        return lead->rate[0] > 0 ? (roots){-quad_of(INFINITY), zero}
                                 : (roots){zero, quad_of(INFINITY)};
    }
    quad root = quad_sqrt(lead->rate * lead->rate - lead->twice_accel * start);
    quad sum = lead->rate + lead->rate_sign * root;
    quad near = -2 * start / sum;
    quad far = sum * lead->minus_inverse_accel;
    return (roots){quad_min(near, far), quad_max(near, far)};
}

// A lead that curves down is positive between its roots, and one that curves up outside them.
static ALWAYS_INLINE unsigned boxes_met(const void *path, const box_index *index, int number,
                                        quad reach, lanes *enters) {
    const lead *leads = ((const tree_sweep *)path)->leads;
    const index_node *node = &index->nodes[number];
    unsigned hits = 0;
    for (int i = 0; node->present >> (4 * i); i++) {
        quad enter = quad_of(0);
        quad leave = reach;
        quad_mask is_met = enter == 0;
        roots lapses[4];
        int lapse_count = 0;
#pragma GCC unroll 4
        for (int side = 0; side < 4; side++) {
            roots zero = roots_of(&leads[side], node->sides[side][i]);
            if (leads[side].twice_accel[0] < 0) {
                is_met &= zero.first <= zero.last;
                enter = quad_max(zero.first, enter);
                leave = quad_min(zero.last, leave);
            } else if (leads[side].rate[0] > 0) {
                enter = quad_max(zero.last, enter);
            } else {
                lapses[lapse_count++] = zero;
            }
        }
        // There is at most one for each axis, and the end of the second may lie in the first.
        for (int turn = 0; turn < 2 * lapse_count - 1; turn++) {
            roots lapse = lapses[turn % 2];
            enter = quad_pick((lapse.first < enter) & (enter < lapse.last), lapse.last, enter);
        }
        enters->quads[i] = enter;
        hits |= bits_of(is_met & (enter <= leave)) << (4 * i);
    }
    return hits;
}

static double longer_part(vec2 v) {
    return greater(fabs(v.x), fabs(v.y));
}

double index_sweep(const box_index *index, const sweep *path, double limit, index_visitor *visit,
                   void *context) {
    vec2 start = times(index->shrink, sub(path->start, index->origin));
    vec2 pad = times(index->shrink, path->pad);
    double speed = index->shrink * (longer_part(path->velocity) + path->spread);
    double accel = index->shrink * (longer_part(path->accel) + path->bend);
    double distance = greater(fabs(start.x) - pad.x, fabs(start.y) - pad.y) - 2;
    if (distance > FAR) {
        return lesser(distance / (speed + sqrt(0.5 * accel * distance)), limit);
    }
    double time_rate = greater(speed + sqrt(accel), 1e-150);
    double period = 1 / time_rate;
    double rate = index->shrink * period;
    sweep own = {start, times(rate, path->velocity), times(rate * period, path->accel),
                 pad,   rate * path->spread,         rate * period * path->bend};
    tree_sweep swept = {
        {lead_on(LOW_X, &own), lead_on(HIGH_X, &own), lead_on(LOW_Y, &own), lead_on(HIGH_Y, &own)}};
    walk walk = {index, 0, time_rate, period, limit, visit, context};
    walk_tree(&walk, 0, -1, FLT_MAX, boxes_met, &swept);
    return walk.limit;
}
