// A simulation of its own with a recorder attached.
#ifndef FIGURE_RUN_RECORDED_RUN_H
#define FIGURE_RUN_RECORDED_RUN_H

#include "figure/run/recorder.h"

// It stays where it was opened.
typedef struct recorded_run {
    carom_simulation *simulation;
    recorder *recorder;
    const carom_progress *progress;
    bool has_ended;   // it was cut short
    const char *task; // if the owner sets one, `progress` is told how far each advance has come
} recorded_run;

// `progress` may be NULL. It is asked, with no task, whether to go on.
bool recorded_run_open(recorded_run *run, const carom_scene *scene, const carom_progress *progress,
                       carom_error *error);
// It goes on as the original would.
bool recorded_run_copy(recorded_run *copy, const recorded_run *run, carom_error *error);
void recorded_run_close(recorded_run *run); // a zeroed one too

// Runs on to `time`, with `notes` evenly spaced notes, the last of them there. A run that is cut
// short stays at its end, which is no failure. SURVEY_NOTES suits a whole run.
enum { SURVEY_NOTES = 400 };
bool recorded_run_advance(recorded_run *run, double time, int notes, carom_error *error);

// At the end of a run: records the flights that are still under way.
void recorded_run_finish(recorded_run *run);

#endif
