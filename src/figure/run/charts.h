// The small panels beside a run's panel.
#ifndef FIGURE_RUN_CHARTS_H
#define FIGURE_RUN_CHARTS_H

#include "figure/run/drawing_context.h"

// Draws a panel of its own, with all its text inside the cell.
typedef void chart(const drawing_context *context, box cell);

chart zoom_chart;     // the scene's inset
chart momentum_chart; // of a few balls, head to tail
chart shares_chart;   // of the kinetic energy among a few balls: bars in a film, bands in a still
chart energy_chart;   // of all balls, against time
chart speeds_chart;   // against Maxwell's distribution
chart bins_chart;     // the counts in the compartments, against a normal curve

// The same normal curve over the piles, in the present panel.
void draw_bell_over_piles(const drawing_context *context);

// Rounding error reads as 0.
static inline double beyond_rounding(double value, double scale) {
    return fabs(value) < 1e-9 * scale ? 0 : value;
}

#endif
