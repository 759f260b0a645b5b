// What the readers of paths and drawings promise.
#ifndef FUZZ_OUTLINES_H
#define FUZZ_OUTLINES_H

#include "fuzz.h"
#include "scene/drawing/drawing.h"

// Releases the drawing.
static inline void check_outlines(bool was_read, drawing *drawing, carom_error *error) {
    bool ok = was_read && find_parents(drawing, "drawing", error);
    if (!ok) {
        insist_on_cause(error);
    }
    insist(!ok || drawing->outlines.count > 0, "there is an outline");
    for (size_t i = 0; ok && i < drawing->outlines.count; i++) {
        const drawn_outline *outline = &drawing->outlines.items[i];
        const drawn_edge *edges = drawing->edges.items + outline->first;
        insist(outline->count > 0 && isfinite(outline_size(outline)), "outlines are finite");
        for (size_t edge = !outline->is_closed; edge < outline->count; edge++) {
            insist(same_point(edges[(edge ? edge : outline->count) - 1].to, edges[edge].from),
                   "each edge starts where the last one ends");
        }
    }
    drawing_release(drawing);
}

#endif
