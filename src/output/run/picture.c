// Pictures of `carom run`. The run itself is the survey. A still is drawn from its end; a film runs
// the scene again, now that the window, the scales and each ball's landing place are known.
#include "output/picture/picture.h"
#include "figure/run/recorded_run.h"
#include "figure/run/running_density.h"
#include "output/run/sinks.h"

typedef struct run_picture {
    const scene_run *source;
    output_file *file;
    recorder *survey;
    running_density density;
    carom_simulation *simulation; // at its end
    page page;
    recorded_run run; // of a film
} run_picture;

static void release(void *sink) {
    run_picture *self = sink;
    recorded_run_close(&self->run);
    running_density_close(&self->density);
    page_close(&self->page);
    recorder_destroy(self->survey);
    self->survey = NULL;
}

static bool run_picture_flight(void *sink, const carom_flight *flight, carom_error *error) {
    (void)error;
    run_picture *self = sink;
    recorder_add_flight(self->survey, flight);
    running_density_add_flight(&self->density, self->survey, flight);
    return true;
}

static bool run_picture_event(void *sink, const carom_event *event, carom_error *error) {
    (void)error;
    recorder_add_event(((run_picture *)sink)->survey, event);
    return true;
}

static double run_picture_next_sample(void *sink) {
    run_picture *self = sink;
    return lesser(recorder_next_note(self->survey),
                  running_density_next_note(&self->density, self->survey));
}

static bool run_picture_sample(void *sink, carom_simulation *simulation, carom_error *error) {
    run_picture *self = sink;
    recorder_note(self->survey, simulation);
    return running_density_update(&self->density, self->survey, simulation,
                                  self->source->expected_end, error);
}

static bool paint(void *context, figure *figure, double share, carom_error *error) {
    run_picture *self = context;
    recorded_run shown = {.simulation = self->simulation, .recorder = self->survey};
    if (is_film(self->file)) {
        const run_panel *panel = &self->page.run_panel;
        double time = scene_time_at(panel->scene, panel->end_time, share);
        double step = (time - self->run.recorder->now.time) / run_panel_span(panel);
        if (!recorded_run_advance(&self->run, time, 1 + (int)greater(SURVEY_NOTES * step, 0),
                                  error)) {
            return false;
        }
        shown = self->run;
    }
    page_draw(figure, &self->page, shown.recorder, shown.simulation);
    return true;
}

static bool draw_run(run_picture *self, carom_simulation *simulation, carom_error *error) {
    const carom_scene *scene = self->source->scene;
    const carom_progress *progress = self->file->progress;
    page *page = &self->page;
    run_panel *panel = &page->run_panel;
    self->simulation = simulation;
    recorder_note(self->survey, simulation);
    bool ok = page_open(page, self->survey, simulation, is_film(self->file), error) &&
              run_panel_await_landings(panel, simulation, progress, error);
    if (is_film(self->file)) {
        ok = ok && recorded_run_open(&self->run, scene, progress, error) &&
             run_panel_track_density(panel, self->run.recorder, page->room.place, error);
    } else {
        ok = ok && (running_density_hand_over(&self->density, self->survey, panel) ||
                    run_panel_fill_density(panel, page->room.place, progress, error));
    }
    return ok && picture_write(&(picture_plan){self->file, page->canvas, paint, self,
                                               &scene->picture, self->source->options.threads},
                               error);
}

// Its memory goes at once, so that several pictures of one run need no more than one does.
static bool run_picture_finish(void *sink, carom_simulation *simulation, carom_error *error) {
    bool is_drawn = draw_run(sink, simulation, error);
    release(sink);
    return is_drawn;
}

bool add_picture(scene_run *run, output_file *file, carom_error *error) {
    sink_type type = {.flight = shows_paths(run->scene) ? run_picture_flight : NULL,
                      .event = shows_events(run->scene) ? run_picture_event : NULL,
                      .next_sample = run_picture_next_sample,
                      .sample = run_picture_sample,
                      .finish = run_picture_finish,
                      .close = release};
    run_picture *self = run_add_sink(run, type, sizeof *self, error);
    if (!self) {
        return false;
    }
    self->source = run;
    self->file = file;
    self->density.is_decided = is_film(file) || !may_show_density(run->scene);
    self->survey = recorder_create(run->scene, error);
    return self->survey;
}
