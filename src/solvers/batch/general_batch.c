// A batch of one ball on the general solver.
#include "base/error.h"
#include "solvers/batch/batch.h"
#include "solvers/flight/tangents.h"

#include <stdlib.h>
#include <string.h>

enum { FLIGHTS_BETWEEN_POLLS = 128 };

typedef struct general_batch {
    batch base;
    workspace *workspace;
    ball_state ball;
    double reading_time;
} general_batch;

// The solver calls its one ball "ball 0", which would read as a member's number.
static void fail(batch *base) {
    static const char name[] = "ball 0";
    carom_error cause = base->failure;
    const char *named = strstr(cause.message, name);
    if (named) {
        set_error(&base->failure, cause.status, "%.*sthe ball%s", (int)(named - cause.message),
                  cause.message, named + strlen(name));
    }
    base->has_failed[0] = true;
}

static void place(batch *base, int slot, phase_point start) {
    general_batch *self = (general_batch *)base;
    const scene_ball *model = &base->plan.scene->balls[0];
    self->ball = (ball_state){.position = start.position,
                              .velocity = start.velocity,
                              .time = instant_at(start.time),
                              .mass = model->mass,
                              .radius = model->radius,
                              .contacts = self->ball.contacts,
                              .surfaces = self->ball.surfaces,
                              .tangents = self->ball.tangents};
    self->reading_time = start.time;
    *workspace_counts(self->workspace) =
        (workspace_tally){.peak_kinetic = kinetic_energy(model->mass, start.velocity)};
    base->has_failed[slot] = false;
    const batch_plan *plan = &base->plan;
    surface_state fresh = {.chance = ball_stream(plan->scene, base->members[slot])};
    ball_reading unused = {.surfaces =
                               surfaces_only_reflect(&plan->scene->surfaces) ? NULL : &fresh};
    if (ball_resume(&self->ball, &unused, &base->failure) &&
        ball_start(self->workspace, &self->ball, &base->failure) &&
        (plan->exponent_count == 0 ||
         ball_measure_exponents(plan->scene, &self->ball, plan->exponent_count, plan->duration,
                                surfaces_include(&plan->scene->surfaces, SURFACE_ABSORB),
                                &base->failure))) {
        ball_plan(self->workspace, &self->ball);
    } else {
        fail(base);
    }
}

static double advance(batch *base) {
    general_batch *self = (general_batch *)base;
    double until = self->reading_time = base->until[0];
    if (!base->has_failed[0] && !ball_run(self->workspace, &self->ball, until, INT64_MAX,
                                          FLIGHTS_BETWEEN_POLLS, &base->failure)) {
        fail(base);
    }
    return base->has_failed[0] || ball_reaches(&self->ball, until) ? INFINITY
                                                                   : self->ball.time.high;
}

static double time_into_flight(const general_batch *self) {
    return ball_flown(&self->ball, instant_at(self->reading_time));
}

static phase_point locate(batch *base, int slot) {
    (void)slot;
    general_batch *self = (general_batch *)base;
    if (self->ball.is_out) {
        const surface_state *ended = self->ball.surfaces;
        return (phase_point){ended->exit.time, self->ball.position, ended->exit.velocity};
    }
    flight_point state = ball_read(self->workspace, &self->ball, time_into_flight(self));
    return (phase_point){self->reading_time, state.position, state.velocity};
}

static ball_totals totals(batch *base, int slot) {
    (void)slot;
    general_batch *self = (general_batch *)base;
    const ball_state *ball = &self->ball;
    ball_reading now = ball_reading_at(self->workspace, ball, instant_at(self->reading_time));
    workspace_tally counts = *workspace_counts(self->workspace);
    double energy = ball_energy(&base->plan.scene->field, ball->mass, now.position, now.velocity,
                                self->reading_time);
    const surface_state *state = ball->surfaces ? ball->surfaces : &(surface_state){0};
    return (ball_totals){
        .energy = ball->is_out ? state->exit.energy : energy + now.wall_potential,
        .heat = state->heat,
        .wrapped = state->wrapped,
        .exit = state->exit.wall,
        .work = now.work,
        .lost = now.lost,
        .peak_kinetic = greater(counts.peak_kinetic, kinetic_energy(ball->mass, now.velocity)),
        .free_path = ball_free_path(self->workspace, ball, time_into_flight(self),
                                    &(flight_point){now.position, now.velocity, 0, 0}),
        .bounces = counts.bounces,
        .crossings = counts.crossings};
}

static carom_exponents exponents(batch *base, int slot) {
    (void)slot;
    general_batch *self = (general_batch *)base;
    return ball_exponents(self->workspace, &self->ball, time_into_flight(self));
}

static void destroy(batch *base) {
    general_batch *self = (general_batch *)base;
    ball_release(&self->ball);
    workspace_destroy(self->workspace);
    free(self);
}

batch *general_batch_create(const batch_plan *plan, carom_error *error) {
    general_batch *self = malloc(sizeof *self);
    if (!self) {
        out_of_memory(error);
        return NULL;
    }
    *self = (general_batch){
        .base = {.plan = *plan,
                 .slot_count = 1,
                 .place = place,
                 .advance = advance,
                 .locate = locate,
                 .totals = totals,
                 .exponents = exponents,
                 .destroy = destroy},
        .workspace = workspace_create(plan->scene, plan->solver, plan->observer, true, error),
    };
    if (!self->workspace) {
        free(self);
        return NULL;
    }
    return &self->base;
}
