// Outlines as a path, an SVG drawing or a table gives them, before they become shapes.
#ifndef SCENE_DRAWING_DRAWING_H
#define SCENE_DRAWING_DRAWING_H

#include "base/box.h"
#include "geometry/curve_cut.h"

typedef enum drawn_kind { DRAWN_ARC, DRAWN_ELLIPTIC, DRAWN_CUBIC } drawn_kind;

// An arc with a bulge of 0 is straight. An elliptic arc is the image of a circular one with its
// bulge, under the linear map whose columns are the axes.
typedef struct drawn_edge {
    vec2 from, to;
    union {
        vec2 axes[2];
        vec2 controls[2];
    };
    double bulge;
    drawn_kind kind;
} drawn_edge;

enum { NO_PARENT = -1 };

typedef struct drawn_outline {
    size_t first, count; // of its edges; at least one
    bool is_closed;
    bool is_page; // a rectangle that covers the page
    int line;     // in its file; 0 in a path
    char name[40];
    box bounds;       // these two are of a polygon that follows it closely
    double area;      // positive if it runs counter-clockwise
    int parent;       // the smallest ring that holds most of this one
    bool is_enclosed; // that holds all of it
} drawn_outline;

typedef struct drawing {
    LIST_OF(drawn_edge) edges;
    LIST_OF(drawn_outline) outlines;
    size_t curve_count; // of the edges that are neither straight nor circular
} drawing;

void drawing_release(drawing *drawing);

// Each fails only if memory runs out. The outline takes the edges from its `first` on, and is
// measured.
bool drawing_add_edge(drawing *drawing, drawn_edge edge);
bool drawing_add_outline(drawing *drawing, drawn_outline outline);

// Greater for an outline that holds another.
static inline double outline_size(const drawn_outline *outline) {
    vec2 sides = box_size(outline->bounds);
    return sides.x * sides.y + fabs(outline->area);
}

static inline bool edge_is_straight(const drawn_edge *edge) {
    return edge->kind == DRAWN_ARC && edge->bulge == 0;
}

// Appends the vertex at which the edge starts, and those at which a curve is cut. False if memory
// ran out.
bool edge_to_vertices(const drawn_edge *edge, vertex_list *list, curve_store *store);

// The polygon that follows an edge: its corners are at equal shares from 0 to 1.
static inline int edge_chord_count(const drawn_edge *edge) {
    return edge_is_straight(edge) ? 1 : 32;
}

vec2 edge_point(const drawn_edge *edge, double share);
box edge_bounds(const drawn_edge *edge);

drawn_edge edge_reversed(drawn_edge edge);

// Closes a small gap, and keeps a cubic's direction at that end.
void edge_move_end(drawn_edge *edge, vec2 end);

// Drops the outlines that only go over others' edges again, and joins open ones wherever just two
// ends meet. False if memory ran out.
bool join_outlines(drawing *drawing);

// Fills in each ring's `parent` and `is_enclosed`. `origin` starts the message of an error.
bool find_parents(drawing *drawing, const char *origin, carom_error *error);

#endif
