// A batch of one ball on the general solver.
#include "base/error.h"
#include "solvers/batch/batch.h"
#include "solvers/flight/ball.h"

#include <stdlib.h>
#include <string.h>

enum { FLIGHTS_A_MOMENT = 128 };

typedef struct general_batch {
    batch base;
    const carom_scene *scene;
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
    const scene_ball *model = &self->scene->balls[0];
    self->ball = (ball_state){.position = start.position,
                              .velocity = start.velocity,
                              .time = instant_at(start.time),
                              .mass = model->mass,
                              .radius = model->radius,
                              .contacts = self->ball.contacts};
    self->reading_time = start.time;
    *workspace_counts(self->workspace) =
        (workspace_tally){.peak_kinetic = 0.5 * model->mass * dot(start.velocity, start.velocity)};
    base->has_failed[slot] = false;
    if (ball_start(self->workspace, &self->ball, &base->failure)) {
        ball_plan(self->workspace, &self->ball);
    } else {
        fail(base);
    }
}

static double advance(batch *base, orders *todo) {
    general_batch *self = (general_batch *)base;
    ball_state *ball = &self->ball;
    double until = todo->until[0];
    int stride = isinf(todo->flights[0]) ? FLIGHTS_A_MOMENT : 1;
    for (int flights = 0; !base->has_failed[0]; flights += stride) {
        bool is_early = HALTS_EARLY(todo->flights[0], ball->flight.duration, todo->shortest[0]);
        todo->is_early[0] = is_early;
        if (is_early) {
            self->reading_time = lesser(ball->time.high + 0.5 * ball->flight.duration, todo->end);
            break;
        }
        if (ball_reaches(ball, until)) {
            self->reading_time = until;
            break;
        }
        if (flights == FLIGHTS_A_MOMENT) {
            return ball->time.high;
        }
        if (!ball_run(self->workspace, ball, until, INT64_MAX, stride, &base->failure)) {
            fail(base);
        }
        todo->flights[0] -= stride;
    }
    return INFINITY;
}

static double time_into_flight(const general_batch *self) {
    return greater(instant_since(instant_at(self->reading_time), self->ball.time), 0);
}

static phase_point locate(batch *base, int slot) {
    (void)slot;
    general_batch *self = (general_batch *)base;
    flight_point state = ball_read(self->workspace, &self->ball, time_into_flight(self));
    return (phase_point){self->reading_time, state.position, state.velocity};
}

static account settle(batch *base, int slot) {
    (void)slot;
    general_batch *self = (general_batch *)base;
    const ball_state *ball = &self->ball;
    double ahead = time_into_flight(self);
    flight_point state = ball_read(self->workspace, ball, ahead);
    workspace_tally counts = *workspace_counts(self->workspace);
    double kinetic = 0.5 * ball->mass * dot(state.velocity, state.velocity);
    return (account){.energy = flight_energy(self->scene, 0, state.position, state.velocity) +
                               ball_wall_potential(self->workspace, ball, ahead, state.position),
                     .work = state.work,
                     .lost = ball->lost,
                     .peak_kinetic = greater(counts.peak_kinetic, kinetic),
                     .free_path = ball_free_path(ball, ahead),
                     .bounces = counts.bounces,
                     .crossings = counts.crossings};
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
        .base = {.slot_count = 1,
                 .place = place,
                 .advance = advance,
                 .locate = locate,
                 .settle = settle,
                 .destroy = destroy},
        .scene = plan->scene,
        .workspace = workspace_create(plan->scene, plan->solver, plan->observer, true, error),
    };
    if (!self->workspace) {
        free(self);
        return NULL;
    }
    return &self->base;
}
