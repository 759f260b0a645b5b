#include "figure/study/section.h"

#include "base/error.h"

#include <stdlib.h>

enum {
    MOST_DOTS = 8000,         // more points are drawn as an image, which is far faster
    PIXELS_A_WIDE_POINT = 12, // with fewer to go round, a point takes one pixel and not four
    MOST_JOINTS = 24,
};

bool section_sample_open(section_sample *map, const carom_scene *scene, carom_error *error) {
    *map = (section_sample){scene, malloc(SECTION_PICTURE_POINTS * sizeof(section_point)),
                            .kept_share = 1};
    return map->points || out_of_memory(error);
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
    map->orbits = orbit < map->orbits ? map->orbits : orbit + 1;
    if (map->kept == SECTION_PICTURE_POINTS) {
        drop_half(map);
    }
    if (random_between(&map->chance, 0, 1) < map->kept_share) {
        map->points[map->kept++] =
            (section_point){(float)(bounce->arc_length / map->scene->length), (float)bounce->sine,
                            (uint32_t)orbit, bounce->other};
    }
}

// A wall's part of the axis.
typedef struct wall_span {
    bool is_endless;
    double low, high; // the arc lengths of an endless wall's bounces
    double shift;     // from an arc length to its place on the axis
} wall_span;

typedef struct section_axis {
    const section_sample *map;
    wall_span *walls; // by number
    box window;
} section_axis;

static vec2 place_of(const section_axis *along, size_t index) {
    const section_point *point = &along->map->points[index];
    return (vec2){point->arc_length * along->map->scene->length + along->walls[point->wall].shift,
                  point->sine};
}

// An endless wall has no length of its own. Each gets as much of the axis as its bounces cover,
// after the perimeter. If there is no perimeter, the first keeps its own arc lengths.
static void lay_out_endless_walls(section_axis *along, int count) {
    const section_sample *map = along->map;
    for (size_t i = 0; i < map->kept; i++) {
        wall_span *part = &along->walls[map->points[i].wall];
        part->low = lesser(place_of(along, i).x, part->low);
        part->high = greater(place_of(along, i).x, part->high);
    }
    box *window = &along->window;
    bool is_first = window->high.x == 0;
    for (wall_span *part = along->walls; part < along->walls + count; part++) {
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

// The caller frees its walls.
static bool axis_open(section_axis *along, const section_sample *map) {
    const world *walls = map->scene->world;
    int count = 1;
    for (int i = 0; i < walls->wall_count; i++) {
        count = walls->walls[i].number < count ? count : walls->walls[i].number + 1;
    }
    *along = (section_axis){
        map, calloc((size_t)count, sizeof(wall_span)), {{0, -1}, {walls->perimeter, 1}}};
    if (!along->walls) {
        return false;
    }
    for (int i = 0; i < walls->wall_count; i++) {
        const wall *face = &walls->walls[i];
        along->walls[face->number] = (wall_span){face->kind == WALL_LINE, INFINITY, -INFINITY, 0};
    }
    lay_out_endless_walls(along, count);
    if (along->window.high.x <= along->window.low.x) {
        along->window.high.x = along->window.low.x + map->scene->length;
    }
    return true;
}

static ramp orbit_ramp(const theme *colors) {
    const color *series = colors->series;
    return (ramp){{series[0], series[5], series[2], series[1], series[3], series[4]}};
}

// Steps of the golden ratio keep any few orbits far apart on the ramp.
static double orbit_shade(uint32_t orbit) {
    return (uint32_t)(orbit * 2654435769U) * 0x1p-32;
}

static void draw_dots(figure *figure, const section_axis *along) {
    const section_sample *map = along->map;
    ramp colors = orbit_ramp(figure->theme);
    figure_layer(figure, (pen){.mark = MARK_DOT, .size = map->kept < MOST_DOTS / 8 ? 5 : 3});
    for (size_t i = 0; i < map->kept; i++) {
        figure_colored_point(figure, place_of(along, i),
                             ramp_color(&colors, orbit_shade(map->points[i].orbit)));
    }
}

static void draw_pixels(figure *figure, const section_axis *along) {
    const section_sample *map = along->map;
    box window = figure->panel.window;
    vec2 cells = times(1 / greater(1, figure->em / 20), box_size(figure->panel.place));
    if (cells.x * cells.y > PIXELS_A_WIDE_POINT * (double)map->kept) {
        cells = times(0.5, cells);
    }
    int columns = (int)greater(cells.x, 2);
    int rows = (int)greater(cells.y, 2);
    ramp colors = orbit_ramp(figure->theme);
    plot_image *image = figure_image(figure, window, columns, rows, &colors);
    for (size_t i = 0; image && i < map->kept; i++) {
        vec2 p = place_of(along, i);
        double across = columns * (p.x - window.low.x) / (window.high.x - window.low.x);
        int column = (int)lesser(greater(across, 0), columns - 1);
        int row = (int)lesser(greater(rows * (p.y + 1) / 2, 0), rows - 1);
        image->levels[row * columns + column] = image_level(orbit_shade(map->points[i].orbit));
    }
}

static void draw_joints(figure *figure, const section_axis *along) {
    const world *walls = along->map->scene->world;
    figure_layer(figure, (pen){.mark = MARK_DASHES, .color = figure->theme->faint_ink, .size = 1});
    for (int i = 0; walls->wall_count <= MOST_JOINTS && i < walls->wall_count; i++) {
        const wall_span *part = &along->walls[walls->walls[i].number];
        double start = part->is_endless ? part->low + part->shift : walls->walls[i].arc_start;
        if (start > along->window.low.x && start < along->window.high.x) {
            figure_point(figure, (vec2){start, -1});
            figure_point(figure, (vec2){start, 1});
            figure_gap(figure);
        }
    }
}

void draw_section(figure *figure, const section_sample *map, box cell, const char *title) {
    section_axis along;
    if (!axis_open(&along, map)) {
        figure->ran_out_of_memory = true;
        return;
    }
    figure_panel(figure, &(panel){.place = chart_place(figure->canvas, cell),
                                  .window = along.window,
                                  .axes = AXES_FRAME,
                                  .title = title,
                                  .x_label = "distance along the walls",
                                  .y_label = "sine of the angle"});
    (map->kept <= MOST_DOTS ? draw_dots : draw_pixels)(figure, &along);
    draw_joints(figure, &along);
    free(along.walls);
}

bool section_figure(figure *figure, const section_sample *map, carom_error *error) {
    figure_begin(figure, canvas_for(&map->scene->picture, 1280, 800));
    char subtitle[128];
    snprintf(subtitle, sizeof subtitle, "Poincaré section: %lld bounce%s of %lld orbit%s",
             (long long)map->count, map->count == 1 ? "" : "s", (long long)map->orbits,
             map->orbits == 1 ? "" : "s");
    figure_heading(figure, map->scene->title, subtitle);
    draw_section(figure, map, canvas_body(figure->canvas), NULL);
    return figure_end(figure, error);
}

size_t section_nearest_orbit(const section_sample *map, const panel *panel, vec2 place) {
    section_axis along;
    size_t orbit = 0;
    double least = INFINITY;
    for (size_t i = 0, count = axis_open(&along, map) ? map->kept : 0; i < count; i++) {
        double distance = norm(sub(panel_to_canvas(panel, place_of(&along, i)), place));
        orbit = distance < least ? map->points[i].orbit : orbit;
        least = lesser(distance, least);
    }
    free(along.walls);
    return orbit;
}
