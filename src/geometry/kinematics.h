// A world in motion, for one thread: where each body is at a time, and how fast that can change.
// Functions of time are fitted with Chebyshev pieces as needed, in bounded memory. The pieces
// depend only on the world, never on the order of the calls.
#ifndef GEOMETRY_KINEMATICS_H
#define GEOMETRY_KINEMATICS_H

#include "base/instant.h"
#include "geometry/world.h"

typedef struct kinematics kinematics;

// A point p of the body stands at center + scale rotate(turn, p).
typedef struct pose {
    vec2 center, center_rate, center_accel;
    vec2 turn;
    double spin, spin_accel;
    double scale, scale_rate, scale_accel;
    double time; // for a curve that deforms
} pose;

// For a time `span` from the start the pose is smooth, the scale stays between half and twice its
// value, and element i bounds the size of derivative i + 1. The center's take in any deformation.
typedef struct pose_bounds {
    double span; // positive; INFINITY for steady drift and spin
    double center[3], angle[3], scale[3];
} pose_bounds;

kinematics *kinematics_create(const world *world, carom_error *error);
void kinematics_destroy(kinematics *kinematics);

// The pose at start + ahead, on the smooth stretch that begins at `start`, so that a kink at the
// end of the span is seen from before it. Where a function jumps or is not finite, the pose and
// the bounds stay finite, and kinematics_lifetime reports it.
pose kinematics_pose(kinematics *kinematics, int body, instant start, double ahead);
pose_bounds kinematics_bounds(kinematics *kinematics, int body, instant start);

// The span of these goes on past the smooth joints of a periodic function's pieces, so it is no
// limit for `ahead`.
pose_bounds kinematics_lasting_bounds(kinematics *kinematics, int body, instant start);

// The pose at a time, kept because a ball's search, forces and bounce all ask for it. It lasts
// until the next call.
const pose *kinematics_pose_at(kinematics *kinematics, int body, instant time);

// What a formula adds to the steady part of a shape's angle, and its rate, as x and y.
vec2 kinematics_rocking(kinematics *kinematics, int function, instant start, double ahead);

// Of a body's curve that changes with t, for the span of its bounds. It lasts until the next call.
const struct curve_limits *kinematics_deformation(kinematics *kinematics, int body, instant start);

// Up to `span` from the start, at a time s some bodies' finite walls are within spread s of a box.
typedef struct extent {
    box bounds;
    double spread, span;
} extent;

extent kinematics_extent(kinematics *kinematics, int first_body, int body_count, instant start);

// The depth formula of a region that deforms, as depth_formula_build gives it at that time.
int kinematics_depth_formula(kinematics *kinematics, const region *region, instant time,
                             term *terms);

// The first time up to `to` at which a run must end, with the cause in `ending`, or INFINITY. The
// causes are an outline that crosses itself or a shape that shrinks to a millionth
// (CAROM_CUT_SHORT), and a function that jumps or is not finite (CAROM_BAD_INPUT). The kinematics
// goes on from where it last looked, and the time found does not depend on the earlier calls.
double kinematics_lifetime(kinematics *kinematics, double to, carom_error *ending);

// When a function first jumps or is not finite, as far as a bounded number of pieces up to `to`
// shows; else INFINITY.
double kinematics_first_fault(kinematics *kinematics, double to);

// The innermost shape of glass that holds the point; -1 if there is none.
int kinematics_glass_at(kinematics *kinematics, vec2 point);

// The shape whose solid side holds the point, or comes within `radius` of it by more than
// rounding; -1 if there is none. A ball that just touches a wall is free.
int kinematics_blocker(kinematics *kinematics, double time, vec2 point, double radius,
                       bool mirrors_only);

// Whether no wall acts on a ball at t = 0. A soft jutting corner does so before the rim touches it.
bool kinematics_is_free(kinematics *kinematics, vec2 point, double radius);

// A vertex of the first copy of a shape, and the shape's own pose, for drawing.
vec2 kinematics_vertex(kinematics *kinematics, int shape, size_t vertex, double time);
pose kinematics_shape_pose(kinematics *kinematics, int shape, double time);

// Of one copy of a circle or an outline.
double kinematics_area(kinematics *kinematics, int shape, double time);

// (cos - 1, sin) by Taylor's series, to rounding error for an angle of up to SMALL_TURN.
#define SMALL_TURN 0.125
static inline vec2 small_turn(double angle) {
    double square = angle * angle;
    double fourth = square * square;
    double sine = angle + angle * square *
                              ((square * (1.0 / 120) - 1.0 / 6) +
                               fourth * (square * (1.0 / 362880) - 1.0 / 5040));
    double versine =
        square * ((0.5 - square * (1.0 / 24)) +
                  fourth * ((1.0 / 720 - square * (1.0 / 40320)) + fourth * (1.0 / 3628800)));
    return (vec2){-versine, sine};
}

static inline vec2 pose_to_world(const pose *pose, vec2 p) {
    return add_times(pose->center, pose->scale, rotate(pose->turn, p));
}

static inline vec2 pose_to_body(const pose *pose, vec2 x) {
    return times(1 / pose->scale, unrotate(pose->turn, sub(x, pose->center)));
}

// The velocity of the body's point that stands at x.
static inline vec2 pose_velocity_at(const pose *pose, vec2 x) {
    vec2 arm = sub(x, pose->center);
    return add_times(add_times(pose->center_rate, pose->spin, left_of(arm)),
                     pose->scale_rate / pose->scale, arm);
}

#endif
