// Keeping balls in their cells, and listing neighbours. layout.c chooses the cells.
#include "solvers/discs/grid.h"

#include <string.h>

enum { CELLS_A_CANDIDATE = 4 }; // reading this many cells costs about as much as testing a ball

void grid_enter(grid *grid, int ball) {
    disc *self = &grid->discs[ball];
    self->is_unlisted = false;
    cell *home = layer_cell(&grid->layers[self->layer], self->cell.x, self->cell.y);
    if (home->count < CELL_SLOTS) {
        home->slots[home->count++] = ball;
        return;
    }
    int first = home->count++ > CELL_SLOTS ? home->overflow : NOBODY;
    grid->links[ball] = (chain_link){NOBODY, first};
    if (first != NOBODY) {
        grid->links[first].previous = ball;
    }
    home->overflow = ball;
}

static void unchain(grid *grid, cell *home, int ball) {
    chain_link link = grid->links[ball];
    *(link.previous == NOBODY ? &home->overflow : &grid->links[link.previous].next) = link.next;
    if (link.next != NOBODY) {
        grid->links[link.next].previous = link.previous;
    }
}

static void leave(grid *grid, cell *home, int ball) {
    unsigned matches = 1U << CELL_SLOTS;
#pragma GCC unroll 6
    for (int i = 0; i < CELL_SLOTS; i++) {
        matches |= (unsigned)(home->slots[i] == ball) << i;
    }
    int slot = __builtin_ctz(matches);
    if (--home->count < CELL_SLOTS) {
        home->slots[slot] = home->slots[home->count];
    } else if (slot < CELL_SLOTS) {
        home->slots[slot] = home->overflow;
        unchain(grid, home, home->overflow);
    } else {
        unchain(grid, home, ball);
    }
}

// Copying every slot, used or not, saves a branch on the count.
static inline int *list_cell(const grid *grid, const cell *source, int *found) {
    int count = source->count;
    memcpy(found, source->slots, sizeof source->slots);
    if (__builtin_expect(count > CELL_SLOTS, false)) {
        for (int i = CELL_SLOTS, ball = source->overflow; i < count; i++) {
            found[i] = ball;
            ball = grid->links[ball].next;
        }
    }
    return found + count;
}

static int *list_layer(grid *grid, const layer *layer, int *found) {
    for (uint32_t i = 0; i <= layer->mask; i++) {
        found = list_cell(grid, &layer->cells[i], found);
    }
    grid->candidates += layer->mask / CELLS_A_CANDIDATE;
    return found;
}

static int *list_area(grid *grid, const layer *layer, box area, int *found) {
    vec2 size = times(layer->per_side, sub(area.high, area.low));
    if ((size.x + 1) * (size.y + 1) > layer->mask) {
        return list_layer(grid, layer, found);
    }
    cell_place low = grid_place(grid, layer, area.low);
    cell_place high = grid_place(grid, layer, area.high);
    int *end = found;
    for (int32_t y = low.y; y <= high.y; y++) {
        for (int32_t x = low.x; x <= high.x; x++) {
            const cell *source = layer_cell(layer, x, y);
            if ((size_t)(end - found) + source->count > layer->count) {
                return list_layer(grid, layer, found); // the area wraps onto itself
            }
            end = list_cell(grid, source, end);
        }
    }
    grid->candidates += (int64_t)(size.x * size.y) / CELLS_A_CANDIDATE;
    return end;
}

__attribute__((noinline)) static size_t list_other_layers(grid *grid, const disc *self, int *found,
                                                          size_t count) {
    for (int i = 0; i < grid->used_count; i++) {
        const layer *other = &grid->layers[grid->used[i]];
        if (grid->used[i] != self->layer) {
            double reach = self->state.radius + other->largest_radius + 1.01 * other->margin;
            vec2 center = grid_cell_center(grid, self);
            box area = box_about(center, grid_cell_range(grid, self) + reach);
            count = list_area(grid, other, area, found + count) - found;
        }
    }
    return count;
}

size_t grid_neighbours(grid *grid, int ball, int *found) {
    const disc *self = &grid->discs[ball];
    int *end = found;
    if (self->layer != POINT_LAYER) {
        const layer own = grid->layers[self->layer];
        cell_place home = self->cell;
#pragma GCC unroll 9
        for (int32_t i = 0; i < 9; i++) {
            end = list_cell(grid, layer_cell(&own, home.x + i % 3 - 1, home.y + i / 3 - 1), end);
        }
    }
    size_t count = end - found;
    if (grid->used_count > 1) {
        count = list_other_layers(grid, self, found, count);
    }
    grid->searches++;
    grid->candidates += (int64_t)count;
    return count;
}

size_t grid_list_near(grid *grid, box area, int *found) {
    int *end = found;
    for (int i = 0; i < grid->used_count; i++) {
        const layer *each = &grid->layers[grid->used[i]];
        end = list_area(grid, each, box_padded(area, each->largest_radius + 1.01 * each->margin),
                        end);
    }
    return (size_t)(end - found);
}

void grid_remove(grid *grid, int ball) {
    disc *self = &grid->discs[ball];
    if (!self->is_unlisted) {
        leave(grid, layer_cell(&grid->layers[self->layer], self->cell.x, self->cell.y), ball);
        self->is_unlisted = true;
    }
}

void grid_move(grid *grid, int ball, vec2 position) {
    disc *self = &grid->discs[ball];
    const layer *own = &grid->layers[self->layer];
    grid_remove(grid, ball);
    self->cell = grid_place(grid, own, position);
    grid_enter(grid, ball);
    grid->cell_changes++;
}
