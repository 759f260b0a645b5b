#include "solvers/discs/lull.h"

enum {
    IDLE_CHANGES = 32, // of cell, for each other search
    SAMPLES = 32,
    SPAN_GROWTH = 1024, // the span is finite so that rounding in a velocity has a bounded effect
};

// Also estimates what it costs to search once for every ball.
static bool gather(lull *lull, instant now, int *scratch, int64_t *cost) {
    bundle_tree *tree = &lull->tree;
    if (!bundles_gather(tree, now)) {
        return false;
    }
    lull->span = greater(SPAN_GROWTH * now.high, lull->least_span);
    for (size_t i = 0; i < SAMPLES; i++) {
        int ball = tree->members[i * tree->count / SAMPLES].ball;
        double horizon = lesser(lull->span, tree->discs[ball].state.flight.duration);
        bundles_neighbours(tree, ball, 0, horizon, scratch);
    }
    *cost = tree->work / SAMPLES * (int64_t)tree->count;
    lull->work_budget = 3 * *cost + 1024 * (int64_t)tree->count;
    return true;
}

bool lull_consider(lull *lull, const grid *grid, instant now, int *scratch) {
    int64_t work = grid_work(grid);
    int64_t events = grid->searches - grid->cell_changes;
    lull->grid_rate = (double)work / (now.high - lull->reviewed);
    lull->reviewed = now.high;
    if (grid->cell_changes < IDLE_CHANGES * events || now.high == 0) {
        lull->idle_work = lull->next_trial = 0;
        return true;
    }
    lull->idle_work += work;
    if (lull->idle_work < lull->next_trial) {
        return true;
    }
    lull->next_trial = 2 * lull->idle_work;
    int64_t cost = 0;
    if (!gather(lull, now, scratch, &cost)) {
        return false;
    }
    lull->is_on = cost < lull->idle_work && 2 * events * (cost / (int64_t)grid->count) < work;
    return true;
}

bool lull_review(lull *lull, instant now, int *scratch) {
    double lasted = instant_since(now, lull->tree.start);
    lull->is_on = (double)lull->tree.work < lull->grid_rate * lasted;
    lull->reviewed = now.high;
    int64_t cost = 0;
    return !lull->is_on || gather(lull, now, scratch, &cost);
}
