// The engine for balls that collide. Their impacts are events until some stay in contact. The run
// then goes to the contact solver, and comes back once the balls are free.
#include "solvers/contact/relax.h"
#include "solvers/discs/system.h"

#include <stdlib.h>

typedef struct disc_run {
    const carom_scene *scene;
    const run_control *control;
    const engine_type *type; // of the solver that has the balls
    void *solver;
    int passes;
    int64_t calm_steps;
    double changed, last_spell; // when the solver last changed, and how long the one before had run
} disc_run;

static void destroy(void *engine) {
    disc_run *run = engine;
    run->type->destroy(run->solver);
    free(run);
}

static disc_run *keep_run(disc_run model, carom_error *error) {
    disc_run *run = model.solver ? malloc(sizeof *run) : NULL;
    if (run) {
        *run = model;
    } else if (model.solver) {
        model.type->destroy(model.solver);
        out_of_memory(error);
    }
    return run;
}

// Where contacts come and go, the contact solver waits ever longer before it lets go.
static void *start_contact_solver(disc_run *run, handover from, carom_error *error) {
    bool is_back_soon = from.time.high - run->changed < run->last_spell;
    run->calm_steps = is_back_soon ? 2 * run->calm_steps : CALM_STEPS;
    from.calm_steps = run->calm_steps;
    void *solver = relax_take_over(run->scene, run->control, &from, error);
    if (solver) {
        relax_engine.set_relaxation(solver, run->passes);
    }
    return solver;
}

static void *create(const carom_scene *scene, const run_control *control, carom_error *error) {
    disc_run run = {.scene = scene,
                    .control = control,
                    .type = scene->starts_pressed ? &relax_engine : &event_engine,
                    .passes = scene->relaxation,
                    .changed = scene->start};
    run.solver =
        scene->starts_pressed
            ? start_contact_solver(&run, (handover){.time = instant_at(scene->start)}, error)
            : event_engine.create(scene, control, error);
    return keep_run(run, error);
}

static void *clone_run(const void *engine, const run_control *control, carom_error *error) {
    disc_run copy = *(const disc_run *)engine;
    copy.control = control;
    copy.solver = copy.type->clone(copy.solver, control, error);
    return keep_run(copy, error);
}

static bool change_solver(disc_run *run, instant time, carom_error *error) {
    ball_reading *balls = malloc(run->scene->ball_count * sizeof *balls);
    if (!balls) {
        return out_of_memory(error);
    }
    for (size_t i = 0; i < run->scene->ball_count; i++) {
        balls[i] = run->type->read(run->solver, i);
    }
    handover from = {.time = time, .balls = balls, .totals = run->type->totals(run->solver)};
    bool had_events = run->type == &event_engine;
    void *next = had_events ? start_contact_solver(run, from, error)
                            : system_take_over(run->scene, run->control, &from, error);
    free(balls);
    if (!next) {
        return false;
    }
    run->type->destroy(run->solver);
    run->type = had_events ? &relax_engine : &event_engine;
    run->solver = next;
    run->last_spell = time.high - run->changed;
    run->changed = time.high;
    return true;
}

static bool advance(void *engine, double until, double *now, carom_error *error) {
    disc_run *run = engine;
    while (run->type->advance(run->solver, until, now, error)) {
        instant time;
        if (!(run->type == &event_engine ? system_has_let_go(run->solver, &time)
                                         : relax_has_let_go(run->solver, &time))) {
            return true;
        }
        if (!change_solver(run, time, error) || !run_may_go_on(run->control, *now, error)) {
            return false;
        }
    }
    return false;
}

static ball_reading read_ball(void *engine, size_t ball) {
    const disc_run *run = engine;
    return run->type->read(run->solver, ball);
}

static bool set_state(void *engine, size_t ball, vec2 position, vec2 velocity, carom_error *error) {
    const disc_run *run = engine;
    return run->type->set_state(run->solver, ball, position, velocity, error);
}

static size_t list_near(void *engine, vec2 place, double radius, const int **balls) {
    const disc_run *run = engine;
    return run->type->list_near(run->solver, place, radius, balls);
}

static carom_flight read_flight(void *engine, size_t ball) {
    const disc_run *run = engine;
    return run->type->flight(run->solver, ball);
}

static engine_totals totals(void *engine) {
    const disc_run *run = engine;
    return run->type->totals(run->solver);
}

static void set_relaxation(void *engine, int passes) {
    disc_run *run = engine;
    run->passes = passes;
    if (run->type->set_relaxation) {
        run->type->set_relaxation(run->solver, passes);
    }
}

const engine_type disc_engine = {.create = create,
                                 .clone = clone_run,
                                 .destroy = destroy,
                                 .advance = advance,
                                 .read = read_ball,
                                 .set_state = set_state,
                                 .list_near = list_near,
                                 .flight = read_flight,
                                 .totals = totals,
                                 .set_relaxation = set_relaxation};
