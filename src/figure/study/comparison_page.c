#include "figure/study/comparison_page.h"

#include "figure/run/drawing_context.h"
#include "study/share.h"

// In ems.
static const double NUMBERS_WIDTH = 3, NUMBERS_HEIGHT = 1.5, NAME_HEIGHT = 3, GAP = 1.2;
static const double CHART_HEIGHT = 15, BAR_WIDTH = 3.4;
static const double FULL_SIZE = 20; // a smaller room gets finer lines

enum { SWEEP_SAMPLES = 5, STILL_AREA = 1300000, FILM_AREA = 460000 };

static const carom_compared_run *run_at(const comparison_page *self, int index) {
    return &self->study->result.runs[self->shown.runs[index]];
}

static shown_runs choose_shown_runs(size_t count) {
    shown_runs shown = {.count = count > FEW_RUNS ? SWEEP_SAMPLES : (int)count};
    for (int i = 0; i < shown.count; i++) {
        shown.runs[i] = (size_t)round((double)(count - 1) * i / (shown.count - 1));
    }
    return shown;
}

// All share one theme, and a lone ball takes the colour of its curves.
static void set_colors(carom_scene *scene, picture_theme theme, int index) {
    scene->picture.theme = theme;
    if (scene->ball_count == 1) {
        scene->balls[0].coloring = COLOR_FIXED;
        scene->balls[0].rgb = run_color(theme_of(theme), index);
    }
}

static bool survey(void *context, void *workspace, int64_t item, void *result, study_thread *thread,
                   carom_error *error) {
    (void)workspace, (void)result;
    enum { PARTS = 20 };
    comparison_page *self = context;
    compared_panel *own = &self->panels[item];
    const carom_scene *scene = run_at(self, (int)item)->scene;
    bool ok = recorded_run_open(&own->survey, scene, &self->options->progress, error);
    for (int part = 1; ok && part <= PARTS; part++) {
        double done = (double)part / PARTS;
        ok = recorded_run_advance(&own->survey, scene_time_at(scene, scene->time, done),
                                  SURVEY_NOTES / PARTS, error) &&
             thread_report(thread, done, error);
    }
    if (ok) {
        recorded_run_finish(&own->survey);
    }
    return ok && run_panel_open(&own->run_panel, own->survey.recorder, own->survey.simulation,
                                self->is_film, error);
}

static bool share_scales(void *context, int64_t item, const void *result, carom_error *error) {
    (void)result;
    (void)error;
    comparison_page *self = context;
    const run_panel *run_panel = &self->panels[item].run_panel;
    self->window = box_joined(self->window, run_panel->window);
    self->trail = lesser(self->trail, run_panel->trail);
    self->arrow_scale = lesser(self->arrow_scale, run_panel->arrow_scale);
    self->shows_history |= run_panel->shows_history;
    self->is_long |= run_panel->is_long;
    return true;
}

static int rows_for(const comparison_page *self, int columns) {
    return (self->shown.count + columns - 1) / columns;
}

// What a grid of rooms needs besides the rooms themselves, in ems.
static vec2 margins(const comparison_page *self, int columns) {
    return (vec2){NUMBERS_WIDTH + columns * GAP + (self->shows_history ? BAR_WIDTH : 0),
                  rows_for(self, columns) * NAME_HEIGHT + NUMBERS_HEIGHT};
}

static vec2 room_size(const comparison_page *self, vec2 area, double em, int columns) {
    vec2 free = add_times(area, -em, margins(self, columns));
    vec2 cell = {greater(free.x / columns, 2), greater(free.y / rows_for(self, columns), 2)};
    return box_size(fit_window((box){{0, 0}, cell}, self->window));
}

// A sweep's samples stay in one row, like its parameter.
static int best_columns(const comparison_page *self, vec2 area, double em) {
    int best = self->shown.count;
    for (int columns = best - 1; columns >= 1 && self->study->result.count <= FEW_RUNS; columns--) {
        if (room_size(self, area, em, columns).x > 1.1 * room_size(self, area, em, best).x) {
            best = columns;
        }
    }
    return best;
}

// Of the shapes from square to 2:1, the one in which the rooms come out largest.
static canvas natural_canvas(const comparison_page *self) {
    const picture_settings *settings = &run_at(self, 0)->scene->picture;
    double area = self->is_film ? FILM_AREA : STILL_AREA;
    canvas best = {0};
    double largest = 0;
    for (int tenths = 10; tenths <= 20; tenths++) {
        double height = sqrt(10 * area / tenths);
        canvas trial = canvas_for(settings, 2 * (int)(area / height / 2), 2 * (int)(height / 2));
        double em = canvas_em(trial);
        vec2 free = sub(box_size(canvas_body(trial)), (vec2){0, CHART_HEIGHT * em});
        double width = room_size(self, free, em, best_columns(self, free, em)).x;
        if (width > largest) {
            largest = width;
            best = trial;
        }
    }
    return best;
}

// The charts take whatever height the rooms leave.
static void arrange(comparison_page *self, canvas canvas) {
    double em = canvas_em(canvas);
    box body = canvas_body(canvas);
    vec2 area = box_size(body);
    area.y -= lesser(CHART_HEIGHT * em, 0.45 * area.y);
    int columns = best_columns(self, area, em);
    vec2 size = room_size(self, area, em, columns);
    double slack = area.x - columns * size.x - margins(self, columns).x * em;
    self->chart_area = body;
    for (int i = 0; i < self->shown.count; i++) {
        int row = i / columns;
        vec2 low = {body.low.x + slack / 2 + NUMBERS_WIDTH * em +
                        (i % columns) * (size.x + GAP * em),
                    body.high.y - (row + 1) * (size.y + NAME_HEIGHT * em)};
        self->panels[i].place = (box){low, add(low, size)};
        self->chart_area.high.y = low.y - (NUMBERS_HEIGHT + 0.5) * em;
    }
}

static void name_compared_panel(figure *figure, const comparison_page *self, int index,
                                const recorded_run *state) {
    const carom_compared_run *run = run_at(self, index);
    box place = self->panels[index].place;
    vec2 at = {box_middle(place).x, place.high.y + 2.05 * figure->em};
    double width = box_size(place).x;
    figure_fitted_text(
        figure, at, width,
        (lettering){run_color(figure->theme, index), 1, ALIGN_CENTER, .is_bold = true}, run->name);
    carom_summary summary = carom_simulation_summary(state->simulation);
    bool collides = scene_has_collisions(run->scene);
    short_text note = state->has_ended ? format_text("cut short at t = %.5g", summary.time)
                      : summary.bin_count > 0 || summary.has_steps
                          ? format_text("standard deviation of x: %.3g", summary.std_x)
                          : format_count(collides ? summary.collisions : summary.bounces,
                                         collides ? "collision" : "bounce");
    at.y -= 1.25 * figure->em;
    color ink = state->has_ended ? figure->theme->accent : figure->theme->faint_ink;
    figure_fitted_text(figure, at, width, (lettering){ink, 0.8, .alignment = ALIGN_CENTER},
                       note.text);
}

static void draw_compared_panel(figure *figure, const comparison_page *self, int index) {
    const compared_panel *own = &self->panels[index];
    const recorded_run *state = self->is_film ? &own->film : &own->survey;
    box last = self->panels[self->shown.count - 1].place;
    figure_panel(figure,
                 &(panel){own->place, self->window,
                          run_at(self, 0)->scene->picture.hides_axes ? AXES_BOX : AXES_FRAME,
                          .hides_x_numbers = own->place.low.y > last.low.y,
                          .hides_y_numbers = own->place.low.x > self->panels[0].place.low.x});
    double em = figure->em;
    figure_set_em(figure, lesser(em, box_longer_side(own->place) / FULL_SIZE));
    run_panel_draw(figure, &own->run_panel, state->recorder, state->simulation);
    if (index == 0) {
        draw_ball_key(figure, &own->run_panel);
    }
    figure_set_em(figure, em);
    name_compared_panel(figure, self, index, state);
}

static void draw_heading(figure *figure, const comparison_page *self, double now) {
    const carom_comparison *result = &self->study->result;
    bool shares_start = true;
    bool turns = false;
    for (size_t i = 0; i < result->count; i++) {
        shares_start &= result->runs[i].start != CAROM_OWN_START;
    }
    for (int i = 0; i < self->shown.count; i++) {
        turns |= self->panels[i].survey.recorder->camera.turns;
    }
    short_text subtitle = format_text("%zu runs from %s%s", result->count,
                                      shares_start ? "the same start" : "different starts",
                                      turns ? SEPARATOR "in each room's frame" : "");
    append_text(&subtitle, self->is_film ? SEPARATOR "t = %#.4g" : SEPARATOR "t = %.6g", now);
    const char *own = result->runs[0].scene->picture.subtitle;
    figure_heading(figure, result->title, own ? own : subtitle.text);
}

// Each run's outlines span its own time, so the bar has no numbers.
static void draw_history_bar(figure *figure, const comparison_page *self) {
    double em = figure->em;
    box bar = self->panels[0].place;
    for (int i = 0; i < self->shown.count; i++) {
        bar.low.x = greater(bar.low.x, self->panels[i].place.high.x + em);
    }
    bar.high.x = bar.low.x + em;
    figure_color_bar(figure, bar, &figure->theme->outlines, 0, 0, "walls");
    lettering small = {figure->theme->faint_ink, .size = 0.78};
    figure_text(figure, (vec2){bar.high.x + 0.35 * em, bar.low.y + 0.4 * em}, small, "first");
    figure_text(figure, add_times(bar.high, em, (vec2){0.35, -0.4}), small, "last");
}

bool comparison_page_draw(void *page, figure *figure, double share, carom_error *error) {
    comparison_page *self = page;
    const comparison *study = self->study;
    double now = scene_time_at(study->result.runs[0].scene, study->time, share);
    draw_heading(figure, self, now);
    for (int i = 0; i < self->shown.count; i++) {
        double until = lesser(now, run_at(self, i)->scene->time);
        if (self->is_film && !recorded_run_advance(&self->panels[i].film, until, 1, error)) {
            return false;
        }
        draw_compared_panel(figure, self, i);
    }
    if (self->shows_history) {
        draw_history_bar(figure, self);
    }
    if (study->result.count > FEW_RUNS) {
        draw_sweep_charts(figure, study, self->options->parameter, &self->shown, self->chart_area);
    } else {
        draw_time_charts(figure, study, now, self->chart_area);
    }
    return true;
}

static bool prepare_panel(comparison_page *self, compared_panel *own, carom_error *error) {
    const carom_progress *progress = &self->options->progress;
    own->run_panel.window = self->window;
    own->run_panel.arrow_scale = self->arrow_scale;
    // If one shows a density, all do.
    if (self->is_long && may_show_density(own->run_panel.scene)) {
        own->run_panel.is_long = true;
        own->run_panel.style = self->is_film ? STYLE_PATH : STYLE_DENSITY;
    }
    if (own->run_panel.scene->ball_count == run_at(self, 0)->scene->ball_count) {
        own->run_panel.trail = self->trail;
    }
    return self->is_film
               ? recorded_run_open(&own->film, own->run_panel.scene, progress, error) &&
                     run_panel_track_density(&own->run_panel, own->film.recorder, own->place, error)
               : run_panel_fill_density(&own->run_panel, own->place, progress, error);
}

bool comparison_page_open(comparison_page *self, const comparison *study,
                          const carom_compare_options *options, bool is_film, carom_error *error) {
    *self = (comparison_page){.study = study,
                              .options = options,
                              .is_film = is_film,
                              .shown = choose_shown_runs(study->result.count),
                              .window = empty_box(),
                              .trail = INFINITY,
                              .arrow_scale = INFINITY};
    for (int i = 0; i < self->shown.count; i++) {
        set_colors(run_at(self, i)->scene, run_at(self, 0)->scene->picture.theme, i);
    }
    shared_work surveys = {.item_count = self->shown.count,
                           .threads = options->threads,
                           .progress = &options->progress,
                           .task = "tracing",
                           .context = self,
                           .work = survey,
                           .deliver = share_scales};
    bool ok = share_work(&surveys, error);
    if (ok) {
        self->canvas = natural_canvas(self);
        arrange(self, self->canvas);
    }
    for (int i = 0; ok && i < self->shown.count; i++) {
        ok = prepare_panel(self, &self->panels[i], error);
    }
    return ok;
}

void comparison_page_close(comparison_page *self) {
    for (int i = 0; i < self->shown.count; i++) {
        recorded_run_close(&self->panels[i].film);
        recorded_run_close(&self->panels[i].survey);
        run_panel_close(&self->panels[i].run_panel);
    }
}
