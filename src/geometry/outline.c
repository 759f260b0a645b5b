#include "geometry/outline.h"

#include "base/error.h"
#include "geometry/curve.h"
#include "geometry/layout.h"
#include "geometry/measures.h"
#include "geometry/self_crossing.h"

#include <float.h>
#include <stdlib.h>

// An outline being cleaned: its vertices and their places at t = 0 are kept in step.
typedef struct typed_ring {
    vertex *vertices;
    vec2 *points;
    double tolerance, time_scale;
} typed_ring;

static bool functions_coincide(function_of_time a, function_of_time b, double tolerance) {
    return fabs(a.start - b.start) <= tolerance && a.rate == b.rate && a.function == b.function;
}

static bool repeats(const typed_ring *ring, size_t first, size_t second) {
    const vertex *a = &ring->vertices[first];
    const vertex *b = &ring->vertices[second];
    return functions_coincide(a->x, b->x, ring->tolerance) &&
           functions_coincide(a->y, b->y, ring->tolerance);
}

static bool lies_between(vec2 a, vec2 b, vec2 c, double tolerance) {
    return fabs(cross(sub(b, a), sub(c, a))) <= tolerance * norm(sub(c, a)) &&
           dot(sub(b, a), sub(c, b)) > 0;
}

// Whether b is between a and c and stays on their line. No sample proves that of a formula, so
// formulas must cancel or slide along an axis. Otherwise the area of abc is quadratic in time, and
// three times settle it.
static bool is_straight_joint(const typed_ring *ring, size_t first, size_t second, size_t third) {
    const vertex *a = &ring->vertices[first];
    const vertex *b = &ring->vertices[second];
    const vertex *c = &ring->vertices[third];
    const vec2 *points = ring->points;
    if (a->bulge != 0 || b->bulge != 0 || a->surface.number != b->surface.number ||
        !lies_between(points[first], points[second], points[third], ring->tolerance)) {
        return false;
    }
    if ((functions_agree(a->x, b->x) && functions_agree(b->x, c->x)) ||
        (functions_agree(a->y, b->y) && functions_agree(b->y, c->y))) {
        return true;
    }
    bool stays = a->x.function == b->x.function && b->x.function == c->x.function &&
                 a->y.function == b->y.function && b->y.function == c->y.function;
    vec2 in_rate = {b->x.rate - a->x.rate, b->y.rate - a->y.rate};
    vec2 out_rate = {c->x.rate - b->x.rate, c->y.rate - b->y.rate};
    for (int i = 1; i <= 2 && stays; i++) {
        double time = i * ring->time_scale;
        vec2 in = add_times(sub(points[second], points[first]), time, in_rate);
        vec2 out = add_times(sub(points[third], points[second]), time, out_rate);
        double length = norm(in) + norm(out);
        stays = fabs(cross(in, out)) <= (ring->tolerance + 8 * DBL_EPSILON * length) * length;
    }
    return stays;
}

static void move_vertex(const typed_ring *ring, size_t to, size_t from) {
    ring->vertices[to] = ring->vertices[from];
    ring->points[to] = ring->points[from];
}

static size_t drop_repeats(const typed_ring *ring, size_t count, bool is_ring) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double bulge = fabs(ring->vertices[i].bulge) < LEAST_BULGE ? 0 : ring->vertices[i].bulge;
        if (kept == 0 || !repeats(ring, kept - 1, i)) {
            move_vertex(ring, kept++, i);
        } else if (bulge == 0) {
            ring->vertices[kept - 1].surface = ring->vertices[i].surface;
            continue;
        }
        ring->vertices[kept - 1].bulge = bulge;
        ring->vertices[kept - 1].curve = ring->vertices[i].curve;
        ring->vertices[kept - 1].surface = ring->vertices[i].surface;
    }
    while (is_ring && kept > 1 && repeats(ring, kept - 1, 0)) {
        kept--;
    }
    return kept;
}

static size_t drop_joints(const typed_ring *ring, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        kept -= kept >= 2 && is_straight_joint(ring, kept - 2, kept - 1, i);
        move_vertex(ring, kept++, i);
    }
    kept -= kept >= 3 && is_straight_joint(ring, kept - 2, kept - 1, 0);
    if (kept >= 3 && is_straight_joint(ring, kept - 1, 0, 1)) {
        // The first edge stays the first, and now starts at the last vertex.
        move_vertex(ring, 0, --kept);
    }
    return kept;
}

static bool is_flat(const shape *outline, const vec2 *points, double tolerance) {
    vec2 longest = {0, 0};
    for (size_t i = 0; i < outline->vertex_count; i++) {
        vec2 arm = sub(points[i], points[0]);
        longest = dot(arm, arm) > dot(longest, longest) ? arm : longest;
    }
    for (size_t i = 0; i < outline->vertex_count; i++) {
        if (outline->vertices[i].bulge != 0 ||
            fabs(cross(longest, sub(points[i], points[0]))) > tolerance * norm(longest)) {
            return outline->vertex_count < 2;
        }
    }
    return true;
}

static void take_edge_backwards(vertex *to, vertex from) {
    to->bulge = 0 - from.bulge;
    to->curve = from.curve;
    to->surface = from.surface;
}

static void take_place(vertex *to, vertex from) {
    to->x = from.x;
    to->y = from.y;
    to->is_cut = from.is_cut;
}

// Keeps the first vertex first. What describes an edge passes to its other end.
static void reverse(shape *outline) {
    vertex *vertices = outline->vertices;
    size_t count = outline->vertex_count;
    for (size_t i = 0, j = count - 1; i <= j && j < count; i++, j--) {
        vertex held = vertices[i];
        take_edge_backwards(&vertices[i], vertices[j]);
        take_edge_backwards(&vertices[j], held);
    }
    for (size_t i = 1, j = count - 1; i < j; i++, j--) {
        vertex held = vertices[i];
        take_place(&vertices[i], vertices[j]);
        take_place(&vertices[j], held);
    }
    outline->is_reversed = !outline->is_reversed;
}

static bool shape_has_curves(const shape *shape) {
    for (size_t i = 0; i < shape->vertex_count; i++) {
        if (shape->vertices[i].curve) {
            return true;
        }
    }
    return false;
}

static bool has_no_area(const shape *outline, carom_error *error) {
    return report(error, CAROM_BAD_INPUT,
                  "%s: the outline has no area: it needs three vertices that are not on one line",
                  outline->origin);
}

static bool clean(shape *outline, vec2 *points, double time_scale, carom_error *error) {
    double tolerance =
        8 * DBL_EPSILON * box_magnitude(box_of_points(points, outline->vertex_count));
    typed_ring ring = {outline->vertices, points, tolerance, time_scale};
    bool is_ring = outline->kind == SHAPE_OUTLINE;
    outline->vertex_count = drop_repeats(&ring, outline->vertex_count, is_ring);
    if (!is_ring) {
        outline->vertices[outline->vertex_count - 1].bulge = 0;
        return outline->vertex_count > 1 ||
               report(error, CAROM_BAD_INPUT, "%s: a chain needs two different vertices",
                      outline->origin);
    }
    outline->vertex_count = drop_joints(&ring, outline->vertex_count);
    if (is_flat(outline, points, tolerance)) {
        return has_no_area(outline, error);
    }
    self_crossing crossing = {0};
    bool has_curves = shape_has_curves(outline);
    double stray = has_curves ? CURVE_STRAY * box_longer_side(own_bounds(outline, points, 0)) : 0;
    if (has_curves ? !find_curve_crossing(outline, points, 0, stray, &crossing)
                   : outline->vertex_count > 2 &&
                         !find_self_crossing(outline, points, tolerance, &crossing)) {
        return out_of_memory(error);
    }
    if (crossing.found) {
        tolerance += 10 * stray;
        int digits = has_curves ? 4 : 9;
        vec2 place = {fabs(crossing.place.x) > tolerance ? crossing.place.x : 0,
                      fabs(crossing.place.y) > tolerance ? crossing.place.y : 0};
        return report(error, CAROM_BAD_INPUT,
                      "%s: the outline crosses or touches itself at (%.*g, %.*g)", outline->origin,
                      digits, place.x, digits, place.y);
    }
    shape_measures measures = measure_ring(outline, points, 0);
    if (!(fabs(measures.area) > tolerance * measures.perimeter)) {
        return has_no_area(outline, error);
    }
    if ((measures.area > 0) != shape_is_free_inside(outline)) {
        reverse(outline);
    }
    return true;
}

bool outline_prepare(shape *outline, const waveform *functions, double time_scale,
                     carom_error *error) {
    vec2 *points = calloc(outline->vertex_count + 1, sizeof *points);
    for (size_t i = 0; points && i < outline->vertex_count; i++) {
        points[i] = vertex_start(&outline->vertices[i], functions);
    }
    bool ok = points ? clean(outline, points, time_scale, error) : out_of_memory(error);
    free(points);
    for (size_t i = 1; ok && i < outline->vertex_count; i++) {
        outline->vertices[i].cuts = outline->vertices[i - 1].cuts + outline->vertices[i].is_cut;
    }
    return ok;
}

bool is_convex_polygon(const shape *shape, const waveform *functions) {
    bool is_convex = shape->kind == SHAPE_OUTLINE;
    for (size_t i = 0; is_convex && i < shape->vertex_count; i++) {
        vec2 before = vertex_start(&shape->vertices[shape_previous(shape, i)], functions);
        vec2 corner = vertex_start(&shape->vertices[i], functions);
        vec2 after = vertex_start(&shape->vertices[shape_next(shape, i)], functions);
        is_convex =
            shape->vertices[i].bulge == 0 && cross(sub(corner, before), sub(after, corner)) > 0;
    }
    return is_convex;
}
