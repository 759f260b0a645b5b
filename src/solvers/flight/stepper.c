#include "solvers/flight/stepper.h"

#include "solvers/flight/flight.h"
#include "solvers/flight/turning.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <stdlib.h>
#include <string.h>

// GSL sees the changes since the start of the flight, in the flight's own units: its duration, a
// speed and an energy. The tolerance then means the same in any units, and rounding is that of the
// change.
enum { X, Y, VX, VY, WORK, LOST, VARIABLE_COUNT };

enum { MOST_STEPS = 100000000 };

#define STEP_ANGLE 8.8 // for rk8pd, over the seventh root of the tolerance

typedef struct scaled_flight {
    workspace *workspace;
    const ball_state *ball;
    double duration, speed, energy;
    double per_accel, per_power; // factors into these units
    vec2 velocity, accel;        // at the start, in these units
} scaled_flight;

struct stepper {
    scaled_flight problem;
    double tolerance;
    double step_angle; // by which an oscillation turns in a step that is sure to be good enough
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
                          ball->work + problem->energy * y[WORK], 0};
}

// GSL sees LOST only if the field takes energy, and otherwise it stays 0.
static inline flight_point end_from(const scaled_flight *problem, const double y[]) {
    flight_point end = state_from(problem, y);
    end.lost = problem->energy * y[LOST];
    return end;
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
    if (problem->workspace->stepper->systems[1].dimension > LOST) {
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
    stepper->step_angle = STEP_ANGLE * pow(tolerance, 1.0 / 7);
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

// Most flights take one step or a few equal ones, and then the driver's bookkeeping would double
// the cost. Returns the share of the flight that such steps cover within the tolerance.
static ALWAYS_INLINE double take_equal_steps(const stepper *stepper, gsl_odeiv2_driver *driver,
                                             int count, double y[]) {
    for (int done = 0; done < count; done++) {
        double before[VARIABLE_COUNT];
        double errors[VARIABLE_COUNT] = {0};
        memcpy(before, y, sizeof before);
        gsl_odeiv2_step_apply(driver->s, (double)done / count, 1.0 / count, y, errors, NULL, NULL,
                              driver->sys);
        for (int i = 0; i < VARIABLE_COUNT; i++) {
            if (!(fabs(errors[i]) <= stepper->tolerance)) {
                memcpy(y, before, sizeof before);
                return (double)done / count;
            }
        }
    }
    return 1;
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

// About the work of a potential that changes with time, per unit mass. It can be far above the
// kinetic energy, as for a ball that friction holds.
static double driven_work(const workspace *workspace, const ball_state *ball, double ahead) {
    const force_field *field = &workspace->scene->field;
    double work = 0;
    for (int end = 0; end < 2 && !field_is_steady(field); end++) {
        double time = ball->time.high + end * ahead;
        work += ahead * fabs(potential_pull_at(field->potential, ball->position, time).power);
    }
    return work;
}

// A fractional power is not smooth at a wall's face, where GSL's estimate is a hundred times too
// low.
static bool is_in_rough_wall(const ball_state *ball) {
    bool is_rough = false;
    for (int i = 0; i < active_wall_count(ball); i++) {
        double exponent = ball->contacts->active_walls[i].exponent;
        is_rough |= exponent != (int)exponent;
    }
    return is_rough;
}

// Whether walls that spin steadily turn so little that one fixed step will do.
static bool barely_turns(const workspace *workspace, const ball_state *ball, double ahead) {
    bool holds = ball->flight.kind == FLIGHT_TURNING && takes(workspace, FAST_BRIEF);
    for (int i = 0; holds && i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        holds = !active->rocking && fabs(active->spin) * ahead <= 4 * BRIEF_SPAN;
    }
    return holds;
}

static flight_point integrate(workspace *workspace, const ball_state *ball, double ahead) {
    if (barely_turns(workspace, ball, ahead)) {
        return stepper_fly_briefly(workspace, ball, ahead);
    }
    stepper *stepper = workspace->stepper;
    const flight *flight = &ball->flight;
    double cancelled = ahead * cancelled_accel(ball);
    double speed =
        power_of_two_near(taxicab(ball->velocity) + LEAST_SPEED * workspace->scene->speed +
                          ahead * (taxicab(flight->accel) + ahead * flight->jerk));
    double energy = ball->mass * (speed * speed + driven_work(workspace, ball, ahead));
    double frequency = 0;
    if (flight->frequency > 0) {
        frequency = flight->frequency * workspace->scene->speed / workspace->scene->length;
        // The rounding of a place changes a stiff force too. The frequency is only a bound, so this
        // is capped, but not by a speed that dies away as the ball settles.
        cancelled += lesser(0.125 * ahead * frequency * frequency * taxicab(ball->position),
                            greater(16 * speed, workspace->scene->speed));
    }
    if (frequency > 0 && is_in_rough_wall(ball)) {
        speed *=
            power_of_two_near(lesser(greater(0x1p-7, 32 * DBL_EPSILON / stepper->tolerance), 1));
    }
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
                                       times(ahead / speed, flight->accel)};
    gsl_odeiv2_driver *driver = stepper->drivers[flight->kind != FLIGHT_STEADY];
    int steps = frequency > 0 ? 1 + (int)(frequency * ahead / stepper->step_angle) : 1;
    double y[VARIABLE_COUNT] = {0};
    // The commonest count is spelled out, so that the compiler drops the loop.
    double t = stepper->is_multistep ? 0
               : steps == 1          ? take_equal_steps(stepper, driver, 1, y)
                                     : take_equal_steps(stepper, driver, steps, y);
    if (t == 1) {
        return end_from(&stepper->problem, y);
    }
    // A multistep method starts at first order, where the error goes as the step squared.
    gsl_odeiv2_driver_reset_hstart(driver, stepper->is_multistep ? sqrt(stepper->tolerance)
                                           : steps > 1           ? 0.7 / steps
                                                                 : 0.25);
    workspace->stepper_failed |= gsl_odeiv2_driver_apply(driver, &t, 1, y) != GSL_SUCCESS;
    return end_from(&stepper->problem, y);
}

// A slide is checked at its end and then flown there, so the last state is kept.
flight_point stepper_fly(workspace *workspace, const ball_state *ball, double ahead) {
    if (constraint_count(ball) == 0) {
        return integrate(workspace, ball, ahead);
    }
    contacts *contacts = ball->contacts;
    if (!contacts->last.is_known || contacts->last.ahead != ahead) {
        contacts->last.state = integrate(workspace, ball, ahead);
        contacts->last.ahead = ahead;
        contacts->last.is_known = true;
    }
    return contacts->last.state;
}

void stepper_check_brief(const workspace *workspace, ball_state *ball) {
    flight *flight = &ball->flight;
    if ((flight->kind == FLIGHT_CURVED || flight->kind == FLIGHT_TURNING) &&
        constraint_count(ball) == 0 && !is_in_rough_wall(ball) && takes(workspace, FAST_BRIEF)) {
        // Friction turns a slow ball at the rate a / v, even while the forces are steady.
        double turn =
            flight->grip == GRIP_SLIDES ? workspace->scene->field.friction * flight->duration : 0;
        flight->kind = turn <= BRIEF_SPAN * taxicab(ball->velocity) ? FLIGHT_BRIEF : flight->kind;
    }
}

// Nystrom's fourth-order rule, for a force that may depend on the velocity.
flight_point stepper_fly_briefly(workspace *workspace, const ball_state *ball, double ahead) {
    vec2 velocity = ball->velocity;
    double half = 0.5 * ahead;
    load first = load_at(workspace, ball, 0, ball->position, velocity);
    vec2 midway = parabola(ball, first.accel, half).position;
    load second = load_at(workspace, ball, half, midway, add_times(velocity, half, first.accel));
    const force_field *field = &workspace->scene->field;
    load third =
        ball->cyclotron == 0 && !field_dissipates(field)
            ? second
            : load_at(workspace, ball, half, midway, add_times(velocity, half, second.accel));
    flight_point guess = parabola(ball, third.accel, ahead);
    load last = load_at(workspace, ball, ahead, guess.position, guess.velocity);
    vec2 middle = add(second.accel, third.accel);
    vec2 early = add(first.accel, middle);
    return (flight_point){
        parabola(ball, times(1.0 / 3, early), ahead).position,
        add_times(velocity, ahead / 6, add(early, add(middle, last.accel))),
        ball->work + ahead / 6 * (first.power + 2 * (second.power + third.power) + last.power),
        ahead / 6 * (first.loss + 2 * (second.loss + third.loss) + last.loss)};
}
