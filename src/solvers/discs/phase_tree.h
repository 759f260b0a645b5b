// Which balls could meet over a long stretch of time. Balls that are alike in place and velocity
// share a box in phase space, and the boxes form a binary tree. One test rules out a whole box
// however far it travels, where cells would have to follow each of its balls all the way.
#ifndef SOLVERS_DISCS_PHASE_TREE_H
#define SOLVERS_DISCS_PHASE_TREE_H

#include "base/box.h"
#include "solvers/discs/disc.h"

// Seen from a frame that starts to fall at the tree's `start`, free balls move in straight lines.
// At a time s after that, a box's balls are within places + s velocities.
typedef struct phase_box {
    box places, velocities;
} phase_box;

typedef struct tree_member {
    double course[4]; // its place, and how far its velocity would take it in the run so far
    int ball;
} tree_member;

typedef struct phase_tree {
    const disc *discs;
    size_t count;
    vec2 gravity;
    instant start;
    phase_box *boxes; // box i is made of 2 i and 2 i + 1
    size_t first_leaf;
    tree_member *members; // leaf by leaf
    size_t *leaf_of;      // by ball
    int64_t work;         // since `start`, in candidates
} phase_tree;

// For a tree that has its discs, count and gravity. False if memory ran out.
bool phase_tree_build(phase_tree *tree, instant start);
void phase_tree_close(phase_tree *tree);

// Widens the ball's boxes to hold its new flight.
void phase_tree_note_flight(phase_tree *tree, int ball);

// Lists all the balls that it may meet between two times after `start`, and perhaps itself.
size_t phase_tree_neighbours(phase_tree *tree, int ball, double from, double to, int *found);
// Lists all that may touch a circle at one time.
size_t phase_tree_near(phase_tree *tree, instant time, vec2 place, double radius, int *found);

#endif
