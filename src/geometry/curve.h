// Smooth curves. Each is cut into pieces that turn by at most a right angle, and in which the
// curvature keeps its sign and only rises or only falls. No circle touches such a piece twice, so a
// disc in a tight bend rests on two walls. Along a piece, s runs from -1 to 1.
#ifndef GEOMETRY_CURVE_H
#define GEOMETRY_CURVE_H

#include "geometry/wall.h"

enum { MOST_CURVE_DEGREE = 17, INVERSE_DEGREE = 11 };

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
    // Where it runs smoothly into the next, it also acts for this far, so that they need no joint.
    double overlaps[2];
    double inverse[INVERSE_DEGREE +
                   1];     // s is about this polynomial of the place along its chord, from -1 to 1
    double length, height; // the second bounds its distance from its chord
    double most[4];        // bounds on its place and its derivatives by s
    double most_curvature, most_curvature_slope;
    vec2 axes; // the semi-axes, if it is a quarter of a whole ellipse about the origin; else zero
    // Where it changes with t: the formula, at the share middle + half s of its range.
    const struct curve_formula *formula;
    double middle, half;
    double trimmed[2]; // how far s would go on beyond each end, to a cusp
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

typedef double plane_pair __attribute__((vector_size(16))); // x and y side by side

// Horner's rule in s^2, for the even and the odd terms at once, which halves the wait.
static ALWAYS_INLINE curve_point piece_at(const curve_piece *piece, double s) {
    plane_pair sums[2][3] = {{{0}}}; // each with its derivative by s^2, and half of the next
    double square = s * s;
    for (int k = piece->degree & ~1; k >= 0; k -= 2) {
#pragma GCC unroll 2
        for (int odd = 0; odd < 2; odd++) {
            plane_pair *sum = sums[odd];
            sum[2] = sum[1] + square * sum[2];
            sum[1] = sum[0] + square * sum[1];
            sum[0] =
                (plane_pair){piece->terms[k + odd].x, piece->terms[k + odd].y} + square * sum[0];
        }
    }
    plane_pair slope = sums[0][1] + s * sums[1][1];
    plane_pair at = sums[0][0] + s * sums[1][0];
    plane_pair ds = sums[1][0] + 2 * s * slope;
    plane_pair dss = (2 * slope + 4 * s * sums[1][1]) + 8 * square * (sums[0][2] + s * sums[1][2]);
    return (curve_point){{at[0], at[1]}, {ds[0], ds[1]}, {dss[0], dss[1]}};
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

static inline bool curve_has_cusp(const wall *wall) {
    return wall->piece->overhangs[0] + wall->piece->overhangs[1] > 0;
}

static inline double curve_overlap(const wall *wall, int end) {
    return norm(wall->turn) * wall->piece->overlaps[wall->side > 0 ? end : !end];
}

// About the s that lies across from a share of the way along its chord.
static inline double curve_guess(const wall *wall, double share) {
    const double *c = wall->piece->inverse;
    double x = wall->side * (2 * share - 1);
    double square = x * x;
    double sums[2] = {0, 0};
#pragma GCC unroll 3
    for (int k = INVERSE_DEGREE - 3; k >= 0; k -= 4) {
        sums[0] = (c[k] + x * c[k + 1]) + square * square * sums[0];
        sums[1] = (c[k + 2] + x * c[k + 3]) + square * square * sums[1];
    }
    return wall->side * (sums[0] + square * sums[1]);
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

// The s within a piece that deforms at which it is most hollow, or NAN if that is at an end.
double curve_tightest(const wall *wall);

// Finds its normal and distance in less time, if the curve is still and p is all but on it.
bool curve_foot_nearby(const wall *wall, vec2 p, vec2 *normal, double *distance);

// Between `low` and `high`, and starting from `guess`: where dot(direction, place) rises through
// `level`, or where it is least. They give the nearer end if there is no such place.
typedef struct curve_root {
    double s;
    curve_point point; // its place and tangent are exact, and its second derivative nearly so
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
