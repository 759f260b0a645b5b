// Lays a grid over an index whose items are spread over an area, as a lattice is. Across the empty
// middle of a room the tree is faster.
#include "geometry/index_tree.h"

#include <stdlib.h>

enum {
    LEAST_ITEMS = 4 * INDEX_WIDTH,
    ITEMS_A_CELL = 7,
    MOST_LISTINGS = 3,  // cells that hold an item, on average
    MOST_EMPTINESS = 3, // all cells, over those that hold something
};

#define MARGIN (1.0 / 32)  // as a share of a cell
#define LEAST_CELL 0x1p-11 // so that the margin is far above the rounding of floats

typedef struct cell_range {
    int first_column, last_column, first_row, last_row;
} cell_range;

// Leaves a border cell, and room for twice the margin, on each side.
static index_grid grid_over(box all, double cell) {
    box inner = box_padded(all, 3 * MARGIN * cell);
    return (index_grid){.columns = (int)((inner.high.x - inner.low.x) / cell) + 3,
                        .rows = (int)((inner.high.y - inner.low.y) / cell) + 3,
                        .corner = box_padded(inner, cell).low,
                        .cell = cell,
                        .density = 1 / cell,
                        .margin = MARGIN * cell};
}

static cell_range cells_near(const index_grid *grid, box bounds) {
    box near = box_padded(bounds, grid->margin + 8 * INDEX_PADDING);
    vec2 low = times(grid->density, sub(near.low, grid->corner));
    vec2 high = times(grid->density, sub(near.high, grid->corner));
    return (cell_range){(int)low.x, (int)high.x, (int)low.y, (int)high.y};
}

// Adds to each cell's tally the items that it holds, and with `lists` puts them there. Gives up,
// with false, once they are too many.
static bool list_items(const box_index *index, const index_grid *grid, const box *boxes,
                       size_t count, int *tallies, index_entry *lists) {
    size_t listings = 0;
    for (size_t i = 0; i < count && listings <= MOST_LISTINGS * count; i++) {
        index_entry entry = index_entry_of(index, boxes, i);
        cell_range range = cells_near(grid, entry.bounds);
        for (int row = range.first_row; row <= range.last_row; row++) {
            for (int column = range.first_column; column <= range.last_column; column++) {
                int place = tallies[row * grid->columns + column]++;
                listings++;
                if (lists) {
                    lists[place] = entry;
                }
            }
        }
    }
    return listings <= MOST_LISTINGS * count;
}

static bool is_well_filled(const index_grid *grid) {
    int filled = 0;
    for (int cell = 0; cell < grid->columns * grid->rows; cell++) {
        filled += grid->roots[cell] > 0;
    }
    return MOST_EMPTINESS * filled >= (grid->columns - 2) * (grid->rows - 2);
}

// Turns the tallies in `roots` into trees.
static bool add_cell_trees(box_index *index, index_grid *grid, const box *boxes, size_t count) {
    int cells = grid->columns * grid->rows;
    int start = 0;
    for (int cell = 0; cell < cells; cell++) {
        int tally = grid->roots[cell];
        grid->roots[cell] = start;
        start += tally;
    }
    index_entry *lists = calloc(start + 1, sizeof *lists);
    bool ok = lists && list_items(index, grid, boxes, count, grid->roots, lists);
    start = 0;
    for (int cell = 0; ok && cell < cells; cell++) {
        int end = grid->roots[cell];
        int root = end > start ? index_add_tree(index, lists + start, end - start) : 0;
        bool is_border =
            (cell + 1) % grid->columns < 2 || cell < grid->columns || cell >= cells - grid->columns;
        grid->roots[cell] = is_border ? GRID_EDGE : root;
        ok = root >= 0;
        start = end;
    }
    free(lists);
    return ok;
}

bool index_add_grid(box_index *index, const box *boxes, size_t count) {
    if (count < LEAST_ITEMS) {
        return true;
    }
    box all = empty_box();
    for (size_t i = 0; i < count; i++) {
        all = box_joined(all, index_entry_of(index, boxes, i).bounds);
    }
    vec2 extent = box_size(all);
    double share = ITEMS_A_CELL / (double)count;
    double cell = greater(sqrt(extent.x * extent.y * share), greater(2 * share, LEAST_CELL));
    index_grid grid = grid_over(all, cell);
    grid.roots = calloc((size_t)grid.columns * grid.rows, sizeof *grid.roots);
    bool ok = grid.roots != NULL;
    bool pays =
        ok && list_items(index, &grid, boxes, count, grid.roots, NULL) && is_well_filled(&grid);
    ok = ok && (!pays || add_cell_trees(index, &grid, boxes, count));
    if (ok && pays) {
        index->grid = grid;
    } else {
        free(grid.roots);
    }
    return ok;
}
