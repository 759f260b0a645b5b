// The whole picture of one run: a heading with its figures, the run's panel, and the charts that
// suit the scene. Stills, frames of films and the live window are all drawn here.
#ifndef FIGURE_RUN_PAGE_H
#define FIGURE_RUN_PAGE_H

#include "figure/run/charts.h"

enum { MOST_CHARTS = MOST_NAMED_CHARTS + 1 };

typedef struct page {
    run_panel run_panel;
    canvas canvas; // the scene's size, or else one that suits its shape
    panel room;    // where the run's panel is; canvas_to_panel turns a click into a point
    box bar_place;
    chart_ranges ranges;
    chart *charts[MOST_CHARTS];
    box cells[MOST_CHARTS];
    int chart_count;
} page;

// The arguments are as in run_panel_open.
bool page_open(page *page, const recorder *survey, carom_simulation *simulation, bool is_moving,
               carom_error *error);
void page_close(page *page); // a zeroed one too

// For a live run: the charts' axes give way where it has outgrown those that the survey set.
void page_follow(page *page, const recorder *run);

// Lays it out afresh, within `body` of a canvas. page_open does so with canvas_body; a window that
// has text of its own to show passes less.
void page_arrange(page *page, canvas canvas, box body);

// Draws the simulation as it stands, on a figure of the page's canvas. The room is the last
// panel. Before a still, call run_panel_fill_density.
void page_draw(figure *figure, const page *page, const recorder *recorder,
               carom_simulation *simulation);

// The scene's time for a second of the clock, in a live run: real time, unless the scene's units
// would make that a blur or a standstill.
double playback_rate(const carom_scene *scene);

// The room alone, as a panel of its own.
void page_draw_room(const drawing_context *context, const panel *room);

#endif
