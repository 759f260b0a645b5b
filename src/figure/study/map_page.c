#include "figure/study/map_page.h"

#include "base/sort.h"
#include "figure/study/map_axis.h"
#include "figure/walls.h"
#include "scene/words.h"

#include <string.h>

enum {
    MOST_DOTS = 200, // more would merge into the line
    MOST_HUES = 250, // of categories, as an image's palette allows
    RANGE_SAMPLES = 4096,
};

#define OUTLIERS 0.005 // the share of cells at each end that may lie beyond the colour bar

typedef struct map_page {
    figure *figure;
    const carom_map *map;
    // A flag is shown as two categories.
    const char *const *names;
    size_t name_count;
    bool is_flag;
} map_page;

static size_t count_of(const carom_map *map) {
    return map->columns * map->rows;
}

// -1 for none.
static int category_at(const map_page *page, size_t cell) {
    double value = page->map->values[cell];
    return !page->is_flag ? page->map->category_of[cell] : isnan(value) ? -1 : value != 0;
}

static color category_color(const map_page *page, size_t category) {
    size_t hues = page->name_count < MOST_HUES ? page->name_count : MOST_HUES;
    return series_color(page->figure->theme, category % MOST_HUES, hues);
}

static void draw_heading(const map_page *page, int64_t members) {
    const carom_map *map = page->map;
    short_text text =
        format_text("%.200s" SEPARATOR "%s", map->measure,
                    format_count((int64_t)count_of(map), members ? "ensemble" : "run").text);
    if (members) {
        append_text(&text, " of %s", format_count(members, "member").text);
    }
    if (map->failed > 0) {
        append_text(&text, ", of which %zu cannot run", map->failed);
    }
    figure_heading(page->figure, map->title, text.text);
}

static double height_at(const map_page *page, size_t cell) {
    return !page->names                   ? page->map->values[cell]
           : category_at(page, cell) >= 0 ? (double)category_at(page, cell)
                                          : NAN;
}

static double error_at(const carom_map *map, size_t cell) {
    return map->errors && isfinite(map->errors[cell]) ? map->errors[cell] : 0;
}

static box curve_window(const map_page *page, const map_axis *axis) {
    box window = empty_box();
    for (size_t i = 0; i < count_of(page->map); i++) {
        for (int side = -1; side <= 1 && !isnan(height_at(page, i)); side += 2) {
            window =
                box_with(window, (vec2){0, height_at(page, i) + side * error_at(page->map, i)});
        }
    }
    double margin = page->names ? 0.5 : 0.05 * box_size(window).y;
    return (box){{axis->low, window.low.y - margin}, {axis->high, window.high.y + margin}};
}

static void draw_points(const map_page *page, const map_axis *axis, pen pen) {
    figure_layer(page->figure, pen);
    for (size_t i = 0; i < count_of(page->map); i++) {
        double height = height_at(page, i);
        figure_colored_point(page->figure, (vec2){map_axis_place(axis, i), height},
                             page->names && !isnan(height) ? category_color(page, (size_t)height)
                                                           : pen.color);
    }
}

static void draw_curve(const map_page *page, box body) {
    figure *figure = page->figure;
    const carom_map *map = page->map;
    color ink = figure->theme->series[0];
    map_axis axis = map_axis_of(map->x, false);
    figure_panel(figure, &(panel){.place = chart_place(figure, body),
                                  .window = curve_window(page, &axis),
                                  .axes = AXES_CHART,
                                  .x_label = map->x->key,
                                  .y_label = map->measure});
    figure->panel.x_ticks.step *= axis.scale == SCALE_LINEAR;
    figure->panel.y_ticks.step *= !page->names;
    draw_axis_names(figure, &axis, true);
    mark_still_room(figure, &axis, true);
    figure_layer(figure, (pen){MARK_LINE, color_faded(ink, 0.6), 2, "± one standard error"});
    for (size_t i = 0; map->errors && i < map->columns; i++) {
        figure_point(figure, (vec2){map_axis_place(&axis, i), map->values[i] - map->errors[i]});
        figure_point(figure, (vec2){map_axis_place(&axis, i), map->values[i] + map->errors[i]});
        figure_gap(figure);
    }
    bool is_dense = map->columns > MOST_DOTS;
    if (!page->names && axis.scale != SCALE_NAMED) {
        draw_points(page, &axis, (pen){MARK_LINE, ink, is_dense ? 1 : 2.5, NULL});
    }
    draw_points(page, &axis, (pen){MARK_DOT, ink, is_dense && !page->names ? 1.5 : 7, NULL});
    for (size_t i = 0; i < page->name_count; i++) {
        vec2 at = panel_to_canvas(&figure->panel, (vec2){axis.low, (double)i});
        figure_text(figure, add_times(at, figure->em, (vec2){0.5, 1}),
                    (lettering){category_color(page, i), .size = 0.9}, page->names[i]);
    }
}

// The low and the high end of the colour bar. A few far values must not wash out all the rest.
static vec2 color_range(const carom_map *map) {
    double sample[RANGE_SAMPLES];
    size_t known = 0, count = 0;
    for (size_t i = 0; i < count_of(map); i++) {
        known += !isnan(map->values[i]);
    }
    size_t stride = known / RANGE_SAMPLES + 1;
    vec2 whole = {INFINITY, -INFINITY};
    for (size_t i = 0, seen = 0; i < count_of(map); i++) {
        if (!isnan(map->values[i])) {
            whole = (vec2){lesser(whole.x, map->values[i]), greater(whole.y, map->values[i])};
            sample[count] = map->values[i];
            count += ++seen % stride == 0;
        }
    }
    if (count == 0) {
        return (vec2){0, 1};
    }
    sort_numbers(sample, count);
    size_t outliers = (size_t)(OUTLIERS * (double)count);
    vec2 most = {sample[outliers], sample[count - 1 - outliers]};
    vec2 range = most.y > most.x && whole.y - whole.x > 1.25 * (most.y - most.x) ? most : whole;
    double margin =
        range.y - range.x > 1e-12 * fabs(range.x) ? 0 : 0.1 * fabs(range.x) + (range.x == 0);
    return (vec2){range.x - margin, range.y + margin};
}

// Of the cell that a column or row of the image shows. The image runs from low to high.
static size_t index_at(const map_axis *axis, int pixel, int pixels) {
    size_t count = axis->varied->count;
    size_t index = (size_t)((pixel + 0.5) / pixels * (double)count);
    return map_axis_place(axis, 1) > map_axis_place(axis, 0) ? index : count - 1 - index;
}

static void draw_cells(const map_page *page, const map_axis axes[2], vec2 range) {
    figure *figure = page->figure;
    const carom_map *map = page->map;
    vec2 pixels = box_size(figure->panel.place);
    plot_image *image =
        figure_image(figure, figure->panel.window, (int)lesser((double)map->columns, 2 * pixels.x),
                     (int)lesser((double)map->rows, 2 * pixels.y), &figure->theme->time);
    if (!image) {
        return;
    }
    for (size_t i = 0; i < page->name_count && i < MOST_HUES; i++) {
        image->palette[i + 1] = category_color(page, i);
    }
    uint8_t *level = image->levels;
    for (int row = 0; row < image->rows; row++) {
        size_t first = index_at(&axes[1], row, image->rows) * map->columns;
        for (int across = 0; across < image->columns; across++) {
            double height = height_at(page, first + index_at(&axes[0], across, image->columns));
            *level++ =
                (uint8_t)(isnan(height) ? 0
                          : page->names ? (int)height % MOST_HUES + 1
                                        : image_level((height - range.x) / (range.y - range.x)));
        }
    }
}

static void draw_key(const map_page *page, box place) {
    figure *figure = page->figure;
    double em = figure->em;
    double pitch = lesser(1.6 * em, box_size(place).y / (double)page->name_count);
    figure_panel(figure, &(panel){.place = place, .window = place, .axes = AXES_NONE});
    for (size_t i = 0; i < page->name_count; i++) {
        vec2 at = {place.low.x + 0.5 * em, place.high.y - ((double)i + 0.5) * pitch};
        figure_fill(figure, category_color(page, i), box_around(at, (vec2){em, 0.625 * pitch}));
        figure_fitted_text(figure, (vec2){at.x + em, at.y}, box_size(place).x - 1.5 * em,
                           (lettering){figure->theme->ink, .size = 0.55 * pitch / em},
                           page->names[i]);
    }
}

static bool ends_with(const char *key, const char *end) {
    return strlen(key) >= strlen(end) && same_word(key + strlen(key) - strlen(end), end);
}

static void draw_heat_map(const map_page *page, const carom_scene *sample, box body) {
    figure *figure = page->figure;
    const carom_map *map = page->map;
    double em = figure->em;
    map_axis axes[] = {map_axis_of(map->x, true), map_axis_of(map->y, true)};
    box window = {{axes[0].low, axes[1].low}, {axes[0].high, axes[1].high}};
    box place = chart_place(figure, body);
    place.high.x -= (page->names ? 7 : 5) * em;
    bool is_plan = ends_with(map->x->key, ".position.0") && ends_with(map->y->key, ".position.1") &&
                   axes[0].scale == SCALE_LINEAR && axes[1].scale == SCALE_LINEAR;
    place = is_plan ? fit_window(place, window) : place;
    figure_panel(figure, &(panel){.place = place,
                                  .window = window,
                                  .axes = AXES_FRAME,
                                  .x_label = map->x->key,
                                  .y_label = map->y->key});
    figure->panel.x_ticks.step *= axes[0].scale == SCALE_LINEAR;
    figure->panel.y_ticks.step *= axes[1].scale == SCALE_LINEAR;
    vec2 range = color_range(map);
    draw_cells(page, axes, range);
    camera view = {0};
    if (is_plan && camera_open(&view, sample, NULL)) {
        draw_walls(figure, &view, sample->start);
    }
    camera_close(&view);
    for (int i = 0; i < 2; i++) {
        draw_axis_names(figure, &axes[i], i == 0);
        mark_still_room(figure, &axes[i], i == 0);
    }
    box key = {{place.high.x + em, place.low.y},
               {place.high.x + (page->names ? 7.5 : 1.8) * em, place.high.y}};
    if (page->names) {
        draw_key(page, key);
    } else {
        figure_color_bar(figure, key, &figure->theme->time, range.x, range.y, NULL);
    }
}

bool map_figure(figure *figure, const carom_map *map, const carom_scene *sample, int64_t members,
                carom_error *error) {
    static const char *const flag_names[] = {"regular", "chaotic"};
    bool is_flag = ends_with(map->measure, ".chaotic");
    map_page page = {.figure = figure,
                     .map = map,
                     .names = is_flag ? flag_names : (const char *const *)map->categories,
                     .name_count = is_flag ? 2 : map->category_count,
                     .is_flag = is_flag};
    figure_begin(figure, canvas_for(&sample->picture, map->y ? 1200 : 1280, map->y ? 1000 : 800));
    draw_heading(&page, members);
    if (map->y) {
        draw_heat_map(&page, sample, canvas_body(figure->canvas));
    } else {
        draw_curve(&page, canvas_body(figure->canvas));
    }
    return figure_end(figure, error);
}
