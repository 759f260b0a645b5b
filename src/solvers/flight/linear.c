#include "solvers/flight/linear.h"

#include "base/gauss.h"
#include "solvers/flight/force.h"
#include "solvers/flight/varying.h"

enum { MOST_TERMS = 24 }; // enough for a turn of 1.3 radians

static const double INVERSES[MOST_TERMS + 1] = {
    0,        1.0 / 1,  1.0 / 2,  1.0 / 3,  1.0 / 4,  1.0 / 5,  1.0 / 6,  1.0 / 7,  1.0 / 8,
    1.0 / 9,  1.0 / 10, 1.0 / 11, 1.0 / 12, 1.0 / 13, 1.0 / 14, 1.0 / 15, 1.0 / 16, 1.0 / 17,
    1.0 / 18, 1.0 / 19, 1.0 / 20, 1.0 / 21, 1.0 / 22, 1.0 / 23, 1.0 / 24};

// The velocity at a share s of the time h is the sum of terms[k] s^k.
typedef struct velocity_series {
    vec2 terms[MOST_TERMS];
    int count;
} velocity_series;

// Of the forces that turn, from the second term on.
typedef struct turning_series {
    vec2 terms[MOST_TERMS];
    bool is_zero; // and then they are not filled in
} turning_series;

static void add_turning(turning_series *series, vec2 accel, double angle) {
    if (angle == 0) {
        return;
    }
    if (series->is_zero) {
        *series = (turning_series){.is_zero = false};
    }
    for (int k = 1; k < MOST_TERMS; k++) {
        accel = times(angle * INVERSES[k], left_of(accel));
        series->terms[k] = add(series->terms[k], accel);
    }
}

static void expand(const workspace *workspace, const ball_state *ball, double h,
                   velocity_series *series) {
    const force_field *field = &workspace->scene->field;
    turning_series accels;
    accels.is_zero = true;
    vec2 spring_x = {0, 0}; // the rows of K
    vec2 spring_y = {0, 0};
    add_turning(&accels, friction_accel(field->friction, ball->flight.heading),
                field->friction > 0 ? heading_spin(ball) * h : 0);
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        vec2 normal = active->wall->normal;
        double slope = wall_force_slope(active->stiffness, active->exponent, 1) / ball->mass;
        spring_x = add_times(spring_x, slope * normal.x, normal);
        spring_y = add_times(spring_y, slope * normal.y, normal);
        add_turning(&accels, active->accel, active->exponent == 1 ? active->spin * h : 0);
    }
    vec2 *terms = series->terms;
    double negligible = 0x1p-56 * (taxicab(terms[0]) + taxicab(terms[1]));
    bool has_velocity_forces = ball->cyclotron != 0 || field->drag > 0;
    int k = 1;
    for (; k + 1 < MOST_TERMS && (k < 3 || taxicab(terms[k - 1]) + taxicab(terms[k]) > negligible);
         k++) {
        double step = h * INVERSES[k + 1];
        vec2 shift = times(-step * h * INVERSES[k], terms[k - 1]);
        vec2 next = {dot(spring_x, shift), dot(spring_y, shift)};
        if (!accels.is_zero) {
            next = add_times(next, step, accels.terms[k]);
        }
        if (has_velocity_forces) {
            next = add(next, field_velocity_accel(field, ball->cyclotron, times(step, terms[k])));
        }
        terms[k + 1] = next;
    }
    series->count = k + 1;
}

static ALWAYS_INLINE flight_point sum_at(const ball_state *ball, const velocity_series *series,
                                         double h, double share) {
    vec2 velocity = {0, 0};
    vec2 mean = {0, 0};
    for (int k = series->count - 1; k >= 0; k--) {
        velocity = add_times(series->terms[k], share, velocity);
        mean = add_times(times(INVERSES[k + 1], series->terms[k]), share, mean);
    }
    return (flight_point){add_times(ball->position, share * h, mean), velocity, ball->work, 0};
}

static bool is_worked_on(const ball_state *ball) {
    bool moves = false;
    for (int i = 0; i < active_wall_count(ball); i++) {
        moves |= ball->contacts->active_walls[i].wall->body != STILL_BODY;
    }
    return moves;
}

// The work and the loss are summed along the flight, so that the ledger stays a check.
flight_point linear_fly(workspace *workspace, const ball_state *ball, double ahead) {
    const force_field *field = &workspace->scene->field;
    velocity_series series;
    series.terms[0] = ball->velocity;
    series.terms[1] = times(ahead, ball->flight.accel);
    series.count = 2;
    if (ball->flight.jerk > 0) {
        expand(workspace, ball, ahead, &series);
    }
    flight_point end = sum_at(ball, &series, ahead, 1);
    gauss_rule rule = gauss_rule_of(series.count <= 6);
    for (int i = 0; (field_dissipates(field) || is_worked_on(ball)) && i < rule.count; i++) {
        flight_point at = sum_at(ball, &series, ahead, rule.nodes[i].share);
        load load = load_at(workspace, ball, rule.nodes[i].share * ahead, at.position, at.velocity);
        end.work += rule.nodes[i].weight * ahead * load.power;
        end.lost += rule.nodes[i].weight * ahead * load.loss;
    }
    if (field->potential) {
        // It is at rest or passes a kink. Either is over too soon, unless the potential jumps.
        double then = ball->time.high;
        double now = instant_after(ball->time, ahead).high;
        end.work += ball->mass * (potential_value(field->potential, end.position, now) -
                                  potential_value(field->potential, end.position, then));
    }
    return end;
}
