// Which balls could meet over a long stretch of time. Balls that are alike in place and velocity
// form a bundle, and bundles a binary tree. One test rules out a whole bundle however far it
// travels, where cells would have to follow each of its balls all the way.
#ifndef SOLVERS_DISCS_BUNDLES_H
#define SOLVERS_DISCS_BUNDLES_H

#include "base/box.h"
#include "solvers/discs/disc.h"

// Seen from a frame that starts to fall at the tree's `start`, free balls move in straight lines.
// At a time s after that, a bundle's balls are within places + s velocities.
typedef struct bundle {
    box places, velocities;
} bundle;

typedef struct bundle_member {
    double course[4]; // its place, and how far its velocity would take it in the run so far
    int ball;
} bundle_member;

typedef struct bundle_tree {
    const disc *discs;
    size_t count;
    vec2 gravity;
    instant start;
    bundle *bundles; // bundle i is made of 2 i and 2 i + 1
    size_t first_leaf;
    bundle_member *members; // leaf by leaf
    size_t *leaf_of;        // by ball
    int64_t work;           // since `start`, in candidates
} bundle_tree;

// For a tree that has its discs, count and gravity. False if memory ran out.
bool bundles_gather(bundle_tree *tree, instant start);
void bundles_close(bundle_tree *tree);

// Widens the ball's bundles to hold its new flight.
void bundles_note_flight(bundle_tree *tree, int ball);

// Lists all the balls that it may meet between two times after `start`, and perhaps itself.
size_t bundles_neighbours(bundle_tree *tree, int ball, double from, double to, int *found);

#endif
