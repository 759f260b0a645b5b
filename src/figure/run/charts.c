// What the charts share.
#include "figure/run/charts.h"

#include <stdlib.h>

static const double END_LABEL_SIZE = 0.85, WIDEST_END_LABEL = 7; // in ems

chart *chart_of_kind(chart_kind kind) {
    static chart *const charts[] = {[CHART_MOMENTUM] = momentum_chart,
                                    [CHART_SHARES] = shares_chart,
                                    [CHART_TABLE] = table_chart,
                                    [CHART_SPLIT] = split_chart,
                                    [CHART_ENERGY] = energy_chart,
                                    [CHART_POSITION] = position_chart,
                                    [CHART_VELOCITY] = velocity_chart,
                                    [CHART_SPEEDS] = speeds_chart,
                                    [CHART_TEMPERATURE] = temperature_chart,
                                    [CHART_PRESSURE] = pressure_chart,
                                    [CHART_PRESSURE_AREA] = pressure_area_chart,
                                    [CHART_BINS] = bins_chart};
    return charts[kind];
}

short_text title_of_change(const char *name, double first, double now) {
    return format_text("%s: %s → %s", name, format_digits(first, 4).text,
                       format_digits(now, 4).text);
}

double end_labels_width(const figure *figure, const end_label *labels, int count) {
    double width = 0;
    for (int i = 0; i < count; i++) {
        width = greater(width, figure_text_width(figure, labels[i].name.text, END_LABEL_SIZE));
    }
    return count > 0 ? lesser(width, WIDEST_END_LABEL * figure->em) + 0.6 * figure->em : 0;
}

static int lower_first(const void *a, const void *b) {
    double first = ((const end_label *)a)->height;
    double second = ((const end_label *)b)->height;
    return (first > second) - (first < second);
}

// They are pushed apart upwards, and then down from the top.
void draw_end_labels(figure *figure, end_label *labels, int count) {
    box place = figure->panel.place;
    double em = figure->em;
    double pitch = lesser(1.1 * em, (box_size(place).y + em) / greater(count, 1));
    qsort(labels, (size_t)count, sizeof *labels, lower_first);
    double least = place.low.y;
    for (int i = 0; i < count; i++) {
        double y = panel_to_canvas(&figure->panel, (vec2){0, labels[i].height}).y;
        labels[i].height = greater(y, least);
        least = labels[i].height + pitch;
    }
    double most = place.high.y;
    for (int i = count - 1; i >= 0; i--) {
        double y = lesser(labels[i].height, most);
        lettering lettering = {color_between(labels[i].color, figure->theme->ink, 0.3),
                               .size = END_LABEL_SIZE * pitch / (1.1 * em)};
        figure_fitted_text(figure, (vec2){place.high.x + 0.5 * em, y}, WIDEST_END_LABEL * em,
                           lettering, labels[i].name.text);
        most = y - pitch;
    }
}

int list_gases(const run_panel *run_panel, int tracks[static FEW_BALLS]) {
    enum { LEAST_GAS = 10 };
    const carom_scene *scene = run_panel->scene;
    int count = 0;
    for (int i = 0; scene->ball_count > FEW_BALLS && i < track_count(scene); i++) {
        tracks[count] = i;
        count += run_panel->tracks[i].count >= LEAST_GAS;
    }
    if (count == 0 || run_panel->tracks[tracks[0]].count == scene->ball_count) {
        tracks[0] = -1;
        return 1;
    }
    return count;
}
