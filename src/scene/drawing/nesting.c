// Which rings lie inside which.
#include "base/error.h"
#include "geometry/index.h"
#include "scene/caps.h"
#include "scene/drawing/drawing.h"

#include <stdlib.h>

enum { PROBES = 16 };

typedef struct nesting {
    drawing *drawing;
    box_index **edge_indexes; // by outline, made when first needed
    box *boxes;
    drawn_outline *inner;
    const drawn_outline *outer;
    vec2 point;
    bool is_inside, has_memory;
    size_t tests;
} nesting;

// By the chords that pass to the right of the point.
static bool cross_edge(void *context, int item) {
    nesting *search = context;
    const drawn_edge *edge = &search->drawing->edges.items[search->outer->first + item];
    int chords = edge_chord_count(edge);
    vec2 a = sub(edge->from, search->point);
    for (int i = 1; i <= chords; i++) {
        vec2 b = sub(edge_point(edge, (double)i / chords), search->point);
        search->is_inside ^= (a.y > 0) != (b.y > 0) && (cross(a, b) > 0) == (b.y > 0);
        a = b;
    }
    search->tests += chords;
    return true;
}

// A point just within the ring, so that one which lies against another's side still counts.
static vec2 probe_of(const drawing *drawing, const drawn_outline *ring, int number) {
    double place = (number + 0.5) / PROBES * (double)ring->count;
    const drawn_edge *edge = &drawing->edges.items[ring->first + (size_t)place];
    double share = 0.01 + 0.97 * (place - floor(place));
    vec2 a = edge_point(edge, share), b = edge_point(edge, share + 0.01);
    return add_times(times(0.5, add(a, b)), copysign(1e-3, ring->area), left_of(sub(b, a)));
}

static bool try_parent(void *context, int item) {
    nesting *search = context;
    const drawing *drawing = search->drawing;
    drawn_outline *inner = search->inner;
    const drawn_outline *outer = search->outer = &drawing->outlines.items[item];
    double size = outline_size(outer);
    if (!outer->is_closed || outer->is_page || size <= outline_size(inner) ||
        (inner->parent >= 0 && size >= outline_size(&drawing->outlines.items[inner->parent]))) {
        return ++search->tests <= MOST_DRAWING_TESTS;
    }
    box_index **index = &search->edge_indexes[item];
    for (size_t i = 0; !*index && i < outer->count; i++) {
        search->boxes[i] = edge_bounds(&drawing->edges.items[outer->first + i]);
    }
    *index = *index ? *index : index_create(search->boxes, outer->count);
    search->has_memory = *index;
    int held = 0;
    for (int i = 0; *index && i < PROBES; i++) {
        search->point = probe_of(drawing, inner, i);
        search->is_inside = false;
        index_overlap(*index, (box){search->point, {INFINITY, search->point.y}}, cross_edge,
                      search);
        held += search->is_inside;
    }
    search->tests += PROBES;
    if (2 * held >= PROBES) {
        inner->parent = item;
        inner->is_enclosed = held == PROBES;
    }
    return search->has_memory && search->tests <= MOST_DRAWING_TESTS;
}

bool find_parents(drawing *drawing, const char *origin, carom_error *error) {
    size_t count = drawing->outlines.count;
    if (count < 2) {
        return true;
    }
    nesting search = {drawing, calloc(count, sizeof(box_index *)),
                      calloc(drawing->edges.count, sizeof(box)), .tests = 0};
    for (size_t i = 0; search.boxes && i < count; i++) {
        search.boxes[i] = drawing->outlines.items[i].bounds;
    }
    box_index *index = search.boxes ? index_create(search.boxes, count) : NULL;
    search.has_memory = index && search.edge_indexes;
    for (size_t i = 0; search.has_memory && search.tests <= MOST_DRAWING_TESTS && i < count; i++) {
        search.inner = &drawing->outlines.items[i];
        if (search.inner->is_closed) {
            index_overlap(index, box_about(box_middle(search.inner->bounds), 0), try_parent,
                          &search);
        }
    }
    for (size_t i = 0; search.edge_indexes && i < count; i++) {
        index_destroy(search.edge_indexes[i]);
    }
    index_destroy(index);
    free(search.edge_indexes);
    free(search.boxes);
    return (search.has_memory || out_of_memory(error)) &&
           (search.tests <= MOST_DRAWING_TESTS ||
            report(error, CAROM_BAD_INPUT,
                   "%s: finding which rings lie inside which takes more than the limit of %d tests",
                   origin, MOST_DRAWING_TESTS));
}
