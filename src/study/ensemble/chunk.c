#include "study/ensemble/chunk.h"

#include "base/error.h"
#include "physics/ledger.h"

#include <stdlib.h>
#include <string.h>

// The density takes this many samples in all if the members move enough to give them, and more in
// a long run, where they cost little beside the bounces.
#define SAMPLES_WANTED 8e6
#define MOST_SAMPLES_A_TRANSIT 300.0
#define FEWEST_SAMPLES_A_TRANSIT 0.125

typedef struct member_run {
    start origin;
    int64_t member;
    double energy[MOST_READINGS + 1];
    double spread[MOST_READINGS + 1];
    int64_t samples; // counted so far
    phase_point end;
    ball_totals totals;
    carom_exponents exponents;
    const carom_error *failure; // NULL if it reached the end
} member_run;

struct chunk_worker {
    const ensemble *study;
    free_region free_space;
    batch *first_choice;
    batch *fallback; // the general solver, for a member that lanes give up
    uint64_t *counts;
    int64_t samples_a_reading;
    member_run runs[MOST_SLOTS];
    study_thread *thread;
    double done, done_rate; // the share of the chunk done at a time t is done + done_rate t
};

static int64_t samples_a_reading(const ensemble *study) {
    if (!study->grid.counts) {
        return 0;
    }
    double transits = ensemble_transits(study);
    double each = lesser(SAMPLES_WANTED / (double)study->options->count,
                         MOST_SAMPLES_A_TRANSIT * greater(transits, 1));
    each = greater(each, FEWEST_SAMPLES_A_TRANSIT * transits);
    return (int64_t)ceil(lesser(each, 1e15) / study->last_reading);
}

chunk_worker *chunk_worker_create(const ensemble *study, carom_error *error) {
    chunk_worker *worker = calloc(1, sizeof *worker);
    uint64_t *counts = calloc(occupancy_length(&study->grid) + 1, sizeof *counts);
    if (!worker || !counts) {
        free(worker);
        free(counts);
        out_of_memory(error);
        return NULL;
    }
    worker->study = study;
    worker->counts = counts;
    worker->samples_a_reading = samples_a_reading(study);
    if (start_region_open(&study->starts, &worker->free_space, error)) {
        worker->first_choice = batch_create(&study->motion, error);
    }
    if (!worker->first_choice) {
        chunk_worker_destroy(worker);
        return NULL;
    }
    return worker;
}

void chunk_worker_hand_over(chunk_worker *worker, uint64_t *counts) {
    for (size_t i = 0, length = occupancy_length(&worker->study->grid); i < length; i++) {
        counts[i] += worker->counts[i];
        worker->counts[i] = 0;
    }
}

carom_member chunk_member(const ensemble *study, const chunk_result *result, int index) {
    carom_member member = result->members[index];
    member.exit = NULL;
    if (member.exit_wall >= 0) {
        const wall *door = &study->motion.scene->world->walls[member.exit_wall];
        member.exit_wall = door->number;
        member.exit = label_of(study->motion.scene, door);
    }
    return member;
}

void chunk_worker_destroy(chunk_worker *worker) {
    batch_destroy(worker->first_choice);
    batch_destroy(worker->fallback);
    start_region_close(&worker->free_space);
    free(worker->counts);
    free(worker);
}

static bool report_time(void *context, double time, carom_error *error) {
    const chunk_worker *worker = context;
    return thread_report(worker->thread, worker->done + worker->done_rate * time, error);
}

static size_t occupancy_cell(const occupancy *grid, vec2 p) {
    vec2 size = box_size(grid->window);
    double across = (p.x - grid->window.low.x) * (grid->columns / size.x);
    double up = (p.y - grid->window.low.y) * (grid->rows / size.y);
    bool inside = across >= 0 && across < grid->columns && up >= 0 && up < grid->rows;
    return inside ? (size_t)((int)up * grid->columns + (int)across) : occupancy_length(grid) - 1;
}

// Samples each ball at a random time within the run's equal part `number`. Fixed times would keep
// step with a periodic orbit.
static bool take_sample(chunk_worker *worker, batch *balls, member_run *runs, int64_t number,
                        carom_error *error) {
    const ensemble *study = worker->study;
    camera view = study->grid.view;
    view.kinematics = worker->free_space.walls;
    double parts = (double)(worker->samples_a_reading * study->last_reading);
    for (int i = 0; i < balls->count; i++) {
        double part = (double)number + random_between(&runs[i].origin.random, 0, 1);
        balls->until[i] = scene_time_at(study->motion.scene, study->time, part / parts);
    }
    if (!batch_run(balls, report_time, worker, error)) {
        return false;
    }
    for (int i = 0; i < balls->count; i++) {
        if (!balls->has_failed[i] && runs[i].samples == number) {
            phase_point ball = balls->locate(balls, i);
            bool is_in_play = ball.time == balls->until[i];
            vec2 seen = camera_see(&view, ball.position, ball.time);
            worker->counts[occupancy_cell(&study->grid, seen)] += is_in_play;
            runs[i].samples++;
        }
    }
    return true;
}

static bool take_reading(chunk_worker *worker, batch *balls, member_run *runs, int reading,
                         carom_error *error) {
    const ensemble *study = worker->study;
    for (int64_t i = 0; reading > 0 && i < worker->samples_a_reading; i++) {
        if (!take_sample(worker, balls, runs, (reading - 1) * worker->samples_a_reading + i,
                         error)) {
            return false;
        }
    }
    for (int i = 0; i < balls->count; i++) {
        balls->until[i] = ensemble_reading_time(study, reading);
    }
    if (!batch_run(balls, report_time, worker, error)) {
        return false;
    }
    for (int i = 0; i < balls->count; i++) {
        if (!balls->has_failed[i]) {
            runs[i].totals = balls->totals(balls, i);
            runs[i].energy[reading] = runs[i].totals.energy;
        }
        if (!balls->has_failed[i] && study->has_spread) {
            vec2 way = sub(sub(balls->locate(balls, i).position, runs[i].totals.wrapped),
                           runs[i].origin.position);
            runs[i].spread[reading] = dot(way, way);
        }
    }
    return true;
}

static bool run_batch(chunk_worker *worker, batch *balls, member_run *runs, int count,
                      carom_error *error) {
    static const carom_error overflow = {CAROM_CUT_SHORT, "its energy is no longer a number"};
    const ensemble *study = worker->study;
    const carom_scene *scene = study->motion.scene;
    balls->count = count;
    for (int i = 0; i < count; i++) {
        const start *origin = &runs[i].origin;
        balls->members[i] = runs[i].member;
        balls->place(balls, i, (phase_point){scene->start, origin->position, origin->velocity});
        runs[i].energy[0] = ball_energy(&scene->field, scene->balls[0].mass, origin->position,
                                        origin->velocity, scene->start);
    }
    // Only the solver knows the energy of a start within a soft wall or glass.
    bool asks = study->starts.in_walls || surfaces_include(&scene->surfaces, SURFACE_GLASS);
    for (int reading = asks ? 0 : 1; reading <= study->last_reading; reading++) {
        if (!take_reading(worker, balls, runs, reading, error)) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        member_run *run = &runs[i];
        run->failure = balls->has_failed[i]            ? &balls->failure
                       : !isfinite(run->totals.energy) ? &overflow
                                                       : NULL;
        if (!run->failure) {
            run->end = balls->locate(balls, i);
            run->exponents = balls->exponents(balls, i);
        }
    }
    return true;
}

static bool run_again(chunk_worker *worker, member_run *run, int64_t member, carom_error *error) {
    const ensemble *study = worker->study;
    if (!worker->fallback) {
        batch_plan general = study->motion;
        general.lanes = CAROM_LANES_OFF;
        worker->fallback = batch_create(&general, error);
    }
    return worker->fallback &&
           start_draw(&study->starts, &worker->free_space, member, &run->origin, error) &&
           run_batch(worker, worker->fallback, run, 1, error);
}

static void count_in(tally *sums, const member_run *run, int64_t member, const ensemble *study) {
    if (run->failure) {
        if (sums->failed++ == 0) {
            sums->first_failed = member;
            sums->first_failure = *run->failure;
        }
        return;
    }
    const ball_totals *totals = &run->totals;
    sums->bounces += totals->bounces;
    sums->crossings += totals->crossings;
    sums->free_path += totals->free_path;
    sums->drift =
        greater(sums->drift, ledger_drift(run->energy[0] + totals->heat, totals->energy,
                                          totals->work, totals->lost, totals->peak_kinetic));
    sums->chaotic += run->exponents.is_chaotic;
    for (int i = 0; i < run->exponents.count; i++) {
        moments_add(&sums->exponents[i], (moments){1, run->exponents.spectrum[i], 0});
    }
    for (int reading = 0; reading <= study->last_reading; reading++) {
        moments_add(&sums->energy[reading], (moments){1, run->energy[reading], 0});
        moments_add(&sums->spread[reading], (moments){study->has_spread, run->spread[reading], 0});
    }
    moments_add(&sums->exit_times, (moments){totals->exit != NULL, run->end.time, 0});
}

// Pointers do not pass between ranks, so `exit_wall` is as yet the wall's place in the world.
static void describe(carom_member *row, const member_run *run, int64_t member, const world *walls) {
    bool failed = run->failure;
    row->number = member;
    row->start_position = run->origin.position;
    row->start_velocity = run->origin.velocity;
    row->position = failed ? (vec2){NAN, NAN} : run->end.position;
    row->velocity = failed ? (vec2){NAN, NAN} : run->end.velocity;
    row->bounces = failed ? 0 : run->totals.bounces;
    row->energy = failed ? NAN : run->totals.energy;
    row->failed = failed;
    bool has_left = !failed && run->totals.exit;
    row->exit_time = has_left ? run->end.time : NAN;
    row->exit_wall = has_left ? (int)(run->totals.exit - walls->walls) : -1;
    row->unwrapped = sub(row->position, run->totals.wrapped);
    carom_exponents exponents = failed ? no_exponents() : run->exponents;
    row->lyapunov = exponents.spectrum[0];
    row->is_chaotic = exponents.is_chaotic;
    memcpy(row->spectrum, exponents.spectrum, sizeof row->spectrum);
}

// As many members as the batch has slots, or fewer. `rows` may be NULL.
static bool run_together(chunk_worker *worker, int64_t first, int count, tally *sums,
                         carom_member *rows, carom_error *error) {
    const ensemble *study = worker->study;
    member_run *runs = worker->runs;
    for (int i = 0; i < count; i++) {
        runs[i].samples = 0;
        runs[i].member = first + i;
        if (!start_draw(&study->starts, &worker->free_space, first + i, &runs[i].origin, error)) {
            return false;
        }
    }
    if (!run_batch(worker, worker->first_choice, runs, count, error)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (runs[i].failure && study->motion.lanes != CAROM_LANES_OFF &&
            !run_again(worker, &runs[i], first + i, error)) {
            return false;
        }
        count_in(sums, &runs[i], first + i, study);
        if (rows) {
            describe(&rows[i], &runs[i], first + i, study->motion.scene->world);
        }
    }
    return true;
}

bool chunk_run(chunk_worker *worker, int64_t first, int count, chunk_result *result,
               study_thread *thread, carom_error *error) {
    const ensemble *study = worker->study;
    int slots = worker->first_choice->slot_count;
    worker->thread = thread;
    for (int done = 0; done < count; done += slots) {
        int together = count - done < slots ? count - done : slots;
        worker->done_rate =
            study->motion.duration > 0 ? together / (count * study->motion.duration) : 0;
        worker->done = (double)done / count - worker->done_rate * study->motion.scene->start;
        if (!run_together(worker, first + done, together, &result->sums,
                          needs_members(study) ? result->members + done : NULL, error)) {
            return false;
        }
    }
    return true;
}
