// The tree that a draft is: YAML's values, each with the line that it came from.
#ifndef SCENE_DRAFT_NODE_H
#define SCENE_DRAFT_NODE_H

#include <carom/scene.h>

typedef enum node_kind {
    NODE_NULL,  // the same as no value at all
    NODE_BLANK, // a key with nothing after it
    NODE_TEXT,
    NODE_NUMBER, // from a table or a caller; a typed number stays text
    NODE_FUNCTION,
    NODE_LIST,
    NODE_MAP,
} node_kind;

typedef struct caller_function {
    carom_time_function *function;
    void *context;
    double time_scale; // 0 if none is given
} caller_function;

typedef struct node {
    char *key; // in lower case; only the items of a map have one
    union {
        char *text;
        double number;
        caller_function *caller;
        struct node *items;
    };
    uint32_t count, capacity;
    int line; // 0 for a value that was set later
    node_kind kind;
} node;

static inline bool node_has_items(const node *tree) {
    return tree->kind == NODE_LIST || tree->kind == NODE_MAP;
}

// Frees the value and leaves NODE_NULL under the same key.
void node_clear(node *tree);

// Those below fail only if memory runs out, and leave a tree that node_clear can free.

// Gives `to`, which holds no value, a copy of the value of `from`.
bool node_copy(node *to, const node *from);
bool node_reserve(node *tree, size_t capacity);

// Adds a NODE_NULL item. `key` is NULL in a list. The other items may move.
node *node_append(node *tree, const char *key);
bool node_set_numbers(node *tree, const double *numbers, size_t count);

node *node_find(const node *map, const char *key);

#endif
