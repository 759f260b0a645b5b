#include "figure/study/ensemble_page.h"

#include "figure/density.h"

#define LOG_SPAN 1e3 // a mean energy that changes by more than this factor gets a log scale

static void draw_heading(figure *figure, const ensemble *study) {
    carom_ensemble_summary summary = ensemble_summary(study);
    short_text text =
        format_text("%s to t = %g", format_count(summary.count, "member").text, summary.time);
    if (summary.failed > 0) {
        append_text(&text, ", of which %lld failed", (long long)summary.failed);
    }
    if (summary.bounces > 0) {
        append_text(&text, SEPARATOR "mean free path %.4g", summary.mean_free_path);
    }
    if (summary.has_lyapunov && !isnan(summary.lyapunov_error)) {
        int places = (int)lesser(greater(-floor(log10(summary.lyapunov_error)), 0), 12);
        append_text(&text, SEPARATOR "Lyapunov exponent %.*f ± %.*f", places, summary.lyapunov_mean,
                    places, summary.lyapunov_error);
    }
    figure_heading(figure, study->motion.scene->title, text.text);
}

// The mean energy at a reading, plus some standard deviations.
static vec2 energy_point(const ensemble *study, int reading, double deviations) {
    moments energy = study->total.energy[reading];
    return (vec2){ensemble_reading_time(study, reading),
                  moments_mean(energy) + deviations * moments_std(energy)};
}

// Without gravity no energy is negative, and the axis starts at zero so that growth is to scale.
static box energy_window(const ensemble *study, double headroom) {
    const carom_scene *scene = study->motion.scene;
    box window = {{scene->start, 0}, {study->time > 0 ? study->time : 1, 0}};
    for (int reading = 0; reading <= study->last_reading && study->total.energy[0].count > 0;
         reading++) {
        vec2 top = energy_point(study, reading, 1);
        if (!field_is_zero(&scene->field)) {
            window = box_with(window, energy_point(study, reading, -1));
        } else {
            // A few very fast members must not flatten the curve of the mean.
            top.y = lesser(top.y, 2 * energy_point(study, reading, 0).y);
        }
        window = box_with(window, top);
    }
    double height = window.high.y - window.low.y;
    window.high.y += height > 0 ? headroom * height : 1;
    return window;
}

// Leaves the window alone, and gives false, if the mean is better shown on a linear scale.
static bool use_log_window(const ensemble *study, box *window) {
    box means = empty_box();
    for (int reading = 0; reading <= study->last_reading; reading++) {
        means = box_with(means, energy_point(study, reading, 0));
    }
    bool is_log = means.low.y > 0 && means.high.y > LOG_SPAN * means.low.y;
    if (is_log) {
        window->low.y = 0.5 * means.low.y;
        window->high.y = 2 * means.high.y * pow(means.high.y / means.low.y, 0.2);
    }
    return is_log;
}

static void draw_energy(figure *figure, const ensemble *study, box cell, const char *title) {
    color line = figure->theme->series[0];
    box place = chart_place(figure, cell);
    double key_height = 3.8 * figure->em;
    box window =
        energy_window(study, key_height / greater(box_size(place).y - key_height, key_height));
    bool is_log = use_log_window(study, &window);
    figure_panel(figure, &(panel){.place = place,
                                  .window = window,
                                  .axes = AXES_CHART,
                                  .title = title,
                                  .x_label = "time",
                                  .y_label = "energy",
                                  .log_y = is_log,
                                  .has_key_at_left = true});
    figure_layer(figure, (pen){MARK_AREA, color_faded(line, 0.18), 0, "± one standard deviation"});
    for (int reading = 0; reading <= study->last_reading; reading++) {
        vec2 high = energy_point(study, reading, 1);
        figure_point(figure, (vec2){high.x, lesser(window.high.y, high.y)});
    }
    for (int reading = study->last_reading; reading >= 0; reading--) {
        vec2 low = energy_point(study, reading, -1);
        figure_point(figure, (vec2){low.x, greater(window.low.y, low.y)});
    }
    figure_line(figure, (pen){MARK_DASHES, figure->theme->faint_ink, 1.5, "at the start"},
                energy_point(study, 0, 0), (vec2){study->time, energy_point(study, 0, 0).y});
    figure_layer(figure, (pen){MARK_LINE, line, 3, "mean"});
    for (int reading = 0; reading <= study->last_reading; reading++) {
        figure_point(figure, energy_point(study, reading, 0));
    }
}

static void draw_time_spent(figure *figure, const ensemble_result *found, box cell) {
    const carom_density *kept = &found->kept.density;
    const camera *view = &found->study.grid.view;
    density grid = {kept->window, kept->columns, kept->rows, .weights = kept->values};
    box area = chart_place(figure, cell);
    area.high.x -= 4.5 * figure->em; // for the colour bar
    box place = fit_window(area, grid.window);
    figure_panel(
        figure,
        &(panel){.place = place, .window = grid.window, .axes = AXES_FRAME, .title = "Time spent"});
    double top = draw_density(figure, &grid);
    draw_contours(figure, view, view->scene->start);
    draw_walls(figure, view, view->scene->start);
    box bar = {{place.high.x + figure->em, place.low.y},
               {place.high.x + 1.8 * figure->em, place.high.y - 1.5 * figure->em}};
    figure_color_bar(figure, bar, &figure->theme->density, 0, top, "× mean");
}

// Where energy is conserved, its flat line gets no panel.
static void draw_overview(figure *figure, const ensemble_result *found,
                          const section_sample *bounces, box body) {
    box room = grid_cell(body, 2, 1, 0, figure->em);
    box right = grid_cell(body, 2, 1, 1, figure->em);
    if (found->kept.survival) {
        draw_survival(figure, &found->kept, room, "Survival");
    } else if (found->kept.spread) {
        draw_spread(figure, &found->kept, room, "Spread");
    } else if (!keeps_energy(found->study.motion.scene)) {
        draw_energy(figure, &found->study, room, "Energy");
    }
    if (found->kept.survival || found->kept.spread || !keeps_energy(found->study.motion.scene)) {
        room = grid_cell(right, 1, 2, 0, 0);
        right = grid_cell(right, 1, 2, 1, 0);
    }
    draw_time_spent(figure, found, room);
    draw_section(figure, bounces, right, "Poincaré section");
}

bool ensemble_figure(figure *figure, const ensemble_result *found, ensemble_view view,
                     const section_sample *bounces, carom_error *error) {
    static const int sizes[][2] = {
        {1440, 810}, {1100, 900}, {1280, 800}, {1280, 800}, {1280, 800}}; // by view
    const ensemble *study = &found->study;
    figure_begin(figure, canvas_for(&study->motion.scene->picture, sizes[view][0], sizes[view][1]));
    draw_heading(figure, study);
    box body = canvas_body(figure->canvas);
    if (view == ENSEMBLE_OVERVIEW) {
        draw_overview(figure, found, bounces, body);
    } else if (view == ENSEMBLE_DENSITY) {
        draw_time_spent(figure, found, body);
    } else if (view == ENSEMBLE_SURVIVAL) {
        draw_survival(figure, &found->kept, body, NULL);
    } else if (view == ENSEMBLE_SPREAD) {
        draw_spread(figure, &found->kept, body, NULL);
    } else {
        draw_energy(figure, study, body, NULL);
    }
    return figure_end(figure, error);
}
