// A scene's walls as vector lanes need them. A spinning room is described in its own frame, about
// its pivot and with the axes of t = 0.
#ifndef SOLVERS_BATCH_LANE_ROOM_H
#define SOLVERS_BATCH_LANE_ROOM_H

#include "geometry/ellipse.h"
#include "geometry/kinematics.h"
#include "scene/scene.h"

// Lanes test every wall at every flight. With more walls, the general solver's index is faster.
enum { MOST_LANE_WALLS = 128 };

typedef enum room_kind {
    STILL_MIRRORS, // edges, arcs and ellipses
    OPEN_MIRRORS,  // the same, but some absorb or are glued
    STILL_SOFT,    // from here on, the free region is an intersection of half-planes
    SPINNING_MIRRORS,
    SPINNING_SOFT,
    MOVING_MIRRORS, // in any other way, or under gravity; walls are in their body's coordinates
    MOVING_SOFT,
} room_kind;

static inline bool is_soft(room_kind kind) {
    return kind == STILL_SOFT || kind == SPINNING_SOFT || kind == MOVING_SOFT;
}

static inline bool has_windows(room_kind kind) {
    return kind == MOVING_MIRRORS || kind == MOVING_SOFT;
}

static inline bool spins(room_kind kind) {
    return kind == SPINNING_MIRRORS || kind == SPINNING_SOFT;
}

// gap = dot(normal, p) - offset
typedef struct lane_edge {
    vec2 normal;
    double offset;
    double middle, half_length; // its extent in dot(left_of(normal), p)
    double stiffness, accel;    // of a soft wall, and of a ball in it
    double index;               // in world.walls
} lane_edge;

typedef struct lane_arc {
    vec2 center;
    double radius, side; // as in `wall`
    double curvature;    // without its sign
    bool has_ends, is_wide;
    vec2 ends[2]; // dot(ends[i], p - center) is positive beyond that end
    double index;
} lane_arc;

typedef struct lane_ellipse {
    ellipse oval;
    double index; // of its first quarter
} lane_ellipse;

// A wall that does not reflect.
typedef struct lane_opening {
    double index;
    vec2 shift; // zero if it absorbs
} lane_opening;

typedef struct lane_room {
    room_kind kind;
    double spin;
    vec2 pivot;
    pose start; // of the walls' body at t = 0
    bool is_closed;
    double length_tolerance;
    double stall_time;    // a shorter flight gets a ball nowhere
    double speed, length; // the scene's
    vec2 gravity;
    int line_count; // the first edges, which no ball can pass beside, so their extent is no matter
    int edge_count, arc_count, ellipse_count;
    lane_edge edges[MOST_LANE_WALLS];
    lane_arc arcs[MOST_LANE_WALLS];
    lane_ellipse ellipses[MOST_LANE_WALLS / QUARTERS];
    int glued_count, opening_count; // the glued ones come first
    lane_opening openings[MOST_LANE_WALLS];
} lane_room;

// False if lanes cannot take the scene.
bool lane_room_describe(const carom_scene *scene, lane_room *room);

#endif
