// Along a flight that has a Taylor series, so has a neighbour's offset:
//     dv[k + 1] = h da[k] / (k + 1),   dx[k + 1] = h dv[k] / (k + 1)
// where da is linear in the offset, with factors that the flight's own series already hold.
#include "solvers/flight/variation_series.h"

#include "physics/potential_series.h"
#include "solvers/flight/series_flight.h"
#include "solvers/tangent_frame.h"

enum { MOST_VARIED_WALLS = 4 };

// What a neighbour has more, in one wall.
typedef struct wall_change {
    series depth, aside; // the second is its offset to the left of a circle's radius
    series turn;         // of that radius
    plane_series local;  // the push of a unit strength, along the radius and to its left
} wall_change;

// Term k of wall_force_change, for the force strength depth^power.
static plane_term wall_change_term(const wall_series *own, wall_change *change,
                                   const plane_term *offset, int k) {
    const wall *wall = own->wall;
    bool is_straight = wall_is_straight(wall);
    if (is_straight) {
        change->depth[k] = -dot(wall->normal, vec_of(offset[k]));
    } else {
        plane_products products = plane_convolution(own->normal, offset, 0, k, k);
        change->depth[k] = -wall->side * series_dot(products);
        change->aside[k] = series_cross(products);
        change->turn[k] = series_product(own->inverse, change->aside, k);
    }
    int power = own->power;
    double more = power < 2 ? power * change->depth[k]
                            : power * series_product(own->depths[power - 2], change->depth, k);
    if (is_straight) {
        return own->strength * more * term_of(wall->normal);
    }
    change->local[k] =
        (plane_term){more, power == 0 ? change->turn[k]
                                      : series_product(own->depths[power - 1], change->turn, k)};
    return wall->side * own->strength *
           series_rotate(plane_convolution(own->normal, change->local, 0, k, k));
}

// False if the flight's terms are too few for it, as they are for a ball at rest in a well.
static bool expand(const workspace *workspace, const ball_state *ball, const flight_series *path,
                   series *rows, double ahead, tangent *vector) {
    const force_field *field = &workspace->scene->field;
    wall_change changes[MOST_VARIED_WALLS];
    plane_series x = {term_of(vector->position)};
    plane_term v = term_of(vector->velocity);
    real_vec offsets[MOST_TERMS];
    plane_term sums[2] = {x[0], v};
    double least = 0x1p-6 * TANGENT_TOLERANCE * (term_size(x[0]) + ahead * term_size(v));
    double power = 1;
    int small = 0; // terms in a row
    for (int k = 0; k < path->count; k++) {
        plane_term accel = term_of(field_velocity_accel(field, ball->cyclotron, vec_of(v)));
        for (int i = 0; i < path->wall_count; i++) {
            accel += wall_change_term(&path->walls[i], &changes[i], x, k);
        }
        if (field->potential) {
            offsets[k] = vec_of(x[k]);
            accel += term_of(
                potential_change_term(potential_series_of(field->potential), rows, offsets, k));
        }
        double step = path->h * inverse_of(k + 1);
        x[k + 1] = step * v;
        v = step * accel;
        power *= ahead / path->h;
        sums[0] += power * x[k + 1];
        sums[1] += power * v;
        small = power * (term_size(x[k + 1]) + ahead * term_size(v)) <= least ? small + 1 : 0;
        // Those of a potential or a higher power can vanish for a while.
        if (small >= 2 && (k + 1 == path->count || k >= MOST_TERMS / 2)) {
            *vector = (tangent){vec_of(sums[0]), vec_of(sums[1])};
            return true;
        }
    }
    return false;
}

bool variation_by_series(workspace *workspace, const ball_state *ball, series *rows, double ahead,
                         tangent *vectors, int count) {
    const force_field *field = &workspace->scene->field;
    if (ball->flight.kind != FLIGHT_SERIES || field->friction > 0) {
        return false;
    }
    const flight_series *path = series_of(workspace, ball);
    bool holds = path->wall_count <= MOST_VARIED_WALLS;
    for (int i = 0; holds && i < path->wall_count; i++) {
        holds = !path->walls[i].body;
    }
    for (int k = 0; holds && field->potential && k < path->count; k++) {
        potential_rows(&potential_series_of(field->potential)->second, rows, k,
                       vec_of(path->position[k]), k == 0 ? ball->time.high : (k == 1) * path->h);
    }
    tangent ends[PHASE_DIMENSIONS];
    for (int i = 0; holds && i < count; i++) {
        ends[i] = vectors[i];
        holds = expand(workspace, ball, path, rows, ahead, &ends[i]);
    }
    for (int i = 0; holds && i < count; i++) {
        vectors[i] = ends[i];
    }
    return holds;
}
