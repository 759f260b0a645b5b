// The inside of a kinematics.
#ifndef GEOMETRY_KINEMATICS_PARTS_H
#define GEOMETRY_KINEMATICS_PARTS_H

#include "base/inlining.h"
#include "formula/fitter.h"
#include "geometry/curve_formula.h"
#include "geometry/kinematics.h"
#include "geometry/layout.h"

enum { ANCHORS = 32, KEPT_BOUNDS = 8 };

// A whole number of the ANCHORS equal parts of a turn, from which near angles are reached cheaply.
typedef struct anchor {
    double parts; // NAN until it is first used
    double high, low;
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

typedef struct kept_pose {
    int body; // -1 for none
    instant time;
    pose pose;
} kept_pose;

struct kinematics {
    const world *world;
    fitter *fitter;
    anchor anchors[ANCHORS];
    kept_bounds kept[KEPT_BOUNDS];
    kept_pose last;
    vec2 *points, *later;    // room for the vertices of the largest shape that deforms
    double *depths, *values; // room for the largest formula that a disc must follow
    bool *takes_second;
    struct lifetime *lifetime;
    curve_window *windows;  // by shape, the last one used
    interval *curve_bounds; // room for the longest formula of a curve
};

static ALWAYS_INLINE jet function_jet(kinematics *kinematics, function_of_time function,
                                      instant start, double ahead) {
    jet sum = {(function.start + function.rate * start.high) + function.rate * (start.low + ahead),
               function.rate, 0};
    if (function.function) {
        jet part = fitter_read(kinematics->fitter, function.function, start, ahead);
        return (jet){sum.value + part.value, sum.rate + part.rate, part.accel};
    }
    return sum;
}

static ALWAYS_INLINE plane_jet plane_jet_of(jet x, jet y) {
    return (plane_jet){{x.value, y.value}, {x.rate, y.rate}, {x.accel, y.accel}};
}

// In the shape's own coordinates.
static ALWAYS_INLINE plane_jet vertex_jet(kinematics *kinematics, const vertex *vertex,
                                          instant start, double ahead) {
    return plane_jet_of(function_jet(kinematics, vertex->x, start, ahead),
                        function_jet(kinematics, vertex->y, start, ahead));
}

// That of a shape whose curve changes with t.
const curve_window *kinematics_window(kinematics *kinematics, int shape, double time);

// Fills kinematics->points with a shape's vertices.
void kinematics_fill_points(kinematics *kinematics, const shape *shape, double time);

// What kinematics_lifetime has seen so far, to be freed with free(). NULL if memory ran out.
struct lifetime *lifetime_create(const world *world, const fitter *fitter);

#endif
