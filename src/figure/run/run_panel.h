// One run in one panel: its walls, its paths or their density, and its balls. This is the heart of
// every picture of a scene; page.h adds the heading and the charts.
#ifndef FIGURE_RUN_RUN_PANEL_H
#define FIGURE_RUN_RUN_PANEL_H

#include "figure/density.h"
#include "figure/run/recorder.h"

typedef struct ball_set {
    size_t count, first;
} ball_set;

// What is fixed before the first frame, so that nothing jumps. A caller may change `window` and
// `trail`.
typedef struct run_panel {
    const carom_scene *scene;
    bool is_moving;      // a frame of a film or a window, rather than a still of the whole run
    picture_style style; // never STYLE_AUTO
    box window;
    double extent; // the longer side of the window that would show everything
    double end_time, distance;
    double trail;         // how much time the paths show
    double arrow_scale;   // length for a unit of momentum or velocity; 0 for no arrows
    color *colors;        // of each ball
    vec2 *landings;       // where each ended in the survey
    bool colors_by_speed; // instead
    bool shows_history;   // of moving walls, as outlines
    bool is_on_a_line;    // a few discs move only along x
    bool is_long;         // too long for paths to show it
    density density;
    int dimensions;   // as in carom_summary
    ball_set *labels; // the balls that have each
    ball_set tracks[FEW_BALLS];
} run_panel;

static inline double run_panel_span(const run_panel *run_panel) {
    return run_panel->end_time - run_panel->scene->start;
}

// `survey` and `simulation` have been through the run once, or through as much of it as is to set
// the window and the scales. The run's panel keeps neither.
bool run_panel_open(run_panel *run_panel, const recorder *survey, carom_simulation *simulation,
                    bool is_moving, carom_error *error);
void run_panel_close(run_panel *run_panel); // a zeroed one too

// For a run that is watched as it goes, and has no end: it shows paths, never their density.
// Returns the length that its trail should have when that is on.
double run_panel_go_live(run_panel *run_panel);

// Colours all balls in one way; COLOR_AUTO goes back to the scene's own.
void run_panel_color(run_panel *run_panel, coloring coloring);

// Where a run has ended before its balls are in their compartments, and `color: final` needs to
// know which they will be, this runs a copy on.
bool run_panel_await_landings(run_panel *run_panel, carom_simulation *simulation,
                              const carom_progress *progress, carom_error *error);

// Whether, coloured in that way, some ball takes the colour of the place where it ends.
bool needs_landings(const carom_scene *scene, coloring coloring);

// Whether a run of the scene, if long, is drawn as its density.
bool may_show_density(const carom_scene *scene);

// An empty density grid for a panel at that place, and its sampling for `distance` and `end_time`.
bool run_panel_open_grid(run_panel *run_panel, box place, carom_error *error);
void run_panel_set_sampling(run_panel *run_panel, const camera *camera);

// Call it before drawing a still. With STYLE_DENSITY it runs the scene again, to fill a grid for a
// panel at that place; otherwise it does nothing.
bool run_panel_fill_density(run_panel *run_panel, box place, const carom_progress *progress,
                            carom_error *error);

// For a film, which may call it before the first frame: where the run is long, the frames then
// show its density as it builds up in `recorder`, which the run's panel must outlive.
bool run_panel_track_density(run_panel *run_panel, recorder *recorder, box place,
                             carom_error *error);

// Draws the simulation as it stands into the present panel, whatever its window. `recorder` has
// followed that simulation.
void run_panel_draw(figure *figure, const run_panel *run_panel, const recorder *recorder,
                    carom_simulation *simulation);

// The bar that explains its colours, if they need one, as a panel of its own. It needs 1.6 ems of
// height above `place` and 3 of width to its right.
bool run_panel_has_color_bar(const run_panel *run_panel);
void run_panel_draw_color_bar(figure *figure, const run_panel *run_panel, box place);

#endif
