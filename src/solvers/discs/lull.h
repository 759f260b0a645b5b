// In a lull, balls cross many cells for each thing that happens to them, as they do once the clouds
// of an open scene have parted. Bundles then take over from the cells, while they cost less.
#ifndef SOLVERS_DISCS_LULL_H
#define SOLVERS_DISCS_LULL_H

#include "solvers/discs/bundles.h"
#include "solvers/discs/grid.h"

// Work is counted in candidates.
typedef struct lull {
    bool is_on;
    bundle_tree tree;
    double span;         // searches look this far past the tree's start
    double least_span;   // the scene's time
    double reviewed;     // the time of the grid's last review
    double grid_rate;    // its work in unit time before that
    int64_t idle_work;   // its work since much last happened
    int64_t next_trial;  // the `idle_work` at which bundles are tried again
    int64_t work_budget; // the tree's `work` at which it is reviewed
} lull;

// Both are false if memory ran out. `scratch` has room for a list of neighbours.
// Starts a lull if that pays, when the grid is due for review.
bool lull_consider(lull *lull, const grid *grid, instant now, int *scratch);
// Gathers the bundles afresh, or ends the lull.
bool lull_review(lull *lull, instant now, int *scratch);

static inline bool lull_is_due_for_review(const lull *lull) {
    return lull->tree.work > lull->work_budget;
}

#endif
