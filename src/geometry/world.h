// All the walls of a scene, sorted by how they move and indexed. Immutable, so threads share it.
#ifndef GEOMETRY_WORLD_H
#define GEOMETRY_WORLD_H

#include "geometry/depth_formula.h"
#include "geometry/index.h"
#include "geometry/shape.h"
#include "geometry/wall.h"

// Walls that move as one, by a shift, a turn and a change of scale. An edge with a moving vertex
// is a body of its own: whatever its two ends do, the edge stays similar to itself.
typedef struct body {
    // Its walls are consecutive in world.walls: first the watched ones, which a ball must always
    // follow by itself (see region), then endless mirrors, then the finite walls.
    int first_wall, watched_count, endless_count, finite_count;
    box_index *index;  // item i is finite wall i; NULL where there are 16 or fewer
    box bounds;        // of the finite walls
    bool is_uniform;   // its center, angle and scale are straight lines in time
    bool is_polygonal; // all its walls are straight
    bool turns;        // its angle ever changes
    int shape;         // -1 for the still body
    int edge;          // for an edge with a moving vertex; otherwise -1
    vec2 copy;
    // Of a curve that deforms, the body is instead the point at one end of that edge.
    int end;
    double edge_length; // that edge runs from the body's origin to (edge_length, 0)
    // The edge's direction in its shape, if it keeps that and its length, as a piston does; else 0.
    vec2 edge_turn;
    // None of a room's walls comes within this circle. Its center is 0 if the body turns.
    vec2 inner_center;
    double inner_radius;
    // Its pose is a shift alone, and its walls stand as the shape's angle, scale and copies say.
    bool only_drifts;
} body;

#define INNER_MARGIN 1e-4 // the share by which that circle is smaller than it could be

enum { STILL_BODY = 0 }; // every wall that never moves, in the scene's own coordinates

// Copies of a shape that all move alike, each with bodies of its own.
typedef struct moving_lattice {
    int first_body, bodies_a_copy;
    box_index *copies; // item i is the point by which copy i is shifted from the first
} moving_lattice;

// One copy of a soft shape. Its potential is stiffness times its formula.
typedef struct region {
    int shape;
    double stiffness;
    const int *walls; // in the outline's order; a line or a circle has one
    int wall_count;
    const term *terms; // at t = 0; copies share them
    int term_count;
    bool is_plain_sum; // it has no TERM_MIN, and never will
    bool deforms;      // moving vertices may change its formula
    // A plain sum of at most 16 straight walls, or a circular room: following each wall all the
    // time is cheaper than searching for the region. These walls are in no index.
    bool is_watched;
} region;

typedef struct world_plan {
    const shape *shapes; // these two outlive the world
    size_t shape_count;
    const waveform *functions;
    size_t function_count;
    double time_scale; // about the time to cross the scene; functions are fitted in such steps
    double length;     // the scene's size
    bool has_discs;    // jutting corners and the ends of segments need walls of their own
    double start;      // of a run
} world_plan;

typedef struct world {
    world_plan plan;
    wall *walls;
    int wall_count;
    body *bodies;
    int body_count;
    region *regions;
    int region_count;
    int *region_walls; // their lists of walls, end to end
    // Bodies 1 to unconfined_count may go anywhere. Each later one keeps its walls within a fixed
    // box (a lattice of spinning obstacles), and is item body - 1 - unconfined_count of `confined`.
    int unconfined_count;
    box_index *confined; // NULL where there are none
    // The unconfined bodies after the first lone_count belong to lattices.
    int lone_count, lattice_count;
    moving_lattice *lattices;
    box bounds;       // of all finite walls at t = 0
    double perimeter; // their length at t = 0
    // Rounding in a gap stays well below this. A segment is two mirror edges, each SEGMENT_SKIN of
    // these from its middle line, so a ball knows its side.
    double length_tolerance;
    int convex_edges; // of the room if it is convex: a ball never passes their ends
    bool is_convex;   // every wall acts as an endless line
    // Every wall turns uniformly about one fixed point, or is a fixed circle centred there.
    bool spins_uniformly;
    double spin;
    vec2 pivot;
    struct solids *solids; // what kinematics_blocker searches
    // By shape, the vertices at t = 0 and the rest of what was worked out from them.
    struct layout *layouts;
} world;

world *world_create(const world_plan *plan, carom_error *error);
void world_destroy(world *world);

// That of the body's curve, if it changes with t. Its `bounds` then hold at t = 0 only.
static inline const struct curve_formula *body_formula(const world *world, const body *body) {
    return body->shape >= 0 ? world->plan.shapes[body->shape].formula : NULL;
}

static inline bool is_shifting_edge(const body *body) {
    return body->edge_turn.x != 0 || body->edge_turn.y != 0;
}

static inline bool world_moves(const world *world) {
    return world->body_count > 1;
}

static inline bool acts_endless(const world *world, const wall *wall) {
    return wall->number < world->convex_edges || wall->kind == WALL_LINE;
}

static inline double region_exponent(const world *world, const region *region) {
    return world->plan.shapes[region->shape].exponent;
}

// Whether the force of some soft wall grows with the depth.
static inline bool world_has_springs(const world *world) {
    bool found = false;
    for (int i = 0; i < world->region_count; i++) {
        found |= region_exponent(world, &world->regions[i]) > 1;
    }
    return found;
}

#endif
