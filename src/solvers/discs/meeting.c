#include "solvers/discs/meeting.h"

// Two flights, seen from the start of the later one.
typedef struct flight_pair {
    const disc *a, *b;
    double a_flown, b_flown; // one of them is 0
    double reach;            // the distance between the centres at contact
    vec2 shift;              // from b to its image
} flight_pair;

static inline flight_pair pair_of(const disc *a, const disc *b, vec2 shift) {
    double lag = instant_since(b->state.time, a->state.time);
    double a_flown = 0.5 * (fabs(lag) + lag);
    return (flight_pair){a, b, a_flown, a_flown - lag, a->radius + b->radius, shift};
}

static inline motion fall(const ball_state *state, vec2 gravity, double ahead) {
    return taxicab(gravity) > 0
               ? fly(state, gravity, ahead)
               : (motion){add_times(state->position, ahead, state->velocity), state->velocity};
}

// Gravity moves both alike, so one moves past the other in a line: |apart + closing s| = reach.
static inline double free_meeting(const meeting_rules *rules, const flight_pair *two) {
    motion a = fall(&two->a->state, rules->gravity, two->a_flown);
    motion b = fall(&two->b->state, rules->gravity, two->b_flown);
    vec2 apart = add(sub(b.position, a.position), two->shift);
    vec2 closing = sub(b.velocity, a.velocity);
    double reach = two->reach;
    double approach = -dot(apart, closing);
    double miss = cross(apart, closing); // this form of the discriminant holds up far apart
    double square = reach * reach * dot(closing, closing) - miss * miss;
    double noise = reach * approach_noise(rules, a.velocity, b.velocity);
    if (approach <= noise || square <= noise * noise) {
        return INFINITY;
    }
    double excess = dot(apart, apart) - reach * reach;
    if (excess <= 2 * reach * gap_noise(a.position, b.position, reach)) {
        return 0;
    }
    return excess / (approach + sqrt(square));
}

// The gap between two balls and its first two derivatives, along the line of their centres.
typedef struct pair_gap {
    double size, rate, accel;
    double doubt; // `accel` is known to within this
    double swing; // what the turning of that line adds to `accel`
    double resolution, rate_noise;
} pair_gap;

static pair_gap gap_between(const meeting_rules *rules, const flight_pair *two, motion a, motion b,
                            double s) {
    vec2 apart = add(sub(b.position, a.position), two->shift);
    vec2 closing = sub(b.velocity, a.velocity);
    double distance = norm(apart);
    vec2 normal = times(1 / distance, apart);
    double sideways = cross(normal, closing);
    // The acceleration is known only at the start of each flight.
    double doubt = two->a->state.flight.jerk * (two->a_flown + s) +
                   two->b->state.flight.jerk * (two->b_flown + s);
    return (pair_gap){distance - two->reach,
                      dot(normal, closing),
                      dot(normal, sub(two->b->state.flight.accel, two->a->state.flight.accel)),
                      doubt,
                      sideways * sideways / distance,
                      gap_noise(a.position, b.position, two->reach + s * taxicab(closing)),
                      approach_noise(rules, a.velocity, b.velocity)};
}

// Reading a curved flight takes a step of the solver. While the balls are well apart, the parabolas
// that their flights start on will do, less the most that the jerk can have added since.
static pair_gap gap_at(const meeting_rules *rules, const flight_pair *two, double s) {
    const ball_state *a = &two->a->state;
    const ball_state *b = &two->b->state;
    double a_time = two->a_flown + s;
    double b_time = two->b_flown + s;
    double a_stray = 0.5 * a->flight.jerk * a_time * a_time;
    double b_stray = 0.5 * b->flight.jerk * b_time * b_time;
    double stray = (a_stray * a_time + b_stray * b_time) / 3;
    pair_gap rough = gap_between(rules, two, fly(a, a->flight.accel, a_time),
                                 fly(b, b->flight.accel, b_time), s);
    if (stray == 0 || rough.size > 2 * (stray + rough.resolution)) {
        rough.size -= stray;
        rough.rate -= a_stray + b_stray;
        return rough;
    }
    return gap_between(rules, two, disc_motion(rules->workspace, two->a, a_time),
                       disc_motion(rules->workspace, two->b, b_time), s);
}

// Whether the two stay clear for a time, to judge by a straight line and all that they may stray.
static inline bool pass_far_apart(const flight_pair *two, double time) {
    const flight *first = &two->a->state.flight;
    const flight *second = &two->b->state.flight;
    motion a = fly(&two->a->state, first->accel, two->a_flown);
    motion b = fly(&two->b->state, second->accel, two->b_flown);
    vec2 apart = add(sub(b.position, a.position), two->shift);
    vec2 closing = sub(b.velocity, a.velocity);
    double a_time = two->a_flown + time;
    double b_time = two->b_flown + time;
    double reach =
        1.001 * two->reach + 0.5 * time * time * norm(sub(second->accel, first->accel)) +
        (first->jerk * a_time * a_time * a_time + second->jerk * b_time * b_time * b_time) *
            (1.0 / 6);
    double nearest = lesser(greater(-dot(apart, closing) / dot(closing, closing), 0), time);
    vec2 miss = add_times(apart, nearest, closing);
    return dot(miss, miss) > reach * reach;
}

typedef struct pair_meeting {
    double delay; // from the start of the later flight; INFINITY for none
    disc_event kind;
} pair_meeting;

// The gap is never less than its part along a fixed direction, so the balls can safely go on until
// that part closes. Taking the line of centres afresh each time converges quadratically.
// Balls stay in contact if they are pressed together, or if the steps crawl as they ride side by
// side.
__attribute__((noinline)) static pair_meeting forced_meeting(const meeting_rules *rules,
                                                             const disc *first, const disc *second,
                                                             vec2 shift, double limit) {
    flight_pair two = pair_of(first, second, shift);
    const flight *a = &two.a->state.flight;
    const flight *b = &two.b->state.flight;
    double horizon = lesser(a->duration - two.a_flown, b->duration - two.b_flown);
    double accel_noise = RATE_NOISE * (taxicab(a->accel) + taxicab(b->accel));
    double jerk = a->jerk + b->jerk;
    double s = 0;
    if (pass_far_apart(&two, lesser(horizon, limit))) {
        return (pair_meeting){INFINITY, MEETS_PARTNER};
    }
    for (int close_steps = 0; s < horizon && s <= limit;) {
        pair_gap gap = gap_at(rules, &two, s);
        if (gap.size <= gap.resolution) {
            if (gap.rate < -gap.rate_noise) {
                return (pair_meeting){s, MEETS_PARTNER};
            }
            if (gap.rate < gap.rate_noise && gap.accel + gap.swing + gap.doubt < -accel_noise) {
                return (pair_meeting){s, STAYS_IN_CONTACT};
            }
            gap.rate = greater(gap.rate, 0);
        }
        close_steps += gap.size < RIDING_GAP * two.reach;
        if (close_steps > RIDING_STEPS) {
            return (pair_meeting){s, STAYS_IN_CONTACT};
        }
        double step =
            safe_step_within(greater(gap.size, gap.resolution), gap.rate, gap.accel - gap.doubt,
                             jerk, horizon - s, 0.25 * gap.resolution)
                .time;
        if (step >= horizon - s) {
            break;
        }
        s += greater(step, DBL_EPSILON * s);
    }
    return (pair_meeting){INFINITY, MEETS_PARTNER};
}

// A ball's first meeting so far.
typedef struct first_meeting {
    int partner;
    double time;          // from the start of the ball's own flight
    const instant *start; // of the later flight
    pair_meeting meeting;
} first_meeting;

static inline void try_partner(const meeting_rules *rules, const disc *self, int ball, vec2 shift,
                               first_meeting *first) {
    const disc *other = &rules->discs[ball];
    flight_pair two = pair_of(self, other, shift);
    pair_meeting found = self->is_forced || other->is_forced
                             ? forced_meeting(rules, self, other, shift,
                                              (1 + 4 * DBL_EPSILON) * first->time - two.a_flown)
                             : (pair_meeting){free_meeting(rules, &two), MEETS_PARTNER};
    double time = two.a_flown + found.delay;
    if ((time < first->time || (time == first->time && ball < first->partner)) &&
        (!rules->has_exits || !other->state.is_out)) {
        const disc *later[] = {self, other};
        *first = (first_meeting){ball, time, &later[two.a_flown > 0]->state.time, found};
    }
}

// Bit i is set if the ball or candidate i is forced, unless they are the same.
static uint64_t forced_pairs(const meeting_rules *rules, const disc *self, const int *candidates,
                             size_t count) {
    uint64_t forced = 0;
    for (size_t i = 0; i < count; i++) {
        const disc *other = &rules->discs[candidates[i]];
        forced |= (uint64_t)((self->is_forced || other->is_forced) && other != self) << i;
    }
    return forced;
}

bool find_partner(const meeting_rules *rules, disc *self, const pair_search *search) {
    const ball_snapshot *present = &search->ball;
    size_t count = search->count;
    double horizon =
        (1 + 4 * DBL_EPSILON) * (instant_since(present->time, self->state.time) + present->horizon);
    first_meeting first = {NOBODY,
                           lesser(horizon, self->state.flight.duration),
                           &self->state.time,
                           {0, MEETS_PARTNER}};
    for (size_t done = 0; done < count; done += FILTER_SIZE) {
        size_t size = count - done < FILTER_SIZE ? count - done : FILTER_SIZE;
        const int *part = &search->candidates[done];
        uint64_t likely =
            done == 0 ? search->likely : rules->filter(rules->discs, present, part, size);
        if (rules->forced_count > 0) {
            likely |= forced_pairs(rules, self, part, size);
        }
        for (; likely; likely &= likely - 1) {
            try_partner(rules, self, part[__builtin_ctzll(likely)], search->shift, &first);
        }
    }
    if (first.partner == NOBODY) {
        return false;
    }
    self->partner = first.partner;
    self->partner_stamp = rules->discs[first.partner].stamp;
    self->next = (uint8_t)first.meeting.kind;
    self->due = instant_after(*first.start, first.meeting.delay);
    return true;
}
