#include "scene/drawing/drawing.h"

#include <stdlib.h>

void drawing_release(drawing *drawing) {
    free(drawing->edges.items);
    free(drawing->outlines.items);
    *drawing = (struct drawing){0};
}

bool drawing_add_edge(drawing *drawing, drawn_edge edge) {
    if (!list_reserve(drawing->edges, 1)) {
        return false;
    }
    drawing->edges.items[drawing->edges.count++] = edge;
    drawing->curve_count += edge.kind != DRAWN_ARC;
    return true;
}

bool drawing_add_outline(drawing *drawing, drawn_outline outline) {
    if (!list_reserve(drawing->outlines, 1)) {
        return false;
    }
    const drawn_edge *edges = drawing->edges.items + outline.first;
    outline.count = drawing->edges.count - outline.first;
    outline.bounds = box_about(edges->from, 0);
    outline.area = 0;
    outline.parent = NO_PARENT;
    vec2 before = {0, 0};
    for (const drawn_edge *edge = edges; edge < edges + outline.count; edge++) {
        int chords = edge_chord_count(edge);
        for (int i = 1; i <= chords; i++) {
            vec2 point = edge_point(edge, (double)i / chords);
            outline.bounds = box_with(outline.bounds, point);
            outline.area += 0.5 * cross(before, sub(point, edges->from));
            before = sub(point, edges->from);
        }
    }
    drawing->outlines.items[drawing->outlines.count++] = outline;
    return true;
}

// What a quarter turn of the circle is on its image.
static vec2 conjugate(const drawn_edge *edge, vec2 v) {
    if (edge->kind == DRAWN_ARC) {
        return left_of(v);
    }
    vec2 a = edge->axes[0], b = edge->axes[1];
    return times(1 / cross(a, b), sub(times(cross(v, b), b), times(cross(a, v), a)));
}

static elliptic_arc ellipse_of(const drawn_edge *edge) {
    vec2 chord = sub(edge->to, edge->from);
    double bulge = edge->bulge;
    vec2 inward = add_times(times(0.5, chord), (1 / bulge - bulge) / 4, conjugate(edge, chord));
    vec2 a = times(-1, inward);
    return (elliptic_arc){add(edge->from, inward), a, conjugate(edge, a), 0, 4 * atan(bulge)};
}

bool edge_to_vertices(const drawn_edge *edge, vertex_list *list, curve_store *store) {
    switch (edge->kind) {
    case DRAWN_CUBIC:
        return add_bezier(list, store,
                          (vec2[]){edge->from, edge->controls[0], edge->controls[1], edge->to});
    case DRAWN_ELLIPTIC:
        return add_elliptic_arc(list, store, edge->from, edge->to, ellipse_of(edge));
    case DRAWN_ARC:
        break;
    }
    if (!list_reserve(*list, 1)) {
        return false;
    }
    list->items[list->count++] =
        (vertex){.x.start = edge->from.x, .y.start = edge->from.y, .bulge = edge->bulge};
    return true;
}

vec2 edge_point(const drawn_edge *edge, double share) {
    if (share == 0 || share == 1) {
        return share == 0 ? edge->from : edge->to;
    }
    double rest = 1 - share;
    if (edge->kind == DRAWN_CUBIC) {
        vec2 early = add_times(times(rest, edge->from), 3 * share, edge->controls[0]);
        vec2 late = add_times(times(share, edge->to), 3 * rest, edge->controls[1]);
        return add_times(times(rest * rest, early), share * share, late);
    }
    vec2 chord = sub(edge->to, edge->from);
    if (edge->bulge == 0) {
        return add_times(edge->from, share, chord);
    }
    // The chord to the point is the whole one, shortened and turned back.
    double half = 2 * atan(edge->bulge);
    vec2 turned =
        add_times(times(cos(rest * half), chord), -sin(rest * half), conjugate(edge, chord));
    return add_times(edge->from, sin(share * half) / sin(half), turned);
}

box edge_bounds(const drawn_edge *edge) {
    box bounds = empty_box();
    int chords = edge_chord_count(edge);
    for (int i = 0; i <= chords; i++) {
        bounds = box_with(bounds, edge_point(edge, (double)i / chords));
    }
    return bounds;
}

drawn_edge edge_reversed(drawn_edge edge) {
    drawn_edge reversed = edge;
    reversed.from = edge.to;
    reversed.to = edge.from;
    reversed.bulge = 0 - edge.bulge;
    if (edge.kind == DRAWN_CUBIC) {
        reversed.controls[0] = edge.controls[1];
        reversed.controls[1] = edge.controls[0];
    }
    return reversed;
}

void edge_move_end(drawn_edge *edge, vec2 end) {
    if (edge->kind == DRAWN_CUBIC && !same_point(end, edge->to)) {
        edge->controls[1] = add(end, sub(edge->controls[1], edge->to));
    }
    edge->to = end;
}
