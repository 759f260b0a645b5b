#include "scene/drawing/plotter.h"

#include "base/error.h"
#include "base/tolerances.h"
#include "scene/caps.h"

#include <float.h>

#define fail(plotter, ...)                                                                         \
    ((plotter)->has_failed = !report((plotter)->error, CAROM_BAD_INPUT, __VA_ARGS__))

// The edge is complete but for its ends.
static void add_edge(plotter *plotter, drawn_edge edge, vec2 to) {
    edge.from = affine_point(&plotter->map, plotter->at);
    edge.to = affine_point(&plotter->map, to);
    plotter->at = to;
    if (plotter->has_failed || same_point(edge.from, edge.to)) {
        return;
    }
    double size = taxicab(edge.from) + taxicab(edge.to) + taxicab(edge.controls[0]) +
                  taxicab(edge.controls[1]) + fabs(edge.bulge);
    if (!(size <= LARGEST_NUMBER)) {
        fail(plotter, "the outline reaches beyond the limit of %g", LARGEST_NUMBER);
    } else if (plotter->drawing->edges.count >= MOST_DRAWN_EDGES ||
               plotter->drawing->curve_count > MOST_CURVE_PIECES) {
        fail(plotter, "the drawing has more than the limit of %d edges or %d curves",
             MOST_DRAWN_EDGES, MOST_CURVE_PIECES);
    } else {
        plotter->has_failed =
            !drawing_add_edge(plotter->drawing, edge) && !out_of_memory(plotter->error);
        plotter->count++;
    }
}

void plot_move(plotter *plotter, vec2 to) {
    plot_end(plotter, false);
    plotter->start = plotter->at = to;
}

void plot_line(plotter *plotter, vec2 to) {
    add_edge(plotter, (drawn_edge){0}, to);
}

static bool lies_on_chord(const plotter *plotter, vec2 control, vec2 to) {
    vec2 chord = sub(to, plotter->at);
    vec2 arm = sub(control, plotter->at);
    double square = dot(chord, chord);
    double margin = 1e-3 * plotter->rounding * square;
    return square > 0 ? fabs(cross(chord, arm)) <= margin && dot(chord, arm) >= -margin &&
                            dot(chord, arm) <= square + margin
                      : same_point(control, to);
}

static void add_cubic(plotter *plotter, vec2 first, vec2 second, vec2 to) {
    drawn_edge edge = {
        .kind = DRAWN_CUBIC,
        .controls = {affine_point(&plotter->map, first), affine_point(&plotter->map, second)}};
    add_edge(plotter, edge, to);
}

static vec2 midway(vec2 a, vec2 b) {
    return times(0.5, add(a, b));
}

void plot_cubic(plotter *plotter, vec2 first, vec2 second, vec2 to) {
    if (lies_on_chord(plotter, first, to) && lies_on_chord(plotter, second, to)) {
        plot_line(plotter, to);
    } else if (!same_point(plotter->at, to)) {
        add_cubic(plotter, first, second, to);
    } else {
        // An edge has two different ends, so a loop is cut in two, by de Casteljau's rule.
        vec2 early = midway(to, first), middle = midway(first, second), late = midway(second, to);
        vec2 before = midway(early, middle), after = midway(middle, late);
        add_cubic(plotter, early, before, midway(before, after));
        add_cubic(plotter, after, late, to);
    }
}

void plot_arc(plotter *plotter, vec2 radii, vec2 turn, double bulge, vec2 to) {
    vec2 a = affine_vector(&plotter->map, times(radii.x, turn));
    vec2 b = affine_vector(&plotter->map, times(radii.y, left_of(turn)));
    double scale = 1 / (taxicab(a) + taxicab(b));
    a = times(scale, a);
    b = times(scale, b);
    double sense = copysign(1, cross(a, b));
    drawn_edge edge = {.kind = DRAWN_ELLIPTIC, .axes = {a, b}, .bulge = bulge};
    if (lesser(fabs(bulge), fabs(cross(a, b))) < LEAST_BULGE) {
        edge = (drawn_edge){0};
    } else if (norm(sub(b, times(sense, left_of(a)))) <= 16 * DBL_EPSILON) {
        edge = (drawn_edge){.bulge = sense * bulge};
    }
    add_edge(plotter, edge, to);
}

// Rounded numbers bring an outline back only near its start. The minute edges that close it from
// there may well cross, so the last true edge is drawn to the start instead.
static void drop_minute_edges(drawing *drawing, size_t first, double gap) {
    drawn_edge *edges = drawing->edges.items;
    vec2 start = edges[first].from;
    size_t last = drawing->edges.count - 1;
    while (last > first && norm(sub(edges[last].from, start)) <= gap &&
           box_longer_side(edge_bounds(&edges[last])) <= 2 * gap) {
        last--;
    }
    if (norm(sub(edges[last].to, start)) < 0.1 * norm(sub(edges[last].to, edges[last].from))) {
        edge_move_end(&edges[last], start);
        drawing->edges.count = last + 1;
    }
}

static void finish_outline(plotter *plotter, bool closes) {
    drawing *drawing = plotter->drawing;
    drawn_outline outline = plotter->model;
    outline.first = drawing->edges.count - plotter->count;
    const drawn_edge *first = &drawing->edges.items[outline.first];
    box bounds = empty_box();
    for (size_t i = 0; i < plotter->count; i++) {
        bounds = box_with(box_with(bounds, first[i].from), edge_point(&first[i], 0.5));
    }
    double gap = plotter->rounding * box_longer_side(bounds);
    outline.is_closed = closes || norm(sub(first[plotter->count - 1].to, first->from)) <= gap;
    if (outline.is_closed) {
        plot_line(plotter, plotter->start);
        drop_minute_edges(drawing, outline.first, gap);
        first = &drawing->edges.items[outline.first];
    }
    // There and back again is one thin mirror.
    if (outline.is_closed && drawing->edges.count == outline.first + 2 && edge_is_straight(first) &&
        edge_is_straight(first + 1)) {
        outline.is_closed = false;
        drawing->edges.count--;
    }
    if (drawing->outlines.count >= MOST_DRAWN_OUTLINES) {
        fail(plotter, "the drawing has more than the limit of %d outlines", MOST_DRAWN_OUTLINES);
    } else if (!drawing_add_outline(drawing, outline)) {
        plotter->has_failed = !out_of_memory(plotter->error);
    }
}

bool plot_end(plotter *plotter, bool closes) {
    if (plotter->count > 0 && !plotter->has_failed) {
        finish_outline(plotter, closes || plotter->closes_all);
    }
    plotter->count = 0;
    plotter->at = plotter->start;
    return !plotter->has_failed;
}
