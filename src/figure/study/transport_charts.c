// An ensemble's survival curve and its mean square displacement.
#include "figure/study/ensemble_page.h"

// Exponential decay is a straight line on this scale, and that of a regular room is not.
void draw_survival(figure *figure, const carom_ensemble_result *found, box cell,
                   const char *title) {
    const carom_survival_point *points = found->survival;
    size_t count = found->survival_count;
    double start = points[0].time;
    double end = count > 0 ? points[count - 1].time : start;
    // A scale with numbers at powers of ten must reach the second of them.
    box window = {{start, 0.09}, {end > start ? end : start + 1, 1.2}};
    size_t tenth = 0;
    for (size_t i = 0; i < count && points[i].share > 0; i++) {
        window.low.y = lesser(window.low.y, 0.5 * points[i].share);
        tenth = points[i].share >= 0.1 && i + 1 < count && points[i + 1].share > 0 ? i + 1 : tenth;
    }
    figure_panel(figure, &(panel){.place = chart_place(figure, cell),
                                  .window = window,
                                  .axes = AXES_CHART,
                                  .title = title,
                                  .x_label = "time",
                                  .y_label = "share not yet absorbed",
                                  .log_y = true});
    figure_layer(figure, (pen){MARK_LINE, figure->theme->series[0], 3, "members"});
    for (size_t i = 0; i < count; i++) {
        figure_point(figure, (vec2){points[i].time, greater(points[i].share, window.low.y)});
    }
    double rate = found->summary.escape_rate;
    if (!isnan(rate)) {
        short_text legend = format_text("escape rate %.3g", rate);
        figure_layer(figure, (pen){MARK_DASHES, figure->theme->ink, 1.5, legend.text});
        vec2 from = {points[tenth].time, points[tenth].share};
        double span = lesser(window.high.x - from.x, log(from.y / window.low.y) / rate);
        figure_point(figure, from);
        figure_point(figure, (vec2){from.x + span, from.y * exp(-rate * span)});
    }
}

void draw_spread(figure *figure, const carom_ensemble_result *found, box cell, const char *title) {
    const carom_spread_point *points = found->spread;
    size_t count = found->spread_count;
    double start = points[0].time;
    double span = points[count - 1].time - start;
    double top = 0;
    double later = 0; // the mean over the later half
    for (size_t i = 0, half = count / 2; i < count; i++) {
        top = fmax(top, points[i].mean_square);
        later += i >= half ? points[i].mean_square / (double)(count - half) : 0;
    }
    figure_panel(
        figure,
        &(panel){.place = chart_place(figure, cell),
                 .window = {{start, 0}, {start + (span > 0 ? span : 1), top > 0 ? 1.15 * top : 1}},
                 .axes = AXES_CHART,
                 .title = title,
                 .x_label = "time",
                 .y_label = "mean square displacement",
                 .has_key_at_left = true});
    figure_layer(figure, (pen){MARK_LINE, figure->theme->series[0], 3, "members"});
    for (size_t i = 0; i < count; i++) {
        figure_point(figure, (vec2){points[i].time, points[i].mean_square});
    }
    short_text legend = format_text("slope 4 D, with D = %.3g", found->summary.diffusion);
    figure_line(figure, (pen){MARK_DASHES, figure->theme->ink, 1.5, legend.text},
                (vec2){start + 0.5 * span, later - found->summary.diffusion * span},
                (vec2){start + span, later + found->summary.diffusion * span});
}
