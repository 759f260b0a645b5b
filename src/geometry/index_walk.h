// Going down the tree, the nearest child first, with all the children of a node tested at once.
#ifndef GEOMETRY_INDEX_WALK_H
#define GEOMETRY_INDEX_WALK_H

#include "base/inlining.h"
#include "geometry/index_tree.h"

enum { STACK_SIZE = INDEX_DEPTH * INDEX_WIDTH };

typedef union lanes {
    quad quads[INDEX_QUADS];
    float each[INDEX_WIDTH];
} lanes;

typedef struct pending {
    int child;
    float enter;
} pending;

// Returns the nearest of the children that are hit, and stacks the others, the nearer on top.
static inline pending nearest_hit(pending **top, const index_node *node, const float *enters,
                                  unsigned hits) {
    int lane = __builtin_ctz(hits);
    pending nearest = {node->children[lane], enters[lane]};
    const pending *base = *top;
    for (hits &= hits - 1; hits; hits &= hits - 1) {
        int other = __builtin_ctz(hits);
        int swap = (lane ^ other) & -(enters[other] < enters[lane]);
        lane ^= swap;
        other ^= swap;
        pending *place = (*top)++;
        for (; place > base && place[-1].enter < enters[other]; place--) {
            place[0] = place[-1];
        }
        *place = (pending){node->children[other], enters[other]};
        nearest = (pending){node->children[lane], enters[lane]};
    }
    return nearest;
}

// The tree's time runs so that the path's speed is about 1.
typedef struct walk {
    const box_index *index;
    double skipped;           // the tree's time before the walk begins
    double time_rate, period; // the tree's time over the caller's, and the inverse
    double limit;             // in the caller's time
    index_visitor *visit;
    void *context;
} walk;

static inline float reach_of(const walk *walk, float until) {
    return (float)lesser(walk->limit * walk->time_rate - walk->skipped, until);
}

// A bit for each child of a node that the path meets within its reach, and when it does.
typedef unsigned node_test(const void *path, const box_index *index, int node, quad reach,
                           lanes *enters);

// Visits the items of one tree that are entered after one time, and by another.
static ALWAYS_INLINE void walk_tree(walk *walk, int root, float after, float until, node_test *test,
                                    const void *path) {
    quad reach = quad_of(reach_of(walk, until));
    pending stack[STACK_SIZE];
    pending *top = stack;
    for (pending next = {root, 0};;) {
        if (next.child >= 0) {
            const index_node *node = &walk->index->nodes[next.child];
            lanes enters;
            unsigned hits = test(path, walk->index, next.child, reach, &enters) & node->present;
            if (hits) {
                next = nearest_hit(&top, node, enters.each, hits);
                continue;
            }
        } else if (next.enter > after) {
            double entry = lesser((walk->skipped + next.enter) * walk->period, walk->limit);
            walk->limit = walk->visit(walk->context, ~next.child, entry, walk->limit);
            reach = quad_of(reach_of(walk, until));
        }
        do {
            if (top == stack) {
                return;
            }
            next = *--top;
        } while (next.enter > reach[0]);
    }
}

#endif
