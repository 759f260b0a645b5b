// Histograms, each with the curve that theory suggests.
#include "figure/run/charts.h"

enum { CURVE_POINTS = 120, MOST_SPEED_BINS = 40, MASS_SAMPLES = 1024 };

// In two dimensions f(v) = (m v / kT) exp(-m v^2 / 2kT), here averaged over the balls' masses, with
// v in units of the root mean square. Equipartition makes that speed's square 2 kT <1/m>.
static void draw_maxwell_curve(figure *figure, const carom_scene *scene) {
    size_t count = scene->ball_count;
    double mean_inverse_mass = 0;
    for (size_t i = 0; i < count; i++) {
        mean_inverse_mass += 1 / scene->balls[i].mass / (double)count;
    }
    size_t samples = count < MASS_SAMPLES ? count : MASS_SAMPLES;
    figure_layer(figure, (pen){MARK_LINE, figure->theme->ink, 2.2, "Maxwell"});
    for (int point = 0; point <= CURVE_POINTS; point++) {
        double speed = figure->panel.window.high.x * point / CURVE_POINTS;
        double sum = 0;
        for (size_t i = 0; i < samples; i++) {
            double heaviness = scene->balls[i * count / samples].mass * mean_inverse_mass;
            sum += 2 * heaviness * speed * exp(-heaviness * speed * speed);
        }
        figure_point(figure, (vec2){speed, sum / (double)samples});
    }
}

void speeds_chart(const drawing_context *context, box cell) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    box window = {{0, 0}, {3, 1.3}};
    // With an odd multiple of 1/2 bin to the unit, balls that share one speed are amid a bin.
    double in_unit = floor(lesser(sqrt((double)scene->ball_count) / 5 + 1, 12)) + 0.5;
    double shares[MOST_SPEED_BINS] = {0};
    double rms = rms_speed(context);
    for (size_t i = 0; i < scene->ball_count; i++) {
        double speed =
            rms > 0 ? norm(carom_simulation_ball(context->simulation, i).velocity) / rms : 0;
        if (speed < window.high.x) {
            shares[(int)(speed * in_unit)] += in_unit / (double)scene->ball_count;
        }
    }
    for (int bin = 0; !context->run_panel->is_moving && bin < MOST_SPEED_BINS; bin++) {
        window.high.y = greater(window.high.y, 1.05 * shares[bin]);
    }
    char title[64];
    snprintf(title, sizeof title, "Speeds: root mean square %.3g", rms);
    figure_panel(figure, &(panel){chart_place(figure->canvas, cell), window, AXES_CHART, title,
                                  "speed / rms speed", .y_label = "probability density"});
    for (int bin = 0; bin < window.high.x * in_unit; bin++) {
        color fill = context->run_panel->colors_by_speed ? speed_color((bin + 0.5) / in_unit)
                                                         : figure->theme->series[0];
        figure_layer(figure, (pen){MARK_AREA, .color = fill});
        figure_rectangle(figure,
                         (box){{(bin + 0.05) / in_unit, 0}, {(bin + 0.95) / in_unit, shares[bin]}});
    }
    draw_maxwell_curve(figure, scene);
}

static double bin_width(const compartments *row) {
    return (row->to - row->from) / row->count;
}

static double bin_middle(const compartments *row, size_t bin) {
    return row->from + ((double)bin + 0.5) * bin_width(row);
}

// The normal curve with the count, mean and variance of the balls that have landed, in balls a bin.
static void draw_bell(figure *figure, const compartments *row, const int64_t *bins, double base,
                      double height_per_ball, double least_height) {
    double count = 0;
    double mean = 0;
    double variance = 0;
    for (size_t i = 0; i < (size_t)row->count; i++) {
        count += (double)bins[i];
        mean += (double)bins[i] * bin_middle(row, i);
    }
    mean /= count;
    for (size_t i = 0; i < (size_t)row->count; i++) {
        variance += (double)bins[i] * pow(bin_middle(row, i) - mean, 2) / count;
    }
    if (count < 10 || !(variance > 0)) {
        return;
    }
    double peak = height_per_ball * count * bin_width(row) / sqrt(2 * M_PI * variance);
    figure_layer(figure, (pen){MARK_LINE, figure->theme->ink, .size = 2});
    for (int point = 0; point <= CURVE_POINTS; point++) {
        double x = row->from + (row->to - row->from) * point / CURVE_POINTS;
        double height = peak * exp(-pow(x - mean, 2) / (2 * variance));
        figure_point(figure, (vec2){x, height >= least_height ? base + height : NAN});
    }
}

// A ball adds its area, over the share of a loose pile that discs fill, to its compartment.
void draw_bell_over_piles(const drawing_context *context) {
    static const double PACKING = 0.8;
    const carom_scene *scene = context->run_panel->scene;
    const compartments *row = &scene->compartments;
    double area = 0;
    for (size_t i = 0; i < scene->ball_count; i++) {
        area += M_PI * pow(scene->balls[i].radius, 2) / (double)scene->ball_count;
    }
    if (area > 0 && field_uniform_accel(&scene->field).y < 0 && !context->recorder->camera.turns) {
        draw_bell(context->figure, row, carom_simulation_summary(context->simulation).bins,
                  row->floor, area / PACKING / bin_width(row), sqrt(area));
    }
}

void bins_chart(const drawing_context *context, box cell) {
    figure *figure = context->figure;
    const compartments *row = &context->run_panel->scene->compartments;
    carom_summary summary = carom_simulation_summary(context->simulation);
    double width = bin_width(row);
    long long landed = 0;
    for (size_t i = 0; i < summary.bin_count; i++) {
        landed += summary.bins[i];
    }
    char text[64];
    snprintf(text, sizeof text, "%lld landed, and a normal curve", landed);
    box window = {{row->from, 0}, {row->to, 1.25 * greater(context->ranges->top_bin, 4)}};
    figure_panel(figure, &(panel){chart_place(figure->canvas, cell), window, AXES_CHART, text, "x",
                                  .y_label = "balls"});
    double ems = box_size(figure->panel.place).x / row->count / figure->em;
    lettering lettering = {figure->theme->ink, lesser(0.95 * ems, 0.8), ALIGN_RIGHT,
                           .is_upright = true};
    color fill = color_between(figure->theme->series[0], figure->theme->paper, 0.35);
    figure_layer(figure, (pen){MARK_AREA, .color = fill});
    for (size_t i = 0; i < summary.bin_count; i++) {
        vec2 top = {bin_middle(row, i), (double)summary.bins[i]};
        figure_rectangle(figure, (box){{top.x - 0.43 * width, 0}, {top.x + 0.43 * width, top.y}});
        if (top.y > 0 && lettering.size * figure->em >= 8.5) {
            snprintf(text, sizeof text, "%.0f", top.y);
            figure_label(figure, (vec2){top.x, 0.99 * window.high.y}, lettering, text);
        }
    }
    draw_bell(figure, row, summary.bins, 0, 1, 0);
}
