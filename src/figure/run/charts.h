// The small panels beside a run's panel.
#ifndef FIGURE_RUN_CHARTS_H
#define FIGURE_RUN_CHARTS_H

#include "figure/run/drawing_context.h"
#include "figure/run/units.h"

// Draws a panel of its own, with all its text inside the cell.
typedef void chart(const drawing_context *context, box cell);

chart zoom_chart;     // the scene's inset
chart momentum_chart; // of a few balls, head to tail
chart shares_chart;   // of the kinetic energy among a few balls: bars in a film, bands in a still
chart table_chart;    // of a few balls, before and after
chart split_chart;    // of the velocities in the latest collision
chart speeds_chart;   // of each gas, against Maxwell's distribution
chart bins_chart;     // the counts in the compartments, against the picture's law
chart pressure_area_chart;
chart energy_chart, position_chart, velocity_chart, temperature_chart, pressure_chart; // in time

chart *chart_of_kind(chart_kind kind);

// What the lines of a chart against time or area cover so far. Empty for the other kinds.
box time_chart_reach(const drawing_context *context, chart_kind kind);
box time_window(const drawing_context *context, double low, double high);

// The law of bins_chart over the piles, in the present panel.
void draw_law_over_piles(const drawing_context *context);

static inline panel chart_panel(const figure *figure, box cell, box window, const char *title) {
    return (panel){chart_place(figure, cell), window, AXES_CHART, .title = title};
}

short_text title_of_change(const char *name, double first, double now);

// The name of a line, which stands to the right of the panel at the height where it ends.
typedef struct end_label {
    double height;
    color color;
    short_text name;
} end_label;

// In pixels.
double end_labels_width(const figure *figure, const end_label *labels, int count);
void draw_end_labels(figure *figure, end_label *labels, int count); // uses them up

// The tracks with enough balls to have a temperature of their own, or else -1 for all balls.
// Returns how many.
int list_gases(const run_panel *run_panel, int tracks[static FEW_BALLS]);

// Rounding error reads as 0.
static inline double beyond_rounding(double value, double scale) {
    return fabs(value) < 1e-9 * scale ? 0 : value;
}

#endif
