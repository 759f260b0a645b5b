#include "figure/study/comparison_charts.h"

enum { MOST_DOTS = 80, SWEEP_CHARTS = 3 };

#define LEAP 1e7 // from one reading to the next

static box with_point(box bounds, vec2 point) {
    return isfinite(point.x) && isfinite(point.y) ? box_with(bounds, point) : bounds;
}

// A level curve shows as level, rather than as its rounding.
static box with_headroom(box bounds) {
    double size = greater(fabs(bounds.low.y), fabs(bounds.high.y));
    double span = bounds.high.y - bounds.low.y;
    double pad = span > 1e-6 * size ? 0.07 * span : size > 0 ? 0.5 * size : 1;
    bounds.low.y -= pad;
    bounds.high.y += pad;
    return bounds;
}

// A run can pass as near the first as it likes, so the lowest that counts is
// the one from which it sets out. A sudden leap shows that what came before was only rounding.
static box separation_window(const comparison *study) {
    double low = INFINITY;
    double high = 0;
    for (size_t run = 1; run < study->result.count; run++) {
        double first = INFINITY;
        double farthest = 0;
        for (int reading = 0; reading <= study->last_reading; reading++) {
            double separation = readings_of(study, run)[reading].separation;
            first = separation > LEAP * farthest ? separation : first;
            farthest = greater(separation, farthest);
        }
        low = lesser(first, low);
        high = greater(farthest, high);
    }
    high = high > 0 ? high : study->result.runs[0].scene->length;
    low = greater(lesser(low, high / 300), 1e-17 * high);
    return (box){{reading_time(study, 0), pow(10, floor(log10(low)))}, {study->time, 2 * high}};
}

static void draw_curves(figure *figure, const comparison *study, double now, bool of_separation) {
    for (size_t run = of_separation; run < study->result.count; run++) {
        color own = run_color(figure->theme, run);
        // Later curves are thinner, so that one which lies on another leaves it in sight.
        double width = 2.6 - 1.2 * (double)run / (double)(study->result.count - 1);
        bool is_dashed = figure->theme->is_print && run % 2; // where greys alone would not tell
        figure_layer(figure, (pen){is_dashed ? MARK_DASHES : MARK_LINE, own, .size = width});
        vec2 tip = {NAN, NAN};
        for (int reading = 0; reading <= study->last_reading && reading_time(study, reading) <= now;
             reading++) {
            carom_reading at = readings_of(study, run)[reading];
            double apart = at.separation > 0 ? at.separation : NAN;
            vec2 point = {reading_time(study, reading), of_separation ? apart : at.energy};
            figure_point(figure, point);
            tip = isnan(point.y) ? tip : point;
        }
        if (tip.x < study->time) {
            figure_dot(figure, (pen){MARK_DOT, own, .size = 8}, tip);
        }
    }
}

static void note_emptiness(figure *figure, const char *text) {
    figure_fitted_text(figure, box_middle(figure->panel.place), box_size(figure->panel.place).x,
                       (lettering){figure->theme->faint_ink, .alignment = ALIGN_CENTER}, text);
}

void draw_time_charts(figure *figure, const comparison *study, double now, box area) {
    box energies = empty_box();
    bool parts = false;
    for (size_t run = 0; run < study->result.count; run++) {
        for (int reading = 0; reading <= study->last_reading; reading++) {
            carom_reading at = readings_of(study, run)[reading];
            energies = with_point(energies, (vec2){reading_time(study, reading), at.energy});
            parts |= at.separation > 0;
        }
    }
    energies.low.x = reading_time(study, 0);
    energies.high.x = study->time;
    box left = chart_place(figure, grid_cell(area, 2, 1, 0, figure->em));
    figure_panel(figure, &(panel){left, with_headroom(energies), AXES_CHART, .title = "Energy",
                                  .x_label = "time"});
    draw_curves(figure, study, now, false);

    short_text title = format_text("Separation from “%.100s”", study->result.runs[0].name);
    box right = chart_place(figure, grid_cell(area, 2, 1, 1, figure->em));
    figure_panel(figure, &(panel){right, separation_window(study), AXES_CHART, .title = title.text,
                                  .x_label = "time", .log_y = true});
    draw_curves(figure, study, now, true);
    if (!parts) {
        note_emptiness(figure, "none: the paths are the same");
    }
}

typedef enum outcome { FINAL_ENERGY, BOUNCES, COLLISIONS, MEAN_X, SPREAD, PARTING, APART } outcome;

static const char *const outcome_titles[] = {
    [FINAL_ENERGY] = "Energy at the end, and its range",
    [BOUNCES] = "Bounces",
    [COLLISIONS] = "Collisions",
    [MEAN_X] = "Mean x",
    [SPREAD] = "Standard deviation of x",
    [PARTING] = "Time to part from the first run",
    [APART] = "Separation from the first run",
};

typedef struct swept_runs {
    const comparison *study;
    const shown_runs *shown;
    short_text x_label;
    bool has_values, is_ordered, is_log;
} swept_runs;

static vec2 outcome_of(const swept_runs *self, size_t index, outcome which) {
    const carom_compared_run *run = &self->study->result.runs[index];
    carom_summary summary = run->summary;
    const double figures[] = {[FINAL_ENERGY] = summary.energy.end,
                              [BOUNCES] = (double)summary.bounces,
                              [COLLISIONS] = (double)summary.collisions,
                              [MEAN_X] = summary.mean_x,
                              [SPREAD] = summary.std_x,
                              [PARTING] = run->parting_time,
                              [APART] = run->separation};
    return (vec2){self->has_values ? run->value : (double)index + 1, figures[which]};
}

static box energy_range(const swept_runs *self, size_t run) {
    vec2 end = outcome_of(self, run, FINAL_ENERGY);
    box range = {end, end};
    for (int reading = 0; reading <= self->study->last_reading; reading++) {
        range = with_point(range, (vec2){end.x, readings_of(self->study, run)[reading].energy});
    }
    return range;
}

static void draw_energy_band(figure *figure, const swept_runs *self) {
    size_t count = self->study->result.count;
    figure_layer(figure, (pen){MARK_AREA, .color = color_faded(figure->theme->faint_ink, 0.2)});
    for (size_t i = 0; self->is_ordered && i < 2 * count; i++) {
        figure_point(figure, i < count ? energy_range(self, i).low
                                       : energy_range(self, 2 * count - 1 - i).high);
    }
}

static void draw_outcomes(figure *figure, const swept_runs *self, outcome which) {
    const carom_comparison *result = &self->study->result;
    const theme *theme = figure->theme;
    figure_layer(figure,
                 (pen){MARK_LINE, theme->ink, .size = result->count > MOST_DOTS ? 0.8 : 1.5});
    for (size_t i = 0; self->is_ordered && i < result->count; i++) {
        figure_point(figure, outcome_of(self, i, which));
    }
    figure_layer(figure, (pen){MARK_DOT, theme->ink, .size = result->count > MOST_DOTS ? 2 : 5});
    for (size_t i = 0; i < result->count; i++) {
        figure_point(figure, outcome_of(self, i, which));
    }
    figure_layer(figure, (pen){MARK_DOT, .size = 11});
    for (int i = 0; i < self->shown->count; i++) {
        figure_colored_point(figure, outcome_of(self, self->shown->runs[i], which),
                             run_color(theme, i));
    }
    figure_layer(figure, (pen){MARK_RING, theme->accent, .size = 12});
    for (size_t i = 0; i < result->count; i++) {
        if (result->runs[i].ending) {
            figure_point(figure, outcome_of(self, i, which));
        }
    }
}

static void draw_sweep_chart(figure *figure, const swept_runs *self, outcome which, box cell) {
    box bounds = empty_box();
    box across = empty_box();
    for (size_t i = 0; i < self->study->result.count; i++) {
        vec2 point = outcome_of(self, i, which);
        across = box_with(across, (vec2){point.x, 0});
        bounds = which == FINAL_ENERGY ? box_joined(bounds, energy_range(self, i))
                                       : with_point(bounds, point);
    }
    box window = with_headroom(bounds);
    double pad = 0.03 * box_size(across).x;
    window.low.x = self->is_log ? across.low.x / 1.2 : across.low.x - pad;
    window.high.x = self->is_log ? across.high.x * 1.2 : across.high.x + pad;
    figure_panel(figure,
                 &(panel){chart_place(figure, cell), window, AXES_CHART, outcome_titles[which],
                          self->x_label.text, .log_x = self->is_log});
    if (which == FINAL_ENERGY) {
        draw_energy_band(figure, self);
    }
    draw_outcomes(figure, self, which);
}

void draw_sweep_charts(figure *figure, const comparison *study, const char *parameter,
                       const shown_runs *shown, box area) {
    const carom_compared_run *runs = study->result.runs;
    size_t count = study->result.count;
    swept_runs self = {study, shown, .has_values = true, .is_ordered = true};
    size_t parted = 0;
    bool is_cut = false;
    for (size_t i = 0; i < count; i++) {
        self.has_values &= isfinite(runs[i].value);
        self.is_ordered &=
            i < 2 || (runs[i].value > runs[i - 1].value) == (runs[1].value > runs[0].value);
        is_cut |= runs[i].ending != NULL;
        parted += runs[i].parting_time > 0;
    }
    self.is_ordered |= !self.has_values;
    self.x_label = format_text("%.100s%s", self.has_values ? parameter : "run",
                               is_cut ? "  (○ cut short)" : "");
    double low = lesser(runs[0].value, runs[count - 1].value);
    double high = greater(runs[0].value, runs[count - 1].value);
    self.is_log = self.has_values && self.is_ordered && low > 0 && runs[count / 2].value < high / 4;

    const carom_scene *scene = runs[0].scene;
    bool is_pile = scene->compartments.count > 0 || scene_suggests_pile(scene);
    bool collides = scene_has_collisions(scene);
    outcome charts[SWEEP_CHARTS] = {FINAL_ENERGY,
                                    is_pile    ? MEAN_X
                                    : collides ? COLLISIONS
                                               : BOUNCES,
                                    is_pile              ? SPREAD
                                    : 2 * parted > count ? PARTING
                                                         : APART};
    for (int i = 0; i < SWEEP_CHARTS; i++) {
        draw_sweep_chart(figure, &self, charts[i], grid_cell(area, SWEEP_CHARTS, 1, i, 0));
    }
}
