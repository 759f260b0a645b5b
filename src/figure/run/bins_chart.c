// The counts in the compartments, and the law that they are held against.
#include "figure/run/charts.h"

enum { CURVE_POINTS = 120 };

static double bin_width(const compartments *row) {
    return (row->to - row->from) / row->count;
}

static double bin_middle(const compartments *row, size_t bin) {
    return row->from + ((double)bin + 0.5) * bin_width(row);
}

// The picture's law, fitted to the balls that have landed.
typedef struct bin_fit {
    const compartments *row;
    const int64_t *bins;
    bin_law law; // none while too few have landed
    double count, mean, variance;
} bin_fit;

static bin_fit fit_bins(const drawing_context *context) {
    const carom_scene *scene = context->run_panel->scene;
    bin_fit fit = {&scene->compartments, carom_simulation_summary(context->simulation).bins,
                   .law = scene->picture.law};
    for (size_t i = 0; i < (size_t)fit.row->count; i++) {
        fit.count += (double)fit.bins[i];
        fit.mean += (double)fit.bins[i] * bin_middle(fit.row, i);
    }
    fit.mean /= fit.count;
    for (size_t i = 0; i < (size_t)fit.row->count; i++) {
        fit.variance += (double)fit.bins[i] * pow(bin_middle(fit.row, i) - fit.mean, 2) / fit.count;
    }
    if (fit.law == LAW_NORMAL ? fit.count < 10 || !(fit.variance > 0) : fit.count == 0) {
        fit.law = LAW_NONE;
    }
    return fit;
}

// In balls a bin. With n rows of pegs above n + 1 compartments, bin k gets C(n, k) / 2^n of them.
static double expected_at(const bin_fit *fit, double x) {
    double width = bin_width(fit->row);
    if (fit->law == LAW_NORMAL) {
        return fit->count * width * exp(-pow(x - fit->mean, 2) / (2 * fit->variance)) /
               sqrt(2 * M_PI * fit->variance);
    }
    double n = fit->row->count - 1;
    double k = floor((x - fit->row->from) / width);
    int sign;
    return fit->law == LAW_NONE ? 0
                                : fit->count * exp(lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) -
                                                   lgamma_r(n - k + 1, &sign) - n * M_LN2);
}

// A normal law is a curve, which ends below `least_height`, and a binomial one a mark for each bin.
static void draw_law(figure *figure, const bin_fit *fit, double base, double height_per_ball,
                     double least_height, mark mark) {
    const compartments *row = fit->row;
    bool is_curve = fit->law == LAW_NORMAL;
    figure_layer(figure, (pen){is_curve ? MARK_LINE : mark, figure->theme->ink,
                               .size = is_curve           ? 2
                                       : mark == MARK_DOT ? 9
                                                          : 1});
    for (int i = 0; fit->law != LAW_NONE && i < (is_curve ? CURVE_POINTS + 1 : row->count); i++) {
        double x = is_curve ? row->from + (row->to - row->from) * i / CURVE_POINTS
                            : bin_middle(row, (size_t)i);
        double height = height_per_ball * expected_at(fit, x);
        figure_point(figure, (vec2){x, is_curve && height < least_height ? NAN : base + height});
    }
}

// A ball adds its area, over the share of a loose pile that discs fill, to its compartment.
void draw_law_over_piles(const drawing_context *context) {
    static const double PACKING = 0.8;
    const carom_scene *scene = context->run_panel->scene;
    const compartments *row = &scene->compartments;
    double area = 0;
    for (size_t i = 0; i < scene->ball_count; i++) {
        area += M_PI * pow(scene->balls[i].radius, 2) / (double)scene->ball_count;
    }
    if (area > 0 && field_uniform_accel(&scene->field).y < 0 && !context->recorder->camera.turns) {
        bin_fit fit = fit_bins(context);
        draw_law(context->figure, &fit, row->floor, area / PACKING / bin_width(row), sqrt(area),
                 MARK_LINE);
    }
}

// Each count stands above its bar and the law's mark, upright if the bars are narrow.
void bins_chart(const drawing_context *context, box cell) {
    static const char *const laws[] = {", and a normal curve", ", and the binomial law", ""};
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    const compartments *row = &scene->compartments;
    bin_fit fit = fit_bins(context);
    double width = bin_width(row);
    double peak =
        fit.law == LAW_BINOMIAL ? expected_at(&fit, bin_middle(row, (size_t)row->count / 2)) : 0;
    double top_bin = greater(greater(context->ranges->top_bin, 4), peak);
    short_text title = format_text("%s landed%s", format_count((int64_t)fit.count, "ball").text,
                                   laws[scene->picture.law]);
    short_text across = name_with_unit(scene, "x", OF_LENGTH);
    box window = {{row->from, 0}, {row->to, 1.25 * top_bin}};
    figure_panel(figure, &(panel){chart_place(figure, cell), window, AXES_CHART, title.text,
                                  across.text, .y_label = "balls"});
    double ems = box_size(figure->panel.place).x / row->count / figure->em;
    double digits = ceil(log10(top_bin + 1));
    bool is_upright = ems < 0.45 * digits;
    lettering lettering = {figure->theme->ink,
                           lesser(is_upright ? 0.95 * ems : 1.45 * ems / digits, 0.8),
                           is_upright ? ALIGN_LEFT : ALIGN_CENTER, .is_upright = is_upright};
    double lift =
        (is_upright ? 0.4 : 0.85) * figure->em * window.high.y / box_size(figure->panel.place).y;
    color fill = color_between(figure->theme->series[0], figure->theme->paper,
                               figure->theme->is_print ? 0.6 : 0.35);
    figure_layer(figure, (pen){MARK_AREA, .color = fill});
    for (size_t i = 0; i < (size_t)row->count; i++) {
        vec2 top = {bin_middle(row, i), (double)fit.bins[i]};
        figure_rectangle(figure, (box){{top.x - 0.43 * width, 0}, {top.x + 0.43 * width, top.y}});
        if (top.y > 0 && lettering.size * figure->em >= 8.5) {
            double law = expected_at(&fit, top.x + copysign(0.4 * width, fit.mean - top.x));
            figure_label(figure, (vec2){top.x, lesser(greater(top.y, law), 1.1 * top_bin) + lift},
                         lettering, format_text("%.0f", top.y).text);
        }
    }
    draw_law(figure, &fit, 0, 1, 0, MARK_DOT);
}
