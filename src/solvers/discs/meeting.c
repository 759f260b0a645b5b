#include "solvers/discs/meeting.h"

// A search that has taken this many steps is following discs that stay in touch. It then accepts
// an overlap of this share of their reach, for the sake of longer steps.
enum { CRAWLING = 6 };
#define CRAWLING_OVERLAP 1e-10

// Two flights, seen from the start of the later one.
typedef struct pair {
    const disc *a, *b;
    double a_flown, b_flown; // one of them is 0
    double reach;            // the distance between the centres at contact
} pair;

static inline pair pair_of(const disc *a, const disc *b) {
    double lag = instant_since(b->state.time, a->state.time);
    double a_flown = 0.5 * (fabs(lag) + lag);
    return (pair){a, b, a_flown, a_flown - lag, a->radius + b->radius};
}

static inline motion fall(const ball_state *state, vec2 gravity, double ahead) {
    return taxicab(gravity) > 0
               ? fly(state, gravity, ahead)
               : (motion){add_times(state->position, ahead, state->velocity), state->velocity};
}

// Gravity moves both alike, so one moves past the other in a line: |apart + closing s| = reach.
static inline double free_meeting(const meeting_rules *rules, const pair *two) {
    motion a = fall(&two->a->state, rules->gravity, two->a_flown);
    motion b = fall(&two->b->state, rules->gravity, two->b_flown);
    vec2 apart = sub(b.position, a.position);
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
    vec2 normal, closing;
    double size, rate, accel;
    double doubt; // `accel` is known to within this
    double swing; // what the turning of that line adds to `accel`
    double resolution, rate_noise;
} pair_gap;

static pair_gap gap_between(const meeting_rules *rules, const pair *two, motion a, motion b,
                            double s) {
    vec2 apart = sub(b.position, a.position);
    vec2 closing = sub(b.velocity, a.velocity);
    double distance = norm(apart);
    vec2 normal = times(1 / distance, apart);
    double sideways = cross(normal, closing);
    // The acceleration is known only at the start of each flight.
    double doubt = two->a->state.flight.jerk * (two->a_flown + s) +
                   two->b->state.flight.jerk * (two->b_flown + s);
    return (pair_gap){normal,
                      closing,
                      distance - two->reach,
                      dot(normal, closing),
                      dot(normal, sub(two->b->state.flight.accel, two->a->state.flight.accel)),
                      doubt,
                      sideways * sideways / distance,
                      gap_noise(a.position, b.position, two->reach + s * taxicab(closing)),
                      approach_noise(rules, a.velocity, b.velocity)};
}

static pair_gap exact_gap_at(const meeting_rules *rules, const pair *two, double s) {
    return gap_between(rules, two, disc_motion(rules->workspace, two->a, two->a_flown + s),
                       disc_motion(rules->workspace, two->b, two->b_flown + s), s);
}

// Reading a curved flight takes a step of the solver. While the balls are well apart, the parabolas
// that their flights start on will do, less the most that the jerk can have added since.
static pair_gap gap_at(const meeting_rules *rules, const pair *two, double s) {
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
    return exact_gap_at(rules, two, s);
}

// Touching discs that ride side by side on a moving wall would need millions of steps, since the
// flights' bounds do not know that both feel the same. Their relative velocity shows it. A flight
// is too short for much to happen between the samples, which are uneven so that no period hides
// there.
static double measured_jerk(const meeting_rules *rules, const pair *two, double from, double to,
                            vec2 closing) {
    enum { SAMPLES = 4, SAFETY = 4 };
    static const double shares[SAMPLES + 1] = {0, 0.17, 0.46, 0.79, 1};
    double span = to - from;
    double most = 0;
    vec2 accel = {0};
    for (int i = 1; i <= SAMPLES; i++) {
        vec2 later = exact_gap_at(rules, two, from + span * shares[i]).closing;
        vec2 next = times(1 / (span * (shares[i] - shares[i - 1])), sub(later, closing));
        if (i > 1) {
            most = greater(most, 2 * norm(sub(next, accel)) / (span * (shares[i] - shares[i - 2])));
        }
        closing = later;
        accel = next;
    }
    return SAFETY * most;
}

// The last step shows their true acceleration.
static void measure_accel(pair_gap *gap, vec2 last_closing, double last_step, double jerk) {
    double doubt = 0.5 * jerk * last_step + 1e3 * gap->rate_noise / last_step;
    if (doubt < gap->doubt) {
        gap->accel = dot(gap->normal, sub(gap->closing, last_closing)) / last_step;
        gap->doubt = doubt;
    }
}

// The gap is never less than its part along a fixed direction, so the balls can safely go on until
// that part closes. Taking the line of centres afresh each time converges quadratically.
__attribute__((noinline)) static double
forced_meeting(const meeting_rules *rules, const disc *first, const disc *second, double limit) {
    pair two = pair_of(first, second);
    const flight *a = &two.a->state.flight;
    const flight *b = &two.b->state.flight;
    double horizon = lesser(a->duration - two.a_flown, b->duration - two.b_flown);
    double accel_noise = RATE_NOISE * (taxicab(a->accel) + taxicab(b->accel));
    double jerk = a->jerk + b->jerk;
    double s = 0;
    double step = 0;
    vec2 last_closing = {0};
    for (int steps = 0; s < horizon && s <= limit; steps++) {
        pair_gap gap = steps < CRAWLING ? gap_at(rules, &two, s) : exact_gap_at(rules, &two, s);
        double least_size = gap.resolution;
        if (steps == CRAWLING && jerk > 0 && gap.size > -gap.rate * step) {
            jerk = lesser(jerk, measured_jerk(rules, &two, s, horizon, gap.closing));
        }
        if (steps > CRAWLING) {
            measure_accel(&gap, last_closing, step, jerk);
            least_size += CRAWLING_OVERLAP * two.reach;
        }
        if (gap.size <= gap.resolution) {
            bool leans = gap.accel + gap.swing + gap.doubt < -accel_noise;
            if (gap.rate < (leans ? gap.rate_noise : -gap.rate_noise)) {
                return s;
            }
            gap.rate = greater(gap.rate, 0);
        }
        step = safe_step_within(greater(gap.size, least_size), gap.rate, gap.accel - gap.doubt,
                                jerk, horizon - s, 0.25 * gap.resolution)
                   .time;
        if (step >= horizon - s) {
            break;
        }
        step = greater(step, DBL_EPSILON * s);
        s += step;
        last_closing = gap.closing;
    }
    return INFINITY;
}

// A ball's first meeting so far.
typedef struct lead {
    int partner;
    double time;          // from the start of the ball's own flight
    const instant *start; // of the later flight
    double delay;         // from there
} lead;

static inline void try_partner(const meeting_rules *rules, const disc *self, int ball,
                               lead *first) {
    const disc *other = &rules->discs[ball];
    pair two = pair_of(self, other);
    double delay =
        self->is_forced || other->is_forced
            ? forced_meeting(rules, self, other, (1 + 4 * DBL_EPSILON) * first->time - two.a_flown)
            : free_meeting(rules, &two);
    double time = two.a_flown + delay;
    if (time < first->time || (time == first->time && ball < first->partner)) {
        const disc *later[] = {self, other};
        *first = (lead){ball, time, &later[two.a_flown > 0]->state.time, delay};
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

bool find_partner(const meeting_rules *rules, disc *self, const outlook *outlook) {
    const sighting *present = &outlook->ball;
    size_t count = outlook->count;
    double horizon =
        (1 + 4 * DBL_EPSILON) * (instant_since(present->time, self->state.time) + present->horizon);
    lead first = {NOBODY, lesser(horizon, self->state.flight.duration), &self->state.time, 0};
    for (size_t done = 0; done < count; done += SIEVE_SIZE) {
        size_t size = count - done < SIEVE_SIZE ? count - done : SIEVE_SIZE;
        const int *part = &outlook->candidates[done];
        uint64_t likely =
            done == 0 ? outlook->likely : rules->sieve(rules->discs, present, part, size);
        if (rules->forced_count > 0) {
            likely |= forced_pairs(rules, self, part, size);
        }
        for (; likely; likely &= likely - 1) {
            try_partner(rules, self, part[__builtin_ctzll(likely)], &first);
        }
    }
    if (first.partner == NOBODY) {
        return false;
    }
    self->partner = first.partner;
    self->partner_stamp = rules->discs[first.partner].stamp;
    self->due = instant_after(*first.start, first.delay);
    return true;
}
