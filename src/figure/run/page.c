#include "figure/run/page.h"

#include "figure/surfaces.h"
#include "scene/caps.h"

// In ems.
static const double BAR_WIDTH = 4.8;
static const double CHART_WIDTH = 24, LEAST_CHART_WIDTH = 16, GAP = 1;
static const double CHART_HEIGHT = 15, LEAST_CHART_HEIGHT = 10.5;
static const vec2 SMALLEST_CHART = {13, 9}; // a smaller cell gets smaller text

// In pixels. A frame's cost goes with its area.
enum { STILL_AREA = 1100000, FILM_AREA = 360000, FILM_WITH_CHARTS_AREA = 620000 };

void zoom_chart(const drawing_context *context, box cell) {
    figure *figure = context->figure;
    box window = context->run_panel->scene->picture.inset;
    figure_panel(figure, &(panel){fit_window(chart_place(figure, cell), window), window, AXES_FRAME,
                                  .title = "Zoom on the marked box"});
    run_panel_draw(figure, context->run_panel, context->recorder, context->simulation);
    figure_layer(figure, (pen){MARK_LINE, figure->theme->accent, .size = 3});
    figure_rectangle(figure, window);
}

static void add_chart(page *page, chart *chart) {
    page->charts[page->chart_count++] = chart;
}

// The caption then gives E - wL, which says more than a chart of the energy would.
static bool keeps_jacobi(const carom_scene *scene) {
    return scene->has_jacobi && scene_walls_are_elastic(scene);
}

static void choose_charts(page *page) {
    const carom_scene *scene = page->run_panel.scene;
    if (scene->picture.has_inset) {
        add_chart(page, zoom_chart);
    }
    if (scene->picture.has_charts) {
        for (int i = 0; i < scene->picture.chart_count; i++) {
            add_chart(page, chart_of_kind(scene->picture.charts[i]));
        }
    } else if (scene->compartments.count > 0) {
        add_chart(page, bins_chart);
    } else if (has_many_discs(scene)) {
        if (!scene_suggests_pile(scene)) {
            add_chart(page, speeds_chart);
        }
        int tracks[FEW_BALLS];
        bool is_mixture = !scene_suggests_pile(scene) && list_gases(&page->run_panel, tracks) > 1;
        add_chart(page, is_mixture ? temperature_chart : energy_chart);
    } else if (scene_has_collisions(scene)) {
        add_chart(page, momentum_chart);
        add_chart(page, shares_chart);
    } else if ((world_moves(scene->world) && !keeps_jacobi(scene)) ||
               surfaces_include(&scene->surfaces, SURFACE_THERMAL)) {
        add_chart(page, energy_chart);
    }
}

static double aspect_of(box b) {
    return box_size(b).x / box_size(b).y;
}

static bool names_axis(const picture_settings *settings, const char *label) {
    return !settings->hides_axes && (label || settings->units[UNIT_LENGTH]);
}

static double numbers_height(const page *page) {
    const picture_settings *settings = &page->run_panel.scene->picture;
    return settings->hides_axes ? 0.3 : names_axis(settings, settings->x_label) ? 2.7 : 1.5;
}

// Far from the origin, or in tiny units, the numbers on the y axis are longer.
static double numbers_width(const page *page) {
    box window = page->run_panel.window;
    double largest = greater(fabs(window.low.y), fabs(window.high.y));
    double digits = ceil(log10(10 * largest / box_size(window).y));
    double zeros = largest < 0.01 || largest > 1e5 ? 4.6 : 1;
    const picture_settings *settings = &page->run_panel.scene->picture;
    return settings->hides_axes ? 0.5
                                : greater(0.5 * (lesser(digits, 16) + zeros + 2),
                                          names_axis(settings, settings->y_label) ? 4.3 : 3.2);
}

static double bar_width(const page *page) {
    double end = page->run_panel.end_time;
    bool has_long_numbers = !page->run_panel.is_long && (end < 0.01 || end >= 1e4);
    return run_panel_has_color_bar(&page->run_panel) ? BAR_WIDTH + 1.2 * has_long_numbers : 0.6;
}

// In ems. The room takes up the width of a column of print, with the charts one under the other.
static vec2 column_size(const page *page, double aspect, vec2 extra) {
    double height = lesser((PRINT_EMS - extra.x) / aspect, 0.85 * PRINT_EMS);
    return (vec2){PRINT_EMS, height + extra.y + page->chart_count * (CHART_HEIGHT + GAP)};
}

// In ems, of which the usual one has `share`. The room fills the usual area, once the text and the
// charts have their part. With larger text it keeps its size, and the page grows round it.
static vec2 screen_size(const page *page, double aspect, vec2 extra, double share) {
    int count = page->chart_count;
    int lines = count > 3 ? 2 : 1; // of charts
    double in_a_line = ceil((double)count / lines);
    vec2 least = {0, 0};
    if (count > 1 && aspect > 1.5) {
        least.x = in_a_line * LEAST_CHART_WIDTH + extra.x;
        extra.y += lines * (CHART_HEIGHT + GAP);
    } else if (count > 0) {
        least.y = in_a_line * LEAST_CHART_HEIGHT + extra.y;
        extra.x += lines * (CHART_WIDTH + GAP);
    }
    double area =
        CANVAS_EMS * CANVAS_EMS + greater(count - 2, 0) * 1.3 * CHART_WIDTH * CHART_HEIGHT;
    // (aspect height + extra.x) (height + extra.y) = area
    double half_sum = (extra.x / aspect + extra.y) / 2;
    double product = (extra.x * extra.y - area) / aspect;
    double height = share * (sqrt(half_sum * half_sum - product) - half_sum);
    if (share < 1) {
        height = greater(height, greater((least.x - extra.x) / aspect, least.y - extra.y));
    }
    return (vec2){aspect * height + extra.x, height + extra.y};
}

static canvas natural_canvas(const page *page) {
    const run_panel *run_panel = &page->run_panel;
    const picture_settings *settings = &run_panel->scene->picture;
    bool is_print = settings->theme == THEME_PRINT;
    double area = !run_panel->is_moving            ? STILL_AREA
                  : page->chart_count && !is_print ? FILM_WITH_CHARTS_AREA
                                                   : FILM_AREA;
    double aspect = lesser(greater(aspect_of(run_panel->window), 0.5), 5);
    vec2 extra = {1.6 + numbers_width(page) + bar_width(page),
                  (settings->hides_subtitle ? 3.8 : 5.5) + numbers_height(page)};
    double usual_em = sqrt(area) / (is_print ? PRINT_EMS : CANVAS_EMS);
    double em = greater(settings->font_size, usual_em);
    vec2 size = is_print ? column_size(page, aspect, extra)
                         : screen_size(page, aspect, extra, usual_em / em);
    em = lesser(em, MOST_PIXELS / greater(size.x, size.y));
    canvas canvas = canvas_for(settings, 1, 1);
    if (settings->width == 0) {
        canvas.width = 2 * (int)(size.x * em / 2);
        canvas.height = 2 * (int)(size.y * em / 2);
        if (canvas.font_size == 0 && (is_print || page->chart_count > 2)) {
            canvas.font_size = em;
        }
    }
    return canvas;
}

static box room_within(const page *page, box area) {
    double em = canvas_em(page->canvas);
    area.low = add(area.low, (vec2){numbers_width(page) * em, numbers_height(page) * em});
    area.high.x -= bar_width(page) * em;
    area.high = (vec2){greater(area.high.x, area.low.x + 2), greater(area.high.y, area.low.y + 2)};
    return fit_window(area, page->run_panel.window);
}

// The charts go beside the room or below it, whichever leaves it larger, and take what it leaves.
void page_arrange(page *page, canvas canvas, box body) {
    page->canvas = canvas;
    double em = canvas_em(canvas);
    int count = page->chart_count;
    box place = room_within(page, body);
    if (count > 0) {
        double ems = box_size(body).x / em;
        int columns_beside = count > 3 ? 2 : 1;
        int rows_below = (int)ceil(count / greater(floor(ems / LEAST_CHART_WIDTH), 1));
        box left = body;
        left.high.x -= lesser(columns_beside * (CHART_WIDTH + GAP) * em,
                              box_size(body).x * (0.3 + 0.15 * columns_beside));
        box upper = body;
        upper.low.y += lesser(rows_below * (CHART_HEIGHT + GAP) * em,
                              box_size(body).y * (1 - 0.4 / rows_below));
        box beside = room_within(page, left);
        box above = room_within(page, upper);
        bool is_column = ems < 2 * LEAST_CHART_WIDTH && box_size(body).y > 0.8 * box_size(body).x;
        bool is_beside = !is_column && box_size(beside).x >= box_size(above).x;
        place = is_beside ? beside : above;
        box rest = body;
        if (is_beside) {
            double slack = place.low.x - body.low.x - numbers_width(page) * em;
            place.low.x -= slack;
            place.high.x -= slack;
            rest.low.x = place.high.x + (bar_width(page) + GAP) * em;
        } else {
            place =
                (box){{place.low.x, body.high.y - box_size(place).y}, {place.high.x, body.high.y}};
            rest.high.y = place.low.y - (numbers_height(page) + GAP) * em;
        }
        int columns = is_beside ? columns_beside : (count + rows_below - 1) / rows_below;
        for (int i = 0; i < count; i++) {
            page->cells[i] =
                grid_cell(rest, columns, (count + columns - 1) / columns, i, GAP * em / 2);
        }
        // The first has equal axes, or several histograms.
        if (is_beside && count == 2 &&
            (page->charts[0] == momentum_chart || page->charts[1] == temperature_chart)) {
            double spare = box_size(page->cells[1]).y - LEAST_CHART_HEIGHT * em;
            double shift = greater(lesser(0.08 * box_size(rest).y, spare), 0);
            page->cells[0].low.y -= shift;
            page->cells[1].high.y -= shift;
        }
    }
    page->room =
        (panel){place, page->run_panel.window,
                .axes = page->run_panel.scene->picture.hides_axes ? AXES_NONE : AXES_FRAME};
    page->bar_place = (box){{place.high.x + 1.1 * em, place.low.y},
                            {place.high.x + 2.1 * em, place.high.y - 1.7 * em}};
}

void page_follow(page *page, const recorder *run) {
    chart_ranges *ranges = &page->ranges;
    ranges->top_kinetic = greater(ranges->top_kinetic, run->top_kinetic);
    ranges->least_energy = lesser(ranges->least_energy, run->least_energy);
    ranges->top_rms_speed = greater(ranges->top_rms_speed, run->top_rms_speed);
    ranges->top_velocity = (vec2){greater(ranges->top_velocity.x, run->top_velocity.x),
                                  greater(ranges->top_velocity.y, run->top_velocity.y)};
    ranges->top_bin = greater(ranges->top_bin, (double)run->top_bin);
    ranges->momentum_reach = box_joined(ranges->momentum_reach, run->momentum_reach);
    drawing_context context = {.run_panel = &page->run_panel, .recorder = run, .ranges = ranges};
    for (chart_kind kind = 0; kind < (chart_kind)CHART_KINDS; kind++) {
        if (kind == CHART_ENERGY || kind == CHART_TEMPERATURE ||
            names_chart(&page->run_panel.scene->picture, kind)) {
            ranges->reaches[kind] =
                box_joined(ranges->reaches[kind], time_chart_reach(&context, kind));
        }
    }
}

bool page_open(page *page, const recorder *survey, carom_simulation *simulation, bool is_moving,
               carom_error *error) {
    *page = (struct page){.ranges = {.least_energy = INFINITY}};
    for (int kind = 0; kind < CHART_KINDS; kind++) {
        page->ranges.reaches[kind] = empty_box();
    }
    if (!run_panel_open(&page->run_panel, survey, simulation, is_moving, error)) {
        return false;
    }
    page_follow(page, survey);
    choose_charts(page);
    canvas canvas = natural_canvas(page);
    page_arrange(page, canvas, canvas_body(canvas));
    return true;
}

void page_close(page *page) {
    run_panel_close(&page->run_panel);
}

// Never smaller than can be seen.
static void mark_inset(figure *figure, box inset) {
    double least = figure->em * panel_pixel(&figure->panel);
    double growth = greater(least / box_longer_side(inset), 1);
    figure_layer(figure, (pen){MARK_LINE, figure->theme->accent, .size = 1.6});
    figure_rectangle(figure, box_around(box_middle(inset), times(growth, box_size(inset))));
}

void page_draw_room(const drawing_context *context, const panel *room) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    figure_panel(figure, room);
    run_panel_draw(figure, context->run_panel, context->recorder, context->simulation);
    if (scene->compartments.count > 0) {
        draw_law_over_piles(context);
    }
    draw_ball_key(figure, context->run_panel);
    draw_wall_key(figure, &context->recorder->camera, carom_simulation_time(context->simulation));
    if (scene->picture.has_inset) {
        mark_inset(figure, scene->picture.inset);
    }
}

void page_draw(figure *figure, const page *page, const recorder *recorder,
               carom_simulation *simulation) {
    const carom_scene *scene = page->run_panel.scene;
    drawing_context context = {figure, &page->run_panel, recorder, simulation, &page->ranges};
    short_text caption = caption_of(&context);
    figure_heading(figure, scene->title,
                   scene->picture.subtitle ? scene->picture.subtitle : caption.text);
    double em = figure->em;
    for (int i = 0; i < page->chart_count; i++) {
        vec2 size = box_size(page->cells[i]);
        figure_set_em(
            figure,
            greater(lesser(em, lesser(size.x / SMALLEST_CHART.x, size.y / SMALLEST_CHART.y)), 1));
        page->charts[i](&context, page->cells[i]);
    }
    figure_set_em(figure, em);
    run_panel_draw_color_bar(figure, &page->run_panel, page->bar_place);
    const picture_settings *settings = &scene->picture;
    short_text names[] = {name_with_unit(scene, "x", OF_LENGTH),
                          name_with_unit(scene, "y", OF_LENGTH)};
    panel room = page->room;
    if (names_axis(settings, settings->x_label)) {
        room.x_label = settings->x_label ? settings->x_label : names[0].text;
    }
    if (names_axis(settings, settings->y_label)) {
        room.y_label = settings->y_label ? settings->y_label : names[1].text;
    }
    page_draw_room(&context, &room);
}

double playback_rate(const carom_scene *scene) {
    double crossing_time = scene->length / scene->speed;
    if (crossing_time > 500) {
        // A wide gas has all its story long before any ball has crossed it.
        return pow(10, floor(log10(greater(lesser(crossing_time, scene->time / 10), 1))));
    }
    return crossing_time < 0.05 ? pow(10, floor(log10(crossing_time))) : 1;
}
