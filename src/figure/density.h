// Where balls spend their time, as a grid.
#ifndef FIGURE_DENSITY_H
#define FIGURE_DENSITY_H

#include "base/random.h"
#include "figure/walls.h"

typedef struct density {
    box window;
    int columns, rows;
    double *weights; // row by row from the bottom
    // Flights are sampled at least this often, in length and in time.
    double spacing, interval;
    random_stream jitter;
} density;

// An empty grid, whose weights the caller may fill.
bool density_open(density *density, box window, int columns, int rows, carom_error *error);
void density_close(density *density); // a zeroed one too

// Sets the sampling for balls that fly about this far and this long, all added up, so that the work
// is bounded however long the run.
void density_set_sampling(density *density, double distance, double duration);

// Adds the time that a flight spends in each cell.
void density_add_flight(density *density, const camera *camera, const carom_flight *flight);

// The weight at the top of the ramp, as a multiple of the mean of the cells that are not empty.
double density_top(const density *density);

// Draws it into the present panel, in the theme's density ramp; empty cells stay clear. Returns
// density_top.
double draw_density(figure *figure, const density *density);

#endif
