#define LANES 2

#include "solvers/flight/borders.h"

#include "geometry/crossing.h"

enum { PAIRS_AT_ONCE = 64 };

static inline real along(const border_pair *pair, vec2 vector) {
    return real_load(pair->x) * vector.x + real_load(pair->y) * vector.y;
}

// A parabola stays within the triangle of its control points, so few lines need a root.
meeting first_border_crossed(const border_pair *pairs, int count, const parabolic_flight *flight,
                             double span) {
    // An endless flight may reach any of them.
    real floor = real_of(isinf(span) ? INFINITY : 0);
    span = isinf(span) ? 0 : span;
    vec2 middle = add_times(flight->position, 0.5 * span, flight->velocity);
    vec2 end = parabola_at(flight->position, flight->velocity, flight->accel, span);
    real first = real_of(INFINITY);
    real found = real_of(0);
    for (int done = 0; done < count;) {
        int near[PAIRS_AT_ONCE];
        int near_count = 0;
        for (int last = count < done + PAIRS_AT_ONCE ? count : done + PAIRS_AT_ONCE; done < last;
             done++) {
            const border_pair *pair = &pairs[done];
            real least = real_min(along(pair, middle), along(pair, end)) + real_load(pair->level);
            near[near_count] = done;
            near_count += lane_bits(least < floor) != 0;
        }
        for (int i = 0; i < near_count; i++) {
            const border_pair *pair = &pairs[near[i]];
            real gap = pick(real_load(pair->wall) == (double)flight->just_crossed, real_of(0),
                            along(pair, flight->position) + real_load(pair->level));
            real time = closing_time(
                gap, denoised(along(pair, flight->velocity), real_of(flight->rate_noise)),
                denoised(along(pair, flight->accel), real_of(flight->accel_noise)));
            found = pick(time < first, (real){0, 1} + 2.0 * near[i], found);
            first = real_min(time, first);
        }
    }
    return (meeting){lesser(first[1], first[0]), (int)found[first[1] < first[0]], false};
}
