#include "geometry/curve_cut.h"

#include "formula/chebyshev.h"
#include "geometry/curve_formula.h"

#include <stdlib.h>

// Rays are fastest among pieces of about this degree.
enum { USUAL_DEGREE = 13, SAMPLES = 32, MOST_DEPTH = 48 };

// A piece turns by no more than the angle with this cosine.
#define LEAST_COSINE 0.5

typedef struct cutter {
    vertex_list *list;
    curve_store *store;
    const smooth_curve *curve;
    double rounding;
    chebyshev_grid grid;
} cutter;

// A range of u, and the vertices at its ends.
typedef struct part {
    double u[2];
    vec2 ends[2];
} part;

void curve_store_freeze(curve_store *store) {
    for (curve_piece *piece = store->pieces; piece; piece = piece->next) {
        piece->formula = NULL;
    }
}

void curve_store_release(curve_store *store) {
    for (curve_piece *next; store->pieces; store->pieces = next) {
        next = store->pieces->next;
        free(store->pieces);
    }
    for (curve_formula *next; store->formulas; store->formulas = next) {
        next = store->formulas->next;
        curve_formula_destroy(store->formulas);
    }
}

static curve_point source_at(const cutter *cutter, double u) {
    return cutter->curve->at(cutter->curve->context, u);
}

static double between(const part *part, double share) {
    return (1 - share) * part->u[0] + share * part->u[1];
}

// Fits the derivative, so that normals are as exact as places. Returns the degree that it needs.
static int fit_series(const cutter *cutter, const part *part, double series[2][CHEBYSHEV_NODES]) {
    double values[2][CHEBYSHEV_NODES];
    double slopes[2][CHEBYSHEV_NODES];
    for (int j = 0; j < CHEBYSHEV_NODES; j++) {
        vec2 slope = source_at(cutter, between(part, 0.5 * (1 + cutter->grid.nodes[j]))).ds;
        values[0][j] = slope.x;
        values[1][j] = slope.y;
    }
    for (int axis = 0; axis < 2; axis++) {
        chebyshev_interpolate(&cutter->grid, values[axis], slopes[axis]);
        slopes[axis][0] *= 2;
    }
    int degree = 1;
    for (int k = 1; k < CHEBYSHEV_ORDER; k++) {
        vec2 change = {slopes[0][k - 1] - slopes[0][k + 1], slopes[1][k - 1] - slopes[1][k + 1]};
        vec2 term = times((part->u[1] - part->u[0]) / (4 * k), change);
        series[0][k] = term.x;
        series[1][k] = term.y;
        degree = norm(term) > cutter->rounding / 4 ? k : degree;
    }
    return degree;
}

// The polynomial through the part's ends. False if it needs a higher degree, but it is made anyway.
static bool fit(const cutter *cutter, const part *part, int most_degree, curve_piece *piece) {
    double series[2][CHEBYSHEV_NODES] = {{0}};
    int needed = fit_series(cutter, part, series);
    *piece = (curve_piece){.degree = needed < most_degree ? needed : most_degree,
                           .formula = cutter->curve->formula,
                           .middle = between(part, 0.5),
                           .half = 0.5 * (part->u[1] - part->u[0])};
    chebyshev_to_powers(series[0], piece->degree, series[0]);
    chebyshev_to_powers(series[1], piece->degree, series[1]);
    for (int k = 0; k <= piece->degree; k++) {
        piece->terms[k] = (vec2){series[0][k], series[1][k]};
    }
    vec2 first = sub(part->ends[0], piece_at(piece, -1).at);
    vec2 last = sub(part->ends[1], piece_at(piece, 1).at);
    piece->terms[0] = add_times(piece->terms[0], 0.5, add(first, last));
    if (norm(sub(last, first)) > 2 * cutter->rounding) {
        piece->terms[1] = add_times(piece->terms[1], 0.5, sub(last, first));
    }
    return needed <= most_degree;
}

static void invert_piece(const cutter *cutter, const wall *own, curve_piece *piece) {
    vec2 chord = sub(own->to, own->from);
    double values[CHEBYSHEV_NODES];
    for (int j = 0; j < CHEBYSHEV_NODES; j++) {
        double x = cutter->grid.nodes[j];
        double level = dot(chord, add_times(own->from, 0.5 * (1 + x), chord));
        values[j] = j % CHEBYSHEV_ORDER ? curve_rise(own, chord, level, -1, 1, x).s : x;
    }
    double series[CHEBYSHEV_NODES];
    chebyshev_interpolate(&cutter->grid, values, series);
    chebyshev_to_powers(series, INVERSE_DEGREE, piece->inverse);
}

static void measure_piece(const cutter *cutter, curve_piece *piece) {
    wall own = {.kind = WALL_CURVE, .piece = piece, .turn = {1, 0}, .side = 1};
    curve_find_ends(&own);
    piece->length = curve_integrate(&own, -1, 1).length + piece->overhangs[0] + piece->overhangs[1];
    wall chord = wall_between(own.from, own.to, 0);
    invert_piece(cutter, &own, piece);
    curve_point before = piece_at(piece, -1);
    piece->tangents[0] = unit(before.ds);
    for (int i = 1; i <= SAMPLES; i++) {
        curve_point point = piece_at(piece, 2.0 * i / SAMPLES - 1);
        double slope =
            fabs(curvature_of(point) - curvature_of(before)) / norm(sub(point.at, before.at)) *
            pow(greater(norm(point.ds), norm(before.ds)) / lesser(norm(point.ds), norm(before.ds)),
                4);
        piece->most_curvature_slope = greater(1.5 * slope, piece->most_curvature_slope);
        piece->most_curvature =
            greater(1.01 * greater(fabs(curvature_of(point)), fabs(curvature_of(before))),
                    piece->most_curvature);
        piece->height = greater(1.1 * wall_distance(&chord, point.at), piece->height);
        before = point;
    }
    piece->tangents[1] = unit(before.ds);
    for (int k = 0; k <= piece->degree; k++) {
        double size = norm(piece->terms[k]);
        for (int order = 0; order < 4; size *= k - order++) {
            piece->most[order] += size;
        }
    }
}

void join_pieces(curve_piece *before, curve_piece *after) {
    if (!before || !after) {
        return;
    }
    vec2 bend = unrotate(before->tangents[1], after->tangents[0]);
    double overlap = CURVE_OVERLAP * lesser(before->length, after->length);
    if (bend.x > 0 && fabs(bend.y) <= SMOOTH_SINE &&
        before->overhangs[1] + after->overhangs[0] == 0 &&
        norm(sub(piece_at(before, 1).at, piece_at(after, -1).at)) <= 1e-3 * overlap) {
        before->overlaps[1] = after->overlaps[0] = overlap;
    }
}

// A straight edge if there is no piece.
static bool add_edge(cutter *cutter, const part *part, const curve_piece *piece) {
    curve_piece *kept = piece ? malloc(sizeof *kept) : NULL;
    if ((piece && !kept) || !list_reserve(*cutter->list, 1)) {
        free(kept);
        return false;
    }
    if (kept) {
        *kept = *piece;
        measure_piece(cutter, kept);
        kept->next = cutter->store->pieces;
        cutter->store->pieces = kept;
        cutter->store->piece_count++;
        join_pieces(cutter->list->count ? cutter->list->items[cutter->list->count - 1].curve : NULL,
                    kept);
    }
    cutter->list->items[cutter->list->count++] =
        (vertex){.x.start = part->ends[0].x,
                 .y.start = part->ends[0].y,
                 .bulge = kept != NULL,
                 .curve = kept,
                 .is_cut = part->u[0] != cutter->curve->low};
    return true;
}

static double speed_of(curve_point point) {
    return norm(point.ds);
}

static double bend_of(curve_point point) {
    return fabs(curvature_of(point));
}

// Where sign * measure is least, between two shares of the part.
static double find_least(const cutter *cutter, const part *part, double (*measure)(curve_point),
                         double sign, double low, double high) {
    while (high - low > DBL_EPSILON) {
        double early = low + 0.45 * (high - low);
        double late = high - 0.45 * (high - low);
        if (sign * measure(source_at(cutter, between(part, early))) <
            sign * measure(source_at(cutter, between(part, late)))) {
            high = lesser(late, nextafter(high, low));
        } else {
            low = greater(early, nextafter(low, high));
        }
    }
    return between(part, low);
}

static void take_samples(const cutter *cutter, const part *part, curve_point *samples) {
    for (int i = 0; i <= SAMPLES; i++) {
        samples[i] = source_at(cutter, between(part, (double)i / SAMPLES));
    }
}

// A cusp, an inflection or an extreme of the curvature, in that order; NaN if there is none.
static double find_special_point(const cutter *cutter, const part *part, const curve_point *samples,
                                 double top_speed) {
    const double step = 1.0 / SAMPLES;
    for (int i = 1; i < SAMPLES; i++) {
        double speed = speed_of(samples[i]);
        if (speed < 2 * step * top_speed && speed <= speed_of(samples[i - 1]) &&
            speed < speed_of(samples[i + 1])) {
            return find_least(cutter, part, speed_of, 1, (i - 1) * step, (i + 1) * step);
        }
    }
    double length = norm(sub(part->ends[1], part->ends[0]));
    double faint = (FAINT_CURVATURE + cutter->rounding / (FAINT_CURVATURE * length)) / length;
    for (int i = 1, last = 0; i <= SAMPLES; i++) {
        if (bend_of(samples[i]) > faint && bend_of(samples[last]) > faint &&
            curvature_of(samples[i]) * curvature_of(samples[last]) < 0) {
            return find_least(cutter, part, bend_of, 1, last * step, i * step);
        }
        last = bend_of(samples[i]) > faint ? i : last;
    }
    for (int i = 1; i < SAMPLES; i++) {
        double rise = bend_of(samples[i]) - bend_of(samples[i - 1]);
        double fall = bend_of(samples[i]) - bend_of(samples[i + 1]);
        if (rise * fall >= 0 && fabs(rise + fall) > faint) {
            return find_least(cutter, part, bend_of, rise + fall > 0 ? -1 : 1, (i - 1) * step,
                              (i + 1) * step);
        }
    }
    return NAN;
}

// Draws an end back from where the curve comes to a halt. False if it is not straight from there.
static bool trim(const cutter *cutter, part *part, int end, double top_speed, double *overhang) {
    double least = CUSP_SPEED * top_speed;
    double halt = part->u[end];
    double u = halt;
    curve_point point = source_at(cutter, u);
    for (double share = CUSP_SPEED / 8; speed_of(point) < least && share < 0.5; share *= 1.5) {
        u = halt + share * (part->u[!end] - halt);
        point = source_at(cutter, u);
    }
    if (u == halt) {
        return true;
    }
    vec2 rest = unrotate(unit(point.ds), sub(part->ends[end], point.at));
    *overhang = fabs(rest.x);
    part->u[end] = u;
    part->ends[end] = point.at;
    return fabs(rest.y) <= 4 * cutter->rounding;
}

static bool cut(cutter *cutter, part whole, int depth) {
    curve_point samples[SAMPLES + 1];
    take_samples(cutter, &whole, samples);
    wall chord = wall_between(whole.ends[0], whole.ends[1], 0);
    double top_speed = 0;
    double height = 0;
    for (int i = 0; i <= SAMPLES; i++) {
        top_speed = greater(speed_of(samples[i]), top_speed);
        double off = wall_distance(&chord, samples[i].at);
        height =
            greater(off - wall_distance(&chord, samples[i < SAMPLES / 2 ? 0 : SAMPLES].at), height);
    }
    bool is_last = depth == MOST_DEPTH || height <= 2 * cutter->rounding;
    if (is_last && !cutter->curve->formula) {
        return add_edge(cutter, &whole, NULL);
    }
    part kept = whole;
    double overhangs[2] = {0, 0};
    bool is_gentle = trim(cutter, &kept, 0, top_speed, &overhangs[0]) &&
                     trim(cutter, &kept, 1, top_speed, &overhangs[1]);
    take_samples(cutter, &kept, samples);
    for (int i = 1; i <= SAMPLES; i++) {
        is_gentle &= dot(unit(samples[0].ds), unit(samples[i].ds)) >= LEAST_COSINE;
    }
    double u = find_special_point(cutter, &kept, samples, top_speed);
    curve_piece piece;
    if ((fit(cutter, &kept, USUAL_DEGREE, &piece) && is_gentle && isnan(u)) || is_last) {
        for (int end = 0; end < 2; end++) {
            piece.overhangs[end] = overhangs[end];
            piece.trimmed[end] = fabs((whole.u[end] - kept.u[end]) / piece.half);
        }
        return add_edge(cutter, &whole, &piece);
    }
    double share = (u - whole.u[0]) / (whole.u[1] - whole.u[0]);
    u = fabs(share - 0.5) < 0.5 - CUSP_SPEED ? u : between(&whole, 0.5);
    vec2 place = source_at(cutter, u).at;
    return cut(cutter, (part){{whole.u[0], u}, {whole.ends[0], place}}, depth + 1) &&
           cut(cutter, (part){{u, whole.u[1]}, {place, whole.ends[1]}}, depth + 1);
}

static void open_cutter(cutter *cutter, vertex_list *list, curve_store *store,
                        const smooth_curve *curve) {
    *cutter = (struct cutter){list, store, curve, .rounding = DBL_EPSILON * curve->size};
    chebyshev_grid_fill(&cutter->grid);
}

bool add_smooth_curve(vertex_list *list, curve_store *store, const smooth_curve *curve) {
    cutter cutter;
    open_cutter(&cutter, list, store, curve);
    return cut(&cutter, (part){{curve->low, curve->high}, {curve->from, curve->to}}, 0);
}

static vec2 mixed(vec2 a, double u, vec2 b) {
    return add_times(a, u, sub(b, a));
}

// De Casteljau's rule. The derivatives come from the sides alone, and are exact far from the
// origin.
static curve_point bezier_at(const void *context, double u) {
    const vec2 *p = context;
    vec2 sides[] = {sub(p[1], p[0]), sub(p[2], p[1]), sub(p[3], p[2])};
    vec2 first = mixed(sides[0], u, sides[1]);
    vec2 second = mixed(sides[1], u, sides[2]);
    vec2 slope = mixed(first, u, second);
    return (curve_point){add_times(p[0], u, add(sides[0], add(first, slope))), times(3, slope),
                         times(6, sub(second, first))};
}

bool add_bezier(vertex_list *list, curve_store *store, const vec2 controls[4]) {
    return add_smooth_curve(list, store,
                            &(smooth_curve){bezier_at, controls, 0, 1, controls[0], controls[3],
                                            .size = box_magnitude(box_of_points(controls, 4))});
}

static curve_point ellipse_at(const void *context, double u) {
    const elliptic_arc *arc = context;
    vec2 turn = {cos(arc->start + u * arc->sweep), sin(arc->start + u * arc->sweep)};
    vec2 arm = add_times(times(turn.x, arc->a), turn.y, arc->b);
    return (curve_point){add(arc->center, arm),
                         times(arc->sweep, add_times(times(turn.x, arc->b), -turn.y, arc->a)),
                         times(-arc->sweep * arc->sweep, arm)};
}

bool add_elliptic_arc(vertex_list *list, curve_store *store, vec2 from, vec2 to, elliptic_arc arc) {
    double size = norm(arc.center) + greater(norm(arc.a), norm(arc.b));
    return add_smooth_curve(list, store,
                            &(smooth_curve){ellipse_at, &arc, 0, 1, from, to, .size = size});
}

bool add_ellipse(vertex_list *list, curve_store *store, vec2 axes) {
    elliptic_arc arc = {.a = {axes.x, 0}, .b = {0, axes.y}, .sweep = M_PI / 2};
    smooth_curve curve = {ellipse_at, &arc, .size = greater(axes.x, axes.y)};
    cutter cutter;
    open_cutter(&cutter, list, store, &curve);
    for (int i = 0; i < 4; i++) {
        part quarter = {{0, 1}, {arc.a, arc.b}};
        curve_piece piece;
        fit(&cutter, &quarter, MOST_CURVE_DEGREE, &piece);
        piece.axes = axes;
        if (!add_edge(&cutter, &quarter, &piece)) {
            return false;
        }
        list->items[list->count - 1].is_cut = i > 0;
        arc = (elliptic_arc){.a = arc.b, .b = times(-1, arc.a), .sweep = arc.sweep};
    }
    join_pieces(list->items[list->count - 1].curve, list->items[list->count - 4].curve);
    return true;
}
