// Choosing the cells. Small ones are changed too often and large ones hold too many balls, so the
// size follows the work that the run has had to do. It never affects the motion.
#include "base/memory.h"
#include "solvers/discs/grid.h"

#include <stdlib.h>

enum { SMALLEST_TABLE = 32, CROWDED = 8 };

#define LEAST_SPARE (1.0 / 256) // the share of a side that margins can always have

// Cell numbers stay below this when laid out, so that they fit an int32_t until the next review
// and rounding in a position stays far below the margin.
#define FARTHEST_CELL 0x1p28

typedef struct ball_survey {
    ball_locator *locate;
    void *context;
    box bounds;
    double least_spacing;
} ball_survey;

static ball_survey survey_balls(const grid *grid, ball_locator *locate, void *context) {
    ball_survey found = {locate, context, empty_box(), INFINITY};
    for (size_t i = 0; i < grid->count; i++) {
        found.bounds = box_with(found.bounds, locate(context, (int)i));
        if (grid->discs[i].state.radius > 0) {
            found.least_spacing = lesser(found.least_spacing, 2 * grid->discs[i].state.radius);
        }
    }
    double farthest = greater(taxicab(found.bounds.low), taxicab(found.bounds.high));
    found.least_spacing = greater(found.least_spacing, 2 * farthest / FARTHEST_CELL);
    return found;
}

// The first layer of discs takes those that nearly fit the spacing, and each next is thrice as
// wide.
static int layer_for(double radius, double spacing) {
    if (radius == 0) {
        return POINT_LAYER;
    }
    int index = POINT_LAYER + 1;
    double widest = 1.5 * spacing;
    while (2 * radius > widest && index < LAYER_LIMIT - 1) {
        widest *= 3;
        index++;
    }
    return index;
}

static void sort_into_layers(grid *grid) {
    for (int i = 0; i < LAYER_LIMIT; i++) {
        free(grid->layers[i].cells);
        grid->layers[i] = (layer){0};
    }
    for (size_t i = 0; i < grid->count; i++) {
        disc *ball = &grid->discs[i];
        ball->layer = (uint8_t)layer_for(ball->state.radius, grid->spacing);
        layer *own = &grid->layers[ball->layer];
        own->count++;
        own->largest_radius = greater(own->largest_radius, ball->state.radius);
    }
}

// A table that holds the whole scene does so row by row. Otherwise the golden ratio spreads the
// rows evenly, whatever shape the cloud has; 3 modulo 8 keeps columns and diagonals apart too.
static uint32_t stride_for(vec2 cells, size_t table_size) {
    double columns = floor(cells.x) + 3;
    if (columns * floor(cells.y + 1) <= (double)table_size && 4 * columns <= (double)table_size) {
        return (uint32_t)columns;
    }
    return ((uint32_t)(0.381966 * (double)table_size) & ~7U) + 3;
}

static bool make_cells(const grid *grid, layer *layer, box bounds) {
    layer->side = greater(grid->spacing, 2 * layer->largest_radius / (1 - LEAST_SPARE));
    if (layer->largest_radius == 0) {
        // Only discs look at the points' cells, so the fewer discs, the larger they can be.
        double points_a_disc = (double)layer->count / (double)(grid->count - layer->count);
        layer->side *= sqrt(sqrt(greater(points_a_disc, 1)));
    }
    layer->per_side = 1 / layer->side;
    // Balls two cells apart stay out of reach. Other layers pay for a margin with a wider search.
    double spare = layer->side - 2 * layer->largest_radius;
    layer->margin = 0.49 * lesser(spare, layer->side / (layer->count == grid->count ? 2 : 8));
    size_t wanted = layer->count > grid->count / 16 ? layer->count : grid->count / 16;
    size_t size = power_of_two_from(wanted > SMALLEST_TABLE ? wanted : SMALLEST_TABLE);
    layer->mask = (uint32_t)size - 1;
    layer->stride = stride_for(times(layer->per_side, sub(bounds.high, bounds.low)), size);
    layer->cells = table_allocate(size, sizeof *layer->cells);
    return layer->cells;
}

static bool fill(grid *grid, const ball_survey *balls) {
    sort_into_layers(grid);
    grid->origin = balls->bounds.low;
    grid->used_count = 0;
    for (int i = 0; i < LAYER_LIMIT; i++) {
        if (grid->layers[i].count > 0) {
            grid->used[grid->used_count++] = i;
            if (!make_cells(grid, &grid->layers[i], balls->bounds)) {
                return false;
            }
        }
    }
    for (size_t i = 0; i < grid->count; i++) {
        disc *ball = &grid->discs[i];
        vec2 position = balls->locate(balls->context, (int)i);
        ball->cell = grid_place(grid, &grid->layers[ball->layer], position);
        ball->is_unlisted = ball->state.is_out;
        if (!ball->is_unlisted) {
            grid_enter(grid, (int)i);
        }
    }
    return true;
}

// How many of the smallest discs share a cell, as the average ball sees it.
static double crowding(const grid *grid) {
    const layer *finest = &grid->layers[POINT_LAYER + 1];
    double pairs = 0;
    for (size_t i = 0; finest->cells && i <= finest->mask; i++) {
        pairs += (double)finest->cells[i].count * finest->cells[i].count;
    }
    return pairs / (double)grid->count;
}

// Balls in clumps need finer cells than their mean density suggests. Crowding is allowed once
// changing cells has cost more than it would, as it does for a fast ball that has left a slow
// clump.
static bool lay_out(grid *grid, const ball_survey *balls, double spacing) {
    double allowed = CROWDED + (double)grid->earlier_changes / (double)grid->count;
    for (;;) {
        grid->spacing = greater(spacing, balls->least_spacing);
        if (!fill(grid, balls)) {
            return false;
        }
        double crowd = crowding(grid);
        if (crowd < 2 * allowed || spacing <= balls->least_spacing) {
            return true;
        }
        spacing /= sqrt(crowd / allowed);
    }
}

bool grid_open(grid *grid, disc *discs, size_t count, ball_locator *locate, void *context) {
    *grid = (struct grid){.discs = discs, .count = count};
    grid->links = malloc(count * sizeof *grid->links);
    ball_survey balls = survey_balls(grid, locate, context);
    vec2 size = sub(balls.bounds.high, balls.bounds.low);
    double spacing = greater(sqrt(size.x / (double)count * size.y), taxicab(size) / (double)count);
    return grid->links && lay_out(grid, &balls, spacing);
}

static bool has_strayed(const grid *grid) {
    double finest = grid->layers[grid->used[0]].side;
    if (grid->used_count > 1) {
        finest = lesser(finest, grid->layers[grid->used[1]].side);
    }
    for (size_t i = 0; i < grid->count; i++) {
        const disc *ball = &grid->discs[i];
        double cells = taxicab((vec2){ball->cell.x, ball->cell.y});
        if (cells * grid->layers[ball->layer].side > 4 * FARTHEST_CELL * finest) {
            return true;
        }
    }
    return false;
}

// Where next to nothing has long happened but changes of cell, trying every pair would be cheaper.
static bool is_idle(const grid *grid) {
    int64_t count = (int64_t)grid->count;
    return grid->earlier_changes > 4 * count * count &&
           grid->cell_changes > count * (grid->searches - grid->cell_changes);
}

// The cost of changing cells goes as 1 / side, and that of the candidates as side^2. But in a thin
// cloud the candidates are far-off balls that share entries, and larger cells bring no more.
static double better_scale(const grid *grid) {
    double changes = (double)grid->cell_changes;
    double balance = CELL_CHANGE_COST * changes / (double)(grid->candidates + 1);
    if (balance > 2.5 || is_idle(grid) || (grid_is_mostly_crossed(grid) && crowding(grid) < 3)) {
        return 1.5;
    }
    const layer *finest = &grid->layers[POINT_LAYER + 1];
    bool can_shrink = finest->count > 0 && finest->side > 2.5 * finest->largest_radius;
    return balance < 0.5 && can_shrink ? greater(sqrt(sqrt(balance / 1.5)), 0.5) : 1;
}

bool grid_review(grid *grid, ball_locator *locate, void *context, bool *has_changed) {
    double scale = grid->searches > 0 ? better_scale(grid) : 1;
    grid->earlier_changes += grid->cell_changes;
    grid->cell_changes = grid->searches = grid->candidates = 0;
    *has_changed = *has_changed || scale != 1 || has_strayed(grid);
    if (!*has_changed) {
        return true;
    }
    ball_survey balls = survey_balls(grid, locate, context);
    return lay_out(grid, &balls, scale * grid->spacing);
}

void grid_close(grid *grid) {
    for (int i = 0; i < LAYER_LIMIT; i++) {
        free(grid->layers[i].cells);
    }
    free(grid->links);
}
