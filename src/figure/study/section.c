#include "figure/study/section.h"

#include "geometry/curve.h"

#include <stdlib.h>

enum {
    MOST_DOTS = 8000,         // more points are drawn as an image, which is far faster
    PIXELS_A_WIDE_POINT = 12, // with fewer to go round, a point takes one pixel and not four
    MOST_JOINTS = 24,
};

// A wall's part of the axis.
typedef struct wall_span {
    bool is_endless, moves;
    double low, high; // the arc lengths of an endless wall's bounces
    double shift;     // from an arc length to its place on the axis
} wall_span;

typedef struct section_layout {
    const section_sample *sample;
    wall_span *walls;    // by number, from -1
    bool is_along_walls; // x is the distance along them
    bool skips_still_walls;
    box window;
} section_layout;

static wall_span *span_of(const section_layout *layout, int wall) {
    return &layout->walls[wall + 1];
}

// The marks come last.
static const section_point *point_at(const section_sample *sample, size_t index) {
    return index < sample->kept ? &sample->points[index]
                                : &sample->marks[index - sample->kept].point;
}

// NAN for one that is not shown.
static vec2 place_of(const section_layout *layout, size_t index) {
    const section_axis *axes = layout->sample->axes;
    const section_point *point = point_at(layout->sample, index);
    const wall_span *part = span_of(layout, point->wall);
    return layout->skips_still_walls && !part->moves
               ? (vec2){NAN, NAN}
               : (vec2){point->x * axes[0].unit + part->shift, point->y * axes[1].unit};
}

// An endless wall has no length of its own. Each gets as much of the axis as its bounces cover,
// after the perimeter. If there is no perimeter, the first keeps its own arc lengths.
static void lay_out_endless_walls(section_layout *layout, int count) {
    const section_sample *sample = layout->sample;
    for (size_t i = 0; i < sample->kept + sample->mark_count; i++) {
        wall_span *part = span_of(layout, point_at(sample, i)->wall);
        part->low = lesser(place_of(layout, i).x, part->low);
        part->high = greater(place_of(layout, i).x, part->high);
    }
    box *window = &layout->window;
    window->low.x = 0;
    window->high.x = sample->scene->world->perimeter;
    bool is_first = window->high.x == 0;
    for (wall_span *part = layout->walls; part < layout->walls + count; part++) {
        if (part->is_endless && part->low <= part->high) {
            double margin = 0.02 * greater(part->high - part->low, sample->scene->length);
            part->low -= margin;
            if (is_first) {
                window->low.x = window->high.x = part->low;
            }
            part->shift = window->high.x - part->low;
            window->high.x = part->high + margin + part->shift;
            is_first = false;
        }
    }
}

// From `low` to `high` lie the points, if there are any.
static vec2 range_of(const section_axis *axis, double low, double high) {
    double margin = 0.03 * (high > low ? high - low : axis->unit);
    return axis->period > 0              ? (vec2){0, axis->period}
           : axis->column == COLUMN_SINE ? (vec2){-1, 1}
           : low <= high                 ? (vec2){low - margin, high + margin}
                                         : (vec2){0, axis->unit};
}

static bool is_phase(const section_axis *axis) {
    return axis->column == COLUMN_TIME && axis->period > 0;
}

// Against the phase of the walls' motion, the bounces off still walls would be a second portrait
// on top of the first.
static bool skips_still_walls(const section_sample *sample) {
    return world_moves(sample->scene->world) && !sample->has_swings &&
           (is_phase(&sample->axes[0]) || is_phase(&sample->axes[1]));
}

// The caller frees its walls.
static bool layout_open(section_layout *layout, const section_sample *sample) {
    const world *walls = sample->scene->world;
    int count = 1;
    for (int i = 0; i < walls->wall_count; i++) {
        count = walls->walls[i].number + 1 < count ? count : walls->walls[i].number + 2;
    }
    *layout = (section_layout){sample, calloc((size_t)count, sizeof(wall_span)),
                               .is_along_walls = sample->axes[0].column == COLUMN_ARC_LENGTH &&
                                                 sample->axes[0].period == 0,
                               .skips_still_walls = skips_still_walls(sample)};
    if (!layout->walls) {
        return false;
    }
    for (const wall *face = walls->walls; face < walls->walls + walls->wall_count; face++) {
        *span_of(layout, face->number) =
            (wall_span){face->kind == WALL_LINE, face->body != STILL_BODY, INFINITY, -INFINITY, 0};
    }
    box bounds = empty_box();
    for (size_t i = 0; i < sample->kept + sample->mark_count; i++) {
        vec2 place = place_of(layout, i);
        bounds = isnan(place.x) ? bounds : box_with(bounds, place);
    }
    vec2 across = range_of(&sample->axes[0], bounds.low.x, bounds.high.x);
    vec2 up = range_of(&sample->axes[1], bounds.low.y, bounds.high.y);
    layout->window = (box){{across.x, up.x}, {across.y, up.y}};
    if (layout->is_along_walls) {
        lay_out_endless_walls(layout, count);
    }
    if (layout->window.high.x <= layout->window.low.x) {
        layout->window.high.x = layout->window.low.x + sample->scene->length;
    }
    return true;
}

static ramp orbit_ramp(const theme *colors, const section_sample *sample) {
    const color *series = colors->series;
    ramp shades = {{series[0], series[5], series[2], series[1], series[3], series[4]}};
    for (int i = 0; sample->mark_count > 0 && i < RAMP_STOPS; i++) {
        shades.stops[i] = color_between(colors->paper, colors->faint_ink, 0.25 + 0.08 * i);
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
        figure_colored_point(figure, place_of(layout, i),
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
        vec2 p = place_of(layout, i);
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
    figure_layer(figure, (pen){.mark = MARK_DASHES, .color = figure->theme->faint_ink, .size = 1});
    for (int i = 0; walls->wall_count <= MOST_JOINTS && i < walls->wall_count; i++) {
        const wall_span *part = span_of(layout, walls->walls[i].number);
        double start = part->is_endless ? part->low + part->shift : walls->walls[i].arc_start;
        bool is_smooth =
            walls->walls[i].kind == WALL_CURVE && curve_overlap(&walls->walls[i], 0) > 0;
        if (!is_smooth && start > layout->window.low.x && start < layout->window.high.x) {
            figure_point(figure, (vec2){start, layout->window.low.y});
            figure_point(figure, (vec2){start, layout->window.high.y});
            figure_gap(figure);
        }
    }
}

static void draw_marks(figure *figure, const section_layout *layout) {
    const section_sample *sample = layout->sample;
    figure_layer(figure, (pen){.mark = MARK_DOT, .size = 7});
    for (size_t i = 0; i < sample->mark_count; i++) {
        figure_colored_point(figure, place_of(layout, sample->kept + i), sample->marks[i].color);
    }
    for (size_t i = 0; i < sample->mark_count; i++) {
        char number[16];
        snprintf(number, sizeof number, "  %u", (unsigned)sample->marks[i].point.orbit);
        if (sample->marks[i].has_number) {
            figure_label(figure, place_of(layout, sample->kept + i),
                         (lettering){sample->marks[i].color, 0.7, .is_bold = true}, number);
        }
    }
}

enum { LABEL_SIZE = 96 };

static const char *axis_label(const section_sample *sample, int index, char label[LABEL_SIZE]) {
    static const char *const names[][2] = {
        [COLUMN_ARC_LENGTH] = {"distance along the walls", "bearing, as a distance round the room"},
        [COLUMN_SINE] = {"sine of the angle", "sideways velocity u, as u / √(u² + V²)"},
        [COLUMN_TIME] = {"time", "time"},
        [COLUMN_WALL] = {"wall", "wall"},
        [COLUMN_SPEED] = {"speed", "speed"}};
    const section_axis *axis = &sample->axes[index];
    snprintf(label, LABEL_SIZE, "%s, modulo %.6g", names[axis->column][sample->has_swings],
             axis->period);
    return axis->period > 0 ? label : names[axis->column][sample->has_swings];
}

void draw_section(figure *figure, const section_sample *sample, box cell, const char *title) {
    section_layout layout;
    if (!layout_open(&layout, sample)) {
        figure->ran_out_of_memory = true;
        return;
    }
    char labels[2][LABEL_SIZE];
    figure_panel(figure, &(panel){.place = chart_place(figure->canvas, cell),
                                  .window = layout.window,
                                  .axes = AXES_FRAME,
                                  .title = title,
                                  .x_label = axis_label(sample, 0, labels[0]),
                                  .y_label = axis_label(sample, 1, labels[1])});
    (sample->kept <= MOST_DOTS ? draw_dots : draw_pixels)(figure, &layout);
    if (layout.is_along_walls && !sample->has_swings) {
        draw_joints(figure, &layout);
    }
    draw_marks(figure, &layout);
    free(layout.walls);
}

bool section_figure(figure *figure, const section_sample *sample, carom_error *error) {
    figure_begin(figure, canvas_for(&sample->scene->picture, 1280, 800));
    char subtitle[160];
    snprintf(subtitle, sizeof subtitle, "Poincaré section: %lld %s%s of %lld orbit%s%s",
             (long long)sample->count, sample->has_swings ? "swing" : "bounce",
             sample->count == 1 ? "" : "s", (long long)sample->orbits,
             sample->orbits == 1 ? "" : "s",
             sample->has_swings          ? ", each at its far end"
             : skips_still_walls(sample) ? ", of which those off moving walls are shown"
                                         : "");
    figure_heading(figure, sample->scene->title, subtitle);
    draw_section(figure, sample, canvas_body(figure->canvas), NULL);
    return figure_end(figure, error);
}

size_t section_nearest_orbit(const section_sample *sample, const panel *panel, vec2 place) {
    section_layout layout;
    size_t orbit = 0;
    double least = INFINITY;
    for (size_t i = 0, count = layout_open(&layout, sample) ? sample->kept : 0; i < count; i++) {
        double distance = norm(sub(panel_to_canvas(panel, place_of(&layout, i)), place));
        orbit = distance < least ? sample->points[i].orbit : orbit;
        least = lesser(distance, least);
    }
    free(layout.walls);
    return orbit;
}
