#include "study/ensemble/chunk.h"

#include "base/error.h"
#include "study/ensemble/convoy.h"

#include <stdlib.h>

// A census takes this many sightings in all if the members move enough to give them, and more in
// a long run, where they cost little beside the bounces.
#define SIGHTINGS_WANTED 8e6
#define MOST_SIGHTINGS_A_TRANSIT 300.0
#define FEWEST_SIGHTINGS_A_TRANSIT 0.125

typedef struct journey {
    start origin;
    double energy[MOST_MARKS + 1];
    int64_t sightings; // counted so far
    phase_point end;
    account books;
    double exponent;
    const carom_error *failure; // NULL if it reached the end
} journey;

struct chunk_worker {
    const ensemble *study;
    floor_plan floor;
    convoy *first_choice;
    convoy *fallback; // the general solver, for a member that lanes give up
    uint64_t *counts;
    int64_t sightings_a_mark;
    journey journeys[MOST_SLOTS];
    study_thread *thread;
    double done, done_rate; // the share of the chunk done at a time t is done + done_rate t
};

static int64_t sightings_a_mark(const ensemble *study) {
    if (!study->map.counts) {
        return 0;
    }
    double transits = ensemble_transits(study);
    double each = lesser(SIGHTINGS_WANTED / (double)study->options->count,
                         MOST_SIGHTINGS_A_TRANSIT * greater(transits, 1));
    each = greater(each, FEWEST_SIGHTINGS_A_TRANSIT * transits);
    return (int64_t)ceil(lesser(each, 1e15) / study->marks);
}

chunk_worker *chunk_worker_create(const ensemble *study, carom_error *error) {
    chunk_worker *worker = calloc(1, sizeof *worker);
    uint64_t *counts = calloc(census_length(&study->map) + 1, sizeof *counts);
    if (!worker || !counts) {
        free(worker);
        free(counts);
        out_of_memory(error);
        return NULL;
    }
    worker->study = study;
    worker->counts = counts;
    worker->sightings_a_mark = sightings_a_mark(study);
    if (start_floor_open(&study->starts, &worker->floor, error)) {
        worker->first_choice = convoy_create(&study->motion, study->options->lyapunov, error);
    }
    if (!worker->first_choice) {
        chunk_worker_destroy(worker);
        return NULL;
    }
    return worker;
}

void chunk_worker_destroy(chunk_worker *worker) {
    const census *map = &worker->study->map;
    for (size_t i = 0; i < census_length(map); i++) {
        map->counts[i] += worker->counts[i];
    }
    convoy_destroy(worker->first_choice);
    convoy_destroy(worker->fallback);
    kinematics_destroy(worker->floor.walls);
    free(worker->counts);
    free(worker);
}

static bool report_time(void *context, double time, carom_error *error) {
    const chunk_worker *worker = context;
    return thread_report(worker->thread, worker->done + worker->done_rate * time, error);
}

static size_t census_cell(const census *map, kinematics *walls, phase_point ball) {
    vec2 p = map->see ? map->see(map->view, walls, ball) : ball.position;
    vec2 size = box_size(map->window);
    double across = (p.x - map->window.low.x) * (map->columns / size.x);
    double up = (p.y - map->window.low.y) * (map->rows / size.y);
    bool inside = across >= 0 && across < map->columns && up >= 0 && up < map->rows;
    return inside ? (size_t)((int)up * map->columns + (int)across) : census_length(map) - 1;
}

// Sights each ball at a random time within the run's equal part `number`. Fixed times would keep
// step with a periodic orbit.
static bool take_sighting(chunk_worker *worker, convoy *group, journey *trips, int64_t number,
                          carom_error *error) {
    const ensemble *study = worker->study;
    double parts = (double)(worker->sightings_a_mark * study->marks);
    for (int i = 0; i < group->todo.count; i++) {
        double part = (double)number + random_between(&trips[i].origin.chance, 0, 1);
        group->todo.until[i] = study->time * (part / parts);
    }
    if (!convoy_advance(group, &(pulse){worker, report_time}, error)) {
        return false;
    }
    for (int i = 0; i < group->todo.count; i++) {
        if (!group->balls->has_failed[i] && trips[i].sightings == number) {
            phase_point ball = group->balls->locate(group->balls, i);
            worker->counts[census_cell(&study->map, worker->floor.walls, ball)]++;
            trips[i].sightings++;
        }
    }
    return true;
}

static bool reach_mark(chunk_worker *worker, convoy *group, journey *trips, int mark,
                       carom_error *error) {
    const ensemble *study = worker->study;
    for (int64_t i = 0; i < worker->sightings_a_mark; i++) {
        if (!take_sighting(worker, group, trips, (mark - 1) * worker->sightings_a_mark + i,
                           error)) {
            return false;
        }
    }
    for (int i = 0; i < group->todo.count; i++) {
        group->todo.until[i] = mark_time(study, mark);
    }
    if (!convoy_advance(group, &(pulse){worker, report_time}, error)) {
        return false;
    }
    for (int i = 0; i < group->todo.count; i++) {
        if (!group->balls->has_failed[i]) {
            trips[i].books = group->balls->settle(group->balls, i);
            trips[i].energy[mark] = trips[i].books.energy;
        }
    }
    return true;
}

static bool travel(chunk_worker *worker, convoy *group, journey *trips, int count,
                   carom_error *error) {
    static const carom_error overflow = {CAROM_CUT_SHORT, "its energy is no longer a number"};
    const ensemble *study = worker->study;
    convoy_clear(group, study->time);
    for (int i = 0; i < count; i++) {
        const start *origin = &trips[i].origin;
        convoy_add(group, origin->position, origin->velocity, origin->chance);
        trips[i].energy[0] =
            flight_energy(study->motion.scene, 0, origin->position, origin->velocity);
    }
    for (int mark = 1; mark <= study->marks; mark++) {
        if (!reach_mark(worker, group, trips, mark, error)) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        journey *trip = &trips[i];
        trip->failure = group->balls->has_failed[i]     ? &group->balls->failure
                        : !isfinite(trip->books.energy) ? &overflow
                                                        : NULL;
        if (!trip->failure) {
            trip->end = group->balls->locate(group->balls, i);
            trip->exponent = group->twins ? convoy_exponent(group, i) : NAN;
        }
    }
    return true;
}

static bool travel_again(chunk_worker *worker, journey *trip, int64_t member, carom_error *error) {
    const ensemble *study = worker->study;
    if (!worker->fallback) {
        batch_plan general = study->motion;
        general.lanes = CAROM_LANES_OFF;
        worker->fallback = convoy_create(&general, study->options->lyapunov, error);
    }
    return worker->fallback &&
           start_draw(&study->starts, &worker->floor, member, &trip->origin, error) &&
           travel(worker, worker->fallback, trip, 1, error);
}

static void count_in(tally *sums, const journey *trip, int64_t member, int marks) {
    if (trip->failure) {
        if (sums->failed++ == 0) {
            sums->first_failed = member;
            sums->first_failure = *trip->failure;
        }
        return;
    }
    const account *books = &trip->books;
    sums->bounces += books->bounces;
    sums->crossings += books->crossings;
    sums->free_path += books->free_path;
    double unexplained = fabs(books->energy - trip->energy[0] - books->work + books->lost);
    if (books->peak_kinetic > 0) {
        sums->drift = greater(sums->drift, unexplained / books->peak_kinetic);
    }
    if (!isnan(trip->exponent)) {
        moments_add(&sums->lyapunov, (moments){1, trip->exponent, 0});
    }
    for (int mark = 0; mark <= marks; mark++) {
        moments_add(&sums->energy[mark], (moments){1, trip->energy[mark], 0});
    }
}

static void describe(carom_member *row, const journey *trip, int64_t member) {
    bool failed = trip->failure;
    row->number = member;
    row->start_position = trip->origin.position;
    row->start_velocity = trip->origin.velocity;
    row->position = failed ? (vec2){NAN, NAN} : trip->end.position;
    row->velocity = failed ? (vec2){NAN, NAN} : trip->end.velocity;
    row->bounces = failed ? 0 : trip->books.bounces;
    row->energy = failed ? NAN : trip->books.energy;
    row->lyapunov = failed ? NAN : trip->exponent;
    row->failed = failed;
}

// As many members as the batch has slots, or fewer. `rows` may be NULL.
static bool run_together(chunk_worker *worker, int64_t first, int count, tally *sums,
                         carom_member *rows, carom_error *error) {
    const ensemble *study = worker->study;
    journey *trips = worker->journeys;
    for (int i = 0; i < count; i++) {
        trips[i].sightings = 0;
        if (!start_draw(&study->starts, &worker->floor, first + i, &trips[i].origin, error)) {
            return false;
        }
    }
    if (!travel(worker, worker->first_choice, trips, count, error)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (trips[i].failure && study->motion.lanes != CAROM_LANES_OFF &&
            !travel_again(worker, &trips[i], first + i, error)) {
            return false;
        }
        count_in(sums, &trips[i], first + i, study->marks);
        if (rows) {
            describe(&rows[i], &trips[i], first + i);
        }
    }
    return true;
}

bool chunk_run(chunk_worker *worker, int64_t first, int count, chunk_result *result,
               study_thread *thread, carom_error *error) {
    const ensemble *study = worker->study;
    int slots = worker->first_choice->balls->slot_count;
    worker->thread = thread;
    for (int done = 0; done < count; done += slots) {
        int together = count - done < slots ? count - done : slots;
        worker->done = (double)done / count;
        worker->done_rate = study->time > 0 ? together / (count * study->time) : 0;
        if (!run_together(worker, first + done, together, &result->sums,
                          study->receive ? result->members + done : NULL, error)) {
            return false;
        }
    }
    return true;
}
