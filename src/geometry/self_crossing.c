// The sweep of Shamos and Hoey. A line passes over the outline, keeping in order the strands that
// it cuts. The first two to cross are next to each other just before they do.
#include "geometry/self_crossing.h"

#include "base/random.h"
#include "geometry/layout.h"

#include <float.h>
#include <stdlib.h>

enum { LEVELS = 8, HEAD = 0 };

// A part of an edge that runs from left to right, and its place in a skip list.
typedef struct strand {
    vec2 left, right;
    vec2 center;
    double radius; // positive for the top of a circle, negative for the bottom, 0 if straight
    int edge, levels;
    int above[LEVELS], below[LEVELS]; // the list is a ring through HEAD
} strand;

typedef struct event {
    vec2 place;
    int strand;
    bool opens;
} event;

typedef struct sweeper {
    const shape *outline;
    const vec2 *points;
    double tolerance;
    strand *strands;
    event *events;
    int strand_count, event_count;
    random_stream stream;
    self_crossing *crossing;
} sweeper;

approach edges_approach(const shape *outline, const vec2 *points, size_t first, size_t second) {
    wall a = own_wall(outline, points, first, 0);
    wall b = own_wall(outline, points, second, 0);
    if (shape_next(outline, first) == second) {
        return neighbours_approach(&a, &b);
    }
    return shape_next(outline, second) == first ? neighbours_approach(&b, &a)
                                                : walls_approach(&a, &b);
}

// Settles most pairs of straight edges: one lies wholly above the other, or goes on from it.
static bool are_clear(const sweeper *sweeper, const strand *a, const strand *b) {
    if (a->radius != 0 || b->radius != 0) {
        return false;
    }
    const vec2 *points = sweeper->points;
    size_t after_a = shape_next(sweeper->outline, a->edge),
           after_b = shape_next(sweeper->outline, b->edge);
    if (after_a == (size_t)b->edge || after_b == (size_t)a->edge) {
        return dot(sub(points[after_a], points[a->edge]), sub(points[after_b], points[b->edge])) >
               0;
    }
    double gap = greater(lesser(a->left.y, a->right.y) - greater(b->left.y, b->right.y),
                         lesser(b->left.y, b->right.y) - greater(a->left.y, a->right.y));
    return gap > 2 * sweeper->tolerance;
}

static void test_pair(sweeper *sweeper, int first, int second) {
    const strand *a = &sweeper->strands[first];
    const strand *b = &sweeper->strands[second];
    if (first == HEAD || second == HEAD || a->edge == b->edge || sweeper->crossing->found ||
        are_clear(sweeper, a, b)) {
        return;
    }
    approach nearest = edges_approach(sweeper->outline, sweeper->points, a->edge, b->edge);
    double rounding = 16 * DBL_EPSILON * (fabs(a->radius) + fabs(b->radius));
    *sweeper->crossing =
        (self_crossing){nearest.distance <= sweeper->tolerance + rounding, nearest.place};
}

static void add_strand(sweeper *sweeper, const wall *wall, int edge, vec2 from, vec2 to) {
    if (from.x == to.x) {
        return;
    }
    bool rightward = from.x < to.x;
    int number = sweeper->strand_count++;
    strand *made = &sweeper->strands[number];
    *made = (strand){.left = rightward ? from : to, .right = rightward ? to : from, .edge = edge};
    if (wall->kind == WALL_ARC) {
        made->center = wall->center;
        made->radius = (rightward ? wall->side : -wall->side) * wall->radius;
    }
    uint64_t bits = random_bits(&sweeper->stream) | 1U << (2 * (LEVELS - 1));
    made->levels = 1 + __builtin_ctzll(bits) / 2;
    sweeper->events[sweeper->event_count++] = (event){made->left, number, true};
    sweeper->events[sweeper->event_count++] = (event){made->right, number, false};
}

// An arc turns back at the leftmost and the rightmost point of its circle.
static void add_edge(sweeper *sweeper, int edge) {
    // Seen at a slant, so that no edge that people draw is upright.
    placement slant = {{0, 0}, {0.8775825618903728, 0.479425538604203}, 1, 0};
    wall wall = placed_wall(sweeper->outline, sweeper->points, edge, &slant);
    vec2 from = wall.from;
    switch (wall.kind) {
    case WALL_EDGE:
    case WALL_LINE:
    case WALL_CURVE: // find_curve_crossing leaves none
        break;
    case WALL_ARC: {
        double reach = copysign(wall.radius, wall.side * (from.y - wall.center.y));
        for (int i = 0; i < 2; i++, reach = -reach) {
            vec2 tip = {wall.center.x + reach, wall.center.y};
            if (!wall_nearest(&wall, tip).at_end) {
                add_strand(sweeper, &wall, edge, from, tip);
                from = tip;
            }
        }
    }
    }
    add_strand(sweeper, &wall, edge, from, wall.to);
}

static double height_at(const strand *strand, double x) {
    if (strand->radius == 0) {
        vec2 chord = sub(strand->right, strand->left);
        return strand->left.y + chord.y * ((x - strand->left.x) / chord.x);
    }
    double aside = x - strand->center.x;
    double square = (strand->radius - aside) * (strand->radius + aside);
    return strand->center.y + copysign(sqrt(greater(square, 0)), strand->radius);
}

static bool starts_above(const strand *fresh, const strand *other) {
    if (same_point(fresh->left, other->left)) {
        double x = 0.5 * (fresh->left.x + lesser(fresh->right.x, other->right.x));
        return height_at(fresh, x) > height_at(other, x);
    }
    return fresh->left.y > height_at(other, fresh->left.x);
}

static void open_strand(sweeper *sweeper, int number) {
    strand *strands = sweeper->strands;
    strand *fresh = &strands[number];
    int below = HEAD;
    for (int level = LEVELS - 1; level >= 0; level--) {
        int above = strands[below].above[level];
        while (above != HEAD && starts_above(fresh, &strands[above])) {
            below = above;
            above = strands[below].above[level];
        }
        if (level < fresh->levels) {
            fresh->below[level] = below;
            fresh->above[level] = above;
            strands[below].above[level] = number;
            strands[above].below[level] = number;
        }
    }
    test_pair(sweeper, number, fresh->below[0]);
    test_pair(sweeper, number, fresh->above[0]);
}

static void close_strand(sweeper *sweeper, int number) {
    const strand *old = &sweeper->strands[number];
    for (int level = 0; level < old->levels; level++) {
        sweeper->strands[old->below[level]].above[level] = old->above[level];
        sweeper->strands[old->above[level]].below[level] = old->below[level];
    }
    test_pair(sweeper, old->below[0], old->above[0]);
}

static int by_sweep(const void *first, const void *second) {
    const event *a = first;
    const event *b = second;
    if (a->place.x != b->place.x) {
        return a->place.x < b->place.x ? -1 : 1;
    }
    return a->opens != b->opens ? a->opens - b->opens : a->strand - b->strand;
}

static void sweep_events(sweeper *sweeper) {
    const event *events = sweeper->events;
    for (int i = 0; i < sweeper->event_count && !sweeper->crossing->found; i++) {
        if (!events[i].opens) {
            close_strand(sweeper, events[i].strand);
            continue;
        }
        open_strand(sweeper, events[i].strand);
        // Two corners may touch tip to tip, with no line that cuts both.
        for (int j = i - 1; j >= 0 && !sweeper->crossing->found &&
                            events[i].place.x - events[j].place.x <= sweeper->tolerance;
             j--) {
            if (!events[j].opens) {
                test_pair(sweeper, events[i].strand, events[j].strand);
            }
        }
    }
}

bool find_self_crossing(const shape *outline, const vec2 *points, double tolerance,
                        self_crossing *crossing) {
    size_t most = 1;
    for (size_t edge = 0; edge < outline->vertex_count; edge++) {
        most += outline->vertices[edge].bulge == 0 ? 1 : 3;
        if (norm(sub(points[shape_next(outline, edge)], points[edge])) <= tolerance) {
            *crossing = (self_crossing){true, points[edge]};
            return true;
        }
    }
    *crossing = (self_crossing){0};
    sweeper sweeper = {.outline = outline,
                       .points = points,
                       .tolerance = tolerance,
                       .strands = calloc(most, sizeof(strand)),
                       .events = calloc(2 * most, sizeof(event)),
                       .strand_count = 1,
                       .crossing = crossing};
    bool ok = sweeper.strands && sweeper.events;
    if (ok) {
        for (size_t edge = 0; edge < outline->vertex_count; edge++) {
            add_edge(&sweeper, (int)edge);
        }
        qsort(sweeper.events, sweeper.event_count, sizeof(event), by_sweep);
        sweep_events(&sweeper);
    }
    free(sweeper.strands);
    free(sweeper.events);
    return ok;
}
