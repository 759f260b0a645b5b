// The picture of a comparison: the runs side by side on one scale, above the charts. Each run that
// is shown is run again with a recorder, and for a film once more as the frames go by.
#include "base/progress.h"
#include "output/draw/picture.h"
#include "output/draw/portrait.h"
#include "output/draw/replay.h"
#include "output/study/compare.h"
#include "study/share.h"

// In ems.
static const double NUMBERS_WIDTH = 3, NUMBERS_HEIGHT = 1.5, NAME_HEIGHT = 3, GAP = 1.2;
static const double CHART_HEIGHT = 15, BAR_WIDTH = 3.4;
static const double FULL_SIZE = 20; // a smaller room gets finer lines

enum { SWEEP_SAMPLES = 5, STILL_AREA = 1300000, FILM_AREA = 460000 };

typedef struct exhibit {
    replay survey, film;
    portrait portrait;
    box place;
} exhibit;

typedef struct showing {
    const comparison *study;
    const carom_compare_options *options;
    bool is_film;
    int frame_count;
    lineup shown;
    exhibit exhibits[FEW_RUNS];
    box window, chart_area;
    double trail, arrow_scale; // the least that any run would choose
    bool shows_history;        // of moving walls, in any run
} showing;

static const carom_compared_run *run_at(const showing *self, int index) {
    return &self->study->result.runs[self->shown.runs[index]];
}

static lineup choose_lineup(size_t count) {
    lineup shown = {.count = count > FEW_RUNS ? SWEEP_SAMPLES : (int)count};
    for (int i = 0; i < shown.count; i++) {
        shown.runs[i] = (size_t)round((double)(count - 1) * i / (shown.count - 1));
    }
    return shown;
}

// All share one theme, and a lone ball takes the colour of its curves.
static void dress(carom_scene *scene, picture_theme theme, int index) {
    scene->picture.theme = theme;
    if (scene->ball_count == 1) {
        scene->balls[0].coloring = COLOR_FIXED;
        scene->balls[0].rgb = lineup_color(theme_of(theme), index);
    }
}

static bool survey(void *context, void *workspace, int64_t item, void *result, study_thread *thread,
                   carom_error *error) {
    (void)workspace;
    (void)result;
    enum { PARTS = 20 };
    showing *self = context;
    exhibit *own = &self->exhibits[item];
    const carom_scene *scene = run_at(self, (int)item)->scene;
    bool ok = replay_open(&own->survey, scene, 0, &self->options->progress, error);
    for (int part = 1; ok && part <= PARTS; part++) {
        double done = (double)part / PARTS;
        ok = replay_advance(&own->survey, done * scene->time, SURVEY_NOTES / PARTS, error) &&
             thread_report(thread, done, error);
    }
    for (size_t i = 0; ok && shows_paths(scene) && i < scene->ball_count; i++) {
        carom_flight last = carom_simulation_flight(own->survey.simulation, i);
        recorder_add_flight(own->survey.recorder, &last);
    }
    return ok && portrait_open(&own->portrait, own->survey.recorder, own->survey.simulation,
                               self->is_film, error);
}

static bool share_scales(void *context, int64_t item, const void *result, carom_error *error) {
    (void)result;
    (void)error;
    showing *self = context;
    const portrait *portrait = &self->exhibits[item].portrait;
    self->window = box_joined(self->window, portrait->window);
    self->trail = lesser(self->trail, portrait->trail);
    self->arrow_scale = lesser(self->arrow_scale, portrait->arrow_scale);
    self->shows_history |= portrait->shows_history;
    return true;
}

static int rows_for(const showing *self, int columns) {
    return (self->shown.count + columns - 1) / columns;
}

// What a grid of rooms needs besides the rooms themselves, in ems.
static vec2 trimmings(const showing *self, int columns) {
    return (vec2){NUMBERS_WIDTH + columns * GAP + (self->shows_history ? BAR_WIDTH : 0),
                  rows_for(self, columns) * NAME_HEIGHT + NUMBERS_HEIGHT};
}

static vec2 room_size(const showing *self, vec2 area, double em, int columns) {
    vec2 free = add_times(area, -em, trimmings(self, columns));
    vec2 cell = {greater(free.x / columns, 2), greater(free.y / rows_for(self, columns), 2)};
    return box_size(fit_window((box){{0, 0}, cell}, self->window));
}

// A sweep's samples stay in one row, like its parameter.
static int best_columns(const showing *self, vec2 area, double em) {
    int best = self->shown.count;
    for (int columns = best - 1; columns >= 1 && self->study->result.count <= FEW_RUNS; columns--) {
        if (room_size(self, area, em, columns).x > 1.1 * room_size(self, area, em, best).x) {
            best = columns;
        }
    }
    return best;
}

// Of the shapes from square to 2:1, the one in which the rooms come out largest.
static canvas natural_canvas(const showing *self) {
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
static void arrange(showing *self, canvas canvas) {
    double em = canvas_em(canvas);
    box body = canvas_body(canvas);
    vec2 area = box_size(body);
    area.y -= lesser(CHART_HEIGHT * em, 0.45 * area.y);
    int columns = best_columns(self, area, em);
    vec2 size = room_size(self, area, em, columns);
    double slack = area.x - columns * size.x - trimmings(self, columns).x * em;
    self->chart_area = body;
    for (int i = 0; i < self->shown.count; i++) {
        int row = i / columns;
        vec2 low = {body.low.x + slack / 2 + NUMBERS_WIDTH * em +
                        (i % columns) * (size.x + GAP * em),
                    body.high.y - (row + 1) * (size.y + NAME_HEIGHT * em)};
        self->exhibits[i].place = (box){low, add(low, size)};
        self->chart_area.high.y = low.y - (NUMBERS_HEIGHT + 0.5) * em;
    }
}

static void name_exhibit(figure *figure, const showing *self, int index, const replay *state) {
    const carom_compared_run *run = run_at(self, index);
    box place = self->exhibits[index].place;
    vec2 at = {box_middle(place).x, place.high.y + 2.05 * figure->em};
    double width = box_size(place).x;
    figure_fitted_text(
        figure, at, width,
        (lettering){lineup_color(figure->theme, index), 1, ALIGN_CENTER, .is_bold = true},
        run->name);
    carom_summary summary = carom_simulation_summary(state->simulation);
    char note[96];
    if (state->has_ended) {
        snprintf(note, sizeof note, "cut short at t = %.5g", summary.time);
    } else if (summary.bin_count > 0 || run->scene->solver == SOLVER_RELAX) {
        snprintf(note, sizeof note, "standard deviation of x: %.3g", summary.std_x);
    } else {
        bool collides = scene_has_collisions(run->scene);
        int64_t count = collides ? summary.collisions : summary.bounces;
        snprintf(note, sizeof note, "%lld %s%s", (long long)count,
                 collides ? "collision" : "bounce", count == 1 ? "" : "s");
    }
    at.y -= 1.25 * figure->em;
    color ink = state->has_ended ? figure->theme->accent : figure->theme->faint_ink;
    figure_fitted_text(figure, at, width, (lettering){ink, 0.8, .alignment = ALIGN_CENTER}, note);
}

static void draw_exhibit(figure *figure, const showing *self, int index) {
    const exhibit *own = &self->exhibits[index];
    const replay *state = self->is_film ? &own->film : &own->survey;
    box last = self->exhibits[self->shown.count - 1].place;
    figure_panel(figure,
                 &(panel){own->place, self->window, AXES_FRAME,
                          .hides_x_numbers = own->place.low.y > last.low.y,
                          .hides_y_numbers = own->place.low.x > self->exhibits[0].place.low.x});
    double em = figure->em;
    figure_set_em(figure, lesser(em, box_longer_side(own->place) / FULL_SIZE));
    portrait_draw(figure, &own->portrait, state->recorder, state->simulation);
    figure_set_em(figure, em);
    name_exhibit(figure, self, index, state);
}

static void draw_heading(figure *figure, const showing *self, double now) {
    const carom_comparison *result = &self->study->result;
    bool shares_start = true;
    bool turns = false;
    for (size_t i = 0; i < result->count; i++) {
        shares_start &= result->runs[i].start != CAROM_OWN_START;
    }
    for (int i = 0; i < self->shown.count; i++) {
        turns |= self->exhibits[i].survey.recorder->camera.turns;
    }
    char time[40];
    snprintf(time, sizeof time, self->is_film ? "%#.4g" : "%.6g", now);
    char subtitle[160];
    snprintf(subtitle, sizeof subtitle, "%zu runs from %s%s  ·  t = %s", result->count,
             shares_start ? "the same start" : "different starts",
             turns ? "  ·  in each room's frame" : "", time);
    figure_heading(figure, result->title, subtitle);
}

// Each run's outlines span its own time, so the bar has no numbers.
static void draw_history_bar(figure *figure, const showing *self) {
    double em = figure->em;
    box bar = self->exhibits[0].place;
    for (int i = 0; i < self->shown.count; i++) {
        bar.low.x = greater(bar.low.x, self->exhibits[i].place.high.x + em);
    }
    bar.high.x = bar.low.x + em;
    figure_color_bar(figure, bar, &figure->theme->outlines, 0, 0, "walls");
    lettering small = {figure->theme->faint_ink, .size = 0.78};
    figure_text(figure, (vec2){bar.high.x + 0.35 * em, bar.low.y + 0.4 * em}, small, "first");
    figure_text(figure, add_times(bar.high, em, (vec2){0.35, -0.4}), small, "last");
}

static bool paint(void *context, figure *figure, int frame, carom_error *error) {
    showing *self = context;
    const comparison *study = self->study;
    double now = self->is_film ? frame_time(frame, self->frame_count, study->time) : study->time;
    draw_heading(figure, self, now);
    for (int i = 0; i < self->shown.count; i++) {
        double until = lesser(now, run_at(self, i)->scene->time);
        if (self->is_film && !replay_advance(&self->exhibits[i].film, until, 1, error)) {
            return false;
        }
        draw_exhibit(figure, self, i);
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

static bool develop(showing *self, exhibit *own, carom_error *error) {
    const carom_progress *progress = &self->options->progress;
    own->portrait.window = self->window;
    own->portrait.arrow_scale = self->arrow_scale;
    if (own->portrait.scene->ball_count == run_at(self, 0)->scene->ball_count) {
        own->portrait.trail = self->trail;
    }
    return self->is_film
               ? replay_open(&own->film, own->portrait.scene, 0, progress, error) &&
                     portrait_develop(&own->portrait, own->film.recorder, own->place, error)
               : portrait_expose(&own->portrait, own->place, progress, error);
}

static bool shoot(showing *self, output_file *file, carom_error *error) {
    picture_plan plan = {.file = file,
                         .canvas = natural_canvas(self),
                         .paint = paint,
                         .context = self,
                         .progress = &self->options->progress,
                         .threads = self->options->threads};
    arrange(self, plan.canvas);
    film_timing(&plan, &run_at(self, 0)->scene->picture);
    self->frame_count = plan.frame_count;
    bool ok = true;
    for (int i = 0; ok && i < self->shown.count; i++) {
        ok = develop(self, &self->exhibits[i], error);
    }
    return ok && picture_write(&plan, error);
}

bool draw_comparison(output_file *file, const comparison *study,
                     const carom_compare_options *options, carom_error *error) {
    showing self = {.study = study,
                    .options = options,
                    .is_film = is_film(file),
                    .shown = choose_lineup(study->result.count),
                    .window = empty_box(),
                    .trail = INFINITY,
                    .arrow_scale = INFINITY};
    for (int i = 0; i < self.shown.count; i++) {
        dress(run_at(&self, i)->scene, run_at(&self, 0)->scene->picture.theme, i);
    }
    shared_work surveys = {.item_count = self.shown.count,
                           .threads = options->threads,
                           .progress = &options->progress,
                           .task = "tracing",
                           .context = &self,
                           .work = survey,
                           .deliver = share_scales};
    bool ok = share_work(&surveys, error) && shoot(&self, file, error);
    for (int i = 0; i < self.shown.count; i++) {
        replay_close(&self.exhibits[i].film);
        replay_close(&self.exhibits[i].survey);
        portrait_close(&self.exhibits[i].portrait);
    }
    return ok;
}
