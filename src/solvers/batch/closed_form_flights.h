// Planning one flight for a vector of balls among still walls, by the roots that the general solver
// uses. All is inlined, so that with constant arguments each kind of room gets its own loop.
#ifndef SOLVERS_BATCH_CLOSED_FORM_FLIGHTS_H
#define SOLVERS_BATCH_CLOSED_FORM_FLIGHTS_H

#include "base/real_functions.h"
#include "geometry/crossing.h"
#include "physics/circular_flight.h"
#include "solvers/batch/lane_columns.h"

// A flight along a circle turns by at most 150 degrees. This is the tangent of half that.
#define LONGEST_ARC 3.73

typedef struct lane_ball {
    real_vec position, velocity, accel;
    real speed;
    real active_walls; // the number of soft walls that it is in
} lane_ball;

typedef struct lane_flight {
    real duration;
    real tau;        // the same, but along a circle that of physics/circular_flight.h
    verdict arrives; // at the wall below, rather than at a safe place short of it
    real wall;
    real_vec normal; // of a mirror; if that is curved, its radius of curvature at the hit
    real curvature;  // one over that radius
} lane_flight;

static inline lane_flight endless_flight(void) {
    return (lane_flight){.tau = real_of(INFINITY), .arrives = real_of(0) == 0};
}

static inline void end_sooner(lane_flight *flight, verdict sooner, real tau, double wall,
                              real_vec normal) {
    flight->tau = pick(sooner, tau, flight->tau);
    flight->wall = pick(sooner, real_of(wall), flight->wall);
    flight->normal = real_vec_pick(sooner, normal, flight->normal);
}

// Of a ball or of an offset.
static ALWAYS_INLINE tangent flown_freely(room_kind kind, const lane_room *room, real_vec position,
                                          real_vec velocity, real tau) {
    if (kind != MAGNETIC_MIRRORS) {
        return tangent_flown((tangent){position, velocity}, tau);
    }
    return magnetic_flown(room->cyclotron, (tangent){position, velocity}, tau);
}

static ALWAYS_INLINE void meet_edge(room_kind kind, const lane_room *room, lane_flight *flight,
                                    const lane_edge *edge, const lane_ball *ball,
                                    real length_tolerance, bool has_ends) {
    real_vec normal = real_vec_of(edge->normal);
    real gap = edge_gap(edge, ball->position);
    real rate = real_dot(normal, ball->velocity);
    real noise = RATE_NOISE * ball->speed;
    real tau = straight_closing_time(gap, rate, noise);
    verdict is_in_front = gap >= -length_tolerance;
    if (kind == MAGNETIC_MIRRORS) {
        real bend = magnetic_gap_bend(room->cyclotron, gap, real_dot(normal, ball->accel));
        tau = has_ends ? circle_closing_time(gap, rate, bend, noise, real_of(0), length_tolerance)
                       : closing_time(gap, denoised(rate, noise), bend);
        is_in_front = real_of(0) == 0;
    }
    verdict sooner = tau < flight->tau;
    if (has_ends) {
        tangent hit = flown_freely(kind, room, ball->position, ball->velocity, tau);
        real excess = real_abs(real_cross(normal, hit.position) - edge->middle) - edge->half_length;
        sooner &= is_in_front & passes_wall_end(excess, real_dot(normal, hit.velocity), ball->speed,
                                                length_tolerance);
    }
    end_sooner(flight, sooner, tau, edge->index, normal);
}

// Lanes know no sliding, so a ball that skims the end of an arc is held there until they give it
// up.
static ALWAYS_INLINE void meet_arc(room_kind kind, const lane_room *room, lane_flight *flight,
                                   const lane_arc *arc, const lane_ball *ball,
                                   real length_tolerance) {
    double r = arc->radius;
    real_vec arm = {ball->position.x - arc->center.x, ball->position.y - arc->center.y};
    real gap = 0.5 * arc->side * (real_dot(arm, arm) - r * r);
    real bend = arc->side * real_dot(ball->velocity, ball->velocity);
    if (kind == MAGNETIC_MIRRORS) {
        bend =
            magnetic_gap_bend(room->cyclotron, gap, bend + arc->side * real_dot(arm, ball->accel));
    }
    real tau = circle_closing_time(gap, arc->side * real_dot(arm, ball->velocity), bend,
                                   RATE_NOISE * r * ball->speed, length_tolerance * r,
                                   length_tolerance * r);
    tangent hit = flown_freely(kind, room, arm, ball->velocity, tau);
    verdict sooner = tau < flight->tau;
    if (arc->has_ends) {
        real first = real_dot(hit.position, real_vec_of(arc->ends[0]));
        real second = real_dot(hit.position, real_vec_of(arc->ends[1]));
        real excess = arc->is_wide ? real_min(first, second) : real_max(first, second);
        real rate = real_dot(hit.position, hit.velocity);
        sooner &= passes_wall_end(excess, rate, r * ball->speed, length_tolerance);
        verdict is_beyond = sooner & (excess > length_tolerance);
        if (any(is_beyond)) {
            flight->arrives &= ~(is_beyond & (real_abs(rate) <= SKIMMING_SINE * r * ball->speed));
        }
    }
    end_sooner(flight, sooner, tau, arc->index, hit.position);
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
    verdict sooner = time < flight->tau;
    end_sooner(flight, sooner, time, each->index, real_times(reach, gradient));
    flight->curvature = pick(sooner, 1 / (reach * real_sqrt(square)), flight->curvature);
}

static ALWAYS_INLINE lane_flight plan_among_mirrors(room_kind kind, const lane_room *room,
                                                    const lane_ball *ball) {
    real length_tolerance =
        room->is_closed
            ? real_of(room->length_tolerance)
            : length_tolerance_far_out(room->length_tolerance, ball->position.x, ball->position.y);
    lane_flight flight = endless_flight();
    if (kind == MAGNETIC_MIRRORS) {
        flight.tau = real_of(2 * LONGEST_ARC / fabs(room->cyclotron));
        flight.wall = real_of(-1);
    }
    for (int i = 0; i < room->line_count; i++) {
        meet_edge(kind, room, &flight, &room->edges[i], ball, length_tolerance, false);
    }
    real to_a_line = flight.tau;
    for (int i = room->line_count; i < room->edge_count; i++) {
        meet_edge(kind, room, &flight, &room->edges[i], ball, length_tolerance, true);
    }
    for (int i = 0; i < room->arc_count; i++) {
        meet_arc(kind, room, &flight, &room->arcs[i], ball, length_tolerance);
    }
    for (int i = 0; i < room->ellipse_count; i++) {
        meet_ellipse(&flight, &room->ellipses[i], ball, length_tolerance);
    }
    flight.tau = pick(flight.arrives, flight.tau, real_of(0));
    if (!room->is_closed) {
        verdict is_far = (flight.tau < to_a_line) &
                         lands_too_roughly(flight.tau * ball->speed, room->length_tolerance);
        flight.tau = pick(is_far, FAR_FLIGHT_SHARE * flight.tau, flight.tau);
        flight.arrives &= ~is_far;
    }
    flight.duration = flight.tau;
    if (kind == MAGNETIC_MIRRORS) {
        double rate = fabs(room->cyclotron);
        flight.duration = 2 * real_atan(0.5 * rate * flight.tau) / rate;
        flight.arrives &= flight.wall >= 0;
    }
    return flight;
}

// The flag decides the side, never the sign of a rounded gap. For balls that are in no wall,
// `are_free` gives the same bits without the square roots.
static ALWAYS_INLINE lane_flight plan_among_soft_walls(const lane_room *room,
                                                       const lane_balls *balls, int slot,
                                                       const lane_ball *ball, bool are_free) {
    lane_flight flight = endless_flight();
    real crossed = wall_just_crossed(balls, slot);
    struct {
        real gap, rate, accel, speed;
    } walls[MOST_LANE_WALLS];
    // The roots have a pass of their own, since the processor overlaps only short chains well.
    for (int i = 0; !are_free && i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        real side = real_load(balls->side[i] + slot);
        walls[i].gap =
            pick(crossed == edge->index, real_of(0), side * edge_gap(edge, ball->position));
        walls[i].rate = side * real_dot(real_vec_of(edge->normal), ball->velocity);
        walls[i].accel = side * real_dot(real_vec_of(edge->normal), ball->accel);
        walls[i].speed = closing_speed(walls[i].gap, walls[i].rate, walls[i].accel);
    }
    for (int i = 0; i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        real rate = real_dot(real_vec_of(edge->normal), ball->velocity);
        real time = are_free
                        ? straight_closing_time(edge_gap(edge, ball->position), rate, real_of(0))
                        : closing_root(walls[i].gap, walls[i].rate, walls[i].accel, walls[i].speed,
                                       real_of(0));
        end_sooner(&flight, time < flight.tau, time, edge->index, flight.normal);
    }
    flight.duration = flight.tau;
    return flight;
}

#endif
