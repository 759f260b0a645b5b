// The histogram of a gas's speeds, against Maxwell's distribution.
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
