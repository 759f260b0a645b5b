// Each run is one item of shared work, and hands in a track: where its balls were at every reading.
// Tracks arrive in order, so only the first needs keeping.
#include "base/error.h"
#include "study/compare/comparison.h"
#include "study/watch.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_READINGS = 1000,
    SWEEP_READINGS = 250,
    FEWEST_READINGS = 20,
    MOST_BALL_READINGS = 1 << 20, // in one run
    MOST_TRACKED = 64,            // of many balls, spread evenly through them
};

#define PARTED 0.1 // of the scene's size

typedef struct tracking {
    comparison *study;
    size_t common, tracked; // the balls that every run has, and those of them in a track
    vec2 *first_track;
} tracking;

static double energy_of(carom_simulation *simulation, size_t ball_count) {
    double energy = 0;
    for (size_t i = 0; i < ball_count; i++) {
        energy += carom_simulation_ball(simulation, i).energy;
    }
    return energy;
}

static bool take_readings(const tracking *self, size_t number, carom_simulation *simulation,
                          vec2 *track, study_thread *thread, carom_error *error) {
    const comparison *study = self->study;
    carom_compared_run *run = &study->result.runs[number];
    run->readings = readings_of(study, number);
    run->reading_count = (size_t)study->last_reading + 1;
    bool is_running = true;
    for (int reading = 0; reading <= study->last_reading; reading++) {
        double time = reading_time(study, reading);
        is_running = is_running &&
                     carom_simulation_advance(simulation, lesser(time, run->scene->time), error);
        bool is_there = is_running && time <= run->scene->time;
        run->readings[reading].time = time;
        run->readings[reading].energy =
            is_there ? energy_of(simulation, run->scene->ball_count) : NAN;
        for (size_t i = 0; i < self->tracked; i++) {
            size_t ball = i * self->common / self->tracked;
            *track++ =
                is_there ? carom_simulation_ball(simulation, ball).unwrapped : (vec2){NAN, NAN};
        }
        is_running = is_running && thread_report(thread, time / study->time, error);
    }
    return is_running;
}

static void *copy_of(const void *items, size_t size) {
    void *copy = malloc(size + 1);
    return copy && size > 0 ? memcpy(copy, items, size) : copy;
}

// A simulation takes far more memory than its results, and a sweep has thousands.
static bool keep_results(carom_compared_run *run, carom_simulation *simulation,
                         carom_error *error) {
    carom_summary *kept = &run->summary;
    *kept = carom_simulation_summary(simulation);
    kept->bins = copy_of(kept->bins, kept->bin_count * sizeof *kept->bins);
    kept->surfaces = copy_of(kept->surfaces, kept->surface_count * sizeof *kept->surfaces);
    kept->groups = copy_of(kept->groups, kept->group_count * sizeof *kept->groups);
    run->balls = calloc(run->scene->ball_count, sizeof *run->balls);
    for (size_t i = 0; run->balls && i < run->scene->ball_count; i++) {
        run->balls[i] = carom_simulation_ball(simulation, i);
    }
    return (kept->bins && kept->surfaces && kept->groups && run->balls) || out_of_memory(error);
}

static bool run_one(void *context, void *workspace, int64_t item, void *track, study_thread *thread,
                    carom_error *error) {
    (void)workspace;
    const tracking *self = context;
    carom_compared_run *run = &self->study->result.runs[item];
    thread_watch watch = {thread, self->study->time, 0, 1};
    carom_simulation_options options = {.observer = {&watch, .keep_going = thread_watch_time},
                                        .threads = 1};
    carom_simulation *simulation = carom_simulation_create(run->scene, &options, error);
    bool ok = simulation && take_readings(self, (size_t)item, simulation, track, thread, error);
    if (!ok && simulation && error->status == CAROM_CUT_SHORT) {
        run->ending = strdup(error->message);
        ok = run->ending || out_of_memory(error);
    }
    ok = ok && keep_results(run, simulation, error);
    carom_simulation_destroy(simulation);
    return ok || blame_run(run->name, error);
}

static size_t track_size(const tracking *self) {
    return (size_t)(self->study->last_reading + 1) * self->tracked * sizeof(vec2);
}

static bool measure_separation(void *context, int64_t item, const void *result,
                               carom_error *error) {
    (void)error;
    const tracking *self = context;
    const comparison *study = self->study;
    if (item == 0) {
        memcpy(self->first_track, result, track_size(self));
    }
    carom_compared_run *run = &study->result.runs[item];
    const vec2 *track = result;
    const vec2 *first = self->first_track;
    run->parting_time = NAN;
    for (int reading = 0; reading <= study->last_reading; reading++) {
        double squares = 0;
        for (size_t i = 0; i < self->tracked; i++) {
            vec2 apart = sub(*track++, *first++);
            squares += dot(apart, apart);
        }
        double separation = sqrt(squares / (double)self->tracked);
        readings_of(study, (size_t)item)[reading].separation = separation;
        run->separation = isnan(separation) ? run->separation : separation;
        if (isnan(run->parting_time) && separation > PARTED * study->result.runs[0].scene->length) {
            run->parting_time = reading_time(study, reading);
        }
    }
    return true;
}

bool comparison_run(comparison *study, const carom_compare_options *options, carom_error *error) {
    size_t count = study->result.count;
    tracking self = {.study = study, .common = study->result.runs[0].scene->ball_count};
    double most_balls = (double)self.common;
    for (size_t i = 1; i < count; i++) {
        size_t balls = study->result.runs[i].scene->ball_count;
        self.common = balls < self.common ? balls : self.common;
        most_balls = greater(most_balls, (double)balls);
    }
    self.tracked = self.common < MOST_TRACKED ? self.common : MOST_TRACKED;
    study->last_reading = (int)lesser(count > FEW_RUNS ? SWEEP_READINGS : USUAL_READINGS,
                                      greater(MOST_BALL_READINGS / most_balls, FEWEST_READINGS));
    study->readings = calloc(count * (size_t)(study->last_reading + 1), sizeof(carom_reading));
    self.first_track = malloc(track_size(&self));
    shared_work job = {.item_count = (int64_t)count,
                       .result_size = track_size(&self),
                       .threads = options->threads,
                       .progress = &options->progress,
                       .task = "running",
                       .context = &self,
                       .work = run_one,
                       .deliver = measure_separation};
    bool ok = study->readings && self.first_track ? share_work(&job, error) : out_of_memory(error);
    free(self.first_track);
    return ok;
}
