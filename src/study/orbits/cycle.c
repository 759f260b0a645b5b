// Leg i misses node i + 1 by r_i. Along the flow and off the level, the node simply moves to the
// leg's end. Across them it moves by d_i, in the leg's two unit offsets E_i, and with G_i the
// leg's gradients
//     d_i - G_i E_(i-1) d_(i-1) = E_i' r_i + G_i (r_(i-1) - E_(i-1) E_(i-1)' r_(i-1)).
// A family makes that singular, so it is solved by least squares with Levenberg's damping |r|^2,
// which keeps the convergence quadratic. A move across the flow shifts the next node along it,
// which the equation does not foresee. So at first, and after a step that gains little, d is 0 if
// most of the miss lies along the flow.
#include "study/orbits/cycle.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

enum { MOST_STEPS = 60, MOST_IDLE_STEPS = 6, MOST_RETREATS = 4, MOST_UNKNOWNS = 2 * MOST_NODES };

#define LONGEST_STEP 0.3

// G_i E_(i-1) applied to d.
static vec2 carried_on(const leg *before, const leg *after, vec2 d) {
    phase offset = phase_sum(phase_sum((phase){0}, d.x, before->across[0]), d.y, before->across[1]);
    return (vec2){phase_dot(after->gradients[0], offset), phase_dot(after->gradients[1], offset)};
}

static bool fly_legs(return_map *map, const cycle *loop, leg *legs) {
    bool ok = true;
    for (int i = 0; ok && i < loop->count; i++) {
        ok = leg_fly(map, loop->nodes[i], true, &legs[i]);
    }
    return ok;
}

static double worst_miss(const cycle *loop, const leg *legs) {
    double worst = 0;
    for (int i = 0; i < loop->count; i++) {
        worst = greater(phase_distance(legs[i].end, loop->nodes[(i + 1) % loop->count]), worst);
    }
    return worst;
}

// steps[i] is that of node i + 1.
static void find_steps(const cycle *loop, const leg *legs, bool may_wait, phase *steps) {
    int n = loop->count;
    size_t size = 2 * (size_t)n;
    double system[2 * MOST_UNKNOWNS * MOST_UNKNOWNS], wanted[2 * MOST_UNKNOWNS] = {0};
    memset(system, 0, 2 * size * size * sizeof *system);
    double lag = 0; // by how much the squares of the misses along the flow exceed those across it
    for (int i = 0; i < n; i++) {
        steps[i] = phase_sum(legs[i].end, -1, loop->nodes[(i + 1) % n]);
        for (int k = 0; k < 2; k++) {
            wanted[2 * i + k] = phase_dot(legs[i].across[k], steps[i]);
            steps[i] = phase_sum(steps[i], -wanted[2 * i + k], legs[i].across[k]);
            lag -= wanted[2 * i + k] * wanted[2 * i + k];
        }
        lag += phase_dot(steps[i], steps[i]);
    }
    if (may_wait && lag > 0) {
        return;
    }
    double square_miss = 0;
    for (size_t row = 0; row < size; row++) {
        size_t before = (row / 2 + n - 1) % n;
        phase gradient = legs[row / 2].gradients[row % 2];
        wanted[row] += phase_dot(gradient, steps[before]);
        square_miss += wanted[row] * wanted[row];
        system[row * size + row] += 1;
        for (int k = 0; k < 2; k++) {
            system[row * size + 2 * before + k] -= phase_dot(gradient, legs[before].across[k]);
        }
    }
    for (size_t row = 0; row < size; row++) {
        system[(size + row) * size + row] = greater(0.25 * sqrt(square_miss), LEAST_SINGULAR_VALUE);
    }
    double factors[MOST_UNKNOWNS];
    gsl_matrix_view matrix = gsl_matrix_view_array(system, 2 * size, size);
    gsl_vector_view tau = gsl_vector_view_array(factors, size);
    gsl_vector_view right = gsl_vector_view_array(wanted, 2 * size);
    gsl_matrix_view triangle = gsl_matrix_view_array(system, size, size);
    gsl_vector_view moves = gsl_vector_view_array(wanted, size);
    gsl_linalg_QR_decomp(&matrix.matrix, &tau.vector);
    gsl_linalg_QR_QTvec(&matrix.matrix, &tau.vector, &right.vector);
    gsl_linalg_R_svx(&triangle.matrix, &moves.vector);
    for (size_t row = 0; row < size; row++) {
        steps[row / 2] = phase_sum(steps[row / 2], wanted[row], legs[row / 2].across[row % 2]);
    }
}

// A step that takes a node into a mirror, or lets the ball escape, is halved.
static bool take_step(return_map *map, cycle *loop, leg *legs, bool may_wait) {
    int n = loop->count;
    phase steps[MOST_NODES];
    find_steps(loop, legs, may_wait, steps);
    double share = 1;
    for (int i = 0; i < n; i++) {
        share = lesser(LONGEST_STEP / sqrt(phase_dot(steps[i], steps[i])), share);
    }
    double taken = 0;
    for (int retreats = 0; retreats <= MOST_RETREATS; retreats++) {
        for (int i = 0; i < n; i++) {
            loop->nodes[(i + 1) % n] = phase_sum(loop->nodes[(i + 1) % n], share - taken, steps[i]);
        }
        if (fly_legs(map, loop, legs)) {
            return true;
        }
        taken = share;
        share /= 2;
    }
    return false;
}

// If the trace is 2, the columns of the monodromy matrix less the identity are its fixed vector.
static void find_direction(int n, const leg *legs, const vec2 columns[2],
                           family_direction *direction) {
    vec2 first = sub(columns[0], (vec2){1, 0});
    vec2 second = sub(columns[1], (vec2){0, 1});
    vec2 d = norm(first) > norm(second) ? first : second;
    direction->is_any = norm(d) <= LEAST_SHEAR;
    for (int i = 0; i < n; i++) {
        const leg *before = &legs[(i + n - 1) % n];
        direction->offsets[i] =
            phase_sum(phase_sum((phase){0}, d.x, before->across[0]), d.y, before->across[1]);
        d = carried_on(before, &legs[i], d);
    }
}

// False for an orbit that runs into a corner, where two bounces are one.
static bool measure(const return_map *map, cycle *loop, const leg *legs,
                    family_direction *direction) {
    int n = loop->count;
    vec2 columns[2] = {{1, 0}, {0, 1}};
    double least_time = INFINITY;
    int longest = 0;
    loop->period = loop->bounces = 0;
    for (int i = 0; i < n; i++) {
        loop->times[i] = legs[i].time;
        loop->period += legs[i].time;
        loop->bounces += legs[i].bounces;
        longest = legs[i].flight_time > legs[longest].flight_time ? i : longest;
        least_time = lesser(legs[i].flight_time, least_time);
        for (int k = 0; k < 2; k++) {
            columns[k] = carried_on(&legs[(i + n - 1) % n], &legs[i], columns[k]);
        }
    }
    loop->longest_flight = (longest + 1) % n;
    loop->trace = columns[0].x + columns[1].y;
    if (direction) {
        find_direction(n, legs, columns, direction);
    }
    return least_time * map->scene->speed > SHORTEST_CHORD * map->scene->length;
}

// It goes on for as long as the miss keeps falling, so the result is as good as the solver.
bool cycle_close(return_map *map, cycle *loop, family_direction *direction) {
    double enough = greater(ORBIT_MISS, 10 * map->scene->tolerance);
    double least = INFINITY;
    leg legs[MOST_NODES];
    bool ok = fly_legs(map, loop, legs);
    for (int step = 0, idle = 0; ok && step < MOST_STEPS && idle < MOST_IDLE_STEPS; step++) {
        double miss = worst_miss(loop, legs);
        bool gains = miss < 0.5 * least;
        if (miss <= (gains || idle == 0 ? 16 * DBL_EPSILON : enough)) {
            return measure(map, loop, legs, direction);
        }
        least = gains ? miss : least;
        idle = gains ? 0 : idle + 1;
        ok = take_step(map, loop, legs, step == 0 || idle % 2 == 1);
    }
    return false;
}

// With the others begun at `shift`. It stops counting at `enough`.
static double distance_from(const cycle *loop, const phase *others, int shift, double enough) {
    double worst = 0;
    for (int i = 0; i < loop->count && worst < enough; i++) {
        worst = greater(phase_distance(loop->nodes[i], others[(i + shift) % loop->count]), worst);
    }
    return worst;
}

double cycle_distance(const cycle *loop, const phase *others) {
    double least = INFINITY;
    for (int shift = 0; shift < loop->count; shift++) {
        least = lesser(distance_from(loop, others, shift, least), least);
    }
    return least;
}

bool cycle_shorten(cycle *loop) {
    for (int part = 1; 2 * part <= loop->count; part++) {
        if (loop->count % part == 0 &&
            distance_from(loop, loop->nodes, part, SAME_ORBIT) < SAME_ORBIT) {
            loop->count = part;
            return true;
        }
    }
    return false;
}

void cycle_replay(return_map *map, const cycle *loop) {
    map->time_replayed = 0;
    for (int i = 0; i < loop->count; i++) {
        leg_replay(map, loop->nodes[i], loop->times[i]);
        map->time_replayed += loop->times[i];
    }
}
