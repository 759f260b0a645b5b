// Marching squares, at equally spaced levels, so that the lines crowd where the force is strong.
#include "base/sort.h"
#include "figure/walls.h"

#include <stdlib.h>

enum { CELLS = 112, POINTS = CELLS + 1, LEVELS_ACROSS = 20, MOST_LEVELS = 24 };

typedef struct contour_grid {
    figure *figure;
    const camera *camera;
    double time;
    double values[POINTS][POINTS];
    double low, high, step; // the levels are the multiples of the step within this range
} contour_grid;

static vec2 place_of(const contour_grid *grid, vec2 index) {
    return box_map((box){{0, 0}, {CELLS, CELLS}}, grid->figure->panel.window, index);
}

// The extremes are left out, since at a pole the lines would only make a blot. The step comes from
// the usual slope, so that it stays the same through a film.
static void choose_levels(contour_grid *grid, double slope) {
    enum { STRIDE = 4, SAMPLES = (CELLS / STRIDE) * (CELLS / STRIDE), LEFT_OUT = SAMPLES / 150 };
    double sorted[SAMPLES];
    size_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        sorted[count] = grid->values[STRIDE * (i / (CELLS / STRIDE)) + 1][STRIDE * i % CELLS + 1];
        count += isfinite(sorted[count]);
    }
    sort_numbers(sorted, count);
    bool has_range = count > 2 * (size_t)LEFT_OUT && slope > 0;
    grid->low = has_range ? sorted[LEFT_OUT] : 1;
    grid->high = has_range ? sorted[count - 1 - LEFT_OUT] : 0;
    grid->step =
        has_range ? slope * box_longer_side(grid->figure->panel.window) / LEVELS_ACROSS : 1;
    while (grid->high - grid->low > MOST_LEVELS * grid->step) {
        grid->step *= 2;
    }
    while (grid->high > grid->low && grid->high - grid->low < 2 * grid->step) {
        grid->step /= 4;
    }
}

static void draw_stretch(const contour_grid *grid, vec2 from, vec2 to) {
    vec2 middle = camera_to_lab(grid->camera, times(0.5, add(from, to)), grid->time);
    if (kinematics_blocker(grid->camera->kinematics, grid->time, middle, 0, false) < 0) {
        figure_point(grid->figure, from);
        figure_point(grid->figure, to);
        figure_gap(grid->figure);
    }
}

static void draw_cell(const contour_grid *grid, int row, int column) {
    vec2 corners[5];
    double values[5];
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < 5; i++) {
        int x = column + (i == 1 || i == 2);
        int y = row + (i == 2 || i == 3);
        corners[i] = (vec2){x, y};
        values[i] = grid->values[y][x];
        if (!isfinite(values[i])) {
            return;
        }
        least = lesser(least, values[i]);
        most = greater(most, values[i]);
    }
    double first = ceil(greater(least, grid->low) / grid->step);
    for (int k = 0; k <= MOST_LEVELS && (first + k) * grid->step < lesser(most, grid->high); k++) {
        double level = (first + k) * grid->step;
        vec2 ends[4];
        int count = 0;
        for (int i = 0; i < 4; i++) {
            if ((values[i] > level) != (values[i + 1] > level)) {
                double share = (level - values[i]) / (values[i + 1] - values[i]);
                ends[count++] =
                    place_of(grid, add_times(corners[i], share, sub(corners[i + 1], corners[i])));
            }
        }
        for (int i = 0; i + 1 < count; i += 2) {
            draw_stretch(grid, ends[i], ends[i + 1]);
        }
    }
}

void draw_contours(figure *figure, const camera *camera, double time) {
    const carom_scene *scene = camera->scene;
    const potential *potential = scene->field.potential;
    contour_grid *grid = potential ? malloc(sizeof *grid) : NULL;
    if (!grid) {
        figure->ran_out_of_memory |= potential != NULL;
        return;
    }
    grid->figure = figure;
    grid->camera = camera;
    grid->time = time;
    for (int y = 0; y < POINTS; y++) {
        for (int x = 0; x < POINTS; x++) {
            vec2 place = camera_to_lab(camera, place_of(grid, (vec2){x, y}), time);
            grid->values[y][x] = potential_value(potential, place, time);
        }
    }
    choose_levels(
        grid, potential_strength(potential, figure->panel.window, scene->length / scene->speed));
    color floor = floor_color(figure->theme, scene);
    figure_layer(figure,
                 (pen){MARK_LINE, color_between(floor, figure->theme->faint_ink, 0.3), 1, NULL});
    for (int i = 0; i < CELLS * CELLS; i++) {
        draw_cell(grid, i / CELLS, i % CELLS);
    }
    free(grid);
}
