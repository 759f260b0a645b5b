// The inside of a stage.
#ifndef GEOMETRY_KINEMATICS_PARTS_H
#define GEOMETRY_KINEMATICS_PARTS_H

#include "base/inlining.h"
#include "geometry/fitter.h"
#include "geometry/layout.h"
#include "geometry/kinematics.h"

enum { ANCHORS = 32, KEPT_BOUNDS = 8 };

// An angle of a whole number of quarter radians, from which near ones are reached cheaply.
typedef struct anchor {
    double angle;
    vec2 turn;
} anchor;

typedef struct plane_jet {
    vec2 value, rate, accel;
} plane_jet;

// A search asks for the same bounds several times over.
typedef struct kept_bounds {
    int body; // STILL_BODY for none
    instant start;
    pose_bounds bounds;
} kept_bounds;

struct stage {
    const world *world;
    fitter *fitter;
    anchor anchors[ANCHORS];
    kept_bounds kept[KEPT_BOUNDS];
    vec2 *points, *later;    // room for the vertices of the largest shape that deforms
    double *depths, *values; // room for the largest formula that a disc must follow
    bool *takes_second;
    struct lookout *lookout;
};

static ALWAYS_INLINE jet course_jet(stage *stage, course course, instant start, double ahead) {
    jet sum = {(course.start + course.rate * start.high) + course.rate * (start.low + ahead),
               course.rate, 0};
    if (course.function) {
        jet part = fitter_read(stage->fitter, course.function, start, ahead);
        return (jet){sum.value + part.value, sum.rate + part.rate, part.accel};
    }
    return sum;
}

static ALWAYS_INLINE plane_jet plane_jet_of(jet x, jet y) {
    return (plane_jet){{x.value, y.value}, {x.rate, y.rate}, {x.accel, y.accel}};
}

// In the shape's own coordinates.
static ALWAYS_INLINE plane_jet vertex_jet(stage *stage, const vertex *vertex, instant start,
                                          double ahead) {
    return plane_jet_of(course_jet(stage, vertex->x, start, ahead),
                        course_jet(stage, vertex->y, start, ahead));
}

// Fills stage->points with a shape's vertices.
void stage_fill_points(stage *stage, const shape *shape, double time);

// What stage_lifetime has seen so far. NULL if memory ran out.
struct lookout *lookout_create(const world *world);
void lookout_destroy(struct lookout *lookout);

#endif
