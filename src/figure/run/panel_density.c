// Filling the density grid of a run's panel.
#include "figure/run/run_panel.h"

#include "figure/run/recorded_run.h"

bool run_panel_open_grid(run_panel *run_panel, box place, carom_error *error) {
    enum { MOST_CELLS = 500000 };
    vec2 pixels = box_size(place);
    double cell = greater(ceil(sqrt(pixels.x * pixels.y / MOST_CELLS)), 2);
    density_close(&run_panel->density);
    return density_open(&run_panel->density, run_panel->window, (int)greater(pixels.x / cell, 2),
                        (int)greater(pixels.y / cell, 2), error);
}

void run_panel_set_sampling(run_panel *run_panel, const camera *camera) {
    // What is outside a zoomed window is skipped, which pays for finer sampling inside.
    double zoom = camera->turns ? 1 : run_panel->extent / box_longer_side(run_panel->window);
    density_set_sampling(&run_panel->density,
                         run_panel->distance / lesser(greater(zoom * zoom, 1), 16),
                         run_panel_span(run_panel) * (double)run_panel->scene->ball_count);
}

bool run_panel_track_density(run_panel *run_panel, recorder *recorder, box place,
                             carom_error *error) {
    if (!run_panel->is_long) {
        return true;
    }
    if (!run_panel_open_grid(run_panel, place, error)) {
        return false;
    }
    run_panel_set_sampling(run_panel, &recorder->camera);
    run_panel->style = STYLE_DENSITY;
    recorder->density = &run_panel->density;
    return true;
}

// The window is known only once a run is over, so the grid is filled by a second one.
bool run_panel_fill_density(run_panel *run_panel, box place, const carom_progress *progress,
                            carom_error *error) {
    if (run_panel->style != STYLE_DENSITY) {
        return true;
    }
    recorded_run run;
    bool is_sound = recorded_run_open(&run, run_panel->scene, progress, error);
    run.task = "drawing";
    is_sound = is_sound && run_panel_track_density(run_panel, run.recorder, place, error) &&
               recorded_run_advance(&run, run_panel->end_time, 100, error);
    if (is_sound) {
        recorded_run_finish(&run);
    }
    recorded_run_close(&run);
    return is_sound;
}
