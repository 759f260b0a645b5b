#include "figure/density.h"

#include "base/error.h"

#include <stdlib.h>

enum { MOST_SAMPLES = 24000000 };

bool density_open(density *density, box window, int columns, int rows, carom_error *error) {
    *density = (struct density){.window = window,
                                .columns = columns,
                                .rows = rows,
                                .weights = calloc((size_t)columns * (size_t)rows, sizeof(double)),
                                .spacing = box_size(window).x / columns,
                                .interval = INFINITY};
    return density->weights || out_of_memory(error);
}

void density_close(density *density) {
    free(density->weights);
    *density = (struct density){0};
}

void density_set_sampling(density *density, double distance, double duration) {
    double cell = box_size(density->window).x / density->columns;
    density->spacing = greater(cell / 2, distance / MOST_SAMPLES);
    density->interval = duration / greater(distance / density->spacing / 2, 1e5);
}

// Shares a weight among the four cells whose centres are nearest to a place, which is given in
// cells from the first one's centre.
static void splat(double *weights, int columns, vec2 place, double weight) {
    int column = (int)place.x;
    int row = (int)place.y;
    double right = place.x - column;
    double upper = weight * (place.y - row);
    double lower = weight - upper;
    double *cell = &weights[(size_t)row * (size_t)columns + column];
    cell[0] += lower * (1 - right);
    cell[1] += lower * right;
    cell[columns] += upper * (1 - right);
    cell[columns + 1] += upper * right;
}

// Samples evenly in time from a random start, so that a flight shorter than the spacing still gets
// its share on average, and no rhythm of the orbit can beat against the sampling.
void density_add_flight(density *density, const camera *camera, const carom_flight *flight) {
    double duration = flight->end_time - flight->start_time;
    double speed = sqrt(greater(dot(flight->start_velocity, flight->start_velocity),
                                dot(flight->end_velocity, flight->end_velocity)));
    double step = lesser(density->spacing / speed, density->interval);
    step = greater(step, duration / MOST_SAMPLES);
    if (!(duration > 0) || !isfinite(step)) {
        return;
    }
    // Copies, which the compiler need not read again after each change to a weight.
    box window = density->window;
    vec2 start = flight->start_position;
    vec2 velocity = flight->start_velocity;
    vec2 cells = {density->columns / box_size(window).x, density->rows / box_size(window).y};
    box centres = {{0, 0}, {density->columns - 1.001, density->rows - 1.001}};
    bool is_line = !camera->turns && velocity.x == flight->end_velocity.x &&
                   velocity.y == flight->end_velocity.y;
    double first = random_between(&density->jitter, 0, 1);
    for (int i = 0; (first + i) * step < duration; i++) {
        double since = (first + i) * step;
        double time = flight->start_time + since;
        vec2 seen = is_line ? add_times(start, since, velocity)
                            : camera_see(camera, carom_flight_position(flight, time), time);
        if (box_holds(window, seen)) {
            vec2 within = sub(seen, window.low);
            vec2 place = {within.x * cells.x - 0.5, within.y * cells.y - 0.5};
            splat(density->weights, density->columns, box_clamp(centres, place), step);
        } else if (!camera->turns) {
            double away = norm(sub(seen, box_clamp(window, seen)));
            i += (int)lesser(away / (2 * speed * step), MOST_SAMPLES);
        }
    }
}

static size_t cell_count(const density *density) {
    return (size_t)density->columns * (size_t)density->rows;
}

// Returns how many cells are not empty.
static size_t find_mean(const density *density, double *mean) {
    double sum = 0;
    size_t filled = 0;
    for (size_t i = 0; i < cell_count(density); i++) {
        sum += density->weights[i];
        filled += density->weights[i] > 0;
    }
    *mean = filled ? sum / (double)filled : 1;
    return filled;
}

// What only one cell in a hundred passes; at least 2, so that an even spread takes the middle.
double density_top(const density *density) {
    enum { STEPS = 1024, STEPS_IN_MEAN = 8 };
    double mean;
    size_t filled = find_mean(density, &mean);
    size_t tally[STEPS] = {0};
    for (size_t i = 0; i < cell_count(density); i++) {
        tally[(int)lesser(density->weights[i] / mean * STEPS_IN_MEAN, STEPS - 1)]++;
    }
    int step = STEPS - 1;
    for (size_t above = tally[step]; step > 2 * STEPS_IN_MEAN && above <= filled / 100;) {
        above += tally[--step];
    }
    return (double)step / STEPS_IN_MEAN;
}

double draw_density(figure *figure, const density *density) {
    double mean;
    double top = density_top(density);
    if (cell_count(density) == 0 || find_mean(density, &mean) == 0) {
        return top;
    }
    plot_image *image = figure_image(figure, density->window, density->columns, density->rows,
                                     &figure->theme->density);
    for (size_t i = 0; image && i < cell_count(density); i++) {
        double weight = density->weights[i];
        image->levels[i] = weight > 0 ? image_level(weight / (top * mean)) : 0;
    }
    return top;
}
