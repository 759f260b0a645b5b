// Which balls are near which. Balls of about one size share a layer of square cells. A layer has
// no edge: its cells wrap round in a table, and far-off balls that share an entry only cost time.
#ifndef SOLVERS_DISCS_GRID_H
#define SOLVERS_DISCS_GRID_H

#include "solvers/discs/disc.h"

enum { CELL_SLOTS = 6, POINT_LAYER = 0, LAYER_LIMIT = 9 };

typedef struct cell {
    int slots[CELL_SLOTS];
    int count;
    int overflow; // the first of a chain, where count > CELL_SLOTS
} cell;

typedef struct chain_link {
    int previous, next;
} chain_link;

typedef struct layer {
    cell *cells; // (x, y) is entry (x + stride y) & mask
    uint32_t stride, mask;
    double side, per_side;
    // A ball belongs to its cell until it is this far outside. One that is jostled about on the
    // border would otherwise keep changing cells.
    double margin;
    double largest_radius;
    size_t count;
} layer;

typedef struct grid {
    disc *discs;
    size_t count;
    layer layers[LAYER_LIMIT];
    int used[LAYER_LIMIT]; // the layers that have balls
    int used_count;
    chain_link *links;
    vec2 origin;
    double spacing; // the side of a cell, unless its layer's balls need more
    // The work done since the last review.
    int64_t cell_changes, searches, candidates;
    int64_t earlier_changes; // before it
    int64_t restart_cost;    // the candidates of all the balls, just after the last layout
} grid;

// Where a ball is at present.
typedef vec2 ball_locator(void *context, int ball);

// In the time that a ball takes to change cells, about this many candidates can be tested.
enum { CELL_CHANGE_COST = 40 };

static inline int64_t grid_work(const grid *grid) {
    return CELL_CHANGE_COST * grid->cell_changes + grid->candidates;
}

static inline bool grid_is_due_for_review(const grid *grid) {
    return grid_work(grid) > 512 * (int64_t)grid->count + 4096 + 4 * grid->restart_cost;
}

// Whether changes of cell have far outnumbered the balls' own events since the last review.
static inline bool grid_is_mostly_crossed(const grid *grid) {
    return (double)grid->cell_changes > 0.9 * (double)grid->searches;
}

// Both are false if memory ran out.
bool grid_open(grid *grid, disc *discs, size_t count, ball_locator *locate, void *context);
// Lays the balls out afresh if `has_changed` is set already, or if the work done shows that other
// cells would be faster.
bool grid_review(grid *grid, ball_locator *locate, void *context, bool *has_changed);
void grid_close(grid *grid);

// Moves the ball to the cell that holds `position`.
void grid_move(grid *grid, int ball, vec2 position);
void grid_remove(grid *grid, int ball);

// Lists all the balls that it may meet while they stay in their cells, and perhaps itself.
// `found` has room for grid_list_size items.
size_t grid_neighbours(grid *grid, int ball, int *found);

// Lists all whose rims may reach into the area while they stay in their cells.
size_t grid_list_near(grid *grid, box area, int *found);

static inline size_t grid_list_size(size_t count) {
    return count + CELL_SLOTS;
}

static inline vec2 grid_cell_center(const grid *grid, const disc *ball) {
    vec2 place = {ball->cell.x + 0.5, ball->cell.y + 0.5};
    return add_times(grid->origin, grid->layers[ball->layer].side, place);
}

// How far from that the ball can go along each axis before it has to change cells.
static inline double grid_cell_range(const grid *grid, const disc *ball) {
    const layer *own = &grid->layers[ball->layer];
    return 0.5 * own->side + own->margin;
}

static inline cell *layer_cell(const layer *layer, int32_t x, int32_t y) {
    return &layer->cells[((uint32_t)x + layer->stride * (uint32_t)y) & layer->mask];
}

static inline int32_t floor_to_int(double value) {
    int32_t truncated = (int32_t)value;
    return truncated - (value < truncated);
}

static inline cell_place grid_place(const grid *grid, const layer *layer, vec2 position) {
    vec2 place = times(layer->per_side, sub(position, grid->origin));
    return (cell_place){floor_to_int(place.x), floor_to_int(place.y)};
}

// Enters the ball in the cell that its `layer` and `cell` name.
void grid_enter(grid *grid, int ball);

#endif
