// Planning and flying one flight for a vector of balls, by the laws that the general solver uses.
// Only kernel.c includes this.
#ifndef SOLVERS_BATCH_LANE_FLIGHTS_H
#define SOLVERS_BATCH_LANE_FLIGHTS_H

#include "base/inlining.h"
#include "geometry/crossing.h"
#include "solvers/batch/batch.h"
#include "solvers/batch/lane_room.h"
#include "solvers/turning_force.h"

// These are all inlined, so that with constant arguments each kind of room gets its own loop.

typedef struct lane_ball {
    real_vec position, velocity, accel;
    real_vec turn; // of a spinning room, over the flight that it has just flown
    real speed;
    real active_walls;   // the number of soft walls that it is in
    real crossed;        // the wall that it has just crossed, while it is in any
    const double *sides; // a column for each soft wall
    real lever;          // see lever_of
} lane_ball;

typedef struct lane_flight {
    real duration;
    verdict arrives; // at the wall below, rather than at a safe place short of it
    real wall;
    real_vec normal; // of a mirror; if that is curved, its radius of curvature at the hit
    real curvature;  // one over that radius
} lane_flight;

static inline real edge_gap(const lane_edge *edge, real_vec position) {
    return real_dot(real_vec_of(edge->normal), position) - edge->offset;
}

static inline lane_flight endless_flight(void) {
    return (lane_flight){.duration = real_of(INFINITY), .arrives = real_of(0) == 0};
}

static inline void end_sooner(lane_flight *flight, verdict sooner, real time, double wall,
                              real_vec normal) {
    flight->duration = pick(sooner, time, flight->duration);
    flight->wall = pick(sooner, real_of(wall), flight->wall);
    flight->normal = real_vec_pick(sooner, normal, flight->normal);
}

static ALWAYS_INLINE void meet_edge(lane_flight *flight, const lane_edge *edge,
                                    const lane_ball *ball, real length_tolerance, bool has_ends) {
    real_vec normal = real_vec_of(edge->normal);
    real gap = edge_gap(edge, ball->position);
    real rate = real_dot(normal, ball->velocity);
    real time = straight_closing_time(gap, rate, RATE_NOISE * ball->speed);
    verdict sooner = time < flight->duration;
    if (has_ends) {
        real along = real_cross(normal, real_add_times(ball->position, time, ball->velocity));
        real excess = real_abs(along - edge->middle) - edge->half_length;
        sooner &= (gap >= -length_tolerance) &
                  passes_wall_end(excess, rate, ball->speed, length_tolerance);
    }
    end_sooner(flight, sooner, time, edge->index, normal);
}

// Lanes know no sliding, so a ball that skims the end of an arc is held there until they give it
// up.
static ALWAYS_INLINE void meet_arc(lane_flight *flight, const lane_arc *arc, const lane_ball *ball,
                                   real length_tolerance) {
    double r = arc->radius;
    real_vec arm = {ball->position.x - arc->center.x, ball->position.y - arc->center.y};
    real time = circle_closing_time(
        0.5 * arc->side * (real_dot(arm, arm) - r * r), arc->side * real_dot(arm, ball->velocity),
        arc->side * real_dot(ball->velocity, ball->velocity), RATE_NOISE * r * ball->speed,
        length_tolerance * r, length_tolerance * r);
    real_vec hit = real_add_times(arm, time, ball->velocity);
    verdict sooner = time < flight->duration;
    if (arc->has_ends) {
        real first = real_dot(hit, real_vec_of(arc->ends[0]));
        real second = real_dot(hit, real_vec_of(arc->ends[1]));
        real excess = arc->is_wide ? real_min(first, second) : real_max(first, second);
        real rate = real_dot(hit, ball->velocity);
        sooner &= passes_wall_end(excess, rate, r * ball->speed, length_tolerance);
        verdict is_beyond = sooner & (excess > length_tolerance);
        if (any(is_beyond)) {
            flight->arrives &= ~(is_beyond & (real_abs(rate) <= SKIMMING_SINE * r * ball->speed));
        }
    }
    end_sooner(flight, sooner, time, arc->index, hit);
    flight->curvature = pick(sooner, real_of(arc->curvature), flight->curvature);
}

static ALWAYS_INLINE void meet_ellipse(lane_flight *flight, const lane_ellipse *each,
                                       const lane_ball *ball, real length_tolerance) {
    const ellipse *oval = &each->oval;
    real_vec arm = {ball->position.x - oval->center.x, ball->position.y - oval->center.y};
    real time =
        ellipse_closing_time(oval, arm, ball->velocity, RATE_NOISE * ball->speed, length_tolerance);
    real_vec gradient = ellipse_gradient(oval, real_add_times(arm, time, ball->velocity));
    real square = real_dot(gradient, gradient);
    real reach = square * (1 / ellipse_bend(oval));
    verdict sooner = time < flight->duration;
    end_sooner(flight, sooner, time, each->index, real_times(reach, gradient));
    flight->curvature = pick(sooner, 1 / (reach * real_sqrt(square)), flight->curvature);
}

static ALWAYS_INLINE lane_flight plan_still_mirrors(const lane_room *room, const lane_ball *ball) {
    real length_tolerance =
        room->is_closed
            ? real_of(room->length_tolerance)
            : length_tolerance_far_out(room->length_tolerance, ball->position.x, ball->position.y);
    lane_flight flight = endless_flight();
    for (int i = 0; i < room->line_count; i++) {
        meet_edge(&flight, &room->edges[i], ball, length_tolerance, false);
    }
    real to_a_line = flight.duration;
    for (int i = room->line_count; i < room->edge_count; i++) {
        meet_edge(&flight, &room->edges[i], ball, length_tolerance, true);
    }
    for (int i = 0; i < room->arc_count; i++) {
        meet_arc(&flight, &room->arcs[i], ball, length_tolerance);
    }
    for (int i = 0; i < room->ellipse_count; i++) {
        meet_ellipse(&flight, &room->ellipses[i], ball, length_tolerance);
    }
    flight.duration = pick(flight.arrives, flight.duration, real_of(0));
    if (!room->is_closed) {
        verdict is_far = (flight.duration < to_a_line) &
                         lands_too_roughly(flight.duration * ball->speed, room->length_tolerance);
        flight.duration = pick(is_far, FAR_FLIGHT_SHARE * flight.duration, flight.duration);
        flight.arrives &= ~is_far;
    }
    return flight;
}

// The flag decides the side, never the sign of a rounded gap.
static inline real side_of(const lane_ball *ball, int edge) {
    return real_load(ball->sides + (ptrdiff_t)edge * MOST_SLOTS);
}

// A ball as a moving room sees it, for a time `horizon`.
typedef struct moving_view {
    real_vec velocity, accel;
    real jerk, horizon;
} moving_view;

// With J a quarter turn, the room sees the velocity v - w J p.
static inline real_vec velocity_in_room(const lane_room *room, real_vec p, real_vec v) {
    return real_add_times(v, real_of(-room->spin), real_left_of(p));
}

// And the acceleration a - w^2 p - 2 w J v.
static inline real_vec accel_in_room(const lane_room *room, real_vec p, real_vec v, real_vec a) {
    return real_add_times(real_add_times(a, real_of(-room->spin * room->spin), p),
                          real_of(-2 * room->spin), real_left_of(v));
}

// The jerk there is at most 2 |w| |a| + 3 w^2 |v| + |w|^3 |p|.
static ALWAYS_INLINE moving_view view_from_room(const lane_room *room, const lane_ball *ball,
                                                bool soft) {
    double w = fabs(room->spin);
    real_vec p = ball->position;
    moving_view view = {.velocity = velocity_in_room(room, p, ball->velocity),
                        .accel = accel_in_room(room, p, ball->velocity, ball->accel),
                        .horizon = real_of(TURNING_LIMIT / w)};
    real accel = real_of(0);
    if (soft) {
        // Time for a wall to turn the ball round, but not much more, keeps the bound tight.
        accel = real_sqrt(real_dot(ball->accel, ball->accel));
        view.horizon = real_min(2 * (ball->speed + room->speed) / accel, view.horizon);
    }
    real fastest = ball->speed + accel * view.horizon;
    real farthest = real_abs(p.x) + real_abs(p.y) + fastest * view.horizon;
    view.jerk = w * (2 * accel + w * (3 * fastest + w * farthest));
    return view;
}

typedef struct lane_gap {
    real gap, rate, accel;
} lane_gap;

static ALWAYS_INLINE lane_gap gap_to(const lane_room *room, int edge, const lane_ball *ball,
                                     real_vec velocity, real_vec accel, bool soft) {
    real_vec normal = real_vec_of(room->edges[edge].normal);
    real side = soft ? side_of(ball, edge) : real_of(1);
    real gap = side * edge_gap(&room->edges[edge], ball->position);
    if (soft) {
        // Zero by definition: a rounded gap would put k times its error into the energy.
        gap = pick(ball->crossed == room->edges[edge].index, real_of(0), gap);
    }
    return (lane_gap){gap, side * real_dot(normal, velocity), side * real_dot(normal, accel)};
}

static ALWAYS_INLINE lane_flight plan_still_soft(const lane_room *room, const lane_ball *ball) {
    lane_flight flight = endless_flight();
    for (int i = 0; i < room->edge_count; i++) {
        lane_gap g = gap_to(room, i, ball, ball->velocity, ball->accel, true);
        real time = closing_time(g.gap, g.rate, g.accel);
        end_sooner(&flight, time < flight.duration, time, room->edges[i].index, flight.normal);
    }
    return flight;
}

// The same bits for a ball in no wall, without the square roots.
static ALWAYS_INLINE lane_flight plan_free_flight(const lane_room *room, const lane_ball *ball) {
    lane_flight flight = endless_flight();
    for (int i = 0; i < room->edge_count; i++) {
        lane_gap g = gap_to(room, i, ball, ball->velocity, ball->accel, false);
        real time = straight_closing_time(g.gap, g.rate, real_of(0));
        end_sooner(&flight, time < flight.duration, time, room->edges[i].index, flight.normal);
    }
    return flight;
}

// Whether closing_time could be less than `time`, without dividing.
static inline verdict may_close(lane_gap g, real time) {
    real last_rate = g.rate + g.accel * time;
    return (g.gap + 0.5 * (g.rate + last_rate) * time <= 0) |
           ((g.rate < 0) & (last_rate > 0) & (g.rate * g.rate >= 2 * g.accel * g.gap));
}

// Steps safely toward the wall that a parabola would meet first, but no farther than any other
// wall's lower parabola allows (see safe_step_within).
static ALWAYS_INLINE lane_flight plan_in_view(const lane_room *room, const lane_ball *ball,
                                              moving_view view, real resolution, bool soft) {
    lane_gap gaps[MOST_LANE_WALLS];
    lane_gap first = {real_of(1), real_of(0), real_of(0)};
    lane_flight flight = {.duration = real_of(INFINITY), .wall = real_of(-1)};
    for (int i = 0; i < room->edge_count; i++) {
        lane_gap g = gaps[i] = gap_to(room, i, ball, view.velocity, view.accel, soft);
        real time = closing_time(g.gap, g.rate, g.accel);
        verdict sooner = time < flight.duration;
        end_sooner(&flight, sooner, time, room->edges[i].index, real_vec_of(room->edges[i].normal));
        first = (lane_gap){pick(sooner, g.gap, first.gap), pick(sooner, g.rate, first.rate),
                           pick(sooner, g.accel, first.accel)};
    }
    safe_step safe =
        safe_step_within(first.gap, first.rate, first.accel, view.jerk, view.horizon, resolution);
    real trial = pick(flight.wall < 0, view.horizon, safe.time);
    flight.duration = trial;
    for (int i = 0; i < room->edge_count; i++) {
        lane_gap lower = gaps[i];
        lower.accel -= view.jerk * trial * (1.0 / 3);
        verdict threatens = may_close(lower, trial) & (flight.wall != room->edges[i].index);
        if (any(threatens)) {
            real time = closing_time(lower.gap, lower.rate, lower.accel);
            flight.duration = pick(threatens & (time < flight.duration), time, flight.duration);
        }
    }
    flight.arrives = safe.arrives & (flight.duration == trial);
    return flight;
}

static ALWAYS_INLINE void fly_still(lane_ball *ball, real time, bool soft) {
    real_vec mean_velocity = ball->velocity;
    if (soft) {
        mean_velocity = real_add_times(ball->velocity, 0.5 * time, ball->accel);
        ball->velocity = real_add_times(ball->velocity, time, ball->accel);
    }
    ball->position = real_add_times(ball->position, time, mean_velocity);
}

// The integral of the walls' power, w cross(x, a), over a flight. `turn` is the force's over it.
static inline real turning_work(double spin, const lane_ball *ball, real time, turning_force turn) {
    real_vec lag = {turn.velocity.x - turn.position.x, turn.velocity.y - turn.position.y};
    real torque = real_cross(ball->position, real_rotate(turn.velocity, ball->accel)) +
                  time * real_cross(ball->velocity, real_rotate(lag, ball->accel));
    real own = real_dot(ball->accel, ball->accel) * (turn.position.x - lag.x);
    return time * (spin * torque + time * own);
}

// Flies in the lab, turns the axes after the room, and returns the soft walls' work.
static ALWAYS_INLINE real fly_spinning(double spin, lane_ball *ball, real time, bool soft) {
    turning_force turn = turning_force_over(spin * time);
    ball->turn = turn.force;
    real_vec position = real_add_times(ball->position, time, ball->velocity);
    real_vec velocity = ball->velocity;
    real work = real_of(0);
    if (soft) {
        work = turning_work(spin, ball, time, turn);
        position = real_add_times(position, time * time, real_rotate(turn.position, ball->accel));
        velocity = real_add_times(velocity, time, real_rotate(turn.velocity, ball->accel));
    }
    ball->position = real_unrotate(turn.force, position);
    ball->velocity = real_unrotate(turn.force, velocity);
    return work;
}

#endif
