// The inside of a box_index.
#ifndef GEOMETRY_INDEX_TREE_H
#define GEOMETRY_INDEX_TREE_H

#include "base/quad.h"
#include "geometry/index.h"

enum {
    INDEX_QUADS = 4,
    INDEX_WIDTH = 4 * INDEX_QUADS,
    INDEX_FREE_DEPTH = 24, // below this every split halves, which bounds the depth
    INDEX_DEPTH = INDEX_FREE_DEPTH + 32,
};

#define INDEX_PADDING 0x1p-19

enum { LOW_X, HIGH_X, LOW_Y, HIGH_Y };

// The boxes of its children, in coordinates in which the whole tree lies within [-1, 1]. They are
// padded by more than all the rounding of a search in floats.
typedef struct index_node {
    quad sides[4][INDEX_QUADS];
    int children[INDEX_WIDTH]; // a node's number, or ~item
    unsigned present;          // a bit for each child
} index_node;

// All the items of a child face away from a ray of direction u if (x, y) . u > 1.
typedef struct index_facing {
    quad x[INDEX_QUADS], y[INDEX_QUADS];
} index_facing;

// Each square cell has a tree of its own, of the items within `margin` of it, so that a short sweep
// need not come down from the top.
typedef struct index_grid {
    int *roots; // row by row, with a border of GRID_EDGE; 0 for an empty cell. NULL for no grid.
    int columns, rows;
    vec2 corner;
    double cell, density, margin; // density = 1 / cell
} index_grid;

enum { GRID_EDGE = -1 };

struct box_index {
    vec2 origin;
    double size, shrink; // shrink = 1 / size takes the items' lengths to the tree's
    index_node *nodes;   // the first is the root
    int node_count;
    size_t node_capacity;
    index_grid grid;
    index_facing *facings; // by node; NULL for none
};

// An item, in the tree's coordinates.
typedef struct index_entry {
    box bounds;
    int item;
} index_entry;

static inline index_entry index_entry_of(const box_index *index, const box *boxes, size_t item) {
    return (index_entry){{times(index->shrink, sub(boxes[item].low, index->origin)),
                          times(index->shrink, sub(boxes[item].high, index->origin))},
                         (int)item};
}

// Adds a tree of the entries, which it reorders. Returns its root, or -1 if memory ran out.
int index_add_tree(box_index *index, index_entry *entries, int count);

// Adds no grid where it would not pay. Returns false if memory ran out.
bool index_add_grid(box_index *index, const box *boxes, size_t count);

#endif
