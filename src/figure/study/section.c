#include "figure/study/section.h"

#include "base/error.h"
#include "geometry/curve.h"

#include <stdlib.h>

enum {
    MOST_DOTS = 8000,         // more points are drawn as an image, which is far faster
    PIXELS_A_WIDE_POINT = 12, // with fewer to go round, a point takes one pixel and not four
    MOST_JOINTS = 24,
};

bool section_sample_open(section_sample *map, const carom_scene *scene, carom_error *error) {
    *map = (section_sample){scene, malloc(SECTION_PICTURE_POINTS * sizeof(section_point)),
                            .kept_share = 1};
    return (map->points || out_of_memory(error)) && section_choose_axes(map, NULL, error);
}

static float coordinate(const section_axis *axis, const carom_event *bounce) {
    const double columns[] = {[COLUMN_ARC_LENGTH] = bounce->arc_length,
                              [COLUMN_SINE] = bounce->sine,
                              [COLUMN_TIME] = bounce->time,
                              [COLUMN_WALL] = bounce->other,
                              [COLUMN_SPEED] = norm(bounce->velocity)};
    double value = columns[axis->column];
    return (float)((axis->period > 0 ? value - axis->period * floor(value / axis->period) : value) /
                   axis->unit);
}

section_point section_point_of(const section_sample *map, int64_t orbit,
                               const carom_event *bounce) {
    return (section_point){coordinate(&map->axes[0], bounce), coordinate(&map->axes[1], bounce),
                           (uint32_t)orbit, bounce->other};
}

// At random, since every second point of a periodic orbit is not a fair sample.
static void drop_half(section_sample *map) {
    size_t kept = 0;
    for (size_t i = 0; i < map->kept; i++) {
        map->points[kept] = map->points[i];
        kept += random_bits(&map->chance) & 1;
    }
    map->kept = kept;
    map->kept_share /= 2;
}

void section_sample_add(section_sample *map, int64_t orbit, const carom_event *bounce) {
    map->count++;
    map->has_swings = bounce->other < 0;
    map->orbits = orbit < map->orbits ? map->orbits : orbit + 1;
    if (map->kept == SECTION_PICTURE_POINTS) {
        drop_half(map);
    }
    if (random_between(&map->chance, 0, 1) < map->kept_share) {
        map->points[map->kept++] = section_point_of(map, orbit, bounce);
    }
}

// A wall's part of the axis.
typedef struct wall_span {
    bool is_endless, moves;
    double low, high; // the arc lengths of an endless wall's bounces
    double shift;     // from an arc length to its place on the axis
} wall_span;

typedef struct section_layout {
    const section_sample *map;
    wall_span *walls;    // by number, from -1
    bool is_along_walls; // x is the distance along them
    bool skips_still_walls;
    box window;
} section_layout;

static wall_span *span_of(const section_layout *layout, int wall) {
    return &layout->walls[wall + 1];
}

// The marks come last.
static const section_point *point_at(const section_sample *map, size_t index) {
    return index < map->kept ? &map->points[index] : &map->marks[index - map->kept].point;
}

// NAN for one that is not shown.
static vec2 place_of(const section_layout *layout, size_t index) {
    const section_axis *axes = layout->map->axes;
    const section_point *point = point_at(layout->map, index);
    const wall_span *part = span_of(layout, point->wall);
    return layout->skips_still_walls && !part->moves
               ? (vec2){NAN, NAN}
               : (vec2){point->x * axes[0].unit + part->shift, point->y * axes[1].unit};
}

// An endless wall has no length of its own. Each gets as much of the axis as its bounces cover,
// after the perimeter. If there is no perimeter, the first keeps its own arc lengths.
static void lay_out_endless_walls(section_layout *layout, int count) {
    const section_sample *map = layout->map;
    for (size_t i = 0; i < map->kept + map->mark_count; i++) {
        wall_span *part = span_of(layout, point_at(map, i)->wall);
        part->low = lesser(place_of(layout, i).x, part->low);
        part->high = greater(place_of(layout, i).x, part->high);
    }
    box *window = &layout->window;
    window->low.x = 0;
    window->high.x = map->scene->world->perimeter;
    bool is_first = window->high.x == 0;
    for (wall_span *part = layout->walls; part < layout->walls + count; part++) {
        if (part->is_endless && part->low <= part->high) {
            double margin = 0.02 * greater(part->high - part->low, map->scene->length);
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
static bool skips_still_walls(const section_sample *map) {
    return world_moves(map->scene->world) && !map->has_swings &&
           (is_phase(&map->axes[0]) || is_phase(&map->axes[1]));
}

// The caller frees its walls.
static bool layout_open(section_layout *layout, const section_sample *map) {
    const world *walls = map->scene->world;
    int count = 1;
    for (int i = 0; i < walls->wall_count; i++) {
        count = walls->walls[i].number + 1 < count ? count : walls->walls[i].number + 2;
    }
    *layout = (section_layout){map, calloc((size_t)count, sizeof(wall_span)),
                               .is_along_walls = map->axes[0].column == COLUMN_ARC_LENGTH &&
                                                 map->axes[0].period == 0,
                               .skips_still_walls = skips_still_walls(map)};
    if (!layout->walls) {
        return false;
    }
    for (const wall *face = walls->walls; face < walls->walls + walls->wall_count; face++) {
        *span_of(layout, face->number) =
            (wall_span){face->kind == WALL_LINE, face->body != STILL_BODY, INFINITY, -INFINITY, 0};
    }
    box bounds = empty_box();
    for (size_t i = 0; i < map->kept + map->mark_count; i++) {
        vec2 place = place_of(layout, i);
        bounds = isnan(place.x) ? bounds : box_with(bounds, place);
    }
    vec2 across = range_of(&map->axes[0], bounds.low.x, bounds.high.x);
    vec2 up = range_of(&map->axes[1], bounds.low.y, bounds.high.y);
    layout->window = (box){{across.x, up.x}, {across.y, up.y}};
    if (layout->is_along_walls) {
        lay_out_endless_walls(layout, count);
    }
    if (layout->window.high.x <= layout->window.low.x) {
        layout->window.high.x = layout->window.low.x + map->scene->length;
    }
    return true;
}

static ramp orbit_ramp(const theme *colors, const section_sample *map) {
    const color *series = colors->series;
    ramp shades = {{series[0], series[5], series[2], series[1], series[3], series[4]}};
    for (int i = 0; map->mark_count > 0 && i < RAMP_STOPS; i++) {
        shades.stops[i] = color_between(colors->paper, colors->faint_ink, 0.25 + 0.08 * i);
    }
    return shades;
}

// Steps of the golden ratio keep any few orbits far apart on the ramp.
static double orbit_shade(uint32_t orbit) {
    return (uint32_t)(orbit * 2654435769U) * 0x1p-32;
}

static void draw_dots(figure *figure, const section_layout *layout) {
    const section_sample *map = layout->map;
    ramp colors = orbit_ramp(figure->theme, map);
    figure_layer(figure, (pen){.mark = MARK_DOT, .size = map->kept < MOST_DOTS / 8 ? 5 : 3});
    for (size_t i = 0; i < map->kept; i++) {
        figure_colored_point(figure, place_of(layout, i),
                             ramp_color(&colors, orbit_shade(map->points[i].orbit)));
    }
}

static void draw_pixels(figure *figure, const section_layout *layout) {
    const section_sample *map = layout->map;
    box window = figure->panel.window;
    vec2 cells = times(1 / greater(1, figure->em / 20), box_size(figure->panel.place));
    if (cells.x * cells.y > PIXELS_A_WIDE_POINT * (double)map->kept) {
        cells = times(0.5, cells);
    }
    int columns = (int)greater(cells.x, 2);
    int rows = (int)greater(cells.y, 2);
    ramp colors = orbit_ramp(figure->theme, map);
    plot_image *image = figure_image(figure, window, columns, rows, &colors);
    for (size_t i = 0; image && i < map->kept; i++) {
        vec2 p = place_of(layout, i);
        vec2 cell = box_map(window, (box){{0, 0}, {columns, rows}}, p);
        int column = (int)lesser(greater(cell.x, 0), columns - 1);
        int row = (int)lesser(greater(cell.y, 0), rows - 1);
        if (!isnan(p.x)) {
            image->levels[row * columns + column] = image_level(orbit_shade(map->points[i].orbit));
        }
    }
}

static void draw_joints(figure *figure, const section_layout *layout) {
    const world *walls = layout->map->scene->world;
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
    const section_sample *map = layout->map;
    figure_layer(figure, (pen){.mark = MARK_DOT, .size = 7});
    for (size_t i = 0; i < map->mark_count; i++) {
        figure_colored_point(figure, place_of(layout, map->kept + i), map->marks[i].color);
    }
    for (size_t i = 0; i < map->mark_count; i++) {
        char number[16];
        snprintf(number, sizeof number, "  %u", (unsigned)map->marks[i].point.orbit);
        if (map->marks[i].has_number) {
            figure_label(figure, place_of(layout, map->kept + i),
                         (lettering){map->marks[i].color, 0.7, .is_bold = true}, number);
        }
    }
}

enum { LABEL_SIZE = 96 };

static const char *axis_label(const section_sample *map, int index, char label[LABEL_SIZE]) {
    static const char *const names[][2] = {
        [COLUMN_ARC_LENGTH] = {"distance along the walls", "bearing, as a distance round the room"},
        [COLUMN_SINE] = {"sine of the angle", "sideways velocity u, as u / √(u² + V²)"},
        [COLUMN_TIME] = {"time", "time"},
        [COLUMN_WALL] = {"wall", "wall"},
        [COLUMN_SPEED] = {"speed", "speed"}};
    const section_axis *axis = &map->axes[index];
    snprintf(label, LABEL_SIZE, "%s, modulo %.6g", names[axis->column][map->has_swings],
             axis->period);
    return axis->period > 0 ? label : names[axis->column][map->has_swings];
}

void draw_section(figure *figure, const section_sample *map, box cell, const char *title) {
    section_layout layout;
    if (!layout_open(&layout, map)) {
        figure->ran_out_of_memory = true;
        return;
    }
    char labels[2][LABEL_SIZE];
    figure_panel(figure, &(panel){.place = chart_place(figure->canvas, cell),
                                  .window = layout.window,
                                  .axes = AXES_FRAME,
                                  .title = title,
                                  .x_label = axis_label(map, 0, labels[0]),
                                  .y_label = axis_label(map, 1, labels[1])});
    (map->kept <= MOST_DOTS ? draw_dots : draw_pixels)(figure, &layout);
    if (layout.is_along_walls && !map->has_swings) {
        draw_joints(figure, &layout);
    }
    draw_marks(figure, &layout);
    free(layout.walls);
}

bool section_figure(figure *figure, const section_sample *map, carom_error *error) {
    figure_begin(figure, canvas_for(&map->scene->picture, 1280, 800));
    char subtitle[160];
    snprintf(subtitle, sizeof subtitle, "Poincaré section: %lld %s%s of %lld orbit%s%s",
             (long long)map->count, map->has_swings ? "swing" : "bounce",
             map->count == 1 ? "" : "s", (long long)map->orbits, map->orbits == 1 ? "" : "s",
             map->has_swings          ? ", each at its far end"
             : skips_still_walls(map) ? ", of which those off moving walls are shown"
                                      : "");
    figure_heading(figure, map->scene->title, subtitle);
    draw_section(figure, map, canvas_body(figure->canvas), NULL);
    return figure_end(figure, error);
}

size_t section_nearest_orbit(const section_sample *map, const panel *panel, vec2 place) {
    section_layout layout;
    size_t orbit = 0;
    double least = INFINITY;
    for (size_t i = 0, count = layout_open(&layout, map) ? map->kept : 0; i < count; i++) {
        double distance = norm(sub(panel_to_canvas(panel, place_of(&layout, i)), place));
        orbit = distance < least ? map->points[i].orbit : orbit;
        least = lesser(distance, least);
    }
    free(layout.walls);
    return orbit;
}
