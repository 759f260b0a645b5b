// What a run says of its balls, one by one and summed up.
#include "physics/ledger.h"
#include "physics/refraction.h"
#include "solvers/simulation.h"

static bool is_at_collision(const carom_simulation *simulation) {
    int64_t limit = simulation->options.collision_limit;
    return limit > 0 && simulation->type->totals(simulation->engine).collisions >= limit;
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
    } else if (reading->is_out) {
        described.energy = 0;
    }
    const collision_note *last = simulation->last_collisions;
    described.velocity_before = !last || !is_at_collision(simulation) ? ball->velocity
                                : last[index].time == simulation->now
                                    ? last[index].incoming_velocity
                                    : described.velocity;
    return described;
}

carom_ball carom_simulation_ball(carom_simulation *simulation, size_t ball) {
    if (!simulation || ball >= simulation->scene->ball_count) {
        return (carom_ball){NULL, {NAN, NAN}, {NAN, NAN}, NAN,   NAN,       NAN,
                            NAN,  NULL,       {NAN, NAN}, false, {NAN, NAN}};
    }
    ball_reading reading = simulation->type->read(simulation->engine, ball);
    return describe_ball(simulation, ball, &reading);
}

double jacobi_of(const carom_scene *scene, size_t index, carom_ball ball) {
    const world *world = scene->world;
    vec2 arm = sub(ball.position, world->pivot);
    if (!ball.is_in_play && isnan(ball.exit_time)) {
        return 0; // it has yet to be released
    }
    double cyclotron =
        cyclotron_frequency(scene->field.magnetic, scene->balls[index].charge, ball.mass);
    return jacobi_integral(
        ball.energy, world->spin,
        ball.mass * (cross(arm, ball.velocity) + magnetic_angular_momentum(cyclotron, arm)));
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

typedef struct ball_sums {
    long double energy, absorbed, jacobi; // a million balls must add no rounding to the drift
    double scatter, placed;               // of x, among the balls that do not wait
    double mass, push;
    vec2 moment, momentum; // of the balls in play, with the masses that they were given
} ball_sums;

static void add_ball(carom_simulation *simulation, size_t index, carom_group *group,
                     ball_sums *sums, carom_summary *summary) {
    const carom_scene *scene = simulation->scene;
    ball_reading reading = simulation->type->read(simulation->engine, index);
    carom_ball ball = describe_ball(simulation, index, &reading);
    const surface_state *state = reading.surfaces;
    summary->energy.heat += state ? state->heat : 0;
    summary->energy.work += reading.work;
    summary->energy.lost += reading.lost;
    sums->push += reading.push;
    if (!ball.is_in_play && isnan(ball.exit_time)) {
        summary->waiting++;
        return;
    }
    sums->jacobi += scene->has_jacobi ? jacobi_of(scene, index, ball) : 0;
    double surprise = ball.position.x - summary->mean_x; // Welford's method
    summary->mean_x += surprise / ++sums->placed;
    sums->scatter += surprise * (ball.position.x - summary->mean_x);
    summary->outside_bins += !count_in_bin(&scene->compartments, ball.position, simulation->bins);
    if (!ball.is_in_play) {
        summary->absorbed++;
        sums->absorbed += ball.energy;
        return;
    }
    vec2 momentum = times(mass_in_glass(ball.mass, state ? state->index : 1), ball.velocity);
    double kinetic = 0.5 * dot(momentum, ball.velocity);
    summary->in_play++;
    summary->energy.kinetic += kinetic;
    summary->momentum = add(summary->momentum, momentum);
    summary->angular_momentum += cross(ball.position, momentum);
    sums->energy += ball.energy;
    sums->mass += ball.mass;
    sums->moment = add_times(sums->moment, ball.mass, ball.unwrapped);
    sums->momentum = add_times(sums->momentum, ball.mass, ball.velocity);
    if (group) {
        group->count++;
        group->kinetic += kinetic;
        group->mean_x += ball.position.x;
    }
}

// Fills in everything that is a sum over the balls.
static void sum_balls(carom_simulation *simulation, carom_summary *summary) {
    const carom_scene *scene = simulation->scene;
    carom_group *groups = simulation->groups;
    summary->groups = groups;
    summary->group_count = scene->label_count;
    for (size_t i = 0; i < scene->label_count; i++) {
        groups[i] = (carom_group){.label = scene->labels[i]};
    }
    ball_sums sums = {0};
    for (const scene_group *item = scene->groups; item < scene->groups + scene->group_count;
         item++) {
        for (size_t i = item->first; i < item->first + item->count; i++) {
            add_ball(simulation, i, item->label == NO_LABEL ? NULL : &groups[item->label], &sums,
                     summary);
        }
    }
    for (size_t i = 0; i < scene->label_count; i++) {
        groups[i].mean_x /= (double)groups[i].count;
    }
    summary->energy.end = (double)sums.energy;
    summary->energy.absorbed = (double)sums.absorbed;
    summary->jacobi_end = (double)sums.jacobi;
    summary->std_x = sqrt(sums.scatter / greater(sums.placed, 1));
    summary->center_of_mass = (vec2){sums.moment.x / sums.mass, sums.moment.y / sums.mass};
    summary->center_velocity = (vec2){sums.momentum.x / sums.mass, sums.momentum.y / sums.mass};
    measure_temperatures(simulation, summary);
    measure_pressure(simulation, sums.push, summary);
}

static void sum_surfaces(carom_simulation *simulation, carom_summary *summary) {
    const carom_scene *scene = simulation->scene;
    summary->surface_count = scene->surfaces.labels.count;
    summary->surfaces = simulation->surfaces;
    for (size_t i = 0; i < summary->surface_count; i++) {
        simulation->control.labels[i].in_flight = 0;
    }
    for (size_t i = 0; summary->surface_count > 0 && i < scene->ball_count; i++) {
        simulation->type->read(simulation->engine, i);
    }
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
                             .is_at_collision = is_at_collision(simulation),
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

    sum_balls(simulation, &summary);
    sum_surfaces(simulation, &summary);

    const carom_summary *first = simulation->first.solver ? &simulation->first : &summary;
    carom_ledger *ledger = &summary.energy;
    ledger->start = first->energy.end;
    ledger->set = simulation->energy_set;
    ledger->released = simulation->energy_released;
    double peak = greater(totals.peak_kinetic, greater(first->energy.kinetic, ledger->kinetic));
    double least_speed = LEAST_SPEED * scene->speed; // so that a ball at rest has a scale
    peak = greater(peak, kinetic_energy(scene->balls[0].mass, (vec2){least_speed, 0}));
    ledger->drift = summary.has_steps
                        ? NAN
                        : ledger_drift(ledger->start + ledger->set + ledger->released +
                                           ledger->heat - ledger->absorbed,
                                       ledger->end, ledger->work, ledger->lost, peak);

    summary.has_jacobi = scene->has_jacobi;
    if (summary.has_jacobi) {
        summary.jacobi_start = first->jacobi_end + simulation->jacobi_set;
    }
    return summary;
}
