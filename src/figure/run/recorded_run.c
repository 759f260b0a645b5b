#include "figure/run/recorded_run.h"

#include "base/progress.h"

static void recorded_run_flight(void *context, const carom_flight *flight) {
    recorder_add_flight(((recorded_run *)context)->recorder, flight);
}

static void recorded_run_event(void *context, const carom_event *event) {
    recorder_add_event(((recorded_run *)context)->recorder, event);
}

static bool recorded_run_goes_on(void *context, double time) {
    (void)time;
    return tell_progress(((recorded_run *)context)->progress, NULL, 0, NULL);
}

static carom_simulation_options options_for(recorded_run *run) {
    const carom_scene *scene = run->recorder->camera.scene;
    return (carom_simulation_options){
        .observer = {run, shows_events(scene) ? recorded_run_event : NULL,
                     shows_paths(scene) ? recorded_run_flight : NULL, recorded_run_goes_on}};
}

bool recorded_run_open(recorded_run *run, const carom_scene *scene, const carom_progress *progress,
                       carom_error *error) {
    *run = (struct recorded_run){.recorder = recorder_create(scene, error), .progress = progress};
    if (!run->recorder) {
        return false;
    }
    carom_simulation_options options = options_for(run);
    run->simulation = carom_simulation_create(scene, &options, error);
    if (!run->simulation) {
        recorded_run_close(run);
        return false;
    }
    recorder_note(run->recorder, run->simulation);
    return true;
}

bool recorded_run_copy(recorded_run *copy, const recorded_run *run, carom_error *error) {
    *copy = (recorded_run){NULL, recorder_copy(run->recorder, error), run->progress,
                           .has_ended = run->has_ended};
    if (copy->recorder) {
        carom_simulation_options options = options_for(copy);
        copy->simulation = carom_simulation_clone(run->simulation, &options, error);
    }
    if (!copy->simulation) {
        recorded_run_close(copy);
    }
    return copy->simulation;
}

void recorded_run_close(recorded_run *run) {
    carom_simulation_destroy(run->simulation);
    recorder_destroy(run->recorder);
    *run = (struct recorded_run){0};
}

bool recorded_run_advance(recorded_run *run, double time, int notes, carom_error *error) {
    double start = carom_simulation_time(run->simulation);
    notes = affordable_notes(run->recorder->camera.scene, notes);
    for (int note = 1; note <= notes && time > start && !run->has_ended; note++) {
        double until = note == notes ? time : lesser(start + (time - start) * note / notes, time);
        carom_error trouble;
        if (!carom_simulation_advance(run->simulation, until, &trouble)) {
            if (trouble.status != CAROM_CUT_SHORT) {
                return report(error, trouble.status, "%s", trouble.message);
            }
            run->has_ended = true;
        }
        recorder_note(run->recorder, run->simulation);
        if (run->task && !tell_progress(run->progress, run->task, (double)note / notes, error)) {
            return false;
        }
    }
    return true;
}

void recorded_run_finish(recorded_run *run) {
    const carom_scene *scene = run->recorder->camera.scene;
    size_t count = shows_paths(scene) ? scene->ball_count : 0;
    for (size_t i = 0; i < count; i++) {
        carom_flight flight = carom_simulation_flight(run->simulation, i);
        recorder_add_flight(run->recorder, &flight);
    }
}
