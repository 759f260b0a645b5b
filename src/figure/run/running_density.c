#include "figure/run/running_density.h"

// A run that fills the survey's ring fewer times than this is quickly made again.
enum { LEAST_RINGS = 8 };

double running_density_next_note(const running_density *self, const recorder *survey) {
    const carom_scene *scene = survey->camera.scene;
    return self->is_decided ? INFINITY
                            : greater(2 * survey->now.time - scene->start,
                                      scene->start + scene->length / scene->speed / 8);
}

static double times_longer(const recorder *survey, double expected_end) {
    double start = survey->camera.scene->start;
    return (expected_end - start) / (survey->now.time - start);
}

static bool still_fits(const running_density *self, const recorder *survey) {
    box window = self->guess.density.window;
    return self->guess.density.weights &&
           (survey->camera.scene->picture.has_window ||
            (box_holds(window, survey->reach.low) && box_holds(window, survey->reach.high)));
}

static void set_sampling(running_density *self, const recorder *survey, double expected_end) {
    self->guess.end_time = expected_end;
    self->guess.distance = survey->distance * times_longer(survey, expected_end);
    self->longest_end = greater(expected_end, self->longest_end);
    run_panel_set_sampling(&self->guess, &survey->camera);
}

static bool open_grid(running_density *self, const recorder *survey, carom_simulation *simulation,
                      double expected_end, carom_error *error) {
    page page;
    if (!page_open(&page, survey, simulation, false, error)) {
        return false;
    }
    self->guess = page.run_panel;
    if (!run_panel_open_grid(&self->guess, page.room.place, error)) {
        return false;
    }
    set_sampling(self, survey, expected_end);
    for (size_t i = 0; i < recorder_flight_count(survey); i++) {
        running_density_add_flight(self, survey, recorder_flight(survey, i));
    }
    return true;
}

bool running_density_update(running_density *self, const recorder *survey,
                            carom_simulation *simulation, double expected_end, carom_error *error) {
    if (still_fits(self, survey)) {
        set_sampling(self, survey, expected_end);
        return true;
    }
    running_density_close(self);
    if (self->is_decided || survey->flight_count < survey->capacity / 4) {
        return true;
    }
    self->is_decided = true;
    double flights = (double)survey->flight_count * times_longer(survey, expected_end);
    bool is_worthwhile = isfinite(flights) && flights > LEAST_RINGS * (double)survey->capacity &&
                         survey->flight_count <= survey->capacity;
    return !is_worthwhile || open_grid(self, survey, simulation, expected_end, error);
}

void running_density_add_flight(running_density *self, const recorder *survey,
                                const carom_flight *flight) {
    if (self->guess.density.weights) {
        density_add_flight(&self->guess.density, &survey->camera, flight);
    }
}

bool running_density_hand_over(running_density *self, const recorder *survey,
                               run_panel *run_panel) {
    // A run that ended far sooner than expected has been sampled too thinly.
    bool serves = run_panel->style == STYLE_DENSITY && still_fits(self, survey) &&
                  self->longest_end <= run_panel->end_time + run_panel_span(run_panel);
    if (serves) {
        run_panel->density = self->guess.density;
        self->guess.density = (density){0};
    }
    running_density_close(self);
    return serves;
}

void running_density_close(running_density *self) {
    run_panel_close(&self->guess);
}
