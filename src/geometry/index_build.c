// Builds the tree from the top. A line meets a box in proportion to its perimeter, so each split
// is the one of a few candidates that makes perimeter times count least.
#include "base/list.h"
#include "geometry/index_tree.h"

#include <float.h>
#include <limits.h>
#include <stdlib.h>

enum { BINS = 16 };

typedef struct group {
    index_entry *entries;
    int count;
    box bounds;
} group;

typedef struct cut {
    int axis, bin; // bins up to this one go first
    double low, density, cost;
} cut;

static double half_perimeter(box b) {
    return (b.high.x - b.low.x) + (b.high.y - b.low.y);
}

static group group_of(index_entry *entries, int count) {
    group made = {entries, count, empty_box()};
    for (int i = 0; i < count; i++) {
        made.bounds = box_joined(made.bounds, entries[i].bounds);
    }
    return made;
}

static int bin_of(const cut *cut, const index_entry *entry) {
    vec2 middle = box_middle(entry->bounds);
    double place = ((cut->axis ? middle.y : middle.x) - cut->low) * cut->density;
    return (int)lesser(greater(place, 0), BINS - 1);
}

static cut best_cut_along(const group *whole, int axis, double low, double high) {
    int bins = whole->count < BINS ? whole->count : BINS;
    cut best = {axis, 0, low, (bins - 0.001) / greater(high - low, DBL_EPSILON), INFINITY};
    box bounds[BINS];
    int counts[BINS] = {0};
    for (int bin = 0; bin < BINS; bin++) {
        bounds[bin] = empty_box();
    }
    for (int i = 0; i < whole->count; i++) {
        int bin = bin_of(&best, &whole->entries[i]);
        bounds[bin] = box_joined(bounds[bin], whole->entries[i].bounds);
        counts[bin]++;
    }
    double perimeter_after[BINS];
    box part = empty_box();
    for (int bin = bins - 1; bin >= 0; bin--) {
        perimeter_after[bin] = half_perimeter(part);
        part = box_joined(part, bounds[bin]);
    }
    part = empty_box();
    for (int bin = 0, before = 0; bin < bins; bin++) {
        part = box_joined(part, bounds[bin]);
        before += counts[bin];
        double cost =
            half_perimeter(part) * before + perimeter_after[bin] * (whole->count - before);
        if (before > 0 && before < whole->count && cost < best.cost) {
            best.cost = cost;
            best.bin = bin;
        }
    }
    return best;
}

// Moves the entries of one part to the front, and returns their number.
static int partition(const group *whole) {
    box middles = empty_box();
    for (int i = 0; i < whole->count; i++) {
        middles = box_with(middles, box_middle(whole->entries[i].bounds));
    }
    cut across = best_cut_along(whole, 0, middles.low.x, middles.high.x);
    cut up = best_cut_along(whole, 1, middles.low.y, middles.high.y);
    const cut *best = across.cost <= up.cost ? &across : &up;
    if (best->cost == INFINITY) {
        return whole->count / 2;
    }
    int front = 0;
    for (int i = 0; i < whole->count; i++) {
        index_entry moved = whole->entries[i];
        whole->entries[i] = whole->entries[front];
        whole->entries[front] = moved;
        front += bin_of(best, &moved) <= best->bin;
    }
    return front;
}

// A part that would fit in one node stays whole, unless its items fit in this one.
static group *next_to_split(group *parts, int count) {
    group *largest = NULL;
    for (group *part = parts; part < parts + count; part++) {
        bool fits_here = part->count > 1 && count + part->count - 1 <= INDEX_WIDTH;
        if ((part->count > INDEX_WIDTH || fits_here) &&
            (!largest || part->count > largest->count)) {
            largest = part;
        }
    }
    return largest;
}

static int divide(group whole, int depth, group *parts) {
    int count = 1;
    parts[0] = whole;
    for (group *part; count < INDEX_WIDTH && (part = next_to_split(parts, count));) {
        if (part->count <= INDEX_WIDTH) {
            while (part->count > 1) {
                parts[count++] = group_of(part->entries + --part->count, 1);
            }
            *part = group_of(part->entries, 1);
            continue;
        }
        int front = depth < INDEX_FREE_DEPTH ? partition(part) : part->count / 2;
        parts[count++] = group_of(part->entries + front, part->count - front);
        *part = group_of(part->entries, front);
    }
    return count;
}

static int add_node(box_index *index, group whole, int depth) {
    if (!array_reserve(index->nodes, index->node_capacity, (size_t)index->node_count + 1)) {
        return -1;
    }
    int number = index->node_count++;
    group parts[INDEX_WIDTH];
    int count = whole.count ? divide(whole, depth, parts) : 0;
    index_node node = {.present = (1U << count) - 1};
    for (int i = 0; i < count; i++) {
        box padded = box_padded(parts[i].bounds, INDEX_PADDING);
        node.sides[LOW_X][i / 4][i % 4] = (float)padded.low.x;
        node.sides[HIGH_X][i / 4][i % 4] = (float)padded.high.x;
        node.sides[LOW_Y][i / 4][i % 4] = (float)padded.low.y;
        node.sides[HIGH_Y][i / 4][i % 4] = (float)padded.high.y;
        bool is_leaf = parts[i].count == 1;
        node.children[i] = is_leaf ? ~parts[i].entries->item : add_node(index, parts[i], depth + 1);
        if (!is_leaf && node.children[i] < 0) {
            return -1;
        }
    }
    index->nodes[number] = node;
    return number;
}

int index_add_tree(box_index *index, index_entry *entries, int count) {
    return add_node(index, group_of(entries, count), 0);
}

static void choose_coordinates(box_index *index, const box *boxes, size_t count) {
    box all = count ? boxes[0] : box_about((vec2){0, 0}, 1);
    for (size_t i = 1; i < count; i++) {
        all = box_joined(all, boxes[i]);
    }
    index->origin = box_middle(all);
    double half = 0.5 * box_longer_side(all);
    // The padding must also cover the rounding of the items' own coordinates.
    half = greater(half, 0x1p-24 * box_magnitude(all));
    index->size = half > 0 ? half : 1;
    index->shrink = 1 / index->size;
}

box_index *index_create(const box *boxes, size_t count) {
    box_index *index = calloc(1, sizeof *index);
    index_entry *entries = count < INT_MAX / 4 ? malloc((count + 1) * sizeof *entries) : NULL;
    bool ok = index && entries;
    if (ok) {
        choose_coordinates(index, boxes, count);
        for (size_t i = 0; i < count; i++) {
            entries[i] = index_entry_of(index, boxes, i);
        }
        ok = index_add_tree(index, entries, (int)count) == 0;
    }
    free(entries);
    if (!ok) {
        index_destroy(index);
        return NULL;
    }
    return index;
}

void index_destroy(box_index *index) {
    if (index) {
        free(index->grid.roots);
        free(index->facings);
        free(index->nodes);
        free(index);
    }
}
