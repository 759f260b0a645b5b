#include "figure/study/section_layout.h"

#include "geometry/curve.h"

#include <stdlib.h>

enum {
    MOST_DOTS = 8000,         // more points are drawn as an image, which is far faster
    PIXELS_A_WIDE_POINT = 12, // with fewer to go round, a point takes one pixel and not four
    MOST_JOINTS = 24,
};

static ramp orbit_ramp(const theme *colors, const section_sample *sample) {
    const color *series = colors->series;
    ramp shades = {{series[0], series[5], series[2], series[1], series[3], series[4]}};
    for (int i = 0; sample->mark_count > 0 && i < RAMP_STOPS; i++) {
        shades.stops[i] = color_between(colors->paper, colors->border,
                                        (colors->is_print ? 0.25 : 0.55) + 0.08 * i);
    }
    return shades;
}

// Steps of the golden ratio keep any few orbits far apart on the ramp.
static double orbit_shade(uint32_t orbit) {
    return (uint32_t)(orbit * 2654435769U) * 0x1p-32;
}

static void draw_dots(figure *figure, const section_layout *layout) {
    const section_sample *sample = layout->sample;
    ramp colors = orbit_ramp(figure->theme, sample);
    figure_layer(figure, (pen){.mark = MARK_DOT, .size = sample->kept < MOST_DOTS / 8 ? 5 : 3});
    for (size_t i = 0; i < sample->kept; i++) {
        figure_colored_point(figure, section_place(layout, i),
                             ramp_color(&colors, orbit_shade(sample->points[i].orbit)));
    }
}

static void draw_pixels(figure *figure, const section_layout *layout) {
    const section_sample *sample = layout->sample;
    box window = figure->panel.window;
    vec2 cells = times(1 / greater(1, figure->em / 20), box_size(figure->panel.place));
    if (cells.x * cells.y > PIXELS_A_WIDE_POINT * (double)sample->kept) {
        cells = times(0.5, cells);
    }
    int columns = (int)greater(cells.x, 2);
    int rows = (int)greater(cells.y, 2);
    ramp colors = orbit_ramp(figure->theme, sample);
    plot_image *image = figure_image(figure, window, columns, rows, &colors);
    for (size_t i = 0; image && i < sample->kept; i++) {
        vec2 p = section_place(layout, i);
        vec2 cell = box_map(window, (box){{0, 0}, {columns, rows}}, p);
        int column = (int)lesser(greater(cell.x, 0), columns - 1);
        int row = (int)lesser(greater(cell.y, 0), rows - 1);
        if (!isnan(p.x)) {
            image->levels[row * columns + column] =
                image_level(orbit_shade(sample->points[i].orbit));
        }
    }
}

static void draw_joints(figure *figure, const section_layout *layout) {
    const world *walls = layout->sample->scene->world;
    double hair = panel_pixel(&figure->panel);
    figure_layer(figure, (pen){.mark = MARK_DASHES, .color = figure->theme->faint_ink, .size = 1});
    for (int i = 0; walls->wall_count <= MOST_JOINTS && i < walls->wall_count; i++) {
        const wall_span *part = wall_span_of(layout, walls->walls[i].number);
        double start = part->shift + (part->is_endless ? part->low : walls->walls[i].arc_start);
        bool is_smooth =
            walls->walls[i].kind == WALL_CURVE && curve_overlap(&walls->walls[i], 0) > 0;
        if (!is_smooth && start > layout->window.low.x + hair &&
            start < layout->window.high.x - hair) {
            figure_point(figure, (vec2){start, layout->window.low.y});
            figure_point(figure, (vec2){start, layout->window.high.y});
            figure_gap(figure);
        }
    }
}

static void draw_marks(figure *figure, const section_layout *layout) {
    const section_sample *sample = layout->sample;
    for (int is_ring = 0; is_ring < 2; is_ring++) {
        figure_layer(figure, (pen){is_ring ? MARK_RING : MARK_DOT, .size = is_ring ? 10 : 6});
        for (size_t i = 0; i < sample->mark_count; i++) {
            carom_stability kind = sample->marks[i].kind;
            if (kind != (is_ring ? CAROM_STABLE : CAROM_UNSTABLE)) {
                figure_colored_point(figure, section_place(layout, sample->kept + i),
                                     stability_color(figure->theme, kind));
            }
        }
    }
    for (size_t i = 0; sample->numbers_marks && i < sample->mark_count; i++) {
        vec2 at = panel_to_canvas(&figure->panel, section_place(layout, sample->kept + i));
        at.x += 0.5 * figure->em;
        figure_text_if_clear(figure, at, (lettering){figure->theme->ink, 0.7, .is_bold = true},
                             format_text("%u", (unsigned)sample->marks[i].point.orbit).text);
    }
}

static short_text axis_label(const section_sample *sample, int index) {
    static const char *const names[][2] = {
        [COLUMN_ARC_LENGTH] = {"distance along the walls", "bearing, as a distance round the room"},
        [COLUMN_SINE] = {"sine of the angle", "sideways velocity u, as u / √(u² + V²)"},
        [COLUMN_TIME] = {"time", "time"},
        [COLUMN_WALL] = {"wall", "wall"},
        [COLUMN_SPEED] = {"speed", "speed"}};
    const section_axis *axis = &sample->axes[index];
    return format_text(axis->period > 0 ? "%s, modulo %.6g" : "%s",
                       names[axis->column][sample->has_swings], axis->period);
}

void draw_section(figure *figure, const section_sample *sample, box cell, const char *title) {
    section_layout layout;
    if (!section_layout_open(&layout, sample)) {
        figure->ran_out_of_memory = true;
        return;
    }
    figure_panel(figure, &(panel){.place = chart_place(figure, cell),
                                  .window = layout.window,
                                  .axes = AXES_FRAME,
                                  .title = title,
                                  .x_label = axis_label(sample, 0).text,
                                  .y_label = axis_label(sample, 1).text});
    (sample->kept <= MOST_DOTS ? draw_dots : draw_pixels)(figure, &layout);
    if (layout.is_along_walls && !sample->has_swings) {
        draw_joints(figure, &layout);
    }
    draw_marks(figure, &layout);
    free(layout.walls);
}

bool section_figure(figure *figure, const section_sample *sample, carom_error *error) {
    figure_begin(figure, canvas_for(&sample->scene->picture, 1280, 800));
    short_text subtitle =
        format_text("Poincaré section: %s of %s%s",
                    format_count(sample->count, sample->has_swings ? "swing" : "bounce").text,
                    format_count(sample->orbits, "orbit").text,
                    sample->has_swings          ? ", each at its far end"
                    : skips_still_walls(sample) ? ", of which those off moving walls are shown"
                                                : "");
    figure_heading(figure, sample->scene->title, subtitle.text);
    draw_section(figure, sample, canvas_body(figure->canvas), NULL);
    return figure_end(figure, error);
}

size_t section_nearest_orbit(const section_sample *sample, const panel *panel, vec2 place) {
    section_layout layout;
    size_t orbit = 0;
    double least = INFINITY;
    for (size_t i = 0, count = section_layout_open(&layout, sample) ? sample->kept : 0; i < count;
         i++) {
        double distance = norm(sub(panel_to_canvas(panel, section_place(&layout, i)), place));
        orbit = distance < least ? sample->points[i].orbit : orbit;
        least = lesser(distance, least);
    }
    free(layout.walls);
    return orbit;
}
