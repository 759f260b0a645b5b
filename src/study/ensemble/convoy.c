// Every few flights, a ball and its twin are compared in the middle of the ball's flight, far from
// any bounce, and the twin is drawn back close. Counting flights rather than time keeps the
// distance small however the speed or the rate of bounces changes.
#include "study/ensemble/convoy.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_STRIDE = 16, MOST_MISSES = 8 };

#define SETTLING_SHARE 0.1
#define MOST_STRIDE_GROWTH 8.0

// Distances in phase space, in the scene's own scales. Rounding gives even a regular orbit an
// exponent of about (epsilon / offset)^(2/3), so the offset is as large as the growth allows.
#define FIRST_OFFSET 1e-8
#define GREATEST_OFFSET 1e-6
#define LINEAR_REACH 1e-5 // the distance that a twin should stay within
#define FAR_APART 1e-2    // a greater one is not the linear growth of a small one
#define OFFSET_RECOVERY 1.25
#define OFFSET_OVER_NOISE 1e3
#define LEAST_OFFSET_OVER_NOISE 10.0

static double greatest_offset(double noise) {
    return greater(lesser(OFFSET_OVER_NOISE * noise, LINEAR_REACH), GREATEST_OFFSET);
}

// Only fast growth brings an offset down this far, and that swamps the noise.
static double least_offset(double noise) {
    double needed = greater(LEAST_OFFSET_OVER_NOISE * noise, FIRST_OFFSET);
    return lesser(lesser(OFFSET_OVER_NOISE * noise, needed), LINEAR_REACH);
}

// The logarithm of the growth that a stride aims at. A twin that has to start farther out must be
// drawn back sooner, or the stretches of fastest growth would be left out as jumps.
static double stride_growth(double noise) {
    return lesser(log(LINEAR_REACH / least_offset(noise)), MOST_STRIDE_GROWTH);
}

static batch *batch_create(const batch_plan *plan, carom_error *error) {
    return plan->lanes == CAROM_LANES_OFF ? general_batch_create(plan, error)
                                          : lane_batch_create(plan, error);
}

convoy *convoy_create(const batch_plan *plan, bool has_twins, carom_error *error) {
    convoy *group = aligned_alloc(alignof(convoy), sizeof *group);
    if (!group) {
        out_of_memory(error);
        return NULL;
    }
    double noise = solver_noise(plan->scene, plan->solver);
    *group = (convoy){.scene = plan->scene,
                      .least_offset = least_offset(noise),
                      .greatest_offset = greatest_offset(noise),
                      .stride_growth = stride_growth(noise),
                      .balls = batch_create(plan, error)};
    if (group->balls && has_twins) {
        batch_plan unobserved = *plan;
        unobserved.observer = NULL;
        group->twins = batch_create(&unobserved, error);
    }
    if (!group->balls || (has_twins && !group->twins)) {
        convoy_destroy(group);
        return NULL;
    }
    return group;
}

void convoy_destroy(convoy *group) {
    if (group && group->balls) {
        group->balls->destroy(group->balls);
    }
    if (group && group->twins) {
        group->twins->destroy(group->twins);
    }
    free(group);
}

void convoy_clear(convoy *group, double end) {
    group->todo = group->twin_todo = (orders){.end = end};
}

// The unit of velocity in phase space, which keeps up with a ball that gains speed.
static double speed_scale(const convoy *group, vec2 velocity) {
    return sqrt(dot(velocity, velocity) + group->scene->speed * group->scene->speed);
}

static void place_twin(convoy *group, int slot, phase_point ball, double speed) {
    divergence *parting = &group->parting[slot];
    parting->offset = greater(lesser(parting->offset, group->greatest_offset), group->least_offset);
    ball.position =
        add_times(ball.position, parting->offset * group->scene->length, parting->shift);
    ball.velocity = add_times(ball.velocity, parting->offset * speed, parting->kick);
    group->twins->place(group->twins, slot, ball);
    group->twin_todo.flights[slot] = INFINITY;
    group->todo.flights[slot] = parting->stride;
    parting->since = ball.time;
    parting->misses = 0;
}

void convoy_add(convoy *group, vec2 position, vec2 velocity, random_stream chance) {
    int slot = group->todo.count++;
    phase_point start = {0, position, velocity};
    group->balls->place(group->balls, slot, start);
    group->todo.flights[slot] = INFINITY;
    if (group->twins) {
        vec2 shift = times(M_SQRT1_2, random_direction(&chance));
        vec2 kick = times(M_SQRT1_2, random_direction(&chance));
        group->parting[slot] =
            (divergence){.shift = shift, .kick = kick, .offset = FIRST_OFFSET, .stride = 1};
        group->twin_todo.count++;
        place_twin(group, slot, start, speed_scale(group, velocity));
    }
}

static void book_growth(convoy *group, int slot, double growth, double time) {
    divergence *parting = &group->parting[slot];
    parting->growth += growth;
    if (time > SETTLING_SHARE * group->todo.end) {
        parting->late += growth;
        parting->late_span += time - parting->since;
    }
    if (growth > group->stride_growth) {
        parting->stride = (int)greater(1, parting->stride * group->stride_growth / growth);
    } else if (parting->stride < LONGEST_STRIDE) {
        parting->stride++;
    }
}

// Drawing a twin back errs by the square of its offset, the same way on either side of the ball. On
// one side those errors can add up to an exponent of sqrt(offset) in a regular orbit. Changing
// sides in Thue-Morse order, which keeps step with no orbit, cancels them. Gives -1 for a change.
static double next_side(divergence *parting) {
    unsigned before = parting->comparisons++;
    return __builtin_parity(before ^ parting->comparisons) ? -1 : 1;
}

// A twin that is far away may just be on the other side of a bounce, so it gets a few more flights.
// If it has truly gone, as when the two pass either side of a corner, that stretch is left out:
// it is a jump, which says nothing about the exponent.
static void compare(convoy *group, int slot, phase_point ball) {
    divergence *parting = &group->parting[slot];
    double speed = speed_scale(group, ball.velocity);
    // A flight far below the mean is near a bounce, or in a stiff wall, which magnifies distances.
    double flights = greater(parting->stride - group->todo.flights[slot], 1);
    group->todo.shortest[slot] = 0.5 * (ball.time - parting->since) / flights;
    if (!group->twins->has_failed[slot]) {
        phase_point twin = group->twins->locate(group->twins, slot);
        vec2 shift = times(1 / group->scene->length, sub(twin.position, ball.position));
        vec2 kick = times(1 / speed, sub(twin.velocity, ball.velocity));
        double distance = sqrt(dot(shift, shift) + dot(kick, kick));
        if (distance > 0 && distance < FAR_APART) {
            double scale = next_side(parting) / distance;
            parting->shift = times(scale, shift);
            parting->kick = times(scale, kick);
            book_growth(group, slot, log(distance / parting->offset), ball.time);
            parting->offset *= lesser(LINEAR_REACH / distance, OFFSET_RECOVERY);
        } else if (++parting->misses < MOST_MISSES) {
            group->todo.flights[slot] = 1;
            return;
        } else {
            parting->stride = 1;
            parting->offset *= LINEAR_REACH / FAR_APART;
        }
    }
    place_twin(group, slot, ball, speed);
}

static bool run_batch(batch *balls, orders *todo, const pulse *heart, carom_error *error) {
    for (;;) {
        double lagging = balls->advance(balls, todo);
        if (isinf(lagging)) {
            return true;
        }
        if (!heart->beat(heart->context, lagging, error)) {
            return false;
        }
    }
}

// A ball is due when it has used up its flights, and once more at the end.
static bool is_due(const convoy *group, int slot) {
    const orders *todo = &group->todo;
    bool ends = todo->until[slot] == todo->end && group->twin_todo.until[slot] < todo->end;
    return !group->balls->has_failed[slot] && (todo->is_early[slot] != 0 || ends);
}

bool convoy_advance(convoy *group, const pulse *heart, carom_error *error) {
    while (run_batch(group->balls, &group->todo, heart, error)) {
        phase_point balls[MOST_SLOTS];
        int slots[MOST_SLOTS];
        int due = 0;
        for (int slot = 0; slot < group->twin_todo.count; slot++) {
            if (is_due(group, slot)) {
                balls[due] = group->balls->locate(group->balls, slot);
                group->twin_todo.until[slot] = balls[due].time;
                slots[due++] = slot;
            }
        }
        if (!heart->beat(heart->context, due ? balls[0].time : group->todo.until[0], error)) {
            return false;
        }
        if (due == 0) {
            return true;
        }
        if (!run_batch(group->twins, &group->twin_todo, heart, error)) {
            return false;
        }
        for (int i = 0; i < due; i++) {
            compare(group, slots[i], balls[i]);
        }
    }
    return false;
}

double convoy_exponent(const convoy *group, int slot) {
    const divergence *parting = &group->parting[slot];
    return parting->late_span > 0 ? parting->late / parting->late_span
                                  : parting->growth / group->todo.end;
}
