// Histograms, each with the curve that theory suggests.
#include "figure/run/charts.h"

enum { CURVE_POINTS = 120, MOST_SPEED_BINS = 40, MASS_SAMPLES = 256, MOST_GASES = 4 };

// The balls in play of one track, or of all.
typedef struct gas {
    int track;
    double count, temperature, first_temperature, rms_speed;
    double masses[MASS_SAMPLES]; // an even choice of them
    int mass_count;
    double bin_width, shares[MOST_SPEED_BINS];
} gas;

static double temperature_in(const run_sample *sample, int track) {
    return track < 0 ? sample->kinetic / sample->count
                     : sample->tracks[track].kinetic / sample->tracks[track].count;
}

static void survey_gas(const drawing_context *context, double top_speed, gas *gas) {
    const carom_scene *scene = context->run_panel->scene;
    const recorder *recorder = context->recorder;
    const run_sample *now = &recorder->now;
    vec2 drift = camera_drift(&recorder->camera, now->time);
    gas->count = gas->track < 0 ? now->count : now->tracks[gas->track].count;
    gas->temperature = temperature_in(now, gas->track);
    gas->first_temperature = temperature_in(recorder->samples, gas->track);
    size_t size = gas->track < 0 ? scene->ball_count : context->run_panel->tracks[gas->track].count;
    gas->bin_width = top_speed / floor(lesser(0.6 * sqrt((double)size) + 5, MOST_SPEED_BINS));
    double seen = 0;
    for (size_t i = 0; i < scene->ball_count; i++) {
        carom_ball ball = carom_simulation_ball(context->simulation, i);
        if (!ball.is_in_play ||
            (gas->track >= 0 && track_of(scene, scene_group_of(scene, i), i) != gas->track)) {
            continue;
        }
        double speed = norm(sub(ball.velocity, drift));
        gas->rms_speed += speed * speed / gas->count;
        // Balls that share one speed share a bin, whatever the rounding.
        double bin = speed / gas->bin_width + 1e-6;
        if (bin < MOST_SPEED_BINS) {
            gas->shares[(int)bin] += 1 / (gas->bin_width * gas->count);
        }
        if (gas->mass_count < MASS_SAMPLES &&
            gas->mass_count <= seen++ * MASS_SAMPLES / gas->count) {
            gas->masses[gas->mass_count++] = ball.mass;
        }
    }
    gas->rms_speed = sqrt(gas->rms_speed);
}

// In two dimensions f(v) = (m v / kT) exp(-m v^2 / 2kT), here averaged over the balls' masses.
static double maxwell(const gas *gas, double temperature, double speed) {
    double sum = 0;
    for (int i = 0; i < gas->mass_count; i++) {
        double coldness = gas->masses[i] / temperature;
        sum += coldness * speed * exp(-coldness * speed * speed / 2);
    }
    return sum / gas->mass_count;
}

static double maxwell_peak(const gas *gas, double temperature, double top_speed) {
    double peak = 0;
    for (int point = 0; temperature > 0 && point <= CURVE_POINTS; point++) {
        peak = greater(peak, maxwell(gas, temperature, top_speed * point / CURVE_POINTS));
    }
    return peak;
}

static void draw_maxwell_curve(figure *figure, const gas *gas, double temperature, pen pen) {
    figure_layer(figure, pen);
    for (int point = 0; point <= CURVE_POINTS; point++) {
        double speed = figure->panel.window.high.x * point / CURVE_POINTS;
        figure_point(figure, (vec2){speed, maxwell(gas, temperature, speed)});
    }
}

// A dashed curve shows where a gas that has warmed or cooled began, unless it would dwarf the rest.
static void draw_gas(const drawing_context *context, gas *gas, panel panel) {
    figure *figure = context->figure;
    const run_panel *run_panel = context->run_panel;
    double top_speed = panel.window.high.x;
    survey_gas(context, top_speed, gas);
    double peak = maxwell_peak(gas, gas->temperature, top_speed);
    double first_peak = maxwell_peak(gas, gas->first_temperature, top_speed);
    bool shows_first = first_peak < 3 * peak && fabs(first_peak - peak) > 0.1 * peak;
    panel.window.high.y = 1.3 * (first_peak < 3 * peak ? greater(peak, first_peak) : peak);
    for (int bin = 0; !run_panel->is_moving && bin < MOST_SPEED_BINS; bin++) {
        panel.window.high.y = greater(panel.window.high.y, 1.05 * gas->shares[bin]);
    }
    short_text title =
        format_text("%.60s: rms speed %.3g, kT = %.3g",
                    gas->track < 0 ? "Speeds" : track_name(run_panel->scene, gas->track).text,
                    gas->rms_speed, gas->count > 0 ? gas->temperature : 0);
    panel.title = title.text;
    figure_panel(figure, &panel);
    color own = color_between(track_color(run_panel, gas->track), figure->theme->paper,
                              figure->theme->is_print ? 0.45 : 0.15);
    for (int bin = 0; bin < MOST_SPEED_BINS && gas->count > 0; bin++) {
        double middle = (bin + 0.5) * gas->bin_width;
        figure_layer(figure, (pen){MARK_AREA, .color = run_panel->colors_by_speed
                                                           ? speed_color(figure->theme,
                                                                         middle / gas->rms_speed)
                                                           : own});
        if (gas->shares[bin] > 0) {
            figure_rectangle(figure, (box){{middle - 0.45 * gas->bin_width, 0},
                                           {middle + 0.45 * gas->bin_width, gas->shares[bin]}});
        }
    }
    draw_maxwell_curve(figure, gas, gas->temperature,
                       (pen){MARK_LINE, figure->theme->ink, 2.2, "Maxwell"});
    if (shows_first) {
        draw_maxwell_curve(figure, gas, gas->first_temperature,
                           (pen){MARK_DASHES, figure->theme->ink, 1.3, "at the first kT"});
    }
}

// One above the other, on one axis of speeds. In a film that is fixed beforehand.
void speeds_chart(const drawing_context *context, box cell) {
    figure *figure = context->figure;
    int tracks[FEW_BALLS];
    int count = (int)lesser(list_gases(context->run_panel, tracks), MOST_GASES);
    double rms =
        context->run_panel->is_moving ? context->ranges->top_rms_speed : rms_speed(context);
    for (int i = 0; i < count && tracks[i] >= 0; i++) {
        const track_sample *own = &context->recorder->now.tracks[tracks[i]];
        rms = own->count > 0 ? greater(rms, sqrt(2 * own->kinetic / own->mass)) : rms;
    }
    short_text across = name_with_unit(context->run_panel->scene, "speed", OF_VELOCITY);
    box place = chart_place(figure, cell);
    for (int i = 0; i < count; i++) {
        bool is_last = i + 1 == count;
        draw_gas(context, &(gas){.track = tracks[i]},
                 (panel){grid_cell(place, 1, count, i, 2.2 * figure->em),
                         {{0, 0}, {rms > 0 ? 2.9 * rms : 1, 1}},
                         AXES_CHART,
                         .x_label = is_last ? across.text : NULL,
                         .y_label = count == 1 ? "probability density" : "density",
                         .hides_x_numbers = !is_last});
    }
}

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
    short_text title = format_text("%.0f landed%s", fit.count, laws[scene->picture.law]);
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
