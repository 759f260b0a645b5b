// Making walls of what a drawing program saved in pieces.
#include "geometry/index.h"
#include "scene/drawing/drawing.h"

#include <stdint.h>
#include <stdlib.h>

// Shares of the drawing's size. The first is no round number, so that round coordinates do not fall
// between two cells.
#define SAME_EDGE 1.0471975e-6
#define SAME_END 1e-4

typedef struct edge_key {
    uint64_t hash;
    size_t rank; // rings come first, and then the order drawn
} edge_key;

// The same in either direction.
static uint64_t hash_of(const drawn_edge *edge, double cell) {
    vec2 chord = sub(edge->to, edge->from);
    vec2 parts[] = {edge_point(edge, 0.5), add(edge->from, edge->to),
                    times(copysign(1, chord.x + M_PI * chord.y), chord)};
    uint64_t hash = 0;
    for (int i = 0; i < 6; i++) {
        double cells = (i % 2 ? parts[i / 2].y : parts[i / 2].x) / cell;
        hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15U + (uint64_t)llround(fmod(cells, 0x1p60));
    }
    return hash;
}

static int compare_keys(const void *a, const void *b) {
    const edge_key *first = a, *second = b;
    return first->hash != second->hash
               ? (first->hash > second->hash) * 2 - 1
               : (first->rank > second->rank) - (first->rank < second->rank);
}

static bool drop_repeats(drawing *drawing, double size) {
    size_t count = drawing->outlines.count;
    drawn_outline *outlines = drawing->outlines.items;
    edge_key *keys = calloc(drawing->edges.count, sizeof *keys);
    bool *is_new = calloc(count + 1, sizeof *is_new);
    bool ok = keys && is_new;
    size_t listed = 0;
    for (size_t i = 0; ok && i < count; i++) {
        for (size_t edge = outlines[i].first; edge < outlines[i].first + outlines[i].count;
             edge++) {
            keys[listed++] = (edge_key){hash_of(&drawing->edges.items[edge], SAME_EDGE * size),
                                        i + (outlines[i].is_closed ? 0 : count)};
        }
    }
    if (ok) {
        qsort(keys, listed, sizeof *keys, compare_keys);
        drawing->outlines.count = 0;
    }
    for (size_t i = 0; i < listed; i++) {
        is_new[keys[i].rank % count] |= i == 0 || keys[i].hash != keys[i - 1].hash;
    }
    for (size_t i = 0; ok && i < count; i++) {
        if (is_new[i]) {
            outlines[drawing->outlines.count++] = outlines[i];
        }
    }
    free(keys);
    free(is_new);
    return ok;
}

// Outline i has the ends 2 i and 2 i + 1.
enum { NO_END = -1, SEVERAL_ENDS = -2 };

typedef struct end_search {
    const drawing *drawing;
    int end, mate;
} end_search;

static bool note_end(void *context, int end) {
    end_search *search = context;
    if (end != search->end && !search->drawing->outlines.items[end / 2].is_closed) {
        search->mate = search->mate == NO_END ? end : SEVERAL_ENDS;
    }
    return search->mate != SEVERAL_ENDS;
}

static bool find_mates(const drawing *drawing, double gap, int *mates) {
    int count = 2 * (int)drawing->outlines.count;
    box *ends = calloc(count + 1, sizeof *ends);
    for (int i = 0; ends && i < count; i++) {
        const drawn_outline *outline = &drawing->outlines.items[i / 2];
        const drawn_edge *edges = drawing->edges.items + outline->first;
        ends[i] = box_about(i % 2 ? edges[outline->count - 1].to : edges->from,
                            0.5 * lesser(gap, 0.1 * box_longer_side(outline->bounds)));
    }
    box_index *index = ends ? index_create(ends, count) : NULL;
    for (int i = 0; index && i < count; i++) {
        end_search search = {drawing, i, NO_END};
        if (!drawing->outlines.items[i / 2].is_closed) {
            index_overlap(index, ends[i], note_end, &search);
        }
        mates[i] = search.mate;
    }
    for (int i = 0; index && i < count; i++) {
        mates[i] = mates[i] >= 0 && mates[mates[i]] == i ? mates[i] : NO_END;
    }
    index_destroy(index);
    free(ends);
    return index;
}

// Copies the piece that has this end, starting there, and closes the gap before it.
static bool add_piece(const drawing *pieces, int end, size_t first, drawing *whole) {
    const drawn_outline *piece = &pieces->outlines.items[end / 2];
    const drawn_edge *edges = pieces->edges.items + piece->first;
    size_t i = 0;
    do {
        drawn_edge edge = end % 2 ? edge_reversed(edges[piece->count - 1 - i]) : edges[i];
        if (whole->edges.count > first) {
            edge_move_end(&whole->edges.items[whole->edges.count - 1], edge.from);
        }
        if (!drawing_add_edge(whole, edge)) {
            return false;
        }
    } while (++i < piece->count);
    return true;
}

// Adds the piece with all that hang on to it, and marks them as taken by a count of 0.
static bool add_joined(drawing *pieces, const int *mates, int piece, drawing *whole) {
    int start = 2 * piece;
    while (mates[start] >= 0 && (start = mates[start] ^ 1) != 2 * piece) {
    }
    drawn_outline outline = pieces->outlines.items[piece];
    outline.first = whole->edges.count;
    int end = start;
    do {
        if (!add_piece(pieces, end, outline.first, whole)) {
            return false;
        }
        pieces->outlines.items[end / 2].count = 0;
        end = mates[end ^ 1];
    } while (end >= 0 && end != start);
    if (end == start) {
        outline.is_closed = true;
        edge_move_end(&whole->edges.items[whole->edges.count - 1],
                      whole->edges.items[outline.first].from);
    }
    return drawing_add_outline(whole, outline);
}

bool join_outlines(drawing *drawing) {
    box bounds = empty_box();
    for (size_t i = 0; i < drawing->outlines.count; i++) {
        bounds = box_joined(bounds, drawing->outlines.items[i].bounds);
    }
    double size = box_longer_side(bounds);
    struct drawing whole = {0};
    int *mates = calloc(2 * drawing->outlines.count + 1, sizeof *mates);
    bool ok = mates && drop_repeats(drawing, size) && find_mates(drawing, SAME_END * size, mates);
    for (int i = 0; ok && i < (int)drawing->outlines.count; i++) {
        ok = drawing->outlines.items[i].count == 0 || add_joined(drawing, mates, i, &whole);
    }
    free(mates);
    drawing_release(drawing);
    *drawing = whole;
    return ok;
}
