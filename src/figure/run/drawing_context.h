// The parts of a run's panel, and the instant that they draw.
#ifndef FIGURE_RUN_DRAWING_CONTEXT_H
#define FIGURE_RUN_DRAWING_CONTEXT_H

#include "figure/run/run_panel.h"

// From a survey of the whole run, so that the axes of a film stand still.
typedef struct chart_ranges {
    double top_kinetic, least_energy, top_bin, top_rms_speed;
    vec2 top_velocity;
    box reaches[CHART_KINDS]; // of the lines in each chart against time
    box momentum_reach;
} chart_ranges;

typedef struct drawing_context {
    figure *figure;
    const run_panel *run_panel;
    const recorder *recorder;
    carom_simulation *simulation;
    const chart_ranges *ranges; // for charts alone
} drawing_context;

void draw_paths(const drawing_context *context);
void draw_starts(const drawing_context *context);
void draw_balls(const drawing_context *context);
void draw_annotations(const drawing_context *context);
void draw_ball_key(figure *figure, const run_panel *run_panel);

// The line of figures under a page's title.
short_text caption_of(const drawing_context *context);

// Clear of a point, in the direction `way`, and within the window.
void label_beside(figure *figure, vec2 point, vec2 way, double clearance, lettering lettering,
                  const char *text);

static inline bool marks_center(const carom_scene *scene) {
    return scene->picture.marks_center_of_mass || scene->picture.frame == FRAME_CENTER_OF_MASS;
}

// A lone ball's path in a still is coloured by time, unless the scene gives it a colour.
bool colors_by_time(const run_panel *run_panel);

bool marks_starts(const run_panel *run_panel);

// For a speed in units of the root mean square.
color speed_color(const theme *theme, double speed);
double rms_speed(const drawing_context *context);

// A ball's label, or else its number.
short_text ball_name(const carom_scene *scene, size_t ball);
short_text track_name(const carom_scene *scene, int track);
// As it shows on the paper. Track -1 is that of all balls.
color track_color(const run_panel *run_panel, int track);

#endif
