// The picture of a comparison: the runs side by side on one scale, above the charts. Each run that
// is shown is run again with a recorder, and for a film once more as the frames go by.
#ifndef FIGURE_STUDY_COMPARISON_PAGE_H
#define FIGURE_STUDY_COMPARISON_PAGE_H

#include "figure/run/recorded_run.h"
#include "figure/run/run_panel.h"
#include "figure/study/comparison_charts.h"

typedef struct compared_panel {
    recorded_run survey, film;
    run_panel run_panel;
    box place;
} compared_panel;

typedef struct comparison_page {
    const comparison *study;
    const carom_compare_options *options;
    bool is_film;
    canvas canvas;
    shown_runs shown;
    compared_panel panels[FEW_RUNS];
    box window, chart_area;
    double trail, arrow_scale;   // the least that any run would choose
    bool shows_history, is_long; // of moving walls, in any run
} comparison_page;

// It stays where it was opened, and is to be closed whatever happens.
bool comparison_page_open(comparison_page *self, const comparison *study,
                          const carom_compare_options *options, bool is_film, carom_error *error);
void comparison_page_close(comparison_page *self);

// On a figure of the page's canvas, at a share of the time: 1 in a still, and rising in a film.
bool comparison_page_draw(void *page, figure *figure, double share, carom_error *error);

#endif
