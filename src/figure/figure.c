// A figure's panels and their axes.
#include "base/c_locale.h"
#include "base/error.h"
#include "figure/draw.h"

#include <stdlib.h>

static void free_contents(figure *figure) {
    for (size_t i = 0; i < figure->images.count; i++) {
        free(figure->images.items[i].levels);
    }
    for (size_t i = 0; i < figure->texts.count; i++) {
        free(figure->texts.items[i]);
    }
}

void figure_release(figure *figure) {
    free_contents(figure);
    free(figure->panels.items);
    free(figure->layers.items);
    free(figure->points.items);
    free(figure->images.items);
    free(figure->labels.items);
    free(figure->texts.items);
    *figure = (struct figure){0};
}

void figure_begin(figure *figure, canvas canvas) {
    free_contents(figure);
    *figure = (struct figure){.canvas = canvas,
                              .theme = canvas.theme,
                              .panels = {figure->panels.items, 0, figure->panels.capacity},
                              .layers = {figure->layers.items, 0, figure->layers.capacity},
                              .points = {figure->points.items, 0, figure->points.capacity},
                              .images = {figure->images.items, 0, figure->images.capacity},
                              .labels = {figure->labels.items, 0, figure->labels.capacity},
                              .texts = {figure->texts.items, 0, figure->texts.capacity},
                              .em = canvas_em(canvas),
                              .callers_locale = c_locale_enter()};
}

double round_step(double least) {
    double power = pow(10, floor(log10(least)));
    double leading = least / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

// About `count` of them, but never just one, which gives no scale.
static double step_between_numbers(double low, double high, double count) {
    double step = round_step((high - low) / greater(count, 2.5));
    return floor(high / step) > ceil(low / step) ? step : round_step(step / 3);
}

static bool holds_two_powers(double low, double high, double decades) {
    return floor(log10(high) / decades) > ceil(log10(low) / decades);
}

// `length` is the axis's own, in ems. Numbers side by side need more space than those in a column.
static axis_ticks choose_ticks(double low, double high, double length, bool is_log, bool is_x) {
    double largest = greater(fabs(low), fabs(high));
    bool is_long = largest > 1e4 || largest < 0.01 || largest > 20 * (high - low);
    double count = length / (is_x ? is_long ? 5.5 : 3.2 : 2.4);
    double step = step_between_numbers(low, high, count);
    int digits = (int)lesser(greater(ceil(log10(largest / step)) + 1, 6), 16);
    double decades = is_log ? ceil(log10(high / low) / greater(count, 2)) : 0;
    while (decades > 1 && !holds_two_powers(low, high, decades)) {
        decades--;
    }
    return (axis_ticks){is_log ? pow(10, decades) : step, digits};
}

static void choose_axes(panel *panel, double em) {
    box window = panel->window;
    vec2 ems = times(1 / em, box_size(panel->place));
    bool has_numbers = panel->axes == AXES_CHART || panel->axes == AXES_FRAME;
    panel->log_x = panel->log_x && holds_two_powers(window.low.x, window.high.x, 1);
    panel->log_y = panel->log_y && holds_two_powers(window.low.y, window.high.y, 1);
    panel->x_ticks = choose_ticks(window.low.x, window.high.x, ems.x, panel->log_x, true);
    panel->y_ticks = choose_ticks(window.low.y, window.high.y, ems.y, panel->log_y, false);
    panel->x_ticks.step *= has_numbers && !panel->hides_x_numbers;
    panel->y_ticks.step *= has_numbers && !panel->hides_y_numbers;
    panel->number_size = NUMBER_SIZE * em;
    panel->rule_width = 0.05 * em;
}

box chart_place(const figure *figure, box cell) {
    return (box){add_times(cell.low, figure->em, (vec2){4.2, 2.7}),
                 add_times(cell.high, -figure->em, (vec2){0.7, 1.7})};
}

static index_range range_after(index_range before, size_t end) {
    size_t first = before.first + before.count;
    return (index_range){first, end - first};
}

static void end_panel(figure *figure) {
    figure_layer(figure, figure->pen);
    panel done = figure->panel;
    size_t count = figure->panels.count;
    panel before = count > 0 ? figure->panels.items[count - 1] : (panel){0};
    done.layers = range_after(before.layers, figure->layers.count);
    done.labels = range_after(before.labels, figure->labels.count);
    if (figure_reserve(figure, panels)) {
        figure->panels.items[figure->panels.count++] = done;
    }
}

static void put_captions(figure *figure) {
    panel *panel = &figure->panel;
    panel->title = figure_keep_text(figure, panel->title);
    panel->x_label = figure_keep_text(figure, panel->x_label);
    panel->y_label = figure_keep_text(figure, panel->y_label);
    box place = panel->place;
    vec2 middle = box_middle(place);
    double em = figure->em;
    lettering caption = {figure->theme->ink, 0.95, ALIGN_CENTER, .role = TEXT_CAPTION};
    if (panel->title) {
        figure_fitted_text(figure, (vec2){middle.x, place.high.y + 0.9 * em},
                           box_size(place).x + 1.4 * em, caption, panel->title);
    }
    caption.color = figure->theme->faint_ink;
    caption.size = 0.85;
    if (panel->x_label) {
        double drop = panel->hides_x_numbers ? 0.9 : 2.1;
        figure_text(figure, (vec2){middle.x, place.low.y - drop * em}, caption, panel->x_label);
    }
    if (panel->y_label) {
        double shift = panel->hides_y_numbers ? 0.9 : 3.7;
        caption.is_upright = true;
        figure_text(figure, (vec2){place.low.x - shift * em, middle.y}, caption, panel->y_label);
    }
}

// No axis can be drawn over a range that is empty or not finite.
static void mend_range(double *low, double *high, bool is_log) {
    if (!isfinite(*high - *low) || *high < *low || (is_log && *low <= 0)) {
        *high = isfinite(*high) && *high > 0 ? *high : 1;
        *low = is_log ? *high / 1000 : 0;
    } else if (*high - *low <= 1e-13 * fabs(*high)) {
        double pad = *high == 0 ? 1 : 0.1 * fabs(*high);
        *low -= pad;
        *high += pad;
    }
}

void figure_panel(figure *figure, const panel *panel) {
    if (figure->has_panel) {
        end_panel(figure);
    }
    figure->has_panel = true;
    figure->panel = *panel;
    box *place = &figure->panel.place;
    *place = box_with(*place, add(place->low, (vec2){2, 2}));
    box *window = &figure->panel.window;
    mend_range(&window->low.x, &window->high.x, panel->log_x);
    mend_range(&window->low.y, &window->high.y, panel->log_y);
    choose_axes(&figure->panel, figure->em);
    figure->resolution = (vec2){panel->log_x ? 0 : box_size(*window).x / box_size(*place).x / 4,
                                panel->log_y ? 0 : box_size(*window).y / box_size(*place).y / 4};
    put_captions(figure);
}

void figure_set_em(figure *figure, double em) {
    figure_layer(figure, figure->pen);
    figure->em = em;
}

static void turn_grey(figure *figure) {
    for (size_t i = 0; i < figure->points.count; i++) {
        figure->points.items[i].color = color_to_grey(figure->points.items[i].color);
    }
    for (size_t i = 0; i < figure->layers.count; i++) {
        figure->layers.items[i].pen.color = color_to_grey(figure->layers.items[i].pen.color);
    }
    for (size_t i = 0; i < figure->labels.count; i++) {
        figure->labels.items[i].lettering.color =
            color_to_grey(figure->labels.items[i].lettering.color);
    }
    for (size_t i = 0; i < 256 * figure->images.count; i++) {
        color *entry = &figure->images.items[i / 256].palette[i % 256];
        *entry = color_to_grey(*entry);
    }
}

bool figure_end(figure *figure, carom_error *error) {
    if (!figure->has_panel) {
        figure_panel(figure, &(panel){.place = canvas_body(figure->canvas), .axes = AXES_NONE});
    }
    end_panel(figure);
    if (figure->theme->is_print) {
        turn_grey(figure);
    }
    c_locale_leave(figure->callers_locale);
    return !figure->ran_out_of_memory || out_of_memory(error);
}

static void put_bar_numbers(figure *figure, double low, double high) {
    box place = figure->panel.place;
    double step = step_between_numbers(low, high, box_size(place).y / (3 * figure->em));
    double first = ceil(low / step - 1e-9);
    for (int i = 0; i < 100 && (first + i) * step <= high + 1e-9 * step; i++) {
        double value = (first + i) * step + 0.0; // the sum turns -0 into 0
        vec2 at = {place.high.x + 0.35 * figure->em,
                   place.low.y + (value - low) / (high - low) * box_size(place).y};
        figure_text(figure, at, (lettering){figure->theme->faint_ink, .size = NUMBER_SIZE},
                    format_digits(value, 5).text);
    }
}

void figure_color_bar(figure *figure, box place, const ramp *ramp, double low, double high,
                      const char *title) {
    enum { ROWS = 128 };
    box whole = {{0, 0}, {1, 1}};
    figure_panel(figure, &(panel){.place = place, .window = whole, .axes = AXES_NONE});
    plot_image *bar = figure_image(figure, whole, 2, ROWS, ramp);
    for (int cell = 0; bar && cell < 2 * ROWS; cell++) {
        bar->levels[cell] = (uint8_t)(cell | 1);
    }
    if (title) {
        figure_fitted_text(figure, (vec2){place.low.x, place.high.y + 1.1 * figure->em},
                           4.1 * figure->em, (lettering){figure->theme->faint_ink, .size = 0.85},
                           title);
    }
    if (high > low) {
        put_bar_numbers(figure, low, high);
    }
}
