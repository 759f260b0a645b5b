#define LANES 2

#include "solvers/flight/lines.h"

#include "base/inlining.h"
#include "geometry/crossing.h"
#include "physics/reflection.h"

// Finding each wall's kick before the choice among them takes it off the path that all else waits
// on.
typedef struct earliest {
    real time, wall;
    real kick_x, kick_y; // the change of velocity in an elastic bounce
    real least_gap;      // to any wall
} earliest;

static inline earliest no_meeting(void) {
    return (earliest){real_of(INFINITY), real_of(-1), .least_gap = real_of(INFINITY)};
}

static inline earliest earlier(earliest best, earliest other) {
    verdict is_sooner = other.time < best.time;
    return (earliest){real_min(other.time, best.time), pick(is_sooner, other.wall, best.wall),
                      pick(is_sooner, other.kick_x, best.kick_x),
                      pick(is_sooner, other.kick_y, best.kick_y),
                      real_min(other.least_gap, best.least_gap)};
}

static inline earliest in_lane(earliest both, int i) {
    return (earliest){real_of(both.time[i]), real_of(both.wall[i]), real_of(both.kick_x[i]),
                      real_of(both.kick_y[i]), real_of(both.least_gap[i])};
}

static inline meeting earliest_of_both(earliest best) {
    int first = (int)best.wall[0];
    int second = (int)best.wall[1];
    return (meeting){lesser(best.time[1], best.time[0]),
                     best.time[1] < best.time[0] ? second : first, false};
}

// The same in both lanes.
typedef struct ray_lanes {
    real x, y, vx, vy, noise;
    double radius, zone;
} ray_lanes;

static inline ray_lanes ray_lanes_of(vec2 position, vec2 velocity, double radius, double noise,
                                     double zone) {
    return (ray_lanes){real_of(position.x),
                       real_of(position.y),
                       real_of(velocity.x),
                       real_of(velocity.y),
                       real_of(noise),
                       radius,
                       zone};
}

// A half is added to the number of a wall that may be met near an end.
static ALWAYS_INLINE earliest pair_met(const line_pair *pair, ray_lanes ray, bool has_backs) {
    real x = real_load(pair->normal_x);
    real y = real_load(pair->normal_y);
    real gap = x * ray.x + y * ray.y - (real_load(pair->offset) + ray.radius);
    real rate = x * ray.vx + y * ray.vy;
    real time = straight_closing_time(gap, rate, ray.noise);
    real wall = real_load(pair->wall);
    if (has_backs) {
        time = guarded_closing_time(gap, rate, ray.noise, ray.zone);
        real along = (y * ray.x - x * ray.y) + time * (y * ray.vx - x * ray.vy);
        real excess = real_max(real_load(pair->from) - along, along - real_load(pair->to));
        real speed = real_abs(ray.vx) + real_abs(ray.vy);
        real miss = real_max(excess * real_abs(rate) - 2 * ray.zone * speed,
                             -(ray.zone + real_load(pair->is_endless) + gap));
        time = pick(miss > 0, real_of(INFINITY), time);
        wall += pick(excess > -2 * JOINT_STEP * ray.zone, real_of(0.5), real_of(0));
    }
    real_vec kick = reflection(real_of(1), (real_vec){x, y}, rate, real_of(0), 1).kick;
    return (earliest){time, wall, kick.x, kick.y, gap};
}

static ALWAYS_INLINE earliest first_met(earliest best, const line_pair *pairs, int pair_count,
                                        ray_lanes ray, bool has_backs) {
    for (const line_pair *pair = pairs; pair < pairs + pair_count; pair++) {
        best = earlier(best, pair_met(pair, ray, has_backs));
    }
    return best;
}

meeting first_line_met(const line_pair *pairs, int pair_count, vec2 position, vec2 velocity,
                       double radius, double rate_noise) {
    ray_lanes ray = ray_lanes_of(position, velocity, radius, rate_noise, 0);
    return earliest_of_both(first_met(no_meeting(), pairs, pair_count, ray, false));
}

meeting first_front_met(const line_pair *pairs, int pair_count, vec2 position, vec2 velocity,
                        double radius, double rate_noise, double zone) {
    ray_lanes ray = ray_lanes_of(position, velocity, radius, rate_noise, zone);
    earliest best = first_met(no_meeting(), pairs, pair_count, ray, true);
    best = earlier(best, in_lane(best, 1));
    int halves = (int)(2 * best.wall[0]);
    return (meeting){best.time[0], halves >> 1, halves & 1};
}

static ALWAYS_INLINE earliest next_bounce(const line_pair *pairs, int pair_count, ray_lanes ray,
                                          double usual_speed) {
    ray.noise = rate_noise_among(real_abs(ray.vx) + real_abs(ray.vy), usual_speed);
    earliest best = first_met(pair_met(pairs, ray, false), pairs + 1, pair_count - 1, ray, false);
    return earlier(in_lane(best, 0), in_lane(best, 1));
}

int bounce_in_convex_room(const line_pair *pairs, int pair_count, const convex_limits *rules,
                          double until, int most, convex_orbit *orbit) {
    struct convex_orbit now = *orbit;
    ray_lanes ray = ray_lanes_of(now.position, now.velocity, rules->radius, 0, 0);
    earliest bounce = next_bounce(pairs, pair_count, ray, rules->usual_speed);
    int bounces = 0;
    for (; bounces < most; bounces++) {
        double time = bounce.time[0];
        if (time >= instant_since(instant_at(until), now.time) || time < rules->least_time ||
            fabs(bounce.kick_x[0]) + fabs(bounce.kick_y[0]) < rules->least_kick) {
            break;
        }
        ray_lanes after = {ray.x + bounce.time * ray.vx, ray.y + bounce.time * ray.vy,
                           ray.vx + bounce.kick_x, ray.vy + bounce.kick_y, .radius = ray.radius};
        earliest next = next_bounce(pairs, pair_count, after, rules->usual_speed);
        if (next.least_gap[0] < -rules->most_depth) {
            break;
        }
        double square = (ray.vx * ray.vx + ray.vy * ray.vy)[0];
        now.top_speed_squared = greater(square, now.top_speed_squared);
        if (rules->measures_path) {
            now.path += time * sqrt(square);
        }
        now.time = instant_after(now.time, time);
        now.last_wall = (int)bounce.wall[0];
        if (bounce.wall[0] < rules->room_walls) {
            unsigned line = (unsigned)(now.last_wall - (int)pairs->wall[0]);
            const line_pair *pair = &pairs[line / 2];
            real rate = pair->normal_x[line % 2] * ray.vx + pair->normal_y[line % 2] * ray.vy;
            now.push += rules->mass * rebound(rate, 1)[0];
        }
        ray = after;
        bounce = next;
    }
    now.position = (vec2){ray.x[0], ray.y[0]};
    now.velocity = (vec2){ray.vx[0], ray.vy[0]};
    now.next =
        (meeting){bounce.time[0], isfinite(bounce.time[0]) ? (int)bounce.wall[0] : -1, false};
    *orbit = now;
    return bounces;
}

meeting first_line_crossed(const wall *walls, const int *numbers, const bool *is_inside, int count,
                           const parabolic_flight *flight) {
    static const double sides[] = {1, -1};
    bool is_straight = flight->accel.x == 0 && flight->accel.y == 0;
    earliest best = no_meeting();
    for (int i = 0; i < count; i += 2) {
        int j = i + 1 < count ? i + 1 : i;
        const wall *a = &walls[numbers[i]];
        const wall *b = &walls[numbers[j]];
        real side = {sides[is_inside[i]], sides[is_inside[j]]};
        real x = side * (real){a->normal.x, b->normal.x};
        real y = side * (real){a->normal.y, b->normal.y};
        real gap = x * flight->position.x + y * flight->position.y -
                   side * (real){a->offset, b->offset} - side * flight->radius;
        gap = pick((real){numbers[i], numbers[j]} == (double)flight->just_crossed, real_of(0), gap);
        real rate = x * flight->velocity.x + y * flight->velocity.y;
        real accel = x * flight->accel.x + y * flight->accel.y;
        real time =
            is_straight
                ? straight_closing_time(gap, rate, real_of(flight->rate_noise))
                : closing_time(gap, denoised(rate, real_of(flight->rate_noise)),
                               denoised(accel, real_of(flight->accel_noise)) + flight->bend * gap);
        best = earlier(best, (earliest){.time = time, .wall = {i, j}});
    }
    return earliest_of_both(best);
}

meeting first_line_circled(const line_pair *pairs, int pair_count, const parabolic_flight *flight,
                           double zone) {
    earliest best = no_meeting();
    for (const line_pair *pair = pairs; pair < pairs + pair_count; pair++) {
        real_vec normal = {real_load(pair->normal_x), real_load(pair->normal_y)};
        real_vec position = real_vec_of(flight->position);
        real_vec velocity = real_vec_of(flight->velocity);
        real_vec accel = real_vec_of(flight->accel);
        real gap = real_dot(normal, position) - (real_load(pair->offset) + flight->radius);
        real rate = denoised(real_dot(normal, velocity), real_of(flight->rate_noise));
        real bend = real_dot(normal, accel) + flight->bend * gap;
        real tau = closing_time(gap, rate, bend);
        if (zone > 0) {
            tau = circle_closing_time(gap, rate, bend, real_of(0), real_of(0),
                                      zone + real_load(pair->is_endless));
            real_vec mean = real_add_times(velocity, 0.5 * tau, accel);
            real_vec place =
                real_add_times(position, tau / (1 + 0.5 * flight->bend * tau * tau), mean);
            real along = real_cross(place, normal);
            real excess = real_max(real_load(pair->from) - along, along - real_load(pair->to));
            real speed = real_abs(velocity.x) + real_abs(velocity.y);
            real meeting_rate = real_abs(rate + bend * tau) / (1 + 0.5 * flight->bend * tau * tau);
            tau = pick(excess * meeting_rate > 2 * zone * speed, real_of(INFINITY), tau);
        }
        best = earlier(best, (earliest){.time = tau, .wall = real_load(pair->wall)});
    }
    return earliest_of_both(best);
}

typedef enum line_kind { BACKLESS_LINES, SOFT_LINES, SLABS } line_kind;
typedef enum gap_form { STRAIGHT, PARABOLIC, BOUNDED } gap_form;

// A body_view and what goes with it, the same in both lanes.
typedef struct view_lanes {
    real_vec position, velocity, accel;
    real scale[3], radius;
    real jerk, scale_jerk, horizon;
    real near, slow; // the square of a rate at which a near ball lingers
} view_lanes;

static ALWAYS_INLINE slab line_of(line_kind kind, const line_list *lines, int i) {
    if (kind == SLABS) {
        return lines->slabs[i];
    }
    const wall *wall = &lines->walls[kind == SOFT_LINES ? lines->numbers[i] : i];
    return (slab){wall->normal, wall->offset, INFINITY};
}

static ALWAYS_INLINE real time_pair(line_kind kind, gap_form form, const line_list *lines, int i,
                                    int j, const view_lanes *view) {
    static const double sides[] = {1, -1};
    slab a = line_of(kind, lines, i);
    slab b = line_of(kind, lines, j);
    real_vec normal = {{a.normal.x, b.normal.x}, {a.normal.y, b.normal.y}};
    real offset = {a.offset, b.offset};
    real size = real_dot(normal, view->position) - view->scale[0] * offset - view->radius;
    real rate = real_dot(normal, view->velocity) - view->scale[1] * offset;
    real accel = real_dot(normal, view->accel);
    accel = form == BOUNDED ? accel - view->scale[2] * offset : accel;
    if (kind != BACKLESS_LINES) {
        real side = {1, 1};
        if (kind == SOFT_LINES) {
            side = (real){sides[lines->is_inside[i]], sides[lines->is_inside[j]]};
            real numbers = {lines->numbers[i], lines->numbers[j]};
            size = pick(numbers == (double)lines->just_crossed, real_of(0), size);
        } else {
            real back = size + (real){a.depth, b.depth};
            side = pick(back < 0, -side, side);
            size = pick(back < 0, back, size);
        }
        size *= side;
        rate *= side;
        accel *= side;
    }
    real doubt = real_max(size - view->near, rate * rate - view->slow);
    doubt = kind == SLABS ? real_min(size + lines->length_tolerance, doubt) : doubt;
    real jerk = view->jerk + view->scale_jerk * real_abs(offset);
    real time = form == BOUNDED     ? safe_time(size, rate, accel, jerk, view->horizon)
                : form == PARABOLIC ? closing_time(size, rate, accel)
                                    : straight_closing_time(size, rate, real_of(0));
    return pick(doubt > 0, time, real_of(0));
}

static ALWAYS_INLINE void time_pairs(line_kind kind, gap_form form, line_list lines,
                                     const body_view *view, double horizon, line_times *times) {
    double pull = taxicab(view->accel) + fabs(view->scale_accel) * lines.length;
    view_lanes lanes = {
        real_vec_of(view->position),
        real_vec_of(view->velocity),
        real_vec_of(view->accel),
        {real_of(view->scale), real_of(view->scale_rate), real_of(view->scale_accel)},
        real_of(view->radius),
        real_of(view->most_jerk),
        real_of(view->most_scale[2]),
        real_of(horizon),
        real_of(lines.near),
        real_of(lines.slow * lines.slow + pull * lines.near)};
    real first = real_of(INFINITY);
    real second = first;
    real nearest = real_of(0);
    real numbers = {0, 1};
    real limit = real_of(0);
    for (int i = 0, j = 1; i < lines.count; i += 2, j += 2, numbers += 2) {
        if (j == lines.count) { // an odd one out
            limit[1] = INFINITY;
            j = i;
        }
        real time = real_max(time_pair(kind, form, &lines, i, j, &lanes), limit);
        real_store(times->each + i, time);
        second = real_min(second, real_max(first, time));
        nearest = real_max(nearest, pick(time < first, numbers, real_of(0)));
        first = real_min(first, time);
    }
    times->first = lesser(first[0], first[1]);
    times->second = lesser(greater(first[0], first[1]), lesser(second[0], second[1]));
    times->nearest = (int)pick(real_of(first[1]) < first, real_of(nearest[1]), nearest)[0];
}

static ALWAYS_INLINE void time_kind(line_kind kind, const line_list *lines, const body_view *view,
                                    double horizon, line_times *times) {
    if (view->most_jerk + view->most_scale[2] + fabs(view->scale_accel) > 0) {
        time_pairs(kind, BOUNDED, *lines, view, horizon, times);
    } else if (taxicab(view->accel) > 0) {
        time_pairs(kind, PARABOLIC, *lines, view, horizon, times);
    } else {
        time_pairs(kind, STRAIGHT, *lines, view, horizon, times);
    }
}

void time_lines(const line_list *lines, const body_view *view, double horizon, line_times *times) {
    if (lines->slabs) {
        time_kind(SLABS, lines, view, horizon, times);
    } else if (lines->numbers) {
        time_kind(SOFT_LINES, lines, view, horizon, times);
    } else {
        time_kind(BACKLESS_LINES, lines, view, horizon, times);
    }
}
