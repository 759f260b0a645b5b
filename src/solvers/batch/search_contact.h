// The force and the work of the soft walls that hold a ball, term by term of their Taylor series.
#ifndef SOLVERS_BATCH_SEARCH_CONTACT_H
#define SOLVERS_BATCH_SEARCH_CONTACT_H

#include "solvers/batch/search_pose.h"

// Of walls that move.
typedef struct contact_series {
    int counts[POSE_PARTS]; // of the terms that are not zero
    real parts[POSE_PARTS][PATH_TERMS], rates[POSE_PARTS][PATH_TERMS];
    real_vec arm[PATH_TERMS];                     // from the body's center to the ball
    real_vec push[PATH_TERMS], force[PATH_TERMS]; // along the body's axes, and in the lab
    real_vec swirl[PATH_TERMS];                   // angle' force
    real lever[PATH_TERMS];                       // their work for a unit change of the scale
} contact_series;

static inline void sum_springs(const lane_round *round, int slot, lane_contact *contact) {
    lane_contact sum = {
        .place = contact->place, .center = contact->center, .scale = contact->scale};
    for (int i = 0; i < round->room->edge_count; i++) {
        const lane_edge *edge = &round->room->edges[i];
        real_vec normal = real_vec_of(edge->normal);
        real slope = one_if(real_load(round->balls->side[i] + slot) < 0) * edge->accel;
        real accel = slope * (sum.scale * edge->offset - real_dot(normal, sum.place));
        sum.push = real_add_times(sum.push, accel, normal);
        sum.lever += accel * edge->offset;
        sum.stiffness[0] = real_add_times(sum.stiffness[0], slope * normal.x, normal);
        sum.stiffness[1] = real_add_times(sum.stiffness[1], slope * normal.y, normal);
        sum.preload = real_add_times(sum.preload, slope * edge->offset, normal);
        sum.preload_lever += slope * edge->offset * edge->offset;
    }
    *contact = sum;
}

static inline void find_contact(const lane_round *round, lane_search *each) {
    const lane_room *room = round->room;
    const lane_balls *balls = round->balls;
    lane_contact *contact = &each->contact;
    contact->place = each->seen.position;
    contact->center = center_of(&each->pose).position;
    contact->scale = each->pose.parts[POSE_SCALE].value;
    each->turn[0] = each->pose.turn;
    if (room->exponent > 1) {
        sum_springs(round, each->slot, contact);
        return;
    }
    real lever = real_of(0);
    for (int i = 0; room->resizes && i < room->edge_count; i++) {
        lever += one_if(real_load(balls->side[i] + each->slot) < 0) *
                 (room->edges[i].accel * room->edges[i].offset);
    }
    contact->lever = lever;
    contact->push = load_vector(balls->ax, balls->ay, each->slot);
}

static inline real_vec spring_push(const lane_contact *contact, real_vec place) {
    return (real_vec){-real_dot(contact->stiffness[0], place),
                      -real_dot(contact->stiffness[1], place)};
}

// Shifts a polynomial to u. Each of Horner's rules leaves one Taylor term and the next rule's
// polynomial, and four of them run side by side.
static inline void shift_polynomial(const real *from, int count, real u, int wanted, real *terms) {
    for (int k = 0; k < count && k < wanted; k += 4, from = terms) {
        real sums[4] = {from[count - 1], real_of(0), real_of(0), real_of(0)};
        for (int j = count - 2; j >= k; j--) {
            real term = from[j];
            terms[j + 4] = sums[3];
            sums[3] = sums[3] * u + sums[2];
            sums[2] = sums[2] * u + sums[1];
            sums[1] = sums[1] * u + sums[0];
            sums[0] = sums[0] * u + term;
        }
        memcpy(terms + k, sums, sizeof sums);
    }
}

static inline void expand_pose(const lane_round *round, const lane_search *each,
                               contact_series *walls) {
    const lane_window *window = &each->window;
    for (int part = 0; part < POSE_PARTS; part++) {
        int count = walls->counts[part] = round->balls->motion.term_counts[part];
        real *terms = walls->parts[part];
        if (count > 1) {
            shift_polynomial(window->terms[part], count, each->into_window * window->rate - 1,
                             round->term_count + 1, terms);
        }
        terms[0] = each->pose.parts[part].value;
        real power = real_of(1);
        for (int k = 1; k < count && k <= round->term_count; k++) {
            power *= each->unit * window->rate;
            terms[k] *= power;
            walls->rates[part][k - 1] = (double)k * terms[k];
        }
    }
    walls->push[0] = each->contact.push;
    walls->lever[0] = each->contact.lever;
}

static inline real pose_term(const contact_series *walls, int part, int k) {
    return k < walls->counts[part] ? walls->parts[part][k] : real_of(0);
}

// The last term of a part's rate that counts toward term k of a product.
static inline int last_rate(const contact_series *walls, int part, int k) {
    return walls->counts[part] - 2 < k ? walls->counts[part] - 2 : k;
}

// Term k of angle' times a vector. A vector that turns with the body changes by i times that.
static inline real_vec spun_term(const contact_series *walls, const real_vec *terms, int k) {
    real_vec sum = ZERO_VECTOR;
    for (int j = last_rate(walls, POSE_ANGLE, k); j >= 0; j--) {
        sum = real_add_times(sum, walls->rates[POSE_ANGLE][j], terms[k - j]);
    }
    return sum;
}

// Term k of a vector that is turned along with the body, or back if `sense` is -1.
static inline real_vec turned_term(const lane_room *room, const real_vec *turn,
                                   const real_vec *terms, int k, double sense) {
    real_vec sum = ZERO_VECTOR;
    for (int j = room->turns ? k : 0; j >= 0; j--) {
        sum = real_add(sum, real_rotate((real_vec){turn[j].x, sense * turn[j].y}, terms[k - j]));
    }
    return sum;
}

// Term k of the walls' acceleration of the ball, from that of its position.
static inline real_vec force_term(const lane_room *room, lane_search *each, contact_series *walls,
                                  int k, real_vec position) {
    const lane_contact *contact = &each->contact;
    walls->arm[k] =
        real_sub(position, (real_vec){pose_term(walls, POSE_X, k), pose_term(walls, POSE_Y, k)});
    if (k == 0) {
        return walls->force[0] = real_rotate(each->turn[0], contact->push);
    }
    if (room->exponent == 1) {
        walls->lever[k] = real_of(0);
        return walls->force[k] = real_times(real_of(1.0 / k), real_left_of(walls->swirl[k - 1]));
    }
    each->turn[k] = real_times(real_of(1.0 / k), real_left_of(spun_term(walls, each->turn, k - 1)));
    real_vec place = turned_term(room, each->turn, walls->arm, k, -1);
    real scale = pose_term(walls, POSE_SCALE, k);
    walls->push[k] = real_add_times(spring_push(contact, place), scale, contact->preload);
    walls->lever[k] = scale * contact->preload_lever - real_dot(contact->preload, place);
    return walls->force[k] = turned_term(room, each->turn, walls->push, k, 1);
}

// Then that of their power, times the unit:  arm x swirl + force . center' + lever scale'
static inline real power_term(const lane_room *room, contact_series *walls, int k) {
    walls->swirl[k] = spun_term(walls, walls->force, k);
    real power = real_of(0);
    for (int j = room->turns ? k : -1; j >= 0; j--) {
        power += real_cross(walls->arm[j], walls->swirl[k - j]);
    }
    for (int j = last_rate(walls, POSE_X, k); j >= 0; j--) {
        power += walls->rates[POSE_X][j] * walls->force[k - j].x;
    }
    for (int j = last_rate(walls, POSE_Y, k); j >= 0; j--) {
        power += walls->rates[POSE_Y][j] * walls->force[k - j].y;
    }
    for (int j = last_rate(walls, POSE_SCALE, k); j >= 0; j--) {
        power += walls->rates[POSE_SCALE][j] * walls->lever[k - j];
    }
    return power;
}

#endif
