// A scene's walls and forces as vector lanes need them. Walls are in their body's coordinates.
#ifndef SOLVERS_BATCH_LANE_ROOM_H
#define SOLVERS_BATCH_LANE_ROOM_H

#include "geometry/ellipse.h"
#include "scene/scene.h"

// Lanes test every wall at every flight. With more walls, the general solver's index is faster.
enum { MOST_LANE_WALLS = 128 };

typedef enum room_kind {
    // A flight meets these walls in closed form.
    STILL_MIRRORS,    // edges, arcs and ellipses
    OPEN_MIRRORS,     // the same, but some absorb or are glued
    MAGNETIC_MIRRORS, // edges and arcs of either sort, in a magnetic field alone
    STILL_SOFT,       // an intersection of half-planes
    // Half-planes, soft or hard, that move as one body or stand in any field. It takes a search.
    SEARCHED,
} room_kind;

// gap = dot(normal, p) - offset
typedef struct lane_edge {
    vec2 normal;
    double offset;
    double middle, half_length; // its extent in dot(left_of(normal), p)
    double stiffness, accel;    // of a soft wall, and of a ball at unit depth in it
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
    int body;
    bool is_closed, is_soft, moves, turns, resizes;
    double exponent; // of soft walls: 1 or 2
    force_field field;
    bool is_steady; // that field
    double cyclotron;
    double length_tolerance;
    double stall_time;               // a shorter flight gets a ball nowhere
    double speed, length, tolerance; // the scene's
    double faint_term;               // a negligible share of a series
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
