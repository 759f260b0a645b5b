// Finds where each flight first meets a wall. A bound on the third derivative keeps every gap above
// a parabola (geometry/crossing.h), so a look at all the walls gives a safe time. Once that comes
// near one wall, Halley's method finds the root of its gap, and the same bound, looking back from
// there, proves that no wall was met before. A flight that fails this ends at the safe time.
#ifndef SOLVERS_BATCH_SEARCH_WALLS_H
#define SOLVERS_BATCH_SEARCH_WALLS_H

#include "geometry/crossing.h"
#include "solvers/batch/search_series.h"

// A flight ends at its safe time if it needs more steps than these, or more of them are looks.
enum { MOST_STEPS = 6, MOST_LOOKS = 3 };

// The flag decides the side, never the sign of a rounded gap.
static ALWAYS_INLINE real side_of(const lane_round *round, const lane_search *each, int edge,
                                  bool has_sides) {
    return has_sides ? real_load(round->balls->side[edge] + each->slot) : real_of(1);
}

static ALWAYS_INLINE lane_jet gap_to_edge(const lane_edge *edge, real side, const lane_point *seen,
                                          const lane_jet *scale, bool resizes) {
    lane_jet gap =
        gap_to_line(seen, scale, real_vec_of(edge->normal), real_of(edge->offset), resizes);
    return (lane_jet){side * gap.value, side * gap.rate, side * gap.accel};
}

// The roots are taken in a pass of their own, for the reason that there are stages.
static ALWAYS_INLINE void look_ahead(const lane_round *round, lane_search *each, bool has_sides,
                                     bool resizes) {
    const lane_room *room = round->room;
    const lane_point seen = each->seen;
    const lane_jet scale = each->pose.parts[POSE_SCALE];
    real left = each->limit - each->ahead;
    real span = real_min(each->span, left);
    real slack = each->jerk * span * (1.0 / 3); // as in safe_time
    lane_jet gaps[MOST_LANE_WALLS];
    real speeds[MOST_LANE_WALLS];
    for (int i = 0; i < room->edge_count; i++) {
        real side = side_of(round, each, i, has_sides);
        gaps[i] = gap_to_edge(&room->edges[i], side, &seen, &scale, resizes);
        gaps[i].accel -= slack;
        speeds[i] = closing_speed(gaps[i].value, gaps[i].rate, gaps[i].accel);
    }
    real first = real_of(INFINITY);
    real second = first;
    real wall = real_of(-1);
    real offset = real_of(-1);
    real side = real_of(1);
    real_vec normal = real_vec_of((vec2){0, 0});
    for (int i = 0; i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        real time = closing_root(gaps[i].value, gaps[i].rate, gaps[i].accel, speeds[i], real_of(0));
        verdict sooner = time < first;
        second = real_min(real_max(time, first), second);
        first = real_min(time, first);
        wall = pick(sooner, real_of(edge->index), wall);
        offset = pick(sooner, real_of(edge->offset), offset);
        normal = real_vec_pick(sooner, real_vec_of(edge->normal), normal);
        side = has_sides ? pick(sooner, side_of(round, each, i, true), side) : side;
    }
    verdict looks = each->looks;
    first = real_min(first, span);
    each->wall = pick(looks, wall, each->wall);
    each->offset = pick(looks, side * offset, each->offset);
    each->normal = real_vec_pick(looks, real_times(side, normal), each->normal);
    each->safe = pick(looks, pick(first < left, each->ahead + first, each->limit), each->safe);
    each->clear = pick(looks, each->ahead + real_min(second, span), each->clear);
    each->span = real_max(2 * first, (1.0 / 16) * span);
}

// Takes the arrival from a ball whose lower parabola to some wall dips below zero, looking back
// from its root to the safe time. The last step is short enough for a parabola to be exact.
static ALWAYS_INLINE void look_back(const lane_round *round, lane_search *each, bool has_sides,
                                    bool resizes) {
    const lane_room *room = round->room;
    lane_point seen = each->seen;
    lane_jet scale = each->pose.parts[POSE_SCALE];
    real step = each->time - each->ahead;
    seen.position =
        real_add_times(seen.position, step, real_add_times(seen.velocity, 0.5 * step, seen.accel));
    seen.velocity = real_add_times(seen.velocity, step, seen.accel);
    scale.value += step * (scale.rate + 0.5 * step * scale.accel);
    scale.rate += step * scale.accel;
    real span = real_max(each->time - each->safe, real_of(0));
    real slack = each->jerk * span * (1.0 / 3);
    real least = real_of(INFINITY);
    for (int i = 0; i < room->edge_count; i++) {
        real side = side_of(round, each, i, has_sides);
        lane_jet gap = gap_to_edge(&room->edges[i], side, &seen, &scale, resizes);
        // The parabola lies within the hull of its three Bezier points.
        real middle = gap.value - 0.5 * span * gap.rate;
        real far = middle + 0.5 * span * ((gap.accel - slack) * span - gap.rate);
        least = real_min(real_min(gap.value, real_min(middle, far)), least);
    }
    verdict fails = each->needs_proof & ~(least >= -LANE_RESOLUTION * room->length_tolerance);
    each->arrives &= ~fails;
}

static ALWAYS_INLINE void look(const lane_round *round, unsigned vectors,
                               void way(const lane_round *, lane_search *, bool, bool)) {
    bool resizes = round->room->resizes;
    lane_search *each = NULL;
    EACH_VECTOR(each, round, vectors) {
        if (round->meets_inside) {
            resizes ? way(round, each, true, true) : way(round, each, true, false);
        } else {
            resizes ? way(round, each, false, true) : way(round, each, false, false);
        }
    }
}

// Of the parabola to the chosen wall. If that has just been crossed, its gap counts from there.
static inline void find_root(const lane_round *round, lane_search *each) {
    const lane_jet *scale = &each->pose.parts[POSE_SCALE];
    lane_jet gap = gap_to_line(&each->seen, scale, each->normal, each->offset, true);
    if (round->meets_inside) {
        real_vec shift =
            round->room->moves ? real_sub(each->seen.position, each->contact.place) : each->shift;
        real growth = scale->value - each->contact.scale;
        gap.value = pick(each->wall == wall_just_crossed(round->balls, each->slot),
                         real_dot(each->normal, shift) - growth * each->offset, gap.value);
    }
    each->closing = closing_speed(gap.value, gap.rate, gap.accel);
    each->bending = real_abs(gap.accel);
    each->root = closing_root(gap.value, gap.rate, gap.accel, each->closing, -each->ahead);
}

// To that root, or else to the safe time for another look.
static inline void take_step(const lane_round *round, lane_search *each, int step) {
    real root = each->root;
    real time = each->ahead + root;
    verdict is_clear = time <= each->clear;
    verdict is_near = is_clear | ~each->looks;
    if (step > 0) {
        is_near |= root < 2 * (each->safe - each->ahead);
    }
    verdict follows = each->searches & is_near & (time <= each->limit);
    verdict arrives = follows & (each->jerk * real_abs(root) * (root * root) <=
                                 6 * LANE_RESOLUTION * round->room->length_tolerance);
    each->time = pick(arrives, time, each->time);
    each->arrives |= arrives;
    // No proof is needed if the other walls are clear, and the gap has fallen since the safe time.
    real unsure = real_abs(time - each->safe);
    verdict falls =
        each->closing > unsure * (each->bending + each->jerk * (unsure + real_abs(root)));
    each->needs_proof |= arrives & ~(is_clear & falls);
    each->looks &= step + 1 < MOST_LOOKS ? ~follows & (each->safe < each->limit) : real_of(0) != 0;
    each->searches = (follows & ~arrives) | each->looks;
    each->ahead = pick(each->searches, pick(follows, time, each->safe), each->ahead);
}

// The position counts from the start.
static ALWAYS_INLINE lane_point flown(const lane_round *round, const lane_search *each, real time) {
    if (round->term_count > 0) {
        return path_at(round, each, each->path, each->start.velocity, time);
    }
    const lane_point *start = &each->start;
    return (lane_point){real_times(time, real_add_times(start->velocity, 0.5 * time, start->accel)),
                        real_add_times(start->velocity, time, start->accel), start->accel};
}

static inline void see_ahead(const lane_round *round, unsigned vectors) {
    lane_search *each = NULL;
    if (round->room->moves) {
        find_poses(round, vectors, false);
    }
    EACH_VECTOR(each, round, vectors) {
        lane_point ball = flown(round, each, each->ahead);
        each->shift = ball.position;
        ball.position = real_add(each->start.position, ball.position);
        each->seen = seen_from_body(round->room, &each->pose, ball);
    }
}

// Each flight ends at `time` if it `arrives`, and otherwise at `safe`.
static STAGE void search_flights(const lane_round *round) {
    unsigned searching = round->vectors;
    unsigned looking = round->vectors;
    unsigned proving = 0;
    lane_search *each = NULL;
    for (int step = 0; searching && step < MOST_STEPS; step++) {
        if (step > 0) {
            see_ahead(round, searching);
        }
        look(round, looking, look_ahead);
        EACH_VECTOR(each, round, searching) {
            find_root(round, each);
        }
        unsigned stepping = searching;
        searching = looking = 0;
        EACH_VECTOR(each, round, stepping) {
            take_step(round, each, step);
            searching |= bit_if(each, each->searches);
            looking |= bit_if(each, each->looks);
            proving |= bit_if(each, each->needs_proof);
        }
    }
    look(round, proving, look_back);
}

#endif
