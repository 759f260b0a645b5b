// Once the clouds of an open scene have parted, balls cross many cells for each thing that happens
// to them. The tree then takes over from the cells, while it costs less.
#ifndef SOLVERS_DISCS_TREE_SEARCH_H
#define SOLVERS_DISCS_TREE_SEARCH_H

#include "solvers/discs/grid.h"
#include "solvers/discs/phase_tree.h"

// Work is counted in candidates.
typedef struct tree_search {
    bool is_on;
    phase_tree tree;
    double span;         // searches look this far past the tree's start
    double least_span;   // the scene's time
    double reviewed;     // the time of the grid's last review
    double grid_rate;    // its work in unit time before that
    int64_t idle_work;   // its work since much last happened
    int64_t next_trial;  // the `idle_work` at which the tree is tried again
    int64_t work_budget; // the tree's `work` at which it is reviewed
} tree_search;

// Both are false if memory ran out. `scratch` has room for a list of neighbours.
// Turns the tree on if that pays, when the grid is due for review.
bool tree_search_consider(tree_search *search, const grid *grid, instant now, int *scratch);
// Builds the tree afresh, or turns it off.
bool tree_search_review(tree_search *search, instant now, int *scratch);

static inline bool tree_search_is_due_for_review(const tree_search *search) {
    return search->tree.work > search->work_budget;
}

#endif
