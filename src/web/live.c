// A live run's time: the survey, going forward, and going back by way of snapshots.
#include "web/live.h"

#include "base/clock.h"
#include "base/error.h"
#include "scene/keys.h"
#include "scene/words.h"
#include "web/figure_json.h"

#include <stdlib.h>

static const double FIRST_SURVEY_SECONDS = 0.04, FIRST_SNAPSHOT_SECONDS = 0.04;

static bool has_time_left(void *context, const char *task, double done) {
    (void)task;
    (void)done;
    return clock_seconds() < ((live *)context)->deadline;
}

bool live_advance(live *run, recorded_run *which, double time, double seconds, carom_error *error) {
    run->deadline = clock_seconds() + seconds;
    double between_notes = (run->scene->time - run->scene->start) / SURVEY_NOTES;
    carom_error trouble = {0};
    for (double now; (now = carom_simulation_time(which->simulation)) < time && !which->has_ended &&
                     has_time_left(run, NULL, 0);) {
        if (!recorded_run_advance(which, lesser(now + between_notes, time), 1, &trouble)) {
            recorder_note(which->recorder, which->simulation);
            break;
        }
    }
    return trouble.status == CAROM_OK || trouble.status == CAROM_INTERRUPTED ||
           report(error, trouble.status, "%s", trouble.message);
}

static double survey_on(live *run, double seconds) {
    // Whatever else ends the survey will end the shown run too, and be told then.
    bool goes_on = live_advance(run, &run->survey, run->scene->time, seconds, NULL);
    double now = carom_simulation_time(run->survey.simulation);
    return goes_on && !run->survey.has_ended && now < run->scene->time
               ? (now - run->scene->start) / (run->scene->time - run->scene->start)
               : 1;
}

static bool open_page(live *run, double surveyed, carom_error *error) {
    page fresh;
    if (!page_open(&fresh, run->survey.recorder, run->survey.simulation, true, error)) {
        return false;
    }
    page_close(&run->page);
    run->page = fresh;
    run->surveyed = surveyed;
    run_panel *panel = &run->page.run_panel;
    run_panel_color(panel, run->coloring);
    if (surveyed < 1 && surveyed > 0) {
        panel->distance /= surveyed;
        panel->end_time = run->scene->time;
    }
    double trail = run_panel_go_live(panel);
    panel->trail = panel->trail > 0 ? trail : 0;
    return true;
}

// A copy of `original`, or without one a run at its start. NULL on failure.
static recorded_run *new_run(live *run, const recorded_run *original, carom_error *error) {
    recorded_run *made = malloc(sizeof *made);
    if (!made) {
        out_of_memory(error);
    } else if (original ? recorded_run_copy(made, original, error)
                        : recorded_run_open(made, run->scene, &run->progress, error)) {
        return made;
    }
    free(made);
    return NULL;
}

static void delete_run(recorded_run *run) {
    if (run) {
        recorded_run_close(run);
    }
    free(run);
}

live *live_open(carom_draft *draft, bool is_dark, carom_error *error) {
    live *run = calloc(1, sizeof *run);
    if (!run) {
        out_of_memory(error);
        return NULL;
    }
    run->snapshot_seconds = FIRST_SNAPSHOT_SECONDS;
    run->progress = (carom_progress){run, has_time_left};
    run->draft = carom_draft_copy(draft, error);
    run->scene = run->draft ? themed_scene(draft, is_dark, error) : NULL;
    run->shown = run->scene ? new_run(run, NULL, error) : NULL;
    if (run->shown && recorded_run_open(&run->survey, run->scene, &run->progress, error) &&
        open_page(run, survey_on(run, FIRST_SURVEY_SECONDS), error)) {
        return run;
    }
    live_close(run);
    return NULL;
}

void live_close(live *run) {
    for (int i = 0; i < run->snapshot_count; i++) {
        delete_run(run->snapshots[i]);
    }
    recorded_run_close(&run->ahead);
    delete_run(run->shown);
    recorded_run_close(&run->survey);
    figure_release(&run->figure);
    page_close(&run->page);
    carom_scene_destroy(run->scene);
    carom_draft_destroy(run->draft);
    free(run);
}

double live_color(live *run, const char *way, double seconds) {
    static const coloring ways[] = {COLOR_AUTO, COLOR_INITIAL, COLOR_RANDOM, COLOR_FINAL};
    int named = find_word(way, coloring_names);
    if (named >= 0 && ways[named] != run->coloring) {
        run->coloring = ways[named];
        run_panel_color(&run->page.run_panel, run->coloring);
    }
    if (run->surveyed == 1 || !needs_landings(run->scene, run->coloring)) {
        return 1;
    }
    double surveyed = survey_on(run, seconds);
    return surveyed < 1 || open_page(run, 1, NULL) ? surveyed : 1;
}

// When they are too many, every second one goes, and later ones come half as often.
static void take_snapshot(live *run) {
    if (run->snapshot_count == MOST_SNAPSHOTS ||
        (run->snapshot_count % 2 == 0 &&
         run->snapshot_count * run->scene->ball_count >= MOST_SNAPSHOT_BALLS)) {
        for (int i = 0; i < run->snapshot_count; i += 2) {
            delete_run(run->snapshots[i]);
            run->snapshots[i / 2] = run->snapshots[i + 1];
        }
        run->snapshot_count /= 2;
        run->snapshot_seconds *= 2;
    }
    run->snapshots[run->snapshot_count] = new_run(run, run->shown, NULL);
    run->snapshot_count += run->snapshots[run->snapshot_count] != NULL;
    run->unsaved_seconds = 0;
}

static double time_of(const recorded_run *run) {
    return carom_simulation_time(run->simulation);
}

// Goes to the latest state that is known and no later than a time.
static bool restore(live *run, double time, carom_error *error) {
    int known = run->snapshot_count;
    while (known > 0 && time_of(run->snapshots[known - 1]) > time) {
        known--;
    }
    const recorded_run *snapshot = known > 0 ? run->snapshots[known - 1] : NULL;
    double now = time_of(run->shown);
    if (now <= time && (!snapshot || time_of(snapshot) <= now)) {
        return true;
    }
    recorded_run *fresh = new_run(run, snapshot, error);
    if (fresh) {
        delete_run(run->shown);
        run->shown = fresh;
    }
    return fresh;
}

bool live_seek(live *run, double time, double seconds, carom_error *error) {
    double began = clock_seconds();
    if (!restore(run, time, error) || !live_advance(run, run->shown, time, seconds, error)) {
        return false;
    }
    int count = run->snapshot_count;
    if (count == 0 || time_of(run->snapshots[count - 1]) < time_of(run->shown)) {
        run->unsaved_seconds += clock_seconds() - began;
    }
    if (run->unsaved_seconds > run->snapshot_seconds && !run->shown->has_ended) {
        take_snapshot(run);
    }
    page_follow(&run->page, run->shown->recorder);
    return true;
}
