#include "figure/study/contact_sheet.h"

#include "figure/run/recorded_run.h"
#include "figure/run/run_panel.h"
#include "figure/study/sheet.h"
#include "study/explore/frequencies.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_SHOWN = 24, FEWEST_CHARTED = 6, MOST_DOTS = 5000, CHARTS = 4 };

// In ems.
static const double CHART_HEIGHT = 13;
static const double FULL_SIZE = 24; // a smaller orbit gets finer lines

typedef struct sheet {
    const room_plan *plan;
    const carom_exploration *found;
    size_t measured; // the rooms that did not fail
    int shown;
    const carom_bound_state *rooms[MOST_SHOWN];
} sheet;

static color kind_color(const theme *theme, const carom_bound_state *state) {
    return theme->series[state->is_chaotic ? 3 : is_loop(state) ? 2 : 0];
}

static int group_of(const carom_bound_state *state) {
    return state->is_chaotic ? 0 : isnan(state->frequency_ratio) ? 3 : 1 + is_loop(state);
}

static int by_family(const void *left, const void *right) {
    const carom_bound_state *a = *(const carom_bound_state *const *)left;
    const carom_bound_state *b = *(const carom_bound_state *const *)right;
    int order = group_of(a) - group_of(b);
    order = order ? order
                  : (a->frequency_ratio > b->frequency_ratio) -
                        (a->frequency_ratio < b->frequency_ratio);
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

// The exponent of a regular orbit says nothing, so in that ranking they stand by family.
static void choose_rooms(sheet *self) {
    for (int i = 0; i < self->shown; i++) {
        double place = self->shown > 1 ? (double)i / (self->shown - 1) : 0;
        self->rooms[i] =
            self->found->ranked[(size_t)round(place * (double)(self->found->count - 1))];
    }
    if (self->plan->options->ranking == CAROM_BY_LYAPUNOV) {
        qsort(self->rooms, (size_t)self->shown, sizeof(carom_bound_state *), by_family);
    }
}

// The window grows to fill the place, and the walls are drawn again over the path.
static bool draw_orbit(figure *figure, const sheet *self, const carom_bound_state *state, box place,
                       carom_error *error) {
    const carom_progress *progress = &self->plan->options->progress;
    room made;
    if (!room_open(&made, self->plan, state->seed, error)) {
        return false;
    }
    carom_scene *scene = made.scene;
    scene->balls[0].coloring = COLOR_FIXED;
    scene->balls[0].rgb = kind_color(figure->theme, state);
    bool is_density = scene->picture.style == STYLE_DENSITY;
    scene->picture.style = is_density ? STYLE_DENSITY : STYLE_PATH;
    double time = is_density ? scene->time : lesser(scene->time, made.usual_time);
    recorded_run run;
    run_panel run_panel = {0};
    bool ok = recorded_run_open(&run, scene, progress, error) &&
              recorded_run_advance(&run, time, SURVEY_NOTES, error) &&
              run_panel_open(&run_panel, run.recorder, run.simulation, false, error);
    if (ok) {
        run_panel.window = window_filling(place, run_panel.window);
        run_panel.shows_history = false;
        ok = run_panel_fill_density(&run_panel, place, progress, error);
    }
    if (ok) {
        figure_panel(figure, &(panel){place, run_panel.window, .axes = AXES_NONE});
        double em = figure->em;
        figure_set_em(figure, lesser(em, box_longer_side(place) / FULL_SIZE));
        run_panel_draw(figure, &run_panel, run.recorder, run.simulation);
        figure_set_em(figure, 1.4 * figure->em);
        draw_walls(figure, &run.recorder->camera, time);
        figure_set_em(figure, em);
    }
    run_panel_close(&run_panel);
    recorded_run_close(&run);
    room_close(&made);
    return ok;
}

static void draw_caption(figure *figure, const carom_bound_state *state, box place) {
    short_text title = format_text("%zu. %s", state->rank, carom_bound_state_kind(state));
    if (state->is_chaotic) {
        append_text(&title, ", λ = %#.2g", state->lyapunov);
    } else if (!isnan(state->frequency_ratio)) {
        append_text(&title, " %s, %.3f", carom_bound_state_family(state), state->frequency_ratio);
    }
    short_text note = format_text("seed %" PRIu64, state->seed);
    if (!state->failure) {
        append_text(&note, " · reach %.3g · %.0f%% inside", state->reach, 100 * state->inside);
    }
    color ink = state->failure ? figure->theme->accent : kind_color(figure->theme, state);
    draw_sheet_caption(figure, place, ink, title, note);
}

typedef enum abscissa { BY_RANK, BY_REACH, BY_INSIDE, BY_ENERGY } abscissa;

// A regular orbit's estimate may fall below zero, and is then drawn at `least`. Against the
// energy stands the ratio of frequencies instead.
static vec2 dot_of(const carom_bound_state *state, abscissa which, double least) {
    const double xs[] = {(double)state->rank, state->reach, 100 * state->inside, state->energy};
    return (vec2){xs[which],
                  which == BY_ENERGY ? state->frequency_ratio : greater(state->lyapunov, least)};
}

static void draw_chart(figure *figure, const sheet *self, abscissa which, box place) {
    static const char *const labels[] = {"rank", "reach", "time inside, %", "energy"};
    carom_bound_state *const *ranked = self->found->ranked;
    double least = 0.1 / ranked[0]->time;
    box bounds = empty_box();
    for (size_t i = 0; i < self->measured; i++) {
        bounds = box_with(bounds, dot_of(ranked[i], which, least));
    }
    double pad = 0.04 * box_size(bounds).x;
    box window = {{bounds.low.x - pad, pow(10, floor(log10(bounds.low.y / 1.3)))},
                  {bounds.high.x + pad, 2 * greater(bounds.high.y, 10 * bounds.low.y)}};
    if (which == BY_ENERGY) {
        window.low.y = 0;
        window.high.y = 1.05;
    }
    const char *ordinate = which == BY_ENERGY ? "ratio of frequencies"
                           : which == BY_RANK ? "exponent λ"
                                              : NULL;
    figure_panel(figure, &(panel){place, window, AXES_CHART, NULL, labels[which], ordinate,
                                  .log_y = which != BY_ENERGY});
    double size = lesser(greater(50 / sqrt((double)self->measured), 2.2), 8);
    figure_layer(figure, (pen){MARK_DOT, .size = size});
    for (size_t i = 0; i < self->measured; i += 1 + self->measured / MOST_DOTS) {
        figure_colored_point(figure, dot_of(ranked[i], which, least),
                             kind_color(figure->theme, ranked[i]));
    }
}

static void draw_heading(figure *figure, const sheet *self) {
    static const char *const rankings[] = {"Lyapunov exponent", "reach", "time inside"};
    const carom_exploration *found = self->found;
    short_text subtitle =
        format_text("%zu chaotic, %zu regular", found->chaotic, self->measured - found->chaotic);
    if (found->failed > 0) {
        append_text(&subtitle, ", %zu failed", found->failed);
    }
    append_text(&subtitle, SEPARATOR "ranked by %s" SEPARATOR,
                rankings[self->plan->options->ranking % 3]);
    append_text(&subtitle,
                found->count > MOST_SHOWN ? "%d shown, from first to last"
                                          : "rings mark the starts",
                MOST_SHOWN);
    short_text rooms = format_count((int64_t)found->count, "room");
    figure_heading(figure, format_text("Bound states of %s", rooms.text).text, subtitle.text);
}

static bool draw_sheet(figure *figure, sheet *self, carom_error *error) {
    box grid = canvas_body(figure->canvas);
    grid.low.x += 0.4 * figure->em;
    draw_heading(figure, self);
    figure_set_em(figure, SHEET_TEXT_SIZE * figure->em);
    if (self->measured >= FEWEST_CHARTED) {
        box charts = grid;
        charts.high.y = grid.low.y += CHART_HEIGHT * figure->em;
        for (int i = 0; i < CHARTS; i++) {
            draw_chart(figure, self, (abscissa)i,
                       chart_place(figure, grid_cell(charts, CHARTS, 1, i, 0)));
        }
    }
    for (int i = 0; i < self->shown; i++) {
        const carom_bound_state *state = self->rooms[i];
        box place = sheet_place(figure, grid, self->shown, i);
        if (state->failure) {
            figure_panel(figure, &(panel){place, place, .axes = AXES_BOX});
        } else if (!draw_orbit(figure, self, state, place, error)) {
            return false;
        }
        draw_caption(figure, state, place);
    }
    return true;
}

bool contact_sheet_figure(figure *figure, const room_plan *plan, const picture_settings *settings,
                          const carom_exploration *found, carom_error *error) {
    sheet self = {plan, found, found->count - found->failed,
                  .shown = found->count < MOST_SHOWN ? (int)found->count : MOST_SHOWN};
    choose_rooms(&self);
    figure_begin(figure, canvas_for(settings, 1500, self.shown > 12 ? 1560 : 1080));
    bool is_drawn = draw_sheet(figure, &self, error);
    return figure_end(figure, is_drawn ? error : NULL) && is_drawn;
}
