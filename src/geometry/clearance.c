#include "geometry/clearance.h"

#include "geometry/self_crossing.h"

#include <stdlib.h>

// An arc may begin to cross its neighbour at their joint, where no distance gives warning. So its
// ends move at most this share of its chord between looks.
#define ARC_STEP 0.02

// A vertex that runs off to infinity, as 1 / (1 - t) does, would take endless steps that are sure.
// Once an edge is this many times its first length and grows far faster than steadily, a step is
// at least a share of the time in which it doubles.
#define RUNAWAY_LENGTH 30
#define RUNAWAY_PACE 10
#define RUNAWAY_STEP 0.01

enum { MOST_UNINDEXED = 12 };

typedef struct survey {
    kinematics *kinematics;
    const shape *shape;
    const vec2 *first_points, *points, *rates;
    instant time;
    size_t edge; // the one whose neighbourhood is being searched
    clearance found;
    double least_step;
} survey;

// Limits on the motion of one vertex as seen from another.
typedef struct haste {
    double speed, top_speed, accel;
} haste;

static haste haste_between(survey *survey, size_t a, size_t b) {
    const vertex *vertices = survey->shape->vertices;
    envelope limits =
        vertices_envelope(survey->kinematics, &vertices[a], &vertices[b], survey->time);
    survey->found.safe = lesser(survey->found.safe, limits.span);
    return (haste){norm(sub(survey->rates[a], survey->rates[b])), limits.size[1], limits.size[2]};
}

static haste haste_with(haste a, double weight, haste b) {
    return (haste){a.speed + weight * b.speed, a.top_speed + weight * b.top_speed,
                   a.accel + weight * b.accel};
}

static void allow(survey *survey, double distance, haste haste) {
    if (haste.top_speed > 0) {
        double time = time_to_cover(distance, haste.speed, haste.top_speed, haste.accel);
        survey->found.safe = lesser(survey->found.safe, time);
    }
}

static void keep_open(survey *survey, approach now, double at_first, haste haste, collapse kind) {
    double least = LEAST_SHARE * at_first;
    if (now.distance > NEARLY * least) {
        allow(survey, now.distance - least, haste);
    } else if (!survey->found.collapse) {
        survey->found.collapse = kind;
        survey->found.place = now.place;
    }
}

// No point of an arc is farther from its chord than this many chords.
static double swell_of(const shape *shape, size_t edge) {
    return fabs(shape->vertices[edge].bulge);
}

static void survey_edge(survey *survey, size_t edge) {
    size_t next = shape_next(survey->shape, edge);
    double length = norm(sub(survey->points[next], survey->points[edge]));
    haste haste = haste_between(survey, edge, next);
    double first_length = norm(sub(survey->first_points[next], survey->first_points[edge]));
    keep_open(survey, (approach){length, survey->points[edge]}, first_length, haste, COLLAPSE_EDGE);
    if (length > RUNAWAY_LENGTH * first_length &&
        haste.speed * survey->time.high > RUNAWAY_PACE * length) {
        survey->least_step = RUNAWAY_STEP * length / haste.speed;
    }
    size_t before = (edge ? edge : survey->shape->vertex_count) - 1;
    if (swell_of(survey->shape, before) + swell_of(survey->shape, edge) +
            swell_of(survey->shape, next) >
        0) {
        allow(survey, ARC_STEP * length, haste);
    }
}

static bool survey_pair(void *context, int item) {
    survey *survey = context;
    const shape *shape = survey->shape;
    size_t a = survey->edge;
    size_t b = (size_t)item;
    if (b == a || (b < a && shape_edge_deforms(shape, b))) {
        return true;
    }
    size_t ends[2][2] = {{a, shape_next(shape, a)}, {b, shape_next(shape, b)}};
    haste most = {0};
    for (int i = 0; i < 4; i++) {
        haste one = haste_between(survey, ends[0][i / 2], ends[1][i % 2]);
        most = (haste){greater(most.speed, one.speed), greater(most.top_speed, one.top_speed),
                       greater(most.accel, one.accel)};
    }
    for (int i = 0; i < 2; i++) {
        if (swell_of(shape, ends[i][0]) > 0) {
            most = haste_with(most, swell_of(shape, ends[i][0]),
                              haste_between(survey, ends[i][0], ends[i][1]));
        }
    }
    keep_open(survey, edges_approach(shape, survey->points, a, b),
              edges_approach(shape, survey->first_points, a, b).distance, most, COLLAPSE_CROSSING);
    return true;
}

// Limits the step so that no edge leaves a box a little larger than itself, and indexes those.
static box_index *index_edges(survey *survey, box *boxes) {
    const shape *shape = survey->shape;
    placement own = unmoved();
    double pad = 0;
    for (size_t edge = 0; edge < shape->vertex_count; edge++) {
        wall wall = placed_wall(shape, survey->points, edge, &own);
        boxes[edge] = wall_bounds(&wall);
        pad += wall_length(&wall) / (double)shape->vertex_count;
    }
    for (size_t edge = 0; edge < shape->vertex_count; edge++) {
        boxes[edge] = box_padded(boxes[edge], pad * (1 + swell_of(shape, edge)));
        allow(survey, 0.5 * pad, haste_between(survey, edge, 0));
    }
    return index_create(boxes, shape->vertex_count);
}

// Without memory for an index, every pair is tried.
static void survey_pairs(survey *survey) {
    const shape *shape = survey->shape;
    size_t count = shape->vertex_count;
    box *boxes = count > MOST_UNINDEXED ? malloc(count * sizeof *boxes) : NULL;
    box_index *index = boxes ? index_edges(survey, boxes) : NULL;
    for (survey->edge = 0; survey->edge < count; survey->edge++) {
        if (!shape_edge_deforms(shape, survey->edge)) {
            continue;
        }
        if (index) {
            index_overlap(index, boxes[survey->edge], survey_pair, survey);
        }
        for (size_t other = 0; !index && other < count; other++) {
            survey_pair(survey, (int)other);
        }
    }
    index_destroy(index);
    free(boxes);
}

clearance outline_clearance(kinematics *kinematics, int number, double time) {
    const shape *shape = &kinematics->world->plan.shapes[number];
    survey survey = {.kinematics = kinematics,
                     .shape = shape,
                     .first_points = kinematics->world->layouts[number].points,
                     .points = kinematics->points,
                     .rates = kinematics->later,
                     .time = instant_at(time),
                     .found = {.safe = INFINITY}};
    for (size_t i = 0; i < shape->vertex_count; i++) {
        plane_jet point = vertex_jet(kinematics, &shape->vertices[i], survey.time, 0);
        kinematics->points[i] = point.value;
        kinematics->later[i] = point.rate;
    }
    for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
        if (shape_edge_deforms(shape, edge)) {
            survey_edge(&survey, edge);
        }
    }
    if (shape->kind == SHAPE_OUTLINE && shape->vertex_count > 2) {
        survey_pairs(&survey);
    }
    survey.found.safe = greater(survey.found.safe, survey.least_step);
    return survey.found;
}
