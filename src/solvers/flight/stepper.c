#include "solvers/flight/stepper.h"

#include "solvers/flight/turning.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <stdlib.h>

// GSL sees the changes since the start of the flight, in the flight's own units: its duration, a
// speed and an energy. The tolerance then means the same in any units, and rounding is that of the
// change.
enum { X, Y, VX, VY, WORK, LOST, VARIABLE_COUNT };

enum { MOST_STEPS = 100000000 };

typedef struct scaled_flight {
    workspace *workspace;
    const ball_state *ball;
    double duration, speed, energy;
    double per_accel, per_power; // factors into these units
    vec2 velocity, accel;        // at the start, in these units
    bool dissipates;             // otherwise GSL does not see LOST
} scaled_flight;

struct stepper {
    scaled_flight problem;
    double tolerance;
    bool is_multistep;
    // Element 0 is for a steady force, which does no work.
    gsl_odeiv2_system systems[2];
    gsl_odeiv2_driver *drivers[2];
};

static int steady_motion(double t, const double y[], double rates[], void *parameters) {
    (void)t;
    const scaled_flight *problem = parameters;
    rates[X] = problem->velocity.x + y[VX];
    rates[Y] = problem->velocity.y + y[VY];
    rates[VX] = problem->accel.x;
    rates[VY] = problem->accel.y;
    return GSL_SUCCESS;
}

static inline flight_point state_from(const scaled_flight *problem, const double y[]) {
    const ball_state *ball = problem->ball;
    double speed = problem->speed;
    return (flight_point){add_times(ball->position, speed * problem->duration, (vec2){y[X], y[Y]}),
                          add_times(ball->velocity, speed, (vec2){y[VX], y[VY]}),
                          ball->work + problem->energy * y[WORK],
                          problem->dissipates ? problem->energy * y[LOST] : 0};
}

static int curved_motion(double t, const double y[], double rates[], void *parameters) {
    const scaled_flight *problem = parameters;
    flight_point state = state_from(problem, y);
    const ball_state *ball = problem->ball;
    double ahead = t * problem->duration;
    load load = ball->flight.kind == FLIGHT_TURNING
                    ? turning_load(problem->workspace, ball, ahead, state.position)
                    : load_at(problem->workspace, ball, ahead, state.position, state.velocity);
    rates[X] = problem->velocity.x + y[VX];
    rates[Y] = problem->velocity.y + y[VY];
    rates[VX] = problem->per_accel * load.accel.x;
    rates[VY] = problem->per_accel * load.accel.y;
    rates[WORK] = problem->per_power * load.power;
    if (problem->dissipates) {
        rates[LOST] = problem->per_power * load.loss;
    }
    return GSL_SUCCESS;
}

static const gsl_odeiv2_step_type *step_type(solver_kind solver) {
    switch (solver) {
    case SOLVER_RKF45:
        return gsl_odeiv2_step_rkf45;
    case SOLVER_RKCK:
        return gsl_odeiv2_step_rkck;
    case SOLVER_RK4:
        return gsl_odeiv2_step_rk4;
    case SOLVER_RK2:
        return gsl_odeiv2_step_rk2;
    case SOLVER_MSADAMS:
        return gsl_odeiv2_step_msadams;
    default:
        return gsl_odeiv2_step_rk8pd;
    }
}

stepper *stepper_create(solver_kind solver, double tolerance, bool dissipates) {
    stepper *stepper = calloc(1, sizeof *stepper);
    if (!stepper) {
        return NULL;
    }
    stepper->tolerance = tolerance;
    stepper->is_multistep = solver == SOLVER_MSADAMS;
    stepper->systems[0] = (gsl_odeiv2_system){steady_motion, NULL, WORK, &stepper->problem};
    stepper->systems[1] = (gsl_odeiv2_system){
        curved_motion, NULL, dissipates ? VARIABLE_COUNT : LOST, &stepper->problem};
    for (int i = 0; i < 2; i++) {
        stepper->drivers[i] =
            gsl_odeiv2_driver_alloc_y_new(&stepper->systems[i], step_type(solver), 1, tolerance, 0);
        if (!stepper->drivers[i]) {
            stepper_destroy(stepper);
            return NULL;
        }
        gsl_odeiv2_driver_set_nmax(stepper->drivers[i], MOST_STEPS);
    }
    return stepper;
}

void stepper_destroy(stepper *stepper) {
    for (int i = 0; stepper && i < 2; i++) {
        if (stepper->drivers[i]) {
            gsl_odeiv2_driver_free(stepper->drivers[i]);
        }
    }
    free(stepper);
}

// Most flights take a single step, and then the driver's bookkeeping would double the cost.
static bool try_one_step(const stepper *stepper, gsl_odeiv2_driver *driver, double y[]) {
    double errors[VARIABLE_COUNT] = {0};
    gsl_odeiv2_step_apply(driver->s, 0, 1, y, errors, NULL, NULL, driver->sys);
    bool is_within = true;
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        is_within &= fabs(errors[i]) <= stepper->tolerance;
    }
    return is_within;
}

// A power of two near the value, so that scaling by it is exact.
static double power_of_two_near(double value) {
    union {
        double number;
        uint64_t bits;
    } both = {value};
    both.bits &= 0x7ff0000000000000U;
    return both.number;
}

// The size of the forces that cancel each other. They leave their rounding errors behind, and no
// step, however short, would meet a tolerance below those.
static double cancelled_accel(const ball_state *ball) {
    if (active_wall_count(ball) < 2 || ball->flight.kind == FLIGHT_STEADY) {
        return 0;
    }
    double force = 0;
    for (int i = 0; i < active_wall_count(ball); i++) {
        force += ball->contacts->active_walls[i].force;
    }
    return greater(force / ball->mass - 2 * taxicab(ball->flight.accel), 0);
}

flight_point stepper_fly(workspace *workspace, const ball_state *ball, double ahead) {
    stepper *stepper = workspace->stepper;
    const flight *flight = &ball->flight;
    double cancelled = ahead * cancelled_accel(ball);
    double speed =
        power_of_two_near(taxicab(ball->velocity) + LEAST_SPEED * workspace->scene->speed +
                          ahead * (taxicab(flight->accel) + ahead * flight->jerk));
    double energy = ball->mass * speed * speed;
    if (cancelled > 0) {
        energy += ball->mass * cancelled * workspace->scene->speed;
        speed = power_of_two_near(speed + 4 * RATE_NOISE * cancelled / stepper->tolerance);
    }
    stepper->problem = (scaled_flight){workspace,
                                       ball,
                                       ahead,
                                       speed,
                                       energy,
                                       ahead / speed,
                                       ahead / energy,
                                       times(1 / speed, ball->velocity),
                                       times(ahead / speed, flight->accel),
                                       field_dissipates(&workspace->scene->field)};
    gsl_odeiv2_driver *driver = stepper->drivers[flight->kind != FLIGHT_STEADY];
    double once[VARIABLE_COUNT] = {0};
    if (!stepper->is_multistep && try_one_step(stepper, driver, once)) {
        return state_from(&stepper->problem, once);
    }
    // A multistep method starts at first order, where the error goes as the step squared.
    gsl_odeiv2_driver_reset_hstart(driver, stepper->is_multistep ? sqrt(stepper->tolerance) : 0.25);
    double t = 0;
    double y[VARIABLE_COUNT] = {0};
    workspace->stepper_failed |= gsl_odeiv2_driver_apply(driver, &t, 1, y) != GSL_SUCCESS;
    return state_from(&stepper->problem, y);
}
