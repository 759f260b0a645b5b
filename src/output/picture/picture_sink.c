// Pictures of `carom run`. The run itself is the survey. A still is drawn from its end; a film runs
// the scene again, now that the window, the scales and each ball's landing place are known.
#include "base/error.h"
#include "figure/run/recorded_run.h"
#include "figure/run/running_density.h"
#include "output/picture/picture.h"
#include "output/sink.h"

#include <stdlib.h>

typedef struct run_picture {
    const scene_run *source;
    output_file *file;
    recorder *survey;
    running_density density;
    carom_simulation *simulation; // at its end
    page page;
    recorded_run run;
    int frame_count;
} run_picture;

static void release(run_picture *self) {
    recorded_run_close(&self->run);
    running_density_close(&self->density);
    page_close(&self->page);
    recorder_destroy(self->survey);
    self->survey = NULL;
}

static void run_picture_destroy(void *sink) {
    release(sink);
    free(sink);
}

static bool run_picture_wants_flights(void *sink) {
    return shows_paths(((run_picture *)sink)->source->scene);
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

static bool paint(void *context, figure *figure, int frame, carom_error *error) {
    run_picture *self = context;
    recorded_run shown = {.simulation = self->simulation, .recorder = self->survey};
    if (is_film(self->file)) {
        double time = scene_time_at(self->source->scene, self->page.run_panel.end_time,
                                    frame_time(frame, self->frame_count, 1));
        if (!recorded_run_advance(&self->run, time, 1 + SURVEY_NOTES / self->frame_count, error)) {
            return false;
        }
        shown = self->run;
    }
    page_draw(figure, &self->page, shown.recorder, shown.simulation);
    return true;
}

static bool draw_run(run_picture *self, carom_simulation *simulation, carom_error *error) {
    const scene_run *source = self->source;
    page *page = &self->page;
    self->simulation = simulation;
    recorder_note(self->survey, simulation);
    if (!page_open(page, self->survey, simulation, is_film(self->file), error) ||
        !run_panel_await_landings(&page->run_panel, simulation, &source->options.progress, error)) {
        return false;
    }
    picture_plan picture = {.file = self->file,
                            .canvas = page->canvas,
                            .paint = paint,
                            .context = self,
                            .progress = &source->options.progress,
                            .threads = source->options.threads};
    if (!is_film(self->file)) {
        return (running_density_hand_over(&self->density, self->survey, &page->run_panel) ||
                run_panel_fill_density(&page->run_panel, page->room.place,
                                       &source->options.progress, error)) &&
               picture_write(&picture, error);
    }
    film_timing(&picture, &source->scene->picture);
    self->frame_count = picture.frame_count;
    return recorded_run_open(&self->run, source->scene, source->options.threads,
                             &source->options.progress, error) &&
           run_panel_track_density(&page->run_panel, self->run.recorder, page->room.place, error) &&
           picture_write(&picture, error);
}

// Its memory goes at once, so that several pictures of one run need no more than one does.
static bool run_picture_finish(void *sink, carom_simulation *simulation, carom_error *error) {
    bool is_drawn = draw_run(sink, simulation, error);
    release(sink);
    return is_drawn;
}

bool add_picture(scene_run *run, output_file *file, carom_error *error) {
#define PICTURE_SINK                                                                               \
    .wants_flights = run_picture_wants_flights, .flight = run_picture_flight,                      \
    .next_sample = run_picture_next_sample, .sample = run_picture_sample,                          \
    .finish = run_picture_finish, .destroy = run_picture_destroy
    static const sink_type types[] = {{PICTURE_SINK}, {PICTURE_SINK, .event = run_picture_event}};
    if (!picture_check(file, error)) {
        return false;
    }
    run_picture *self = calloc(1, sizeof *self);
    if (!self) {
        return out_of_memory(error);
    }
    self->source = run;
    self->file = file;
    self->density.is_decided = is_film(file) || !may_show_density(run->scene);
    self->survey = recorder_create(run->scene, error);
    return run_add_sink(run, &types[shows_events(run->scene)], self, error) && self->survey;
}
