// The charts of a comparison: a few runs against time, or a sweep against its parameter.
#ifndef FIGURE_STUDY_COMPARISON_CHARTS_H
#define FIGURE_STUDY_COMPARISON_CHARTS_H

#include "figure/draw.h"
#include "study/compare/comparison.h"

// The runs whose paths are drawn, each with the colour of its place in this list.
typedef struct shown_runs {
    size_t runs[FEW_RUNS];
    int count;
} shown_runs;

// The theme's series, with the colours nearest to those of moving walls last.
static inline color run_color(const theme *theme, size_t place) {
    static const int order[FEW_RUNS] = {0, 2, 4, 3, 5, 1, 7, 6};
    return theme->series[order[place]];
}

// Energy and separation against time, up to `now`, on axes that suit the whole run.
void draw_time_charts(figure *figure, const comparison *study, double now, box area);

// The outcomes against the parameter, which may be NULL.
void draw_sweep_charts(figure *figure, const comparison *study, const char *parameter,
                       const shown_runs *shown, box area);

#endif
