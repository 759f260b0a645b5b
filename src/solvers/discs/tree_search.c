#include "solvers/discs/tree_search.h"

enum {
    IDLE_CHANGES = 32, // of cell, for each other search
    SAMPLES = 32,
    SPAN_GROWTH = 1024, // the span is finite so that rounding in a velocity has a bounded effect
};

// Also estimates what it costs to search once for every ball.
static bool gather(tree_search *search, instant now, int *scratch, int64_t *cost) {
    phase_tree *tree = &search->tree;
    if (!phase_tree_build(tree, now)) {
        return false;
    }
    search->span = greater(SPAN_GROWTH * now.high, search->least_span);
    for (size_t i = 0; i < SAMPLES; i++) {
        int ball = tree->members[i * tree->count / SAMPLES].ball;
        double horizon = lesser(search->span, tree->discs[ball].state.flight.duration);
        phase_tree_neighbours(tree, ball, 0, horizon, scratch);
    }
    *cost = tree->work / SAMPLES * (int64_t)tree->count;
    search->work_budget = 3 * *cost + 1024 * (int64_t)tree->count;
    return true;
}

bool tree_search_consider(tree_search *search, const grid *grid, instant now, int *scratch) {
    int64_t work = grid_work(grid);
    int64_t events = grid->searches - grid->cell_changes;
    search->grid_rate = (double)work / (now.high - search->reviewed);
    search->reviewed = now.high;
    if (grid->cell_changes < IDLE_CHANGES * events || now.high == 0) {
        search->idle_work = search->next_trial = 0;
        return true;
    }
    search->idle_work += work;
    if (search->idle_work < search->next_trial) {
        return true;
    }
    search->next_trial = 2 * search->idle_work;
    int64_t cost = 0;
    if (!gather(search, now, scratch, &cost)) {
        return false;
    }
    search->is_on = cost < search->idle_work && 2 * events * (cost / (int64_t)grid->count) < work;
    return true;
}

bool tree_search_review(tree_search *search, instant now, int *scratch) {
    double lasted = instant_since(now, search->tree.start);
    search->is_on = (double)search->tree.work < search->grid_rate * lasted;
    search->reviewed = now.high;
    int64_t cost = 0;
    return !search->is_on || gather(search, now, scratch, &cost);
}
