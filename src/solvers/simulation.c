// The public face of a run: it picks an engine, keeps it within the walls' lifetime, and sums up.
#include "base/error.h"
#include "geometry/kinematics.h"
#include "solvers/contact/relax.h"
#include "solvers/engine.h"

#include <stdlib.h>

// How many of the scene's time scales ahead the walls are checked at once.
enum { LOOKAHEAD = 256 };

struct carom_simulation {
    const carom_scene *scene;
    carom_simulation_options options;
    const engine_type *type;
    void *engine;
    kinematics *kinematics;
    double now;
    double checked_until;
    double lifetime;
    carom_error ending; // why the run cannot go past `lifetime`
    carom_summary first;
    int64_t *bins;
};

static const engine_type *engine_for(const carom_scene *scene) {
    if (scene->solver == SOLVER_RELAX) {
        return &relax_engine;
    }
    return scene_has_collisions(scene) ? &disc_engine : &solo_engine;
}

carom_simulation_options carom_default_simulation_options(void) {
    return (carom_simulation_options){0};
}

carom_simulation *carom_simulation_create(const carom_scene *scene,
                                          const carom_simulation_options *options,
                                          carom_error *error) {
    if (!is_given(scene, "scene", error)) {
        return NULL;
    }
    carom_simulation *simulation = calloc(1, sizeof *simulation);
    int64_t *bins = calloc((size_t)scene->compartments.count + 1, sizeof *bins);
    if (!simulation || !bins) {
        free(simulation);
        free(bins);
        out_of_memory(error);
        return NULL;
    }
    simulation->scene = scene;
    simulation->options = options ? *options : carom_default_simulation_options();
    simulation->type = engine_for(scene);
    simulation->lifetime = INFINITY;
    simulation->bins = bins;
    simulation->kinematics = kinematics_create(scene->world, error);
    if (simulation->kinematics) {
        simulation->engine = simulation->type->create(scene, &simulation->options, error);
    }
    if (!simulation->engine) {
        carom_simulation_destroy(simulation);
        return NULL;
    }
    simulation->first = carom_simulation_summary(simulation);
    return simulation;
}

void carom_simulation_destroy(carom_simulation *simulation) {
    if (!simulation) {
        return;
    }
    if (simulation->engine) {
        simulation->type->destroy(simulation->engine);
    }
    kinematics_destroy(simulation->kinematics);
    free(simulation->bins);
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
        if (simulation->now < until) {
            break; // the bounce limit
        }
        if (until < time && !run_may_go_on(&simulation->options, until, error)) {
            return false;
        }
    }
    return true;
}

double carom_simulation_time(const carom_simulation *simulation) {
    return simulation ? simulation->now : NAN;
}

static carom_ball describe_ball(const carom_scene *scene, size_t index,
                                const ball_reading *reading) {
    const scene_ball *ball = &scene->balls[index];
    return (carom_ball){.label = ball->label,
                        .position = reading->position,
                        .velocity = reading->velocity,
                        .mass = ball->mass,
                        .radius = ball->radius,
                        .energy =
                            flight_energy(scene, index, reading->position, reading->velocity) +
                            reading->wall_potential};
}

carom_ball carom_simulation_ball(carom_simulation *simulation, size_t ball) {
    if (!simulation || ball >= simulation->scene->ball_count) {
        return (carom_ball){NULL, {NAN, NAN}, {NAN, NAN}, NAN, NAN, NAN};
    }
    ball_reading reading = simulation->type->read(simulation->engine, ball);
    return describe_ball(simulation->scene, ball, &reading);
}

carom_flight carom_simulation_flight(carom_simulation *simulation, size_t ball) {
    if (!simulation || ball >= simulation->scene->ball_count) {
        return (carom_flight){.ball = -1};
    }
    return simulation->type->flight(simulation->engine, ball);
}

void carom_simulation_set_relaxation(carom_simulation *simulation, int passes) {
    if (simulation && simulation->type->set_relaxation && passes > 0) {
        simulation->type->set_relaxation(simulation->engine, passes);
    }
}

static void count_in_bin(const compartments *row, vec2 position, int64_t *bins) {
    if (row->count > 0 && position.x >= row->from && position.x <= row->to &&
        position.y >= row->floor && position.y <= row->floor + row->height) {
        double place = (position.x - row->from) / (row->to - row->from) * row->count;
        bins[(int)lesser(place, row->count - 1)]++;
    }
}

// Fills in everything that is a sum over the balls.
static void sum_balls(carom_simulation *simulation, carom_summary *summary) {
    const carom_scene *scene = simulation->scene;
    long double energy = 0; // a million balls must not add rounding of their own to the drift
    double scatter = 0;
    for (size_t i = 0; i < scene->ball_count; i++) {
        ball_reading reading = simulation->type->read(simulation->engine, i);
        carom_ball ball = describe_ball(scene, i, &reading);
        vec2 momentum = times(ball.mass, ball.velocity);
        energy += ball.energy;
        summary->energy.kinetic += 0.5 * dot(momentum, ball.velocity);
        summary->energy.work += reading.work;
        summary->energy.lost += reading.lost;
        summary->momentum = add(summary->momentum, momentum);
        summary->angular_momentum += cross(ball.position, momentum);
        double surprise = ball.position.x - summary->mean_x; // Welford's method
        summary->mean_x += surprise / (double)(i + 1);
        scatter += surprise * (ball.position.x - summary->mean_x);
        count_in_bin(&scene->compartments, ball.position, simulation->bins);
    }
    summary->energy.end = (double)energy;
    summary->std_x = sqrt(scatter / (double)scene->ball_count);
}

carom_summary carom_simulation_summary(carom_simulation *simulation) {
    if (!simulation) {
        return (carom_summary){.time = NAN};
    }
    const carom_scene *scene = simulation->scene;
    const world *world = scene->world;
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
                             .mean_overlap = totals.mean_overlap};
    for (size_t i = 0; i < summary.bin_count; i++) {
        simulation->bins[i] = 0;
    }
    sum_balls(simulation, &summary);

    const carom_summary *first = simulation->first.bins ? &simulation->first : &summary;
    carom_ledger *ledger = &summary.energy;
    ledger->start = first->energy.end;
    double peak = greater(totals.peak_kinetic, greater(first->energy.kinetic, ledger->kinetic));
    double unexplained = fabs(ledger->end - ledger->start - ledger->work + ledger->lost);
    ledger->drift = scene->solver == SOLVER_RELAX ? NAN : peak > 0 ? unexplained / peak : 0;

    summary.has_jacobi = world->spins_uniformly && dot(scene->gravity, scene->gravity) == 0;
    if (summary.has_jacobi) {
        double about_pivot = summary.angular_momentum - cross(world->pivot, summary.momentum);
        summary.jacobi_end = ledger->end - world->spin * about_pivot;
        summary.jacobi_start = first->jacobi_end;
    }
    return summary;
}
