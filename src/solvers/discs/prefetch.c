#include "solvers/discs/prefetch.h"

#include "base/inlining.h"

#include <string.h>

enum {
    STAGE = 1, // events between asking for memory and reading it
    COLD_LEVELS = 8,
};

// GCC takes a function that only prefetches to do nothing, and drops calls that it has not inlined.
static ALWAYS_INLINE void fetch(const void *address) {
    __builtin_prefetch(address);
}

static ALWAYS_INLINE void fetch_ball(const event_queue *queue, int ball) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < sizeof(disc); offset += CACHE_LINE) {
        fetch((const char *)&queue->discs[ball] + offset);
    }
#pragma GCC unroll 8
    for (int level = 0; level < COLD_LEVELS; level++) {
        fetch(&queue->entries[(queue->first_leaf + ball) >> level]);
    }
}

static ALWAYS_INLINE void fetch_cells(const layer *layer, cell_place middle) {
#pragma GCC unroll 3
    for (int32_t row = -1; row <= 1; row++) {
        fetch(layer_cell(layer, middle.x - 1, middle.y + row));
        fetch(layer_cell(layer, middle.x + 1, middle.y + row));
    }
}

static ALWAYS_INLINE void fetch_neighbours(const grid *grid, const layer *layer,
                                           cell_place middle) {
    int found[9 * CELL_SLOTS];
    int count = 0;
#pragma GCC unroll 9
    for (int32_t i = 0; i < 9; i++) {
        const cell *source = layer_cell(layer, middle.x + i % 3 - 1, middle.y + i / 3 - 1);
        memcpy(&found[count], source->slots, sizeof source->slots);
        count += source->count < CELL_SLOTS ? source->count : CELL_SLOTS;
    }
    for (int i = 0; i < count; i++) {
        fetch(&grid->discs[found[i]]);
    }
}

// The cell that the ball will search from, as near as can be told without the solver.
static cell_place cell_when_due(const grid *grid, const disc *ball) {
    const ball_state *state = &ball->state;
    vec2 place = fly(state, state->flight.accel, ball->due.high - state->time.high).position;
    vec2 off = sub(place, grid_cell_center(grid, ball));
    double edge = 0.5 * grid->layers[ball->layer].side;
    return (cell_place){ball->cell.x + (off.x > edge) - (off.x < -edge),
                        ball->cell.y + (off.y > edge) - (off.y < -edge)};
}

static coming_event *event_at_stage(prefetcher *ahead, unsigned stage) {
    return &ahead->events[(ahead->count - stage * STAGE) % EVENTS_AHEAD];
}

void prefetch_events(prefetcher *ahead, const event_queue *queue, const grid *grid, int ball) {
    const disc *discs = grid->discs;
    int subtree = ball >> __builtin_ctzll(queue->first_leaf / SUBTREES);
    int winner = queue_winner(queue, SUBTREES + subtree);
    if (winner == ahead->winners[subtree] || winner == NOBODY) {
        return;
    }
    ahead->winners[subtree] = winner;
    ahead->count++;
    event_at_stage(ahead, 0)->ball = winner;
    fetch_ball(queue, winner);

    coming_event *event = event_at_stage(ahead, 1);
    const disc *own = &discs[event->ball];
    event->partner = own->next == MEETS_PARTNER ? own->partner : NOBODY;
    event->cell = own->cell;
    if (event->partner != NOBODY) {
        fetch_ball(queue, event->partner);
    } else {
        event->cell = cell_when_due(grid, own);
    }
    fetch_cells(&grid->layers[own->layer], event->cell);

    event = event_at_stage(ahead, 2);
    own = &discs[event->ball];
    fetch_neighbours(grid, &grid->layers[own->layer], event->cell);
    if (event->partner != NOBODY) {
        const disc *other = &discs[event->partner];
        fetch_cells(&grid->layers[other->layer], other->cell);
        bool is_off = other->stamp != own->partner_stamp;
        bool is_fetched = other->next == MEETS_PARTNER && other->partner == event->ball;
        event->partner = is_off || is_fetched ? NOBODY : event->partner;
    }

    event = event_at_stage(ahead, 3);
    if (event->partner != NOBODY) {
        const disc *other = &discs[event->partner];
        fetch_neighbours(grid, &grid->layers[other->layer], other->cell);
    }
}
