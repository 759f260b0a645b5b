// A few very fast balls would shorten every step. While each has a clear run ahead they are
// runners: they make no pairs, and the step lasts until the first of them has bounced or is about
// to come near another ball.
#include "solvers/contact/pile.h"

// In radii. A collision in the step may take another ball two strides astray. The odd half puts a
// head-on blow in the middle of a later step, so that a floor under it can answer in the same one.
#define BERTH (2.5 * STRIDE)

enum {
    MOST_RUNNERS = 8,
    HASTE = 4,        // times the speed of the crowd; less is not worth it
    BLOCKED_WAIT = 3, // steps before the next try
    IDLE_WAIT = 16,   // the same, if no particle stood out
};

typedef struct field {
    int particles[MOST_RUNNERS];
    int count;
} field;

// The particles above `least_pace` that are also far faster than the crowd. There are none if one
// of them slides.
static field find_fast_particles(const pile *pile, double least_pace) {
    int fastest[MOST_RUNNERS + 2] = {0}; // in order
    double paces[MOST_RUNNERS + 2] = {0};
    for (int i = 0; i < pile->count; i++) {
        const particle *particle = &pile->particles[i];
        double pace = particle->is_asleep || particle->is_loner ? 0 : pace_of(pile, particle);
        for (int rank = MOST_RUNNERS; rank >= 0 && pace > paces[rank]; rank--) {
            paces[rank + 1] = paces[rank];
            fastest[rank + 1] = fastest[rank];
            paces[rank] = pace;
            fastest[rank] = i;
        }
    }
    least_pace = greater(least_pace, HASTE * HASTE * paces[MOST_RUNNERS]);
    field fast = {0};
    for (; fast.count < MOST_RUNNERS && paces[fast.count] > least_pace; fast.count++) {
        if (pile->particles[fastest[fast.count]].is_supported) {
            return (field){0};
        }
        fast.particles[fast.count] = fastest[fast.count];
    }
    return fast;
}

static double stride_time(const pile *pile, const particle *particle) {
    return STRIDE * pile->size / sqrt(pace_of(pile, particle));
}

// No longer than `time`.
static double clear_run(const pile *pile, const particle *own, double time) {
    for (int i = 0; i < pile->count && time > 0; i++) {
        const particle *other = &pile->particles[i];
        if (other != own && own->radius + other->radius > 0) {
            vec2 apart = sub(own->position, other->position);
            vec2 velocity = sub(own->velocity, other->velocity);
            double reach = own->radius + other->radius + BERTH * pile->size;
            bool is_near = dot(apart, apart) < reach * reach;
            time = is_near ? 0 : lesser(time, time_to_meet(apart, velocity, reach, 0));
        }
    }
    // The bounce falls just within the step.
    return time > 0 ? lesser(time, time_to_wall(pile, pile->strips, own, time) +
                                       0.1 * stride_time(pile, own))
                    : 0;
}

static bool mark_runners(pile *pile, const field *fast) {
    int kept = 0;
    for (int i = 0; i < fast->count; i++) {
        kept += pile->particles[fast->particles[i]].is_runner;
    }
    if (kept == fast->count && kept == pile->pace.runner_count) {
        return false;
    }
    for (int i = 0; i < pile->count; i++) {
        pile->particles[i].is_runner = false;
    }
    for (int i = 0; i < fast->count; i++) {
        pile->particles[fast->particles[i]].is_runner = true;
    }
    pile->pace.runner_count = fast->count;
    return true;
}

bool review_runners(pile *pile) {
    pace *pace = &pile->pace;
    // Without gravity, pile_step grows only to twice the step, so the bar must be lower than that.
    double least_speed = 1.5 * STRIDE * pile->size / pace->pile_step;
    double least_pace = least_speed * least_speed;
    if (pace->runner_count == 0 &&
        (pile->barriers.move || pile->steps < pace->next_run || top_pace(pile) <= least_pace)) {
        return false;
    }
    field fast = find_fast_particles(pile, least_pace);
    double stride = INFINITY;
    pace->run_step = pace->pile_step;
    for (int i = 0; i < fast.count; i++) {
        const particle *own = &pile->particles[fast.particles[i]];
        stride = lesser(stride, stride_time(pile, own));
        pace->run_step = clear_run(pile, own, pace->run_step);
    }
    if (pace->run_step < stride) {
        pace->next_run = pile->steps + (fast.count > 0 ? BLOCKED_WAIT : IDLE_WAIT);
        fast.count = 0;
    }
    return mark_runners(pile, &fast);
}
