#include "figure/run/running_density.h"

// A run that fills the survey's ring fewer times than this is quickly made again.
enum { LEAST_RINGS = 8 };

double running_density_next_note(const running_density *early, const recorder *survey) {
    const carom_scene *scene = survey->camera.scene;
    return early->is_decided ? INFINITY
                             : greater(2 * survey->now.time, scene->length / scene->speed / 8);
}

static bool still_fits(const running_density *early, const recorder *survey) {
    box window = early->guess.density.window;
    return early->guess.density.weights &&
           (survey->camera.scene->picture.has_window ||
            (box_holds(window, survey->reach.low) && box_holds(window, survey->reach.high)));
}

static void pace(running_density *early, const recorder *survey, double expected_end) {
    early->guess.end_time = expected_end;
    early->guess.distance = survey->distance * (expected_end / survey->now.time);
    early->longest_end = greater(expected_end, early->longest_end);
    run_panel_set_sampling(&early->guess, &survey->camera);
}

static bool open_grid(running_density *early, const recorder *survey, carom_simulation *simulation,
                      double expected_end, carom_error *error) {
    page page;
    if (!page_open(&page, survey, simulation, false, error)) {
        return false;
    }
    early->guess = page.run_panel;
    if (!run_panel_open_grid(&early->guess, page.room.place, error)) {
        return false;
    }
    pace(early, survey, expected_end);
    for (size_t i = 0; i < recorder_flight_count(survey); i++) {
        running_density_add_flight(early, survey, recorder_flight(survey, i));
    }
    return true;
}

bool running_density_update(running_density *early, const recorder *survey,
                            carom_simulation *simulation, double expected_end, carom_error *error) {
    if (still_fits(early, survey)) {
        pace(early, survey, expected_end);
        return true;
    }
    running_density_close(early);
    if (early->is_decided || survey->flight_count < survey->capacity / 4) {
        return true;
    }
    early->is_decided = true;
    double flights = (double)survey->flight_count * (expected_end / survey->now.time);
    bool is_worthwhile = isfinite(flights) && flights > LEAST_RINGS * (double)survey->capacity &&
                         survey->flight_count <= survey->capacity;
    return !is_worthwhile || open_grid(early, survey, simulation, expected_end, error);
}

void running_density_add_flight(running_density *early, const recorder *survey,
                                const carom_flight *flight) {
    if (early->guess.density.weights) {
        density_add_flight(&early->guess.density, &survey->camera, flight);
    }
}

bool running_density_hand_over(running_density *early, const recorder *survey,
                               run_panel *run_panel) {
    // A run that ended far sooner than expected has been sampled too thinly.
    bool serves = run_panel->style == STYLE_DENSITY && still_fits(early, survey) &&
                  early->longest_end <= 2 * run_panel->end_time;
    if (serves) {
        run_panel->density = early->guess.density;
        early->guess.density = (density){0};
    }
    running_density_close(early);
    return serves;
}

void running_density_close(running_density *early) {
    run_panel_close(&early->guess);
}
