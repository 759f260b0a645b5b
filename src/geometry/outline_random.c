// A triangle is shaken, its edges are halved, and so on until it has enough vertices. A vertex
// moves only where it leaves no sharp or flat corner, no long edge and no narrow neck.
#include "base/error.h"
#include "geometry/approach.h"
#include "geometry/index.h"
#include "geometry/outline.h"

#include <stdlib.h>

// As shares of the mean edge length.
#define REACH 0.45
#define NECK 0.3
#define LONGEST_EDGE 1.7

#define SHARPEST_COSINE 0.8 // 37 degrees
#define FLATTEST_SINE 0.15  // 9 degrees

enum { TRIES = 6, MOST_ROUNDS = 24, FEW_VERTICES = 72 };

typedef struct shaker {
    vec2 *points;
    size_t count;
    double edge_length;
    const box_index *index;
    size_t moved;  // the vertex on trial
    wall sides[2]; // the edges that meet there
    double neck;   // the least distance from those to another edge
} shaker;

static vec2 point_near(const shaker *shaker, size_t vertex, int offset) {
    return shaker->points[(vertex + shaker->count + offset) % shaker->count];
}

// Whether the edge from a to b lies wholly beyond one side of a rectangle round another edge.
static bool is_clear_of(const wall *edge, double margin, vec2 a, vec2 b) {
    vec2 axis = edge->normal;
    bool is_clear = false;
    for (int i = 0; i < 4; i++, axis = left_of(axis)) {
        is_clear |= lesser(dot(axis, a), dot(axis, b)) >
                    greater(dot(axis, edge->from), dot(axis, edge->to)) + margin;
    }
    return is_clear;
}

static bool narrow_neck(void *context, int item) {
    shaker *shaker = context;
    size_t ahead = (item + shaker->count + 1 - shaker->moved) % shaker->count;
    if (ahead < 2) {
        return true;
    }
    vec2 from = shaker->points[item];
    vec2 to = point_near(shaker, item, 1);
    for (int i = 0; i < 2; i++) {
        const wall *side = &shaker->sides[i];
        if (!is_clear_of(side, 1.01 * shaker->neck, from, to)) {
            wall other = wall_between(from, to, 0);
            approach near = i == 0 && ahead == shaker->count - 1 ? neighbours_approach(&other, side)
                            : i == 1 && ahead == 2               ? neighbours_approach(side, &other)
                                                                 : walls_approach(&other, side);
            shaker->neck = lesser(shaker->neck, near.distance);
        }
    }
    return true;
}

// Each score, and `bend`, is 1 where all is well, and less by how far it falls short.
static double neck_score(shaker *shaker, size_t vertex) {
    double wanted = NECK * shaker->edge_length;
    shaker->moved = vertex;
    shaker->sides[0] = wall_between(point_near(shaker, vertex, -1), shaker->points[vertex], 0);
    shaker->sides[1] = wall_between(shaker->points[vertex], point_near(shaker, vertex, 1), 0);
    shaker->neck = wanted;
    box area = box_joined(wall_bounds(&shaker->sides[0]), wall_bounds(&shaker->sides[1]));
    index_overlap(shaker->index, box_padded(area, wanted), narrow_neck, shaker);
    return shaker->neck / wanted;
}

static double corner_score(const shaker *shaker, size_t vertex, double *bend) {
    double score = 1;
    *bend = 1;
    for (int i = -1; i <= 1; i++) {
        vec2 back = sub(point_near(shaker, vertex, i - 1), point_near(shaker, vertex, i));
        vec2 on = sub(point_near(shaker, vertex, i + 1), point_near(shaker, vertex, i));
        vec2 corner = unrotate(unit(back), unit(on));
        score = lesser(score, (1 - corner.x) / (1 - SHARPEST_COSINE));
        score = lesser(score, LONGEST_EDGE * shaker->edge_length / (i < 1 ? norm(on) : norm(back)));
        *bend = lesser(*bend, fabs(corner.y) / FLATTEST_SINE);
    }
    return score;
}

static void shake_vertex(shaker *shaker, size_t vertex, random_stream *stream) {
    vec2 home = shaker->points[vertex];
    double old_bend = 0;
    double old_corner = corner_score(shaker, vertex, &old_bend);
    double old_neck = neck_score(shaker, vertex);
    for (int i = 0; i < TRIES; i++) {
        double step = random_between(stream, 0.3, 1) * REACH * shaker->edge_length;
        shaker->points[vertex] = add_times(home, step, random_direction(stream));
        double bend = 0;
        if (corner_score(shaker, vertex, &bend) >= old_corner && bend >= old_bend &&
            neck_score(shaker, vertex) >= old_neck) {
            return;
        }
    }
    shaker->points[vertex] = home;
    // A flat corner would be dropped later, so it bends a little in any case.
    if (old_bend < 1e-6) {
        double step = 0.05 * old_neck * NECK * shaker->edge_length;
        shaker->points[vertex] = add_times(home, step, random_direction(stream));
    }
}

static bool shake(shaker *shaker, box *boxes, random_stream *stream) {
    double perimeter = 0;
    for (size_t i = 0; i < shaker->count; i++) {
        perimeter += norm(sub(point_near(shaker, i, 1), shaker->points[i]));
    }
    shaker->edge_length = perimeter / (double)shaker->count;
    for (size_t i = 0; i < shaker->count; i++) {
        box edge = box_with(box_about(shaker->points[i], 0), point_near(shaker, i, 1));
        boxes[i] = box_padded(edge, REACH * shaker->edge_length);
    }
    box_index *index = index_create(boxes, shaker->count);
    if (!index) {
        return false;
    }
    shaker->index = index;
    for (size_t i = 0; i < shaker->count; i++) {
        shake_vertex(shaker, i, stream);
    }
    index_destroy(index);
    return true;
}

// Halves evenly spread edges, working from the back so that no point is lost.
static void grow(shaker *shaker, size_t count) {
    size_t old = shaker->count;
    size_t extra = count - old;
    vec2 next = shaker->points[0];
    for (size_t i = old, end = count; i-- > 0;) {
        vec2 point = shaker->points[i];
        if ((i + 1) * extra / old > i * extra / old) {
            shaker->points[--end] = times(0.5, add(point, next));
        }
        shaker->points[--end] = point;
        next = point;
    }
    shaker->count = count;
}

static void fit_within(vec2 *points, size_t count, double radius) {
    vec2 mean = {0, 0};
    for (size_t i = 0; i < count; i++) {
        mean = add_times(mean, 1 / (double)count, points[i]);
    }
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        points[i] = sub(points[i], mean);
        farthest = greater(farthest, norm(points[i]));
    }
    for (size_t i = 0; i < count; i++) {
        points[i] = times(radius, times((1 - 0x1p-50) / farthest, points[i]));
    }
}

bool outline_random(random_stream *stream, size_t count, double radius, vec2 *points,
                    carom_error *error) {
    points[0] = random_direction(stream);
    for (int i = 1; i < 3; i++) {
        points[i] = rotate((vec2){-0.5, sqrt(0.75)}, points[i - 1]);
    }
    shaker shaker = {.points = points, .count = 3};
    box *boxes = calloc(count, sizeof *boxes);
    bool ok = boxes != NULL;
    while (ok) {
        size_t rounds = FEW_VERTICES / shaker.count + 1;
        for (size_t i = 0; ok && i < rounds && i < MOST_ROUNDS; i++) {
            ok = shake(&shaker, boxes, stream);
        }
        if (shaker.count == count) {
            break;
        }
        grow(&shaker, 2 * shaker.count < count ? 2 * shaker.count : count);
    }
    free(boxes);
    if (!ok) {
        return out_of_memory(error);
    }
    fit_within(points, count, radius);
    return true;
}
