// One-sided walls, straight or curved, in the coordinates of the body that carries them.
// Solvers ask here and in gap.h. Every switch over the kinds is exhaustive, with no default, so the
// compiler lists the places that a new kind must answer.
#ifndef GEOMETRY_WALL_H
#define GEOMETRY_WALL_H

#include "base/box.h"
#include "base/inlining.h"
#include "base/tolerances.h"

typedef enum wall_kind {
    WALL_EDGE,
    WALL_LINE,  // endless
    WALL_ARC,   // also a whole circle, and a corner: the circle of radius 0 that a disc rolls round
    WALL_CURVE, // a piece of any other smooth curve: see curve.h
} wall_kind;

typedef struct curve_piece curve_piece;

typedef struct wall {
    // Straight: gap = dot(normal, p) - offset, positive on the free side, the left of from -> to.
    // Arc: gap = side (|p - center| - radius), over the directions u with
    // dot(u, middle) >= cos_half.
    // Curve: center + rotate(turn, piece), where `turn` also scales. It runs with the piece if its
    // side is +1, and against it if -1.
    union {
        vec2 normal;
        vec2 center;
    };
    union {
        double offset;
        double radius;
        const curve_piece *piece;
    };
    double side; // +1 where the free side is outside the circle, -1 inside
    vec2 from, to;
    union {
        vec2 middle;
        vec2 turn;
    };
    union {
        double cos_half; // -1 for a whole circle
        double time;     // at which a curve that deforms is taken: 0, until wall_when
    };
    double arc_start; // the length at t = 0 of all walls before it, going round each shape in turn
    double skin;      // a curve that is one face of a thin mirror stands this far off its piece
    wall_kind kind;
    int body;
    int region;  // the soft region that it bounds; -1 for a mirror
    int number;  // what users see: edges counted through the shapes; a corner has its edge's
    int surface; // in the scene's table
} wall;

// These two leave the body, the region and the numbering at zero.
wall wall_between(vec2 from, vec2 to, double bulge);
wall wall_circle(vec2 center, double radius, double side);

// The wall at a time, for the questions that take no pose. Its `from` and `to` stay as they were.
static inline wall wall_when(const wall *wall, double time) {
    struct wall then = *wall;
    then.time = wall->kind == WALL_CURVE ? time : then.time;
    return then;
}

static inline bool wall_is_straight(const wall *wall) {
    switch (wall->kind) {
    case WALL_EDGE:
    case WALL_LINE:
        return true;
    case WALL_ARC:
    case WALL_CURVE:
        return false;
    }
    UNREACHABLE();
}

static inline bool wall_has_ends(const wall *wall) {
    switch (wall->kind) {
    case WALL_EDGE:
    case WALL_CURVE:
        return true;
    case WALL_LINE:
        return false;
    case WALL_ARC:
        return wall->cos_half > -1;
    }
    UNREACHABLE();
}

// The end of a wall, which only discs meet.
static inline bool wall_is_corner(const wall *wall) {
    return wall->kind == WALL_ARC && wall->radius == 0;
}

// An arc whose free side is towards its center.
static inline bool wall_is_hollow(const wall *wall) {
    return wall->kind == WALL_ARC && wall->side < 0;
}

// The unit normal toward the free side, at a point of the wall.
vec2 wall_normal_at(const wall *wall, vec2 p);

// Of the curve through p that runs parallel to the wall: the normal turns by this much for each
// length that p moves along it. Positive where the wall bulges toward the free side.
double wall_curvature(const wall *wall, vec2 p);

// The outline: this many chords, between the points at equal shares from 0 to 1 of the way along
// the wall, stay within `stray` of it.
int wall_chord_count(const wall *wall, double stray);
vec2 wall_point_at(const wall *wall, double share);

// 0 for an endless line.
double wall_length(const wall *wall);

typedef struct wall_foot {
    vec2 point;
    bool at_end; // p lies beyond the wall's extent, so the point is one of its ends
} wall_foot;

// The point of the wall that is nearest to p.
wall_foot wall_nearest(const wall *wall, vec2 p);

static inline double wall_distance(const wall *wall, vec2 p) {
    return norm(sub(p, wall_nearest(wall, p).point));
}

// The same at a time.
static inline double wall_distance_at(const wall *wall, vec2 p, double time) {
    struct wall then = wall_when(wall, time);
    return wall_distance(&then, p);
}

// That, or `limit` if it is less, which can be quicker.
double wall_distance_within(const wall *wall, vec2 p, double time, double limit);

// Whether p lies between the wall and its chord. One on the chord counts as being on the side that
// `is_left` gives.
bool wall_cap_holds(const wall *wall, vec2 p, bool is_left);

// arc_start, plus the length at t = 0 from the wall's start to its point nearest to p.
double wall_arc_length(const wall *wall, vec2 p, double scale_at_start);

box wall_bounds(const wall *wall);

#endif
