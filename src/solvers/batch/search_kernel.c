// Moves balls among half-planes, soft or hard, that move in any way as one body, in any field. A
// flight is a parabola or a Taylor series, and a search finds the wall that ends it.
#ifndef LANES
#define LANES 2
#endif

#include "geometry/parabola_length.h"
#include "solvers/batch/lane_tangents.h"
#include "solvers/batch/search_walls.h"

_Static_assert(sizeof(lane_search) <= SEARCH_COLUMNS * sizeof(real), "it must fit its columns");

// Somewhat over the time to cross the room, or for walls to turn the ball round. A longer flight
// would have looser bounds and more terms, though not on a parabola in a room that does not turn.
static inline real horizon_of(const lane_round *round, const lane_search *each) {
    const lane_room *room = round->room;
    double crossings = room->turns || !field_is_uniform(&room->field) ? 1.5 : 16;
    real length =
        room->is_closed ? real_of(room->length) : room->length + norm_bound(each->seen.position);
    real horizon = crossings * length / each->speed;
    if (round->meets_inside && room->exponent == 1) {
        horizon = real_min(2 * each->speed / norm_bound(each->contact.push), horizon);
    }
    return horizon;
}

static inline void begin_flight(const lane_round *round, lane_search *each) {
    const lane_room *room = round->room;
    const lane_balls *balls = round->balls;
    int slot = each->slot;
    lane_point *start = &each->start;
    *start =
        (lane_point){load_vector(balls->x, balls->y, slot), load_vector(balls->vx, balls->vy, slot),
                     real_vec_of(field_uniform_accel(&room->field))};
    each->seen = seen_from_body(room, &each->pose, *start);
    if (round->meets_inside) {
        each->shift = ZERO_VECTOR;
        find_contact(round, each);
        start->accel = real_add(start->accel, real_rotate(each->pose.turn, each->contact.push));
    }
    each->speed = norm_bound(each->seen.velocity) + 0.1 * room->speed;
    each->limit = horizon_of(round, each);
    if (room->moves) {
        real left = real_max(time_until(balls, slot, each->window.end), real_of(0));
        each->limit = real_min(left, each->limit);
    }
    each->jerk = real_of(0);
}

// So far `jerk` is that of the path in the lab.
static inline void begin_search(const lane_round *round, lane_search *each) {
    const lane_room *room = round->room;
    const lane_window *window = &each->window;
    if (round->term_count > 0 || round->meets_inside) {
        each->seen = seen_from_body(room, &each->pose, each->start);
    }
    if (room->field.drag > 0) {
        real motion =
            norm_bound(each->start.velocity) + norm_bound(each->start.accel) / room->field.drag;
        give_up(round->balls, each->slot, each->flies & (motion < LANE_REST_SPEED * room->speed));
    }
    if (room->turns) {
        real time = each->limit;
        real accel = norm_bound(each->start.accel) + window->center_accel + each->jerk * time;
        real speed = norm_bound(real_sub(each->start.velocity, center_of(&each->pose).velocity)) +
                     accel * time;
        real distance = norm_bound(each->seen.position) + speed * time;
        // A free flight begins and ends in the room, and strays from its chord by a t^2 / 8.
        distance = pick(each->is_inside, distance,
                        real_min(window->reach + 0.125 * accel * time * time, distance));
        each->jerk += window->jerk_factors[0] * distance + window->jerk_factors[1] * speed +
                      window->jerk_factors[2] * accel;
    }
    each->jerk += window->jerk;
    each->ahead = real_of(0);
    // About the time in which the jerk could turn the ball round.
    each->span = real_min(real_sqrt(1.5 * each->speed / each->jerk), each->limit);
    each->searches = each->looks = each->flies;
    each->arrives = each->needs_proof = real_of(0) != 0;
}

static real path_length(const lane_round *round, const lane_search *each, real time) {
    const force_field *field = &round->room->field;
    if (field_is_uniform(field)) {
        return parabola_length(each->start.velocity, field_uniform_accel(field), time);
    }
    if (field_is_magnetic_alone(field)) {
        return time * real_norm(each->start.velocity);
    }
    return series_length(round, each, time);
}

// To the end of the flight, or to a reading that comes first.
static inline void move_clocks(const lane_round *round, lane_search *each) {
    lane_balls *balls = round->balls;
    int slot = each->slot;
    real left = time_until(balls, slot, real_load(balls->until + slot));
    verdict stops = is_given_up(balls, slot);
    real duration = pick(each->arrives, each->time, each->safe);
    each->goes = each->flies & (duration < left) & ~stops;
    each->time = pick(each->goes, duration, pick(each->flies & ~stops, left, real_of(0)));
    each->arrives &= each->goes;
    count_stalls(round->room, balls, slot, each->time, each->goes);
    verdict leaves = each->goes & (each->time >= time_until(balls, slot, each->window.next));
    lane_clock clock = clock_after(balls, slot, each->time);
    store_if(each->goes, balls->high + slot, clock.high);
    store_if(each->goes, balls->low + slot, clock.low);
    if (round->room->moves) {
        store_if(leaves, balls->window_start + slot, each->window.next);
        add_to(balls->window_number + slot, one_if(leaves));
        load_windows(balls, each);
        each->into_window = time_into_window(&each->window, clock);
        each->ahead = real_of(0);
    }
}

// What the walls and the field do on the way.
static inline real flight_work(const lane_round *round, const lane_search *each) {
    if (round->term_count > 0 && (walls_work(round) || !round->room->is_steady)) {
        return total_of(round, each, each->work);
    }
    if (!walls_work(round)) {
        return real_of(0);
    }
    const lane_contact *contact = &each->contact;
    real_vec way = real_sub(center_of(&each->pose).position, contact->center);
    return real_dot(real_rotate(each->pose.turn, contact->push), way) +
           contact->lever * (each->pose.parts[POSE_SCALE].value - contact->scale);
}

// A ball that halts has no event, so its tangents stay as they are at the time of its reading.
static STAGE void carry_tangents(const lane_round *round, lane_search *each, lane_point end,
                                 real_vec push_jump) {
    const lane_room *room = round->room;
    lane_balls *balls = round->balls;
    const lane_pose *pose = &each->pose;
    int count = balls->tangent_count;
    real_vec jump = real_times(real_of(room->exponent == 1), real_rotate(pose->turn, push_jump));
    real power_jump = real_dot(jump, carried_velocity(pose, end.position));
    lane_point seen = seen_from_body(room, pose, end);
    lane_jet gap = gap_to_line(&seen, &pose->parts[POSE_SCALE], each->normal, each->offset, true);
    wall_approach mirror = {real_rotate(pose->turn, each->normal), real_of(0),
                            pose->parts[POSE_ANGLE].rate, gap.rate, gap.accel};
    expand_curvature(round, each);
    tangent_frame frame;
    load_frame(&frame, balls->tangents, each->slot, count);
    for (tangent *offset = frame.vectors; offset < frame.vectors + count; offset++) {
        *offset = round->term_count > 0 ? offset_flown(round, each, *offset)
                                        : tangent_flown(*offset, each->time);
        *offset = room->is_soft ? tangent_crossed(*offset, jump, power_jump, end.velocity)
                                : tangent_bounced(room, true, *offset, &mirror, each->arrives);
    }
    store_frame_if(each->flies & ~each->goes, &frame, balls->read_tangents, each->slot, count);
    frame_orthogonalize(&frame, count, balls->time_scale);
    store_frame_if(each->goes, &frame, balls->tangents, each->slot, count);
}

typedef struct lane_totals {
    real work, lost, free_path;
} lane_totals;

static STAGE void take_reading(const lane_round *round, const lane_search *each,
                               const lane_point *end, const lane_totals *totals) {
    lane_balls *balls = round->balls;
    int slot = each->slot;
    verdict halts = each->flies & ~each->goes;
    real_vec place = seen_from_body(round->room, &each->pose, *end).position;
    store_vector_if(halts, balls->reading.x, balls->reading.y, slot, end->position);
    store_vector_if(halts, balls->reading.vx, balls->reading.vy, slot, end->velocity);
    store_if(halts, balls->reading.work + slot, totals->work);
    store_if(halts, balls->reading.lost + slot, totals->lost);
    store_if(halts, balls->reading.free_path + slot, totals->free_path);
    store_if(halts, balls->reading.potential + slot,
             wall_potential(round->room, place, each->pose.parts[POSE_SCALE].value));
    store_if(halts, balls->reading.accel + slot, real_norm(each->start.accel));
    store_if(halts, balls->has_halted + slot, real_of(1));
    balls->has_given_up |= any(halts & is_given_up(balls, slot));
}

static inline wall_impact bounce(const lane_search *each, real_vec position, real_vec velocity) {
    real_vec normal = real_rotate(each->pose.turn, each->normal);
    real wall_speed = real_dot(normal, carried_velocity(&each->pose, position));
    real rate = real_min(real_dot(normal, velocity) - wall_speed, real_of(0));
    return reflection(real_of(1), normal, pick(each->arrives, rate, real_of(0)), wall_speed, 1);
}

static inline void end_flight(const lane_round *round, lane_search *each) {
    const lane_room *room = round->room;
    lane_balls *balls = round->balls;
    int slot = each->slot;
    verdict goes = each->goes;
    lane_point end = flown(round, each, each->time);
    end.position = real_add(each->start.position, end.position);
    lane_totals totals = {real_load(balls->work + slot) + flight_work(round, each),
                          real_load(balls->lost + slot), real_load(balls->free_path + slot)};
    if (room->field.drag > 0) {
        totals.lost += total_of(round, each, each->loss);
        store_if(goes, balls->lost + slot, totals.lost);
    }
    if (any(each->flies & ~each->is_inside)) {
        totals.free_path += path_length(round, each, pick(each->is_inside, real_of(0), each->time));
        store_if(goes, balls->free_path + slot, totals.free_path);
    }
    if (any(each->flies & ~goes)) {
        take_reading(round, each, &end, &totals);
    }
    real reached = pick(each->arrives, each->wall, real_of(-1));
    store_if(goes, balls->last_wall + slot, reached);
    add_to(balls->bounces + slot, one_if(each->arrives & ~each->is_inside));
    real_vec push_jump = room->is_soft ? cross_wall(room, balls, slot, reached) : end.accel;
    if (balls->tangent_count > 0) {
        carry_tangents(round, each, end, push_jump);
    }
    if (!room->is_soft) {
        wall_impact impact = bounce(each, end.position, end.velocity);
        end.velocity = real_add(end.velocity, impact.kick);
        totals.work += impact.work;
    }
    store_if(goes, balls->work + slot, totals.work);
    store_if(
        goes, balls->peak_square_speed + slot,
        real_max(real_load(balls->peak_square_speed + slot), real_dot(end.velocity, end.velocity)));
    store_vector_if(goes, balls->x, balls->y, slot, end.position);
    store_vector_if(goes, balls->vx, balls->vy, slot, end.velocity);
}

static STAGE void fly_round(lane_round *round) {
    const lane_room *room = round->room;
    lane_search *each = NULL;
    round->term_count = 0;
    EACH_VECTOR(each, round, round->vectors) {
        begin_flight(round, each);
    }
    if (!field_is_uniform(&room->field) || has_springs(round) ||
        (round->meets_inside && room->turns)) {
        expand_flights(round);
    }
    EACH_VECTOR(each, round, round->vectors) {
        begin_search(round, each);
    }
    search_flights(round);
    EACH_VECTOR(each, round, round->vectors) {
        move_clocks(round, each);
    }
    if (room->moves) {
        find_poses(round, round->vectors, true);
    }
    EACH_VECTOR(each, round, round->vectors) {
        end_flight(round, each);
    }
}

// Flights in soft walls and between them differ in what they need, so rounds take them by turns.
// A potential cuts the latter into so many that its rounds take both. Balls that are too many
// windows ahead of the others wait.
static void choose_balls(lane_round *round, unsigned vectors, double last_window) {
    const lane_balls *balls = round->balls;
    bool takes_both = round->room->field.potential;
    lane_search *each = NULL;
    round->meets_inside = round->room->is_soft && (takes_both || !round->meets_inside);
    round->vectors = 0;
    EACH_VECTOR(each, round, vectors) {
        each->is_inside = real_load(balls->active_walls + each->slot) > 0;
        each->flies = (real_load(balls->has_halted + each->slot) == 0) &
                      (real_load(balls->window_number + each->slot) <= last_window);
        if (!takes_both) {
            each->flies &= round->meets_inside ? each->is_inside : ~each->is_inside;
        }
        round->vectors |= bit_if(each, each->flies);
    }
}

static void open_search(const lane_round *round, lane_search *each) {
    lane_balls *balls = round->balls;
    each->slot = (int)(each - round->searches) * LANES;
    each->pose.turn = real_vec_of((vec2){1, 0});
    each->pose.parts[POSE_SCALE].value = real_of(1);
    if (round->room->moves) {
        load_windows(balls, each);
        each->into_window =
            time_into_window(&each->window, clock_after(balls, each->slot, real_of(0)));
        each->ahead = real_of(0);
    }
}

static void open_rows(lane_round *round) {
    lane_balls *balls = round->balls;
    round->potential = potential_series_of(round->room->field.potential);
    round->rows = (series *)(balls->workings + SEARCH_COLUMNS);
    round->second_rows = round->rows + tape_length(round->potential->formulas.tape);
    if (!balls->has_rows) {
        tape_series_open(&round->potential->formulas, round->rows);
        tape_series_open(&round->potential->second, round->second_rows);
        balls->has_rows = true;
    }
}

static double first_window(const lane_balls *balls) {
    double first = INFINITY;
    for (int slot = 0; slot < balls->count; slot++) {
        first = balls->has_halted[slot] > 0 ? first : lesser(balls->window_number[slot], first);
    }
    return first;
}

bool KERNEL_NAME(search, LANES)(const lane_room *room, lane_balls *balls, int flights) {
    lane_round round = {room, balls, (lane_search *)balls->workings, .meets_inside = true};
    unsigned vectors = vectors_in_use(balls);
    double last_window = first_window(balls) + KEPT_WINDOWS - 2;
    lane_search *each = NULL;
    if (room->field.potential) {
        open_rows(&round);
    }
    EACH_VECTOR(each, &round, vectors) {
        open_search(&round, each);
    }
    if (room->moves) {
        find_poses(&round, vectors, true);
    }
    for (int flight = 0; flight < flights; flight++) {
        choose_balls(&round, vectors, last_window);
        if (!round.vectors) {
            choose_balls(&round, vectors, last_window);
        }
        if (!round.vectors) {
            break;
        }
        fly_round(&round);
    }
    return isinf(first_window(balls));
}
