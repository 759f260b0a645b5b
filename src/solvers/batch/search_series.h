// Flights under forces that vary, as Taylor series. Term k of the acceleration follows from the
// laws and from terms 0 to k of the path, and gives the next term of the path.
#ifndef SOLVERS_BATCH_SEARCH_SERIES_H
#define SOLVERS_BATCH_SEARCH_SERIES_H

#include "base/gauss.h"
#include "solvers/batch/search_contact.h"

// Under linear laws of the rate w, term k of a flight of the time h is about (w h)^k / k!, and a
// moving wall adds powers of its series_rate times h. Either of these needs all the FORCE_TERMS.
#define LONGEST_PHASE 3.5
#define LONGEST_RATIO 0.25

// A potential's terms have no such bound. It gets so many, and the last two set the flight's limit.
enum { POTENTIAL_TERMS = 17 };
#define POTENTIAL_SHARE (1.0 / 3) // of the longest flight above, for which that many are enough

// The rate w of the linear laws.
static inline real linear_rate(const lane_round *round, const lane_search *each) {
    real rate = real_of(field_velocity_rate(&round->room->field, round->room->cyclotron));
    const real_vec *stiffness = each->contact.stiffness;
    return has_springs(round) ? rate + real_sqrt(stiffness[0].x + stiffness[1].y) : rate;
}

// Shortens the flights to what a series can span, and returns the most terms that one needs.
static inline int choose_terms(const lane_round *round, lane_search *each) {
    const lane_room *room = round->room;
    real rate = linear_rate(round, each) + pick(each->is_inside, each->window.spin, real_of(0));
    real ratio = pick(each->is_inside, each->window.series_rate, real_of(0));
    if (room->field.drag > 0 || (has_springs(round) && room->moves)) {
        rate *= 2; // the ledger multiplies two series, whose rates add up
    }
    real haste = rate * (1 / LONGEST_PHASE) + ratio * (1 / LONGEST_RATIO);
    each->limit = real_min((round->potential ? POTENTIAL_SHARE : 1) / haste, each->limit);
    each->unit = pick(each->limit > 0, each->limit, real_of(room->stall_time));
    each->per_unit = 1 / each->unit;
    int most = 1;
    real count = real_of(1);
    real size = one_if(each->flies);
    rate *= each->unit;
    ratio *= each->unit;
    for (; !round->potential && most < FORCE_TERMS; most++) {
        size *= real_max(rate * (1.0 / most), ratio);
        verdict matters = size > most * room->faint_term;
        if (!any(matters)) {
            break;
        }
        count += one_if(matters);
    }
    // The work multiplies the force by the arm, and so needs a term more.
    int more = round->potential ? POTENTIAL_TERMS - 1 : walls_work(round);
    each->term_count = count + (double)more;
    return most + more;
}

// Term k + 1 of a series' integral. A lane drops the terms that only its neighbours need.
static inline real integrated(const lane_search *each, int k, real term) {
    return pick(each->term_count > (double)k, term * (1.0 / (k + 1)), real_of(0));
}

// Takes term k of the acceleration, and returns term k + 1 of the velocity. It divides, since a
// rounded 1 / k would err the same way in every flight.
static inline real_vec extend_path(const lane_search *each, real_vec *path, int k, real_vec accel) {
    real_vec velocity = real_vec_pick(each->term_count > (double)k,
                                      real_times(each->unit / (double)(k + 1), accel), ZERO_VECTOR);
    path[k + 2] = real_times(each->unit / (double)(k + 2), velocity);
    return velocity;
}

static inline real time_term(const lane_search *each, int k) {
    return k == 0 ? each->now : k == 1 ? each->unit : real_of(0);
}

// Term k of the power that drag takes.
static inline real loss_term(const force_field *field, const real_vec *velocities, int k) {
    real loss = real_of(0);
    for (int j = 0; j <= k; j++) {
        loss -= real_dot(drag_accel(field->drag, velocities[j]), velocities[k - j]);
    }
    return loss;
}

// The start's acceleration is as yet that of gravity and the walls. `walls` is NULL unless they
// move, and either argument is a constant, so that each case gets its own loop.
static ALWAYS_INLINE void expand_path(const lane_round *round, lane_search *each,
                                      contact_series *walls, const potential_series *potential) {
    const lane_room *room = round->room;
    const force_field field = room->field;
    double cyclotron = room->cyclotron;
    bool springs = has_springs(round);
    real_vec velocities[PATH_TERMS];
    real_vec velocity = each->start.velocity;
    real_vec position = each->path[0] = each->start.position;
    real_vec next = each->path[1] = real_times(each->unit, velocity);
    for (int k = 0, count = round->term_count; k < count; k++) {
        real_vec accel = walls     ? force_term(room, each, walls, k, position)
                         : springs ? spring_push(&each->contact, position)
                                   : ZERO_VECTOR;
        real power = walls ? power_term(room, walls, k) : real_of(0);
        accel = k == 0 ? each->start.accel : accel;
        if (cyclotron != 0 || field.drag > 0) {
            accel = real_add(accel, field_velocity_accel(&field, cyclotron, velocity));
        }
        if (potential) {
            field_load load =
                potential_term(potential, round->rows, k, position, time_term(each, k));
            each->pull[k] = load.accel;
            accel = real_add(accel, load.accel);
            power += each->unit * load.power;
        }
        if (k == 0) {
            each->start.accel = accel;
        }
        if (walls || (potential && !room->is_steady)) {
            each->work[k] = integrated(each, k, power);
        }
        if (field.drag > 0) {
            velocities[k] = velocity;
            each->loss[k] = integrated(each, k, each->unit * loss_term(&field, velocities, k));
        }
        velocity = extend_path(each, each->path, k, accel);
        position = next;
        next = each->path[k + 2];
    }
}

static inline real series_speed(const lane_room *room, const lane_search *each) {
    return norm_bound(each->start.velocity) + LEAST_SPEED * room->speed;
}

// The share of the unit for which the last terms are negligible.
static inline real share_by_last_terms(const lane_round *round, const lane_search *each) {
    const lane_room *room = round->room;
    real speed = series_speed(room, each);
    const real_vec *tail = &each->path[POTENTIAL_TERMS];
    real last = (norm_bound(tail[0]) + norm_bound(tail[1])) * POTENTIAL_TERMS * each->per_unit;
    if (!room->is_steady || room->field.drag > 0 || room->moves) {
        real energy = real_of(0);
        for (int k = POTENTIAL_TERMS - 2; k < POTENTIAL_TERMS; k++) {
            energy += real_abs(each->work[k]) + real_abs(each->loss[k]);
        }
        last += energy / (speed + room->speed);
    }
    real share = real_min(LANE_LAST_TERMS * room->tolerance * speed / last, real_of(1));
    for (int power = POTENTIAL_TERMS - 1; power > 1; power /= 2) {
        share = real_sqrt(share);
    }
    return share;
}

// Terms can vanish for a while, as those of x^8 do at x = 0. So the pull that the series ends with
// is compared with the true one. This uses up term 0 of the rows.
static inline verdict misses_pull(const lane_round *round, const lane_search *each) {
    real share = each->limit * each->per_unit;
    real_vec place =
        real_add_times(each->path[POTENTIAL_TERMS], share, each->path[POTENTIAL_TERMS + 1]);
    real_vec pull = ZERO_VECTOR;
    for (int k = POTENTIAL_TERMS - 1; k >= 0; k--) {
        place = real_add_times(each->path[k], share, place);
        pull = real_add_times(each->pull[k], share, pull);
    }
    real_vec miss = real_sub(
        pull,
        potential_term(round->potential, round->rows, 0, place, each->now + each->limit).accel);
    real allowed = LANE_MISSED_KICK * round->room->tolerance * series_speed(round->room, each);
    return ~((real_abs(miss.x) + real_abs(miss.y)) * each->limit <= allowed);
}

// False if there is none to halve.
static inline bool halve_flights(const lane_round *round, lane_search *each, verdict which) {
    which &= each->flies & (each->limit > 0);
    real half = pick(each->limit > round->room->stall_time, 0.5 * each->limit, real_of(0));
    each->limit = pick(which, half, each->limit);
    return any(which);
}

// Bounds |a'| over the flight. Under linear laws in a still room  a^2 + v . stiffness v  never
// grows, which is far tighter than the sum of the terms.
static inline real series_jerk(const lane_round *round, const lane_search *each) {
    const lane_point *start = &each->start;
    if (!walls_work(round) && !round->potential) {
        real square = real_dot(start->accel, start->accel);
        if (has_springs(round)) {
            square -= real_dot(start->velocity, spring_push(&each->contact, start->velocity));
        }
        return linear_rate(round, each) * real_sqrt(real_abs(square));
    }
    real share = each->limit * each->per_unit;
    real_vec sum = ZERO_VECTOR;
    for (int k = round->term_count + 1; k > 2; k--) {
        real_vec size = {real_abs(each->path[k].x), real_abs(each->path[k].y)};
        sum = real_add_times(real_times(share, sum), real_of(k * (k - 1) * (k - 2)), size);
    }
    return norm_bound(sum) * each->per_unit * each->per_unit * each->per_unit;
}

static STAGE void expand_flights(lane_round *round) {
    lane_search *each = NULL;
    EACH_VECTOR(each, round, round->vectors) {
        int count = choose_terms(round, each);
        round->term_count = count > round->term_count ? count : round->term_count;
        each->now = -time_until(round->balls, each->slot, real_of(0));
    }
    EACH_VECTOR(each, round, round->vectors) {
        if (walls_work(round)) {
            contact_series walls;
            expand_pose(round, each, &walls);
            expand_path(round, each, &walls, round->potential);
        } else if (round->potential) {
            expand_path(round, each, NULL, round->potential);
        } else {
            expand_path(round, each, NULL, NULL);
        }
        if (round->potential) {
            each->limit = real_min(share_by_last_terms(round, each) * each->unit, each->limit);
            while (halve_flights(round, each,
                                 series_may_hide(&round->potential->formulas, round->rows,
                                                 POTENTIAL_TERMS, each->limit * each->per_unit))) {
            }
        }
    }
    EACH_VECTOR(each, round, round->potential ? round->vectors : 0) {
        while (halve_flights(round, each, misses_pull(round, each))) {
        }
        give_up(round->balls, each->slot, each->flies & (each->limit == 0));
    }
    EACH_VECTOR(each, round, round->vectors) {
        each->jerk = series_jerk(round, each);
    }
}

// Where a path is a `time` after it began at a velocity, with the position counted from there.
// Horner's rule sums the terms from the third on, and two derivatives.
static inline lane_point path_at(const lane_round *round, const lane_search *each,
                                 const real_vec *path, real_vec velocity, real time) {
    real s = time * each->per_unit;
    real_vec value = path[round->term_count + 1];
    real_vec slope = ZERO_VECTOR;
    real_vec bend = ZERO_VECTOR;
    for (int k = round->term_count; k > 1; k--) {
        bend = real_add_times(slope, s, bend);
        slope = real_add_times(value, s, slope);
        value = real_add_times(path[k], s, value);
    }
    bend = real_add_times(value, s, real_add_times(real_add(slope, slope), s, bend));
    slope = real_add_times(real_add(value, value), s, slope);
    return (lane_point){real_add_times(real_times(time, velocity), s * s, value),
                        real_add_times(velocity, s * each->per_unit, slope),
                        real_times(2 * each->per_unit * each->per_unit, bend)};
}

// By a Gauss rule. A potential's terms fall so fast that half of them will do for a statistic.
static inline real series_length(const lane_round *round, const lane_search *each, real time) {
    gauss_rule rule = gauss_rule_of(false);
    enum { MOST_NODES = 6 };
    real_vec velocities[MOST_NODES] = {0};
    real share = time * each->per_unit;
    for (int k = round->potential ? POTENTIAL_TERMS / 2 : round->term_count + 1; k > 0; k--) {
        real_vec term = real_times(real_of(k), each->path[k]);
#pragma GCC unroll 6
        for (int i = 0; i < rule.count; i++) {
            velocities[i] = real_add_times(term, rule.nodes[i].share * share, velocities[i]);
        }
    }
    real sum = real_of(0);
#pragma GCC unroll 6
    for (int i = 0; i < rule.count; i++) {
        sum += rule.nodes[i].weight * real_norm(velocities[i]);
    }
    return sum * share;
}

// Of the work or the loss, over the time flown.
static inline real total_of(const lane_round *round, const lane_search *each, const real *terms) {
    real sum = real_of(0);
    for (int k = round->term_count - 1; k >= 0; k--) {
        sum = (sum + terms[k]) * (each->time * each->per_unit);
    }
    return sum;
}

// What offset_flown needs of a potential.
static inline void expand_curvature(const lane_round *round, const lane_search *each) {
    for (int k = 0; round->potential && k < round->term_count; k++) {
        potential_rows(&round->potential->second, round->second_rows, k, each->path[k],
                       time_term(each, k));
    }
}

// The variational equations, over the time flown.
static inline tangent offset_flown(const lane_round *round, const lane_search *each,
                                   tangent offset) {
    const lane_room *room = round->room;
    real_vec path[PATH_TERMS];
    real_vec pushes[PATH_TERMS];
    real_vec velocity = offset.velocity;
    path[0] = offset.position;
    path[1] = real_times(each->unit, velocity);
    for (int k = 0; k < round->term_count; k++) {
        real_vec accel = field_velocity_accel(&room->field, room->cyclotron, velocity);
        if (has_springs(round)) {
            pushes[k] = spring_push(&each->contact, turned_term(room, each->turn, path, k, -1));
            accel = real_add(accel, turned_term(room, each->turn, pushes, k, 1));
        }
        if (round->potential) {
            accel = real_add(accel,
                             potential_change_term(round->potential, round->second_rows, path, k));
        }
        velocity = extend_path(each, path, k, accel);
    }
    lane_point end = path_at(round, each, path, offset.velocity, each->time);
    return (tangent){real_add(offset.position, end.position), end.velocity};
}

#endif
