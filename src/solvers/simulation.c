// The public face of a run: it picks an engine, and keeps it within the walls' lifetime.
#include "solvers/simulation.h"

#include "physics/ledger.h"
#include "solvers/contact/relax.h"
#include "solvers/exponents.h"

#include <stdlib.h>

// How many of the scene's time scales ahead the walls are checked at once.
enum { LOOKAHEAD = 256 };

static const engine_type *engine_for(const carom_scene *scene) {
    if (scene->solver == SOLVER_RELAX) {
        return &relax_engine;
    }
    return scene_has_collisions(scene) ? &disc_engine : &flight_engine;
}

carom_simulation_options carom_default_simulation_options(void) {
    return (carom_simulation_options){0};
}

static void take_event(void *context, const carom_event *event) {
    carom_simulation *simulation = context;
    const carom_simulation_options *options = &simulation->options;
    collision_note *last = simulation->last_collisions;
    if (last && event->kind == CAROM_COLLIDE && last[event->ball].time != event->time) {
        last[event->ball] = (collision_note){event->time, event->incoming_velocity};
    }
    if (options->observer.on_event) {
        options->observer.on_event(options->observer.context, event);
    }
    if (options->keeps_events && list_reserve(simulation->events, 1)) {
        simulation->events.items[simulation->events.count++] = *event;
    } else if (options->keeps_events) {
        simulation->has_lost_events = simulation->control.is_stopping = true;
    }
    simulation->control.is_stopping |= options->stop_at >> event->kind & 1;
}

static void pass_flight(void *context, const carom_flight *flight) {
    const carom_observer *observer = &((carom_simulation *)context)->options.observer;
    observer->on_flight(observer->context, flight);
}

static bool pass_time(void *context, double time) {
    const carom_observer *observer = &((carom_simulation *)context)->options.observer;
    return !observer->keep_going || observer->keep_going(observer->context, time);
}

// All but the engine. `original` is NULL but for a clone.
static carom_simulation *allocate(const carom_scene *scene, const carom_simulation *original,
                                  const carom_simulation_options *given, carom_error *error) {
    carom_simulation *simulation = calloc(1, sizeof *simulation);
    if (!simulation) {
        out_of_memory(error);
        return NULL;
    }
    carom_simulation_options options = given ? *given : carom_default_simulation_options();
    bool notes_collisions = options.collision_limit > 0 && scene->ball_count <= CAROM_FEW_BALLS;
    bool has_events =
        notes_collisions || options.observer.on_event || options.keeps_events || options.stop_at;
    *simulation = (carom_simulation){
        .scene = scene,
        .options = options,
        .control = {.observer = {simulation, has_events ? take_event : NULL,
                                 options.observer.on_flight ? pass_flight : NULL, pass_time},
                    .bounce_limit = options.bounce_limit,
                    .collision_limit = options.collision_limit,
                    .stops_at_events = options.stop_at != 0,
                    .exponent_count = exponent_count_for(options.lyapunov, options.spectrum)},
        .type = engine_for(scene),
        .kinematics = kinematics_create(scene->world, error),
        .now = scene->start,
        .checked_until = scene->start,
        .lifetime = INFINITY,
        .last_collisions =
            notes_collisions ? calloc(scene->ball_count, sizeof(collision_note)) : NULL,
        .groups = calloc(scene->label_count + 1, sizeof(carom_group)),
        .bins = calloc((size_t)scene->compartments.count + 1, sizeof(int64_t))};
    for (size_t i = 0; simulation->last_collisions && i < scene->ball_count; i++) {
        simulation->last_collisions[i] = original && original->last_collisions
                                             ? original->last_collisions[i]
                                             : (collision_note){.time = NAN};
    }
    size_t labels = scene->surfaces.labels.count;
    simulation->surfaces = labels ? calloc(labels, sizeof(carom_surface)) : NULL;
    simulation->control.labels = labels ? calloc(labels, sizeof(label_tally)) : NULL;
    bool has_memory = simulation->bins && simulation->groups &&
                      (simulation->last_collisions || !notes_collisions) &&
                      release_open(simulation, original) &&
                      (!labels || (simulation->surfaces && simulation->control.labels));
    if (!simulation->kinematics || !(has_memory || out_of_memory(error))) {
        carom_simulation_destroy(simulation);
        return NULL;
    }
    return simulation;
}

carom_simulation *carom_simulation_create(const carom_scene *scene,
                                          const carom_simulation_options *options,
                                          carom_error *error) {
    carom_simulation *simulation =
        is_given(scene, "scene", error) ? allocate(scene, NULL, options, error) : NULL;
    if (simulation && (simulation->control.exponent_count == 0 || exponents_check(scene, error))) {
        simulation->engine = simulation->type->create(scene, &simulation->control, error);
    }
    if (!simulation || !simulation->engine) {
        carom_simulation_destroy(simulation);
        return NULL;
    }
    simulation->first = carom_simulation_summary(simulation);
    if (!release_due_balls(simulation, error)) {
        carom_simulation_destroy(simulation);
        return NULL;
    }
    return simulation;
}

carom_simulation *carom_simulation_clone(const carom_simulation *simulation,
                                         const carom_simulation_options *options,
                                         carom_error *error) {
    carom_simulation *copy = is_given(simulation, "simulation", error)
                                 ? allocate(simulation->scene, simulation, options, error)
                                 : NULL;
    if (copy) {
        copy->engine = copy->type->clone(simulation->engine, &copy->control, error);
    }
    if (!copy || !copy->engine) {
        carom_simulation_destroy(copy);
        return NULL;
    }
    for (size_t i = 0; i < copy->scene->surfaces.labels.count; i++) {
        copy->control.labels[i] = simulation->control.labels[i];
    }
    copy->now = simulation->now;
    copy->checked_until = simulation->checked_until;
    copy->lifetime = simulation->lifetime;
    copy->ending = simulation->ending;
    copy->first = simulation->first;
    copy->energy_set = simulation->energy_set;
    copy->energy_released = simulation->energy_released;
    copy->jacobi_set = simulation->jacobi_set;
    return copy;
}

void carom_simulation_destroy(carom_simulation *simulation) {
    if (!simulation) {
        return;
    }
    if (simulation->engine) {
        simulation->type->destroy(simulation->engine);
    }
    kinematics_destroy(simulation->kinematics);
    free(simulation->events.items);
    free(simulation->bins);
    free(simulation->groups);
    free(simulation->queues.items);
    free(simulation->last_collisions);
    free(simulation->surfaces);
    free(simulation->control.labels);
    free(simulation);
}

// The time up to which the walls are known to be sound, which is past `now` if they last.
static double sound_until(carom_simulation *simulation, double wanted) {
    const world *world = simulation->scene->world;
    if (!world_moves(world)) {
        return INFINITY;
    }
    if (isinf(simulation->lifetime) && simulation->checked_until <= simulation->now) {
        double from = simulation->checked_until;
        double step = world->plan.time_scale;
        // Only formulas cost time to check, so without them the look ahead doubles.
        simulation->checked_until =
            world->plan.function_count > 0 || simulation->scene->curves.formulas
                ? lesser(from + LOOKAHEAD * step, wanted + step)
                : 2 * from + LOOKAHEAD * step;
        simulation->lifetime = kinematics_lifetime(simulation->kinematics,
                                                   simulation->checked_until, &simulation->ending);
    }
    return lesser(simulation->lifetime, simulation->checked_until);
}

bool carom_simulation_advance(carom_simulation *simulation, double time, carom_error *error) {
    if (!is_given(simulation, "simulation", error)) {
        return false;
    }
    if (!isfinite(time) || time < simulation->now) {
        return report(error, CAROM_BAD_INPUT, "cannot advance from t = %g to t = %g",
                      simulation->now, time);
    }
    simulation->events.count = 0;
    simulation->has_lost_events = simulation->control.is_stopping = false;
    while (simulation->now < time) {
        double until =
            lesser(lesser(time, sound_until(simulation, time)), next_release(simulation));
        if (simulation->now >= simulation->lifetime) {
            return report(error, simulation->ending.status, "%s", simulation->ending.message);
        }
        carom_error trouble;
        if (!simulation->type->advance(simulation->engine, until, &simulation->now, &trouble)) {
            if (trouble.status != CAROM_INTERRUPTED) {
                simulation->lifetime = simulation->now;
                simulation->ending = trouble;
            }
            return report(error, trouble.status, "%s", trouble.message);
        }
        if (!release_due_balls(simulation, error)) {
            return false;
        }
        if (simulation->now < until || simulation->control.is_stopping) {
            break; // a limit or a stop
        }
        if (until < time && !run_may_go_on(&simulation->control, until, error)) {
            return false;
        }
    }
    return !simulation->has_lost_events || out_of_memory(error);
}

const carom_event *carom_simulation_events(const carom_simulation *simulation, size_t *count) {
    *count = simulation ? simulation->events.count : 0;
    return simulation ? simulation->events.items : NULL;
}

double carom_simulation_time(const carom_simulation *simulation) {
    return simulation ? simulation->now : NAN;
}

void carom_simulation_states(carom_simulation *simulation, carom_vec2 *positions,
                             carom_vec2 *velocities, double *energies) {
    for (size_t i = 0; simulation && i < simulation->scene->ball_count; i++) {
        carom_ball ball = carom_simulation_ball(simulation, i);
        *(positions ? &positions[i] : &ball.position) = ball.position;
        *(velocities ? &velocities[i] : &ball.velocity) = ball.velocity;
        *(energies ? &energies[i] : &ball.energy) = ball.energy;
    }
}

const carom_scene *carom_simulation_scene(const carom_simulation *simulation) {
    return simulation ? simulation->scene : NULL;
}

static bool check_place(carom_simulation *simulation, size_t ball, vec2 position,
                        carom_error *error) {
    const carom_scene *scene = simulation->scene;
    double radius = scene->balls[ball].radius;
    int shape = kinematics_blocker(simulation->kinematics, simulation->now, position, radius, true);
    if (shape >= 0) {
        return report(error, CAROM_BAD_INPUT, "%s: at (%g, %g), ball %zu would be behind a mirror",
                      scene->shapes[shape].origin, position.x, position.y, ball);
    }
    for (size_t i = 0; scene_has_collisions(scene) && i < scene->ball_count; i++) {
        carom_ball other = carom_simulation_ball(simulation, i);
        double gap = norm(nearest_image(&scene->surfaces.cell, sub(position, other.position))) -
                     radius - other.radius;
        if (i != ball && other.is_in_play && gap < -scene->world->length_tolerance) {
            return report(error, CAROM_BAD_INPUT, "at (%g, %g), ball %zu would overlap ball %zu",
                          position.x, position.y, ball, i);
        }
    }
    return true;
}

bool simulation_place_ball(carom_simulation *simulation, size_t ball, vec2 position, vec2 velocity,
                           double *entry, carom_error *error) {
    const carom_scene *scene = simulation->scene;
    carom_ball before = carom_simulation_ball(simulation, ball);
    if (!simulation->type->set_state(simulation->engine, ball, position, velocity,
                                     &simulation->ending)) {
        simulation->lifetime = simulation->now;
        return report(error, simulation->ending.status, "%s", simulation->ending.message);
    }
    carom_ball after = carom_simulation_ball(simulation, ball);
    *entry += after.energy - before.energy;
    simulation->jacobi_set += jacobi_of(scene, ball, after) - jacobi_of(scene, ball, before);
    return true;
}

bool carom_simulation_set_ball(carom_simulation *simulation, size_t ball, carom_vec2 position,
                               carom_vec2 velocity, carom_error *error) {
    if (!is_given(simulation, "simulation", error)) {
        return false;
    }
    const carom_scene *scene = simulation->scene;
    if (ball >= scene->ball_count) {
        return report(error, CAROM_BAD_INPUT, "there is no ball %zu", ball);
    }
    if (!isfinite(dot(position, position) + ball_energy(&scene->field, scene->balls[ball].mass,
                                                        position, velocity, simulation->now))) {
        return report(error, CAROM_BAD_INPUT, "the state of ball %zu must be finite", ball);
    }
    if (simulation->now >= simulation->lifetime) {
        return report(error, simulation->ending.status, "%s", simulation->ending.message);
    }
    carom_ball before = carom_simulation_ball(simulation, ball);
    if (!before.is_in_play) {
        return report(error, CAROM_BAD_INPUT, "ball %zu is out of play", ball);
    }
    bool stays = position.x == before.position.x && position.y == before.position.y;
    if (!stays && !check_place(simulation, ball, position, error)) {
        return false;
    }
    return simulation_place_ball(simulation, ball, position, velocity, &simulation->energy_set,
                                 error);
}

carom_flight carom_simulation_flight(carom_simulation *simulation, size_t ball) {
    if (!simulation || ball >= simulation->scene->ball_count) {
        return (carom_flight){.ball = -1};
    }
    return simulation->type->flight(simulation->engine, ball);
}

carom_exponents carom_simulation_exponents(carom_simulation *simulation, size_t ball) {
    if (!simulation || ball >= simulation->scene->ball_count || !simulation->type->exponents) {
        return no_exponents();
    }
    return simulation->type->exponents(simulation->engine, ball);
}

void carom_simulation_set_relaxation(carom_simulation *simulation, int passes) {
    if (simulation && simulation->type->set_relaxation && passes > 0) {
        simulation->type->set_relaxation(simulation->engine, passes);
    }
}
