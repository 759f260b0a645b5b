// Smooth curves. Each is cut into pieces that turn by at most a right angle, and in which the
// curvature keeps its sign and only rises or only falls. No circle touches such a piece twice, so a
// disc in a tight bend rests on two walls. Along a piece, s runs from -1 to 1.
#ifndef GEOMETRY_CURVE_H
#define GEOMETRY_CURVE_H

#include "geometry/wall.h"

enum { MOST_CURVE_DEGREE = 17 };

#define CURVE_ROOT_STEP 1e-9 // of a piece: after so short a step, Newton's method is at the root
#define FAINT_CURVATURE 1e-7 // radians over a piece: a smaller bend, or change of bend, is none
#define CUSP_SPEED 1e-5      // of the greatest |dc/du| nearby: a curve that is slower has halted
#define LEAST_STRETCH 1e-3   // a disc that fits a hollow more snugly is bounded as if by this share
#define CURVE_STRAY 1e-6     // of an outline's size: curves are checked for crossings this finely

// size[i][j] bounds the derivative of a curve i times along it and j times by t.
typedef struct curve_limits {
    double size[4][4];
} curve_limits;

struct curve_piece {
    int degree;
    vec2 terms[MOST_CURVE_DEGREE + 1]; // at t = 0 it is the sum of terms[k] s^k, to rounding
    vec2 tangents[2];                  // at its ends
    // A cusp has no tangent, so a piece stops short of one, and goes on straight for this far.
    double overhangs[2];
    double length, height; // the second bounds its distance from its chord
    double most[4];        // bounds on its place and its derivatives by s
    double most_curvature_slope;
    vec2 axes; // the semi-axes, if it is a quarter of a whole ellipse about the origin; else zero
    // Where it changes with t: the formula, at the share middle + half s of its range.
    const struct curve_formula *formula;
    double middle, half;
    curve_piece *next; // in its store
};

// A place on a curve, and its derivatives by s.
typedef struct curve_point {
    vec2 at, ds, dss;
} curve_point;

// Their derivatives by t.
typedef struct curve_motion {
    vec2 dt, dst, dtt, dstt;
} curve_motion;

// Positive where the curve bulges toward its left.
static inline double curvature_of(curve_point point) {
    double speed = norm(point.ds);
    return cross(point.dss, point.ds) / (speed * speed * speed);
}

// Horner's rule.
static inline curve_point piece_at(const curve_piece *piece, double s) {
    curve_point sum = {.at = piece->terms[piece->degree]};
    for (int k = piece->degree - 1; k >= 0; k--) {
        sum.dss = add_times(sum.ds, s, sum.dss);
        sum.ds = add_times(sum.at, s, sum.ds);
        sum.at = add_times(piece->terms[k], s, sum.at);
    }
    return (curve_point){sum.at, sum.ds, times(2, sum.dss)};
}

// The rest ask a WALL_CURVE at its own time, in its body's coordinates. Its s runs from `from` to
// `to`, and its ends are numbered 0 and 1.

vec2 curve_place(const wall *wall, double s);
curve_point curve_at(const wall *wall, double s);
curve_motion curve_motion_at(const wall *wall, double s);

static inline bool curve_deforms(const wall *wall) {
    return wall->piece->formula != NULL;
}

static inline double curve_overhang(const wall *wall, int end) {
    return norm(wall->turn) * wall->piece->overhangs[wall->side > 0 ? end : !end] + wall->skin;
}

// Sets `from` and `to` from the curve itself.
void curve_find_ends(wall *wall);

// Where a wall's normal passes through a point. Beyond an end, the wall goes on as the circle that
// fits it there.
typedef struct curve_foot {
    double s;
    curve_point point;
    vec2 normal;
    double distance; // negative behind the wall
    double curvature;
    double stretch; // 1 + curvature distance: the point moves this much faster than its foot
    double excess;  // as wall_excess gives it
} curve_foot;

curve_foot curve_foot_of(const wall *wall, vec2 p);

// Between `low` and `high`, and starting from `guess`: where dot(direction, place) rises through
// `level`, or where it is least. They give the nearer end if there is no such place.
typedef struct curve_root {
    double s;
    curve_point point; // taken so near to s that its tangent line is exact there
} curve_root;

curve_root curve_rise(const wall *wall, vec2 direction, double level, double low, double high,
                      double guess);
curve_root curve_lowest(const wall *wall, vec2 direction);

// Between two values of s, the integrals of |c'|, of c x c' / 2 and of c (c x c') / 3: the length,
// and the area swept out from the origin with its moment.
typedef struct curve_integrals {
    double length, area;
    vec2 moment;
} curve_integrals;

curve_integrals curve_integrate(const wall *wall, double low, double high);

#endif
