// Flights under forces that vary, as Taylor series. Term k of the acceleration follows from the
// laws and from terms 0 to k of the path, and gives the next terms of the path.
#ifndef SOLVERS_BATCH_SEARCH_SERIES_H
#define SOLVERS_BATCH_SEARCH_SERIES_H

#include "solvers/batch/search_pose.h"

// Under linear laws of the rate w, term k of a flight of the time h is about (w h)^k / k!, and a
// moving wall adds powers of its window's rate. So long a flight needs all the FORCE_TERMS.
#define LONGEST_PHASE 3.5
#define LONGEST_WINDOW_SHARE 0.25
#define FAINTEST_TERM 2e-16
#define LANE_SERIES_TOLERANCE 1e-3
#define LANE_PULL_MISS 1e-8
#define LANE_RESOLUTION 0.0625

// A potential's terms have no such bound. It gets so many, and the last two set the flight's limit.
enum { POTENTIAL_TERMS = 17 };
#define POTENTIAL_SHORTENING 3

static inline bool has_springs(const lane_round *round) {
    return round->meets_inside && round->room->exponent > 1;
}

static inline bool walls_work(const lane_round *round) {
    return round->meets_inside && round->room->moves;
}

// Term 0 of the push and the lever, and what springs need for the later terms.
static void sum_walls(const lane_round *round, lane_search *each) {
    const lane_room *room = round->room;
    real_vec zero = real_vec_of((vec2){0, 0});
    real_vec stiffness[2] = {zero, zero};
    real_vec push = zero;
    real_vec preload = zero;
    real lever = real_of(0);
    real preload_lever = real_of(0);
    for (int i = 0; i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        real_vec normal = real_vec_of(edge->normal);
        real accel =
            pick(real_load(round->balls->side[i] + each->slot) < 0, real_of(edge->accel), zero.x);
        preload_lever += accel * edge->offset * edge->offset;
        if (room->exponent > 1) {
            stiffness[0] = real_add_times(stiffness[0], accel * normal.x, normal);
            stiffness[1] = real_add_times(stiffness[1], accel * normal.y, normal);
            preload = real_add_times(preload, accel * edge->offset, normal);
            accel *= each->pose.parts[POSE_SCALE].value * edge->offset -
                     real_dot(normal, each->seen.position);
            push = real_add_times(push, accel, normal);
        }
        lever += accel * edge->offset;
    }
    wall_series *walls = &each->walls;
    walls->lever[0] = lever;
    if (room->exponent > 1) {
        each->path.push[0] = push;
        walls->stiffness[0] = stiffness[0];
        walls->stiffness[1] = stiffness[1];
        walls->preload = preload;
        walls->preload_lever = preload_lever;
    }
}

// The rate w of the linear laws.
static inline real linear_rate(const lane_round *round, const lane_search *each) {
    real rate = real_of(field_velocity_rate(&round->room->field, round->room->cyclotron));
    const real_vec *stiffness = each->walls.stiffness;
    return has_springs(round) ? rate + real_sqrt(stiffness[0].x + stiffness[1].y) : rate;
}

// Shortens each flight to what a series can span, and counts the terms that it needs.
static void choose_terms(lane_round *round) {
    const lane_room *room = round->room;
    // The ledger multiplies two series, whose rates add up.
    double squaring = room->field.drag > 0 || (has_springs(round) && room->moves) ? 2 : 1;
    lane_search *each = NULL;
    round->term_count = room->field.potential ? POTENTIAL_TERMS : 1;
    EACH_VECTOR(each, round, round->vectors) {
        real rate = linear_rate(round, each);
        rate = pick(each->is_inside | (room->field.drag > 0 ? -1 : 0), squaring * rate, rate);
        real window_rate = pick(each->is_inside, each->window.series_rate, real_of(0));
        real haste = rate * (1 / LONGEST_PHASE) + window_rate * (1 / LONGEST_WINDOW_SHARE);
        each->limit =
            real_min((room->field.potential ? 1.0 / POTENTIAL_SHORTENING : 1) / haste, each->limit);
        each->unit = pick(each->limit > 0, each->limit, real_of(room->stall_time));
        each->per_unit = 1 / each->unit;
        real size = one_if(each->flies);
        real count = real_of(room->field.potential ? POTENTIAL_TERMS : 1);
        for (int k = 1; !room->field.potential && k < FORCE_TERMS; k++) {
            size *= each->unit * real_max(rate * (1.0 / k), window_rate);
            verdict matters = size > k * FAINTEST_TERM;
            if (!any(matters)) {
                break;
            }
            count += one_if(matters);
            round->term_count = k < round->term_count ? round->term_count : k + 1;
        }
        each->term_count = count;
    }
}

// Shifts each polynomial of the window to the start of the flight, by repeated Horner's rules.
static void expand_pose(const lane_round *round, lane_search *each) {
    const lane_window *window = &each->window;
    real u = each->into_window * window->rate - 1;
    for (int part = 0; part < POSE_PARTS; part++) {
        int count = round->balls->motion.term_counts[part];
        real *terms = each->walls.parts[part];
        const real *from = window->terms[part];
        real power = real_of(1);
        for (int k = 0; k < count && k <= round->term_count; k++, from = terms) {
            real sum = terms[count - 1] = from[count - 1];
            for (int j = count - 2; j >= k; j--) {
                terms[j] = sum = sum * u + from[j];
            }
            terms[k] = power * sum;
            if (k > 0) {
                each->walls.rates[part][k - 1] = (double)k * terms[k];
            }
            power *= each->unit * window->rate;
        }
    }
}

static inline real pose_term(const lane_round *round, const lane_search *each, int part, int k) {
    return k < round->balls->motion.term_counts[part] ? each->walls.parts[part][k] : real_of(0);
}

// How many terms of a part's rate count toward term k of a product.
static inline int rate_count(const lane_round *round, int part, int k) {
    int count = round->balls->motion.term_counts[part] - 1;
    return count <= k ? count : k + 1;
}

// For k > 0, from  turn' = i angle' turn
static inline void expand_turn(const lane_round *round, wall_series *walls, int k) {
    real_vec sum = real_vec_of((vec2){0, 0});
    for (int j = rate_count(round, POSE_ANGLE, k - 1) - 1; j >= 0; j--) {
        sum = real_add_times(sum, walls->rates[POSE_ANGLE][j], walls->turn[k - 1 - j]);
    }
    walls->turn[k] = real_times(real_of(1.0 / k), real_left_of(sum));
}

// Term k of the place along the body's axes.
static inline real_vec place_term(const lane_room *room, const wall_series *walls,
                                  const path_series *path, int k) {
    real_vec sum = room->moves ? real_unrotate(walls->turn[0], path->arm[k]) : path->arm[k];
    for (int j = 1; room->turns && j <= k; j++) {
        sum = real_add(sum, real_unrotate(walls->turn[j], path->arm[k - j]));
    }
    return sum;
}

// Term k of the springs' push, in the lab.
static inline real_vec force_term(const lane_room *room, const wall_series *walls,
                                  const path_series *path, int k) {
    real_vec sum = room->moves ? real_rotate(walls->turn[0], path->push[k]) : path->push[k];
    for (int j = 1; room->turns && j <= k; j++) {
        sum = real_add(sum, real_rotate(walls->turn[j], path->push[k - j]));
    }
    return sum;
}

static inline real_vec spring_push(const wall_series *walls, real_vec place) {
    return (real_vec){-real_dot(walls->stiffness[0], place), -real_dot(walls->stiffness[1], place)};
}

// Term k of the soft walls' acceleration.
static ALWAYS_INLINE real_vec walls_term(const lane_round *round, lane_search *each, int k) {
    const lane_room *room = round->room;
    wall_series *walls = &each->walls;
    path_series *path = &each->path;
    path->arm[k] = path->position[k];
    if (room->moves) {
        path->arm[k].x -= pose_term(round, each, POSE_X, k);
        path->arm[k].y -= pose_term(round, each, POSE_Y, k);
    }
    if (room->turns && k > 0) {
        expand_turn(round, walls, k);
    }
    if (room->exponent == 1) {
        return room->turns || k == 0 ? real_rotate(walls->turn[k], path->push[0])
                                     : real_vec_of((vec2){0, 0});
    }
    if (k > 0) {
        real_vec place = place_term(room, walls, path, k);
        path->push[k] = spring_push(walls, place);
        if (room->moves) {
            real scale = pose_term(round, each, POSE_SCALE, k);
            path->push[k] = real_add_times(path->push[k], scale, walls->preload);
            walls->lever[k] = scale * walls->preload_lever - real_dot(walls->preload, place);
        }
    }
    return force_term(room, walls, path, k);
}

// Term k of their power, times the unit:  force . center' + torque angle' + lever scale'
static ALWAYS_INLINE real power_term(const lane_round *round, lane_search *each, int k) {
    wall_series *walls = &each->walls;
    real torque = real_of(0);
    for (int j = 0; round->room->turns && j <= k; j++) {
        torque += real_cross(each->path.arm[j], walls->force[k - j]);
    }
    walls->torque[k] = torque;
    if (k > 0 && round->room->exponent == 1) {
        walls->lever[k] = real_of(0);
    }
    real power = real_of(0);
#pragma GCC unroll 4
    for (int part = 0; part < POSE_PARTS; part++) {
        for (int j = 0, count = rate_count(round, part, k); j < count; j++) {
            power += walls->rates[part][j] * (part == POSE_X       ? walls->force[k - j].x
                                              : part == POSE_Y     ? walls->force[k - j].y
                                              : part == POSE_ANGLE ? walls->torque[k - j]
                                                                   : walls->lever[k - j]);
        }
    }
    return power;
}

// Takes term k of the acceleration. A lane drops those that only its neighbours need.
static ALWAYS_INLINE void extend_path(const lane_search *each, path_series *path, int k,
                                      real_vec accel) {
    path->accel[k] = real_vec_pick(each->term_count > (double)k, accel, real_vec_of((vec2){0, 0}));
    path->velocity[k + 1] = real_times(each->unit / (double)(k + 1), path->accel[k]);
    path->position[k + 2] = real_times(each->unit / (double)(k + 2), path->velocity[k + 1]);
}

static inline void begin_path(const lane_search *each, path_series *path, real_vec position,
                              real_vec velocity) {
    path->position[0] = position;
    path->position[1] = real_times(each->unit, velocity);
    path->velocity[0] = velocity;
}

static inline bool has_work(const lane_round *round) {
    return walls_work(round) || !field_is_steady(&round->room->field);
}

static inline real time_term(const lane_search *each, int k) {
    return k == 0 ? each->now : k == 1 ? each->unit : real_of(0);
}

static ALWAYS_INLINE void expand_term(const lane_round *round, lane_search *each, int k,
                                      const potential_series *potential, bool works) {
    const force_field *field = &round->room->field;
    path_series *path = &each->path;
    real_vec accel = real_vec_of(k == 0 ? field_uniform_accel(field) : (vec2){0, 0});
    real power = real_of(0);
    if (field->magnetic != 0 || field->drag > 0) {
        accel =
            real_add(accel, field_velocity_accel(field, round->room->cyclotron, path->velocity[k]));
    }
    if (round->meets_inside) {
        each->walls.force[k] = walls_term(round, each, k);
        accel = real_add(accel, each->walls.force[k]);
        power = round->room->moves ? power_term(round, each, k) : power;
    }
    if (potential) {
        field_load load =
            potential_term(potential, each->rows, k, path->position[k], time_term(each, k));
        accel = real_add(accel, load.accel);
        power += each->unit * load.power;
    }
    extend_path(each, path, k, accel);
    if (works) {
        each->work[k] = pick(each->term_count > (double)k, power / (double)(k + 1), real_of(0));
    }
    if (field->drag > 0) {
        real loss = real_of(0);
        for (int j = 0; j <= k; j++) {
            loss -= real_dot(drag_accel(field->drag, path->velocity[j]), path->velocity[k - j]);
        }
        each->loss[k] =
            pick(each->term_count > (double)k, loss * each->unit / (double)(k + 1), real_of(0));
    }
}

static inline real real_taxicab(real_vec a) {
    return real_abs(a.x) + real_abs(a.y);
}

static inline real_vec pull_term(const potential_series *potential, const lane_search *each,
                                 int k) {
    return (real_vec){each->rows[potential->slopes[0]][k], each->rows[potential->slopes[1]][k]};
}

// Ends the flight while its last terms are still negligible. A ball is given up if they are no
// numbers, or if its last series has missed the pull that this one begins with, as it does beyond a
// kink such as that of sqrt(x^2).
static void limit_by_last_terms(const lane_round *round, lane_search *each,
                                const potential_series *potential) {
    const lane_room *room = round->room;
    lane_balls *balls = round->balls;
    const real_vec *velocity = each->path.velocity;
    real speed = real_taxicab(velocity[0]) + LEAST_SPEED * room->speed;
    real last =
        real_taxicab(velocity[POTENTIAL_TERMS - 1]) + real_taxicab(velocity[POTENTIAL_TERMS]);
    real share = real_min(LANE_SERIES_TOLERANCE * room->tolerance * speed / last, real_of(1));
    for (int power = POTENTIAL_TERMS - 1; power > 1; power /= 2) {
        share = real_sqrt(share);
    }
    for (int i = 0; potential->formulas.has_elementaries && i < LANES; i++) {
        while (each->flies[i] && share[i] > 0 &&
               tape_series_may_hide(&potential->formulas, &LANE(each->rows[0][0], i), LANES,
                                    POTENTIAL_TERMS, share[i])) {
            share[i] *= 0.5;
        }
    }
    each->limit = real_min(share * each->unit, each->limit);
    real_vec pull = pull_term(potential, each, 0);
    real miss = real_taxicab(real_sub(pull, load_vector(balls->pull_x, balls->pull_y, each->slot)));
    real usual = real_taxicab(pull) + speed * speed / room->length + room->field.usual_strength;
    give_up(balls, each->slot,
            each->flies & (~(last < INFINITY) | (miss > LANE_PULL_MISS * usual)));
}

// Bounds |a'| over the flight. Under linear laws in a still room  a^2 + v . stiffness v  never
// grows, which is far tighter than the sum of the terms.
static inline real series_jerk(const lane_round *round, const lane_search *each) {
    const path_series *path = &each->path;
    if (!walls_work(round) && !round->room->field.potential) {
        real square = real_dot(path->accel[0], path->accel[0]);
        if (has_springs(round)) {
            square -= real_dot(path->velocity[0], spring_push(&each->walls, path->velocity[0]));
        }
        return linear_rate(round, each) * real_sqrt(real_abs(square));
    }
    real share = each->limit * each->per_unit;
    real_vec sum = real_vec_of((vec2){0, 0});
    for (int k = round->term_count - 1; k > 0; k--) {
        real_vec size = {real_abs(path->accel[k].x), real_abs(path->accel[k].y)};
        sum = real_add_times(real_times(share, sum), real_of(k), size);
    }
    return real_norm(sum) * each->per_unit;
}

static void expand_flights(lane_round *round) {
    const force_field *field = &round->room->field;
    const potential_series *potential =
        field->potential ? potential_series_of(field->potential) : NULL;
    bool works = has_work(round);
    lane_search *each = NULL;
    choose_terms(round);
    EACH_VECTOR(each, round, round->vectors) {
        begin_path(each, &each->path, each->start.position, each->start.velocity);
        each->walls.turn[0] = each->pose.turn;
        each->now = -time_until(round->balls, each->slot, real_of(0));
        if (walls_work(round)) {
            expand_pose(round, each);
        }
    }
    for (int k = 0; k < round->term_count; k++) {
        EACH_VECTOR(each, round, round->vectors) {
            expand_term(round, each, k, potential, works);
        }
    }
    EACH_VECTOR(each, round, round->vectors) {
        if (potential) {
            limit_by_last_terms(round, each, potential);
        }
        for (int k = 0; potential && each->second_rows && k < round->term_count; k++) {
            potential_rows(&potential->second, each->second_rows, k, each->path.position[k],
                           time_term(each, k));
        }
        each->start.accel = each->path.accel[0];
        each->jerk = series_jerk(round, each);
    }
}

// Where a path is at a share of the unit, with the position counted from its start.
static ALWAYS_INLINE lane_point path_at(const path_series *path, int count, real share) {
    lane_point sum = {path->position[count + 1], path->velocity[count], path->accel[count - 1]};
    for (int k = count - 2; k >= 0; k--) {
        sum = (lane_point){real_add_times(path->position[k + 2], share, sum.position),
                           real_add_times(path->velocity[k + 1], share, sum.velocity),
                           real_add_times(path->accel[k], share, sum.accel)};
    }
    return (lane_point){real_times(share, real_add_times(path->position[1], share, sum.position)),
                        real_add_times(path->velocity[0], share, sum.velocity), sum.accel};
}

// Of a series whose term k is in terms[k - 1].
static inline real total_at(const real *terms, int count, real share) {
    real sum = real_of(0);
    for (int k = count - 1; k >= 0; k--) {
        sum = (sum + terms[k]) * share;
    }
    return sum;
}

// The variational equations, along the flight that has just been expanded.
static tangent offset_flown(const lane_round *round, lane_search *each, tangent offset,
                            real share) {
    const lane_room *room = round->room;
    path_series *path = &each->offset_path;
    begin_path(each, path, offset.position, offset.velocity);
    for (int k = 0; k < round->term_count; k++) {
        real_vec accel = field_velocity_accel(&room->field, room->cyclotron, path->velocity[k]);
        if (has_springs(round)) {
            path->arm[k] = path->position[k];
            path->push[k] = spring_push(&each->walls, place_term(room, &each->walls, path, k));
            accel = real_add(accel, force_term(room, &each->walls, path, k));
        }
        if (room->field.potential) {
            accel =
                real_add(accel, potential_change_term(potential_series_of(room->field.potential),
                                                      each->second_rows, path->position, k));
        }
        extend_path(each, path, k, accel);
    }
    lane_point end = path_at(path, round->term_count, share);
    return (tangent){real_add(offset.position, end.position), end.velocity};
}

#endif
