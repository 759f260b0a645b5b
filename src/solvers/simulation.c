// The public face of a run: it picks an engine, keeps it within the walls' lifetime, and sums up.
#include "base/error.h"
#include "base/list.h"
#include "geometry/kinematics.h"
#include "physics/ledger.h"
#include "physics/refraction.h"
#include "solvers/contact/relax.h"
#include "solvers/engine.h"
#include "solvers/exponents.h"

#include <stdlib.h>

// How many of the scene's time scales ahead the walls are checked at once.
enum { LOOKAHEAD = 256 };

struct carom_simulation {
    const carom_scene *scene;
    carom_simulation_options options;
    run_control control;
    LIST_OF(carom_event) events;
    bool has_lost_events;
    const engine_type *type;
    void *engine;
    kinematics *kinematics;
    double now;
    double checked_until;
    double lifetime;
    carom_error ending; // why the run cannot go past `lifetime`
    carom_summary first;
    double energy_set, jacobi_set; // by carom_simulation_set_ball
    int64_t *bins;
    carom_surface *surfaces;
};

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

// All but the engine.
static carom_simulation *allocate(const carom_scene *scene, const carom_simulation_options *given,
                                  carom_error *error) {
    carom_simulation *simulation = calloc(1, sizeof *simulation);
    if (!simulation) {
        out_of_memory(error);
        return NULL;
    }
    carom_simulation_options options = given ? *given : carom_default_simulation_options();
    bool has_events = options.observer.on_event || options.keeps_events || options.stop_at;
    *simulation = (carom_simulation){
        .scene = scene,
        .options = options,
        .control = {.observer = {simulation, has_events ? take_event : NULL,
                                 options.observer.on_flight ? pass_flight : NULL, pass_time},
                    .bounce_limit = options.bounce_limit,
                    .collision_limit = options.collision_limit,
                    .threads = options.threads,
                    .stops_at_events = options.stop_at != 0,
                    .exponent_count = exponent_count_for(options.lyapunov, options.spectrum)},
        .type = engine_for(scene),
        .kinematics = kinematics_create(scene->world, error),
        .lifetime = INFINITY,
        .bins = calloc((size_t)scene->compartments.count + 1, sizeof(int64_t))};
    size_t labels = scene->surfaces.labels.count;
    simulation->surfaces = labels ? calloc(labels, sizeof(carom_surface)) : NULL;
    simulation->control.labels = labels ? calloc(labels, sizeof(label_tally)) : NULL;
    bool has_memory =
        simulation->bins && (!labels || (simulation->surfaces && simulation->control.labels));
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
        is_given(scene, "scene", error) ? allocate(scene, options, error) : NULL;
    if (simulation && (simulation->control.exponent_count == 0 || exponents_check(scene, error))) {
        simulation->engine = simulation->type->create(scene, &simulation->control, error);
    }
    if (!simulation || !simulation->engine) {
        carom_simulation_destroy(simulation);
        return NULL;
    }
    simulation->first = carom_simulation_summary(simulation);
    return simulation;
}

carom_simulation *carom_simulation_clone(const carom_simulation *simulation,
                                         const carom_simulation_options *options,
                                         carom_error *error) {
    carom_simulation *copy = is_given(simulation, "simulation", error)
                                 ? allocate(simulation->scene, options, error)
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
        // Only functions cost time to check, so without them the look ahead doubles.
        simulation->checked_until = world->plan.function_count > 0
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
        double until = lesser(time, sound_until(simulation, time));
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

static carom_ball describe_ball(const carom_simulation *simulation, size_t index,
                                const ball_reading *reading) {
    const carom_scene *scene = simulation->scene;
    const scene_ball *ball = &scene->balls[index];
    carom_ball described = {.label = ball->label,
                            .exit_time = NAN,
                            .unwrapped = reading->position,
                            .is_in_play = !reading->is_out,
                            .position = reading->position,
                            .velocity = reading->velocity,
                            .mass = ball->mass,
                            .radius = ball->radius,
                            .energy = ball_energy(&scene->field, ball->mass, reading->position,
                                                  reading->velocity, simulation->now) +
                                      reading->wall_potential};
    const surface_state *state = reading->surfaces;
    if (state) {
        described.unwrapped = sub(reading->position, state->wrapped);
        described.energy +=
            kinetic_energy(mass_in_glass(ball->mass, state->index) - ball->mass, reading->velocity);
    }
    if (state && state->exit.wall) {
        described.velocity = state->exit.velocity;
        described.energy = state->exit.energy;
        described.exit_time = state->exit.time;
        described.exit = label_of(scene, state->exit.wall);
    }
    return described;
}

carom_ball carom_simulation_ball(carom_simulation *simulation, size_t ball) {
    if (!simulation || ball >= simulation->scene->ball_count) {
        return (carom_ball){NULL, {NAN, NAN}, {NAN, NAN}, NAN,        NAN,
                            NAN,  NAN,        NULL,       {NAN, NAN}, false};
    }
    ball_reading reading = simulation->type->read(simulation->engine, ball);
    return describe_ball(simulation, ball, &reading);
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
                      shape_name(&scene->shapes[shape]), position.x, position.y, ball);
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

// E - wL, about the pivot.
static double jacobi_of(const carom_scene *scene, size_t index, carom_ball ball) {
    const world *world = scene->world;
    vec2 arm = sub(ball.position, world->pivot);
    double cyclotron =
        cyclotron_frequency(scene->field.magnetic, scene->balls[index].charge, ball.mass);
    return jacobi_integral(
        ball.energy, world->spin,
        ball.mass * (cross(arm, ball.velocity) + magnetic_angular_momentum(cyclotron, arm)));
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
    if (!simulation->type->set_state(simulation->engine, ball, position, velocity,
                                     &simulation->ending)) {
        simulation->lifetime = simulation->now;
        return report(error, simulation->ending.status, "%s", simulation->ending.message);
    }
    carom_ball after = carom_simulation_ball(simulation, ball);
    simulation->energy_set += after.energy - before.energy;
    simulation->jacobi_set += jacobi_of(scene, ball, after) - jacobi_of(scene, ball, before);
    return true;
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

// False if there are compartments, and the ball is in none.
static bool count_in_bin(const compartments *row, vec2 position, int64_t *bins) {
    if (row->count > 0 && position.x >= row->from && position.x <= row->to &&
        position.y >= row->floor && position.y <= row->floor + row->height) {
        double place = (position.x - row->from) / (row->to - row->from) * row->count;
        bins[(int)lesser(place, row->count - 1)]++;
        return true;
    }
    return row->count == 0;
}

// Fills in everything that is a sum over the balls.
static void sum_balls(carom_simulation *simulation, carom_summary *summary) {
    const carom_scene *scene = simulation->scene;
    long double jacobi = 0;
    long double energy = 0; // a million balls must not add rounding of their own to the drift
    long double absorbed = 0;
    double scatter = 0;
    for (size_t i = 0; i < scene->ball_count; i++) {
        ball_reading reading = simulation->type->read(simulation->engine, i);
        carom_ball ball = describe_ball(simulation, i, &reading);
        const surface_state *state = reading.surfaces;
        vec2 momentum = times(mass_in_glass(ball.mass, state ? state->index : 1), reading.velocity);
        energy += ball.is_in_play ? ball.energy : 0;
        summary->energy.heat += state ? state->heat : 0;
        summary->absorbed += !isnan(ball.exit_time);
        absorbed += isnan(ball.exit_time) ? 0 : ball.energy;
        jacobi += scene->has_jacobi ? jacobi_of(scene, i, ball) : 0;
        summary->energy.kinetic += 0.5 * dot(momentum, ball.velocity);
        summary->energy.work += reading.work;
        summary->energy.lost += reading.lost;
        summary->momentum = add(summary->momentum, momentum);
        summary->angular_momentum += cross(ball.position, momentum);
        double surprise = ball.position.x - summary->mean_x; // Welford's method
        summary->mean_x += surprise / (double)(i + 1);
        scatter += surprise * (ball.position.x - summary->mean_x);
        summary->outside_bins +=
            !count_in_bin(&scene->compartments, ball.position, simulation->bins);
    }
    summary->energy.end = (double)energy;
    summary->energy.absorbed = (double)absorbed;
    summary->jacobi_end = (double)jacobi;
    summary->std_x = sqrt(scatter / (double)scene->ball_count);
}

static void sum_surfaces(carom_simulation *simulation, carom_summary *summary) {
    const carom_scene *scene = simulation->scene;
    summary->is_periodic = scene_is_periodic(scene);
    summary->surface_count = scene->surfaces.labels.count;
    summary->surfaces = simulation->surfaces;
    for (size_t i = 0; i < summary->surface_count; i++) {
        const label_tally *tally = &simulation->control.labels[i];
        simulation->surfaces[i] =
            (carom_surface){scene->surfaces.labels.items[i], tally->hits, tally->passed,
                            tally->absorbed, impulse_of(tally, scene)};
    }
}

carom_summary carom_simulation_summary(carom_simulation *simulation) {
    if (!simulation) {
        return (carom_summary){.time = NAN, .solver = "", .method = ""};
    }
    const carom_scene *scene = simulation->scene;
    engine_totals totals = simulation->type->totals(simulation->engine);
    carom_summary summary = {.time = simulation->now,
                             .bounces = totals.bounces,
                             .crossings = totals.crossings,
                             .collisions = totals.collisions,
                             .bin_count = (size_t)scene->compartments.count,
                             .bins = simulation->bins,
                             .steps = totals.steps,
                             .step_length = totals.step_length,
                             .worst_overlap = totals.worst_overlap,
                             .mean_overlap = totals.mean_overlap,
                             .has_steps = totals.steps > 0 || scene->solver == SOLVER_RELAX};
    // Among mirrors the default stepper has nothing to do that `exact` would not give it too.
    bool is_exact =
        !scene->solver_is_named && isinf(scene->stiffness) && field_is_uniform(&scene->field);
    summary.solver = summary.has_steps && scene->solver != SOLVER_RELAX
                         ? "events+relax"
                         : solver_name(is_exact ? SOLVER_EXACT : scene->solver);
    summary.method = scene_method(scene, scene->solver, summary.has_steps);
    for (size_t i = 0; i < summary.bin_count; i++) {
        simulation->bins[i] = 0;
    }
    sum_surfaces(simulation, &summary);
    sum_balls(simulation, &summary);

    const carom_summary *first = simulation->first.solver ? &simulation->first : &summary;
    carom_ledger *ledger = &summary.energy;
    ledger->start = first->energy.end;
    ledger->set = simulation->energy_set;
    double peak = greater(totals.peak_kinetic, greater(first->energy.kinetic, ledger->kinetic));
    ledger->drift =
        summary.has_steps
            ? NAN
            : ledger_drift(ledger->start + ledger->set + ledger->heat - ledger->absorbed,
                           ledger->end, ledger->work, ledger->lost, peak);

    summary.has_jacobi = scene->has_jacobi;
    if (summary.has_jacobi) {

        summary.jacobi_start = first->jacobi_end + simulation->jacobi_set;
    }
    return summary;
}
