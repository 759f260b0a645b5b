#include "geometry/clearance.h"

#include "geometry/curve_formula.h"
#include "geometry/measures.h"
#include "geometry/self_crossing.h"

#include <stdlib.h>

// An arc may begin to cross its neighbour at their joint, where no distance gives warning. So its
// ends move at most this share of its chord between looks.
#define ARC_STEP 0.02

// A vertex that runs off to infinity, as 1 / (1 - t) does, would take endless steps that are sure.
// Once an edge is this many times its first length and grows far faster than steadily, a step is
// at least a share of the time in which it doubles.
#define RUNAWAY_LENGTH 30
#define RUNAWAY_GROWTH 10
#define RUNAWAY_STEP 0.01

enum { MOST_UNINDEXED = 12 };

typedef struct clearance_search {
    kinematics *kinematics;
    const shape *shape;
    const vec2 *first_points, *points, *rates;
    instant time;
    size_t edge; // the one whose neighbourhood is being searched
    clearance found;
    double least_step;
} clearance_search;

// Limits on the motion of one vertex as seen from another.
typedef struct motion_limits {
    double speed, top_speed, accel;
} motion_limits;

static motion_limits relative_motion(clearance_search *search, size_t a, size_t b) {
    const vertex *vertices = search->shape->vertices;
    envelope limits = vertices_envelope(search->kinematics, &vertices[a], &vertices[b],
                                        (outlook){search->time, false});
    search->found.safe = lesser(search->found.safe, limits.span);
    return (motion_limits){norm(sub(search->rates[a], search->rates[b])), limits.size[1],
                           limits.size[2]};
}

static motion_limits motion_with(motion_limits a, double weight, motion_limits b) {
    return (motion_limits){a.speed + weight * b.speed, a.top_speed + weight * b.top_speed,
                           a.accel + weight * b.accel};
}

static void allow(clearance_search *search, double distance, motion_limits limits) {
    if (limits.top_speed > 0) {
        double time = time_to_cover(distance, limits.speed, limits.top_speed, limits.accel);
        search->found.safe = lesser(search->found.safe, time);
    }
}

static void keep_open(clearance_search *search, approach now, double at_first, motion_limits limits,
                      collapse kind) {
    double least = LEAST_SHARE * at_first;
    if (now.distance > NEARLY * least) {
        allow(search, now.distance - least, limits);
    } else if (!search->found.collapse) {
        search->found.collapse = kind;
        search->found.place = now.place;
    }
}

// No point of an arc is farther from its chord than this many chords.
static double bulge_size(const shape *shape, size_t edge) {
    return fabs(shape->vertices[edge].bulge);
}

static void check_edge(clearance_search *search, size_t edge) {
    size_t next = shape_next(search->shape, edge);
    double length = norm(sub(search->points[next], search->points[edge]));
    motion_limits limits = relative_motion(search, edge, next);
    double first_length = norm(sub(search->first_points[next], search->first_points[edge]));
    keep_open(search, (approach){length, search->points[edge]}, first_length, limits,
              COLLAPSE_EDGE);
    if (length > RUNAWAY_LENGTH * first_length &&
        limits.speed * search->time.high > RUNAWAY_GROWTH * length) {
        search->least_step = RUNAWAY_STEP * length / limits.speed;
    }
    size_t before = shape_previous(search->shape, edge);
    if (bulge_size(search->shape, before) + bulge_size(search->shape, edge) +
            bulge_size(search->shape, next) >
        0) {
        allow(search, ARC_STEP * length, limits);
    }
}

static bool check_pair(void *context, int item) {
    clearance_search *search = context;
    const shape *shape = search->shape;
    size_t a = search->edge;
    size_t b = (size_t)item;
    if (b == a || (b < a && shape_edge_deforms(shape, b))) {
        return true;
    }
    size_t ends[2][2] = {{a, shape_next(shape, a)}, {b, shape_next(shape, b)}};
    motion_limits most = {0};
    for (int i = 0; i < 4; i++) {
        motion_limits one = relative_motion(search, ends[0][i / 2], ends[1][i % 2]);
        most =
            (motion_limits){greater(most.speed, one.speed), greater(most.top_speed, one.top_speed),
                            greater(most.accel, one.accel)};
    }
    for (int i = 0; i < 2; i++) {
        if (bulge_size(shape, ends[i][0]) > 0) {
            most = motion_with(most, bulge_size(shape, ends[i][0]),
                               relative_motion(search, ends[i][0], ends[i][1]));
        }
    }
    keep_open(search, edges_approach(shape, search->points, a, b),
              edges_approach(shape, search->first_points, a, b).distance, most, COLLAPSE_CROSSING);
    return true;
}

// Limits the step so that no edge leaves a box a little larger than itself, and indexes those.
static box_index *index_edges(clearance_search *search, box *boxes) {
    const shape *shape = search->shape;
    double pad = 0;
    for (size_t edge = 0; edge < shape->vertex_count; edge++) {
        wall wall = own_wall(shape, search->points, edge, 0);
        boxes[edge] = wall_bounds(&wall);
        pad += wall_length(&wall) / (double)shape->vertex_count;
    }
    for (size_t edge = 0; edge < shape->vertex_count; edge++) {
        boxes[edge] = box_padded(boxes[edge], pad * (1 + bulge_size(shape, edge)));
        allow(search, 0.5 * pad, relative_motion(search, edge, 0));
    }
    return index_create(boxes, shape->vertex_count);
}

// Without memory for an index, every pair is tried.
static void check_pairs(clearance_search *search) {
    const shape *shape = search->shape;
    size_t count = shape->vertex_count;
    box *boxes = count > MOST_UNINDEXED ? malloc(count * sizeof *boxes) : NULL;
    box_index *index = boxes ? index_edges(search, boxes) : NULL;
    for (search->edge = 0; search->edge < count; search->edge++) {
        if (!shape_edge_deforms(shape, search->edge)) {
            continue;
        }
        if (index) {
            index_overlap(index, boxes[search->edge], check_pair, search);
        }
        for (size_t other = 0; !index && other < count; other++) {
            check_pair(search, (int)other);
        }
    }
    index_destroy(index);
    free(boxes);
}

// A curve cannot cross itself while it goes one way round its origin, so that S = c x c_u keeps its
// sign. Its area is half the integral of S. Gives a time for which S stays above `least`, or 0.
static double time_star_shaped(const curve_formula *formula, const curve_limits *limits,
                               double time, double least) {
    const double(*most)[4] = limits->size;
    int count = formula->has_kinks ? 0 : 8 * formula->cells;
    curve_piece whole = {.formula = formula, .middle = 0.5, .half = 0.5};
    double range = fabs(formula->to - formula->from);
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < count; i++) {
        curve_point point = formula_point(&whole, (2 * i + 1.0) / count - 1, time);
        low = lesser(2 * cross(point.at, point.ds), low);
        high = greater(2 * cross(point.at, point.ds), high);
    }
    double margin =
        (greater(low, -high) - least) / range - 0.5 * range / count * most[0][0] * most[2][0];
    return count > 0 && margin > 0 ? margin / (most[0][1] * most[1][0] + most[0][0] * most[1][1])
                                   : 0;
}

// Any other is looked at whenever it may have moved by a share of its size, and before it can have
// lost its area. Without memory for that, a look finds no crossing.
static clearance closed_curve_clearance(kinematics *kinematics, int number, double time) {
    const shape *shape = &kinematics->world->plan.shapes[number];
    const vec2 *points = kinematics->world->layouts[number].points;
    const curve_window *window = kinematics_window(kinematics, number, time);
    clearance found = {.safe = window->to - time};
    if (shape->kind != SHAPE_OUTLINE) {
        return found;
    }
    double side = box_longer_side(box_of_points(points, shape->vertex_count));
    double starred = time_star_shaped(shape->formula, &window->limits, time, 1e-3 * side * side);
    if (starred * window->limits.size[0][1] > CURVE_STEP * side) {
        return (clearance){.safe = lesser(starred, found.safe)};
    }
    shape_measures now = measure_ring(shape, points, time);
    double first_area = measure_ring(shape, points, 0).area;
    double spare = fabs(first_area) * (now.area / first_area - LEAST_SHARE);
    self_crossing crossing = {0};
    find_curve_crossing(shape, points, time, CURVE_STRAY * now.perimeter / M_PI, &crossing);
    if (crossing.found || !(spare > (NEARLY - 1) * LEAST_SHARE * fabs(first_area))) {
        return (clearance){COLLAPSE_CROSSING, crossing.found ? crossing.place : now.centroid, 0};
    }
    double move = lesser(CURVE_STEP * now.perimeter, spare / now.perimeter);
    found.safe = lesser(move / window->limits.size[0][1], found.safe);
    return found;
}

clearance outline_clearance(kinematics *kinematics, int number, double time) {
    const shape *shape = &kinematics->world->plan.shapes[number];
    if (shape->formula) {
        return closed_curve_clearance(kinematics, number, time);
    }
    clearance_search search = {.kinematics = kinematics,
                               .shape = shape,
                               .first_points = kinematics->world->layouts[number].points,
                               .points = kinematics->points,
                               .rates = kinematics->later,
                               .time = instant_at(time),
                               .found = {.safe = INFINITY}};
    for (size_t i = 0; i < shape->vertex_count; i++) {
        plane_jet point = vertex_jet(kinematics, &shape->vertices[i], search.time, 0);
        kinematics->points[i] = point.value;
        kinematics->later[i] = point.rate;
    }
    for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
        if (shape_edge_deforms(shape, edge)) {
            check_edge(&search, edge);
        }
    }
    if (shape->kind == SHAPE_OUTLINE && shape->vertex_count > 2) {
        check_pairs(&search);
    }
    search.found.safe = greater(search.found.safe, search.least_step);
    return search.found;
}
