// Finds where each flight first meets a wall, by the safe steps of geometry/crossing.h. A look at
// all the walls gives the likeliest, and a time before which no other can be met. Until then the
// steps heed that wall alone.
#ifndef SOLVERS_BATCH_SEARCH_WALLS_H
#define SOLVERS_BATCH_SEARCH_WALLS_H

#include "geometry/crossing.h"
#include "solvers/batch/search_series.h"

// A flight ends short of the wall after so many steps, or if it would need more looks at all walls.
enum { MOST_SAFE_STEPS = 7, MOST_WALL_LOOKS = 4 };

static ALWAYS_INLINE void look_at_walls(const lane_round *round, lane_search *each, bool has_sides,
                                        bool resizes) {
    const lane_room *room = round->room;
    const lane_point seen = each->seen;
    const lane_jet scale = each->pose.parts[POSE_SCALE];
    real span = real_min(each->span, each->limit - each->ahead);
    real slack = each->jerk * span * (1.0 / 3); // as in safe_time
    real first = real_of(INFINITY);
    real second = first;
    real wall = real_of(-1);
    real offset = real_of(-1);
    real_vec normal = real_vec_of((vec2){0, 0});
    for (int i = 0; i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        real side = has_sides ? real_load(round->balls->side[i] + each->slot) : real_of(1);
        real_vec facing = real_times(side, real_vec_of(edge->normal));
        lane_jet gap = gap_to_line(&seen, &scale, facing, side * edge->offset, resizes);
        real time = closing_time(gap.value, gap.rate, gap.accel - slack);
        verdict sooner = time < first;
        second = real_min(real_max(time, first), second);
        first = real_min(time, first);
        wall = pick(sooner, real_of(edge->index), wall);
        offset = pick(sooner, side * edge->offset, offset);
        normal = real_vec_pick(sooner, facing, normal);
    }
    verdict needs = each->needs_wall;
    each->wall = pick(needs, wall, each->wall);
    each->offset = pick(needs, offset, each->offset);
    each->normal = real_vec_pick(needs, normal, each->normal);
    real clear = real_min(second, span);
    clear = pick(clear >= each->limit - each->ahead, each->limit, each->ahead + clear);
    each->clear = pick(needs, clear, each->clear);
}

static void choose_walls(const lane_round *round, unsigned vectors) {
    bool resizes = round->balls->motion.term_counts[POSE_SCALE] > 1;
    lane_search *each = NULL;
    EACH_VECTOR(each, round, vectors) {
        if (round->meets_inside) {
            resizes ? look_at_walls(round, each, true, true)
                    : look_at_walls(round, each, true, false);
        } else {
            resizes ? look_at_walls(round, each, false, true)
                    : look_at_walls(round, each, false, false);
        }
    }
}

// The gap to a wall that has just been crossed counts from the start of the flight.
static inline lane_jet gap_to_chosen(const lane_round *round, const lane_search *each) {
    const lane_jet *scale = &each->pose.parts[POSE_SCALE];
    lane_jet gap = gap_to_line(&each->seen, scale, each->normal, each->offset, true);
    if (round->meets_inside) {
        real_vec shift =
            round->room->moves ? real_sub(each->seen.position, each->first_place) : each->shift;
        real growth = scale->value - each->first_pose.parts[POSE_SCALE].value;
        gap.value = pick(each->wall == wall_just_crossed(round->balls, each->slot),
                         real_dot(each->normal, shift) - growth * each->offset, gap.value);
    }
    return gap;
}

static inline void step_safely(const lane_round *round, lane_search *each, bool may_look) {
    lane_jet gap = gap_to_chosen(round, each);
    real room = each->clear - each->ahead;
    real root = closing_time(gap.value, gap.rate, gap.accel);
    real trial = real_min(root, room);
    verdict resolved =
        each->jerk * trial * (trial * trial) <= 6 * LANE_RESOLUTION * round->room->length_tolerance;
    real step = pick(resolved, trial, safe_time(gap.value, gap.rate, gap.accel, each->jerk, trial));
    verdict arrives = resolved & (root <= room);
    each->ahead =
        pick(each->searches, pick(step < room, each->ahead + step, each->clear), each->ahead);
    each->arrives |= each->searches & arrives;
    each->span = real_max(2 * step, (1.0 / 16) * each->span);
    verdict goes_on = each->searches & ~arrives & (each->ahead < each->limit);
    verdict keeps_wall = (root < room) & (4 * step > trial);
    each->needs_wall = goes_on & ~keeps_wall;
    each->searches = may_look ? goes_on : goes_on & keeps_wall;
}

// The position counts from the start.
static ALWAYS_INLINE lane_point flown(const lane_round *round, const lane_search *each, real time) {
    if (round->term_count > 0) {
        return path_at(&each->path, round->term_count, time * each->per_unit);
    }
    const lane_point *start = &each->start;
    return (lane_point){real_times(time, real_add_times(start->velocity, 0.5 * time, start->accel)),
                        real_add_times(start->velocity, time, start->accel), start->accel};
}

static void search_flights(const lane_round *round) {
    unsigned searching = round->vectors;
    unsigned needing = round->vectors;
    lane_search *each = NULL;
    for (int step = 1;; step++) {
        choose_walls(round, needing & searching);
        unsigned stepping = searching;
        searching = needing = 0;
        EACH_VECTOR(each, round, stepping) {
            step_safely(round, each, step < MOST_WALL_LOOKS);
            searching |= bit_if(each, each->searches);
            needing |= bit_if(each, each->needs_wall & each->searches);
        }
        if (!searching || step == MOST_SAFE_STEPS) {
            return;
        }
        if (round->room->moves) {
            find_poses(round, searching);
        }
        EACH_VECTOR(each, round, searching) {
            lane_point ball = flown(round, each, each->ahead);
            each->shift = ball.position;
            ball.position = real_add(each->start.position, ball.position);
            each->seen = seen_from_body(round->room, &each->pose, ball);
        }
    }
}

#endif
