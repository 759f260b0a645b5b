// A fleet of one ball on the general solver.
#include "base/error.h"
#include "solvers/flight/ball.h"
#include "solvers/batch/batch.h"

#include <stdlib.h>
#include <string.h>

enum { LEGS_A_MOMENT = 128 };

typedef struct general_fleet {
    fleet base;
    const carom_scene *scene;
    pilot *pilot;
    mover ball;
    double reading_time;
} general_fleet;

// The solver calls its one ball "ball 0", which would read as a member's number.
static void fail(fleet *base) {
    static const char name[] = "ball 0";
    carom_error cause = base->failure;
    const char *named = strstr(cause.message, name);
    if (named) {
        set_error(&base->failure, cause.status, "%.*sthe ball%s", (int)(named - cause.message),
                  cause.message, named + strlen(name));
    }
    base->has_failed[0] = true;
}

static void place(fleet *base, int slot, phase_point start) {
    general_fleet *self = (general_fleet *)base;
    const scene_ball *model = &self->scene->balls[0];
    self->ball = (mover){.position = start.position,
                         .velocity = start.velocity,
                         .time = instant_at(start.time),
                         .mass = model->mass,
                         .radius = model->radius,
                         .contacts = self->ball.contacts};
    self->reading_time = start.time;
    *pilot_counts(self->pilot) =
        (pilot_tally){.peak_kinetic = 0.5 * model->mass * dot(start.velocity, start.velocity)};
    base->has_failed[slot] = false;
    if (mover_start(self->pilot, &self->ball, &base->failure)) {
        mover_plan(self->pilot, &self->ball);
    } else {
        fail(base);
    }
}

static double advance(fleet *base, orders *todo) {
    general_fleet *self = (general_fleet *)base;
    mover *ball = &self->ball;
    double until = todo->until[0];
    int stride = isinf(todo->legs[0]) ? LEGS_A_MOMENT : 1;
    for (int legs = 0; !base->has_failed[0]; legs += stride) {
        bool is_early = HALTS_EARLY(todo->legs[0], ball->leg.duration, todo->shortest[0]);
        todo->is_early[0] = is_early;
        if (is_early) {
            self->reading_time = lesser(ball->time.high + 0.5 * ball->leg.duration, todo->end);
            break;
        }
        if (mover_reaches(ball, until)) {
            self->reading_time = until;
            break;
        }
        if (legs == LEGS_A_MOMENT) {
            return ball->time.high;
        }
        if (!mover_run(self->pilot, ball, until, INT64_MAX, stride, &base->failure)) {
            fail(base);
        }
        todo->legs[0] -= stride;
    }
    return INFINITY;
}

static double time_into_leg(const general_fleet *self) {
    return greater(instant_since(instant_at(self->reading_time), self->ball.time), 0);
}

static phase_point locate(fleet *base, int slot) {
    (void)slot;
    general_fleet *self = (general_fleet *)base;
    mover_state state = mover_read(self->pilot, &self->ball, time_into_leg(self));
    return (phase_point){self->reading_time, state.position, state.velocity};
}

static account settle(fleet *base, int slot) {
    (void)slot;
    general_fleet *self = (general_fleet *)base;
    const mover *ball = &self->ball;
    double ahead = time_into_leg(self);
    mover_state state = mover_read(self->pilot, ball, ahead);
    pilot_tally counts = *pilot_counts(self->pilot);
    double kinetic = 0.5 * ball->mass * dot(state.velocity, state.velocity);
    return (account){.energy = flight_energy(self->scene, 0, state.position, state.velocity) +
                               mover_wall_potential(self->pilot, ball, ahead, state.position),
                     .work = state.work,
                     .lost = ball->lost,
                     .peak_kinetic = greater(counts.peak_kinetic, kinetic),
                     .free_path = mover_free_path(ball, ahead),
                     .bounces = counts.bounces,
                     .crossings = counts.crossings};
}

static void destroy(fleet *base) {
    general_fleet *self = (general_fleet *)base;
    mover_release(&self->ball);
    pilot_destroy(self->pilot);
    free(self);
}

fleet *general_fleet_create(const fleet_plan *plan, carom_error *error) {
    general_fleet *self = malloc(sizeof *self);
    if (!self) {
        out_of_memory(error);
        return NULL;
    }
    *self = (general_fleet){
        .base = {.slot_count = 1,
                 .place = place,
                 .advance = advance,
                 .locate = locate,
                 .settle = settle,
                 .destroy = destroy},
        .scene = plan->scene,
        .pilot = pilot_create(plan->scene, plan->solver, plan->observer, true, error),
    };
    if (!self->pilot) {
        free(self);
        return NULL;
    }
    return &self->base;
}
