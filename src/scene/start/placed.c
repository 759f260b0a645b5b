// Given balls are in a tree of boxes. Scattered ones arrive largest first, and go in hashed grids
// whose cells shrink with them, so a search looks at nine cells of each grid at most.
#include "scene/start/placed.h"

#include "base/memory.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_GRIDS = 64 };

typedef struct placed_grid {
    double radius; // of its largest disc
    double cells_per_length;
} placed_grid;

struct placed_discs {
    const periodic_cell *cell;
    const scene_ball *balls;
    box_index *given;
    int *given_balls;
    int *heads, *next; // ball + 1, or 0 at the end of a chain
    uint64_t mask;
    double extent;
    placed_grid grids[MOST_GRIDS];
    int grid_count;
};

static box bounds_of(const scene_ball *ball) {
    return box_about(ball->position, ball->radius);
}

static bool index_given(placed_discs *placed, const loader *load) {
    size_t most = 1;
    for (size_t i = 0; load->scene->has_discs && i < load->group_count; i++) {
        most += given_places(&load->groups[i]);
    }
    box *boxes = calloc(most, sizeof *boxes);
    placed->given_balls = calloc(most, sizeof *placed->given_balls);
    bool ok = boxes && placed->given_balls;
    size_t count = 0;
    for (size_t i = 0; ok && load->scene->has_discs && i < load->group_count; i++) {
        const ball_group *group = &load->groups[i];
        size_t end = group->first + (group->is_released ? 0 : given_places(group));
        for (size_t ball = group->first; ball < end; ball++) {
            boxes[count] = bounds_of(&placed->balls[ball]);
            placed->given_balls[count++] = (int)ball;
        }
    }
    if (count > 0) {
        placed->given = index_create(boxes, count);
        ok = placed->given;
    }
    free(boxes);
    return ok;
}

placed_discs *placed_create(const loader *load, double extent) {
    placed_discs *made = calloc(1, sizeof *made);
    if (!made) {
        return NULL;
    }
    size_t buckets = power_of_two_from(2 * load->scene->ball_count);
    made->balls = load->scene->balls;
    made->heads = calloc(buckets, sizeof *made->heads);
    made->next = calloc(load->scene->ball_count, sizeof *made->next);
    made->mask = buckets - 1;
    made->extent = extent;
    made->cell = &load->scene->surfaces.cell;
    if (!made->heads || !made->next || !index_given(made, load)) {
        placed_destroy(made);
        return NULL;
    }
    return made;
}

void placed_destroy(placed_discs *placed) {
    if (!placed) {
        return;
    }
    index_destroy(placed->given);
    free(placed->given_balls);
    free(placed->heads);
    free(placed->next);
    free(placed);
}

void placed_expect(placed_discs *placed, double radius) {
    int count = placed->grid_count;
    if (radius > 0 && count < MOST_GRIDS &&
        (count == 0 || radius < 0.5 * placed->grids[count - 1].radius)) {
        // The floor on a cell's side keeps its number within 64 bits.
        double side = greater(2 * radius, 1e-15 * placed->extent);
        placed->grids[placed->grid_count++] = (placed_grid){radius, 1 / side};
    }
}

static int64_t cell_of(const placed_grid *grid, double coordinate) {
    return (int64_t)floor(coordinate * grid->cells_per_length);
}

// Cells side by side get buckets side by side, which the cache rewards.
static int *bucket_of(const placed_discs *placed, int grid, int64_t column, int64_t row) {
    uint64_t start = ((uint64_t)row * MOST_GRIDS + (uint64_t)grid) * 0x9e3779b97f4a7c15U >> 32;
    return &placed->heads[(start + (uint64_t)column) & placed->mask];
}

static int *home_of(const placed_discs *placed, size_t ball) {
    const placed_grid *finest = &placed->grids[placed->grid_count - 1];
    vec2 position = placed->balls[ball].position;
    return bucket_of(placed, placed->grid_count - 1, cell_of(finest, position.x),
                     cell_of(finest, position.y));
}

void placed_add(placed_discs *placed, size_t ball) {
    if (placed->balls[ball].radius > 0) {
        int *head = home_of(placed, ball);
        placed->next[ball] = *head;
        *head = (int)ball + 1;
    }
}

void placed_remove(placed_discs *placed, size_t first, size_t end) {
    while (end-- > first) {
        if (placed->balls[end].radius > 0) {
            *home_of(placed, end) = placed->next[end];
        }
    }
}

static bool overlap(const scene_ball *a, const scene_ball *b) {
    double rounding = 16 * DBL_EPSILON * taxicab(a->position);
    double reach = a->radius + b->radius;
    double least = greater(reach * (1 - 1e-12) - rounding, 0.5 * reach);
    vec2 apart = sub(a->position, b->position);
    return a != b && dot(apart, apart) < least * least;
}

static int search_grid(const placed_discs *placed, int number, const scene_ball *ball) {
    const placed_grid *grid = &placed->grids[number];
    box near = box_padded(bounds_of(ball), grid->radius);
    int64_t left = cell_of(grid, near.low.x), right = cell_of(grid, near.high.x);
    int64_t top = cell_of(grid, near.high.y);
    for (int64_t row = cell_of(grid, near.low.y); row <= top; row++) {
        for (int64_t column = left; column <= right; column++) {
            for (int i = *bucket_of(placed, number, column, row); i; i = placed->next[i - 1]) {
                if (overlap(ball, &placed->balls[i - 1])) {
                    return i - 1;
                }
            }
        }
    }
    return -1;
}

typedef struct overlap_search {
    const placed_discs *placed;
    const scene_ball *ball;
    int found;
} overlap_search;

static bool visit_given(void *context, int item) {
    overlap_search *query = context;
    int other = query->placed->given_balls[item];
    query->found = overlap(query->ball, &query->placed->balls[other]) ? other : -1;
    return query->found < 0;
}

static int overlap_with(const placed_discs *placed, const scene_ball *ball) {
    overlap_search query = {placed, ball, -1};
    for (int i = 0; query.found < 0 && i < placed->grid_count; i++) {
        query.found = search_grid(placed, i, query.ball);
    }
    if (query.found < 0 && placed->given) {
        index_overlap(placed->given, bounds_of(query.ball), visit_given, &query);
    }
    return query.found;
}

int placed_overlap(const placed_discs *placed, size_t ball) {
    const scene_ball *own = &placed->balls[ball];
    int found = overlap_with(placed, own);
    for (int i = 0; found < 0 && i < placed->cell->image_count; i++) {
        scene_ball image = *own;
        image.position = add(own->position, placed->cell->images[i]);
        found = overlap_with(placed, &image);
    }
    return found;
}
