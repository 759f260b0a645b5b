// Which shortcut may take which scene. Whatever is left goes to the general solver, against which
// tests/solvers/test_fast_paths.c holds each of them.
#ifndef SOLVERS_FAST_PATHS_H
#define SOLVERS_FAST_PATHS_H

#include "scene/scene.h"

typedef enum fast_path {
    FAST_PARABOLAS = 1 << 0,       // a flight under a constant force has a closed form
    FAST_ENDLESS_FLIGHTS = 1 << 1, // every gap is a parabola too, whose root is exact however far
    FAST_RAYS = 1 << 2,            // a straight flight meets each wall in closed form
    FAST_RAY_LOOP = 1 << 3,        // bounce after bounce, while nobody watches
    FAST_CONVEX_LOOP = 1 << 4,     // the same, two walls at a time
    FAST_BISECTION = 1 << 5,       // a ray's next wall is found by bisecting the corners
    FAST_STILL_LINES = 1 << 6,     // straight soft walls are searched two at a time
    FAST_TURNING = 1 << 7,         // the force of a soft wall that spins or rocks needs no pose
    FAST_BRIEF = 1 << 8,           // a very short flight takes one fixed step
    FAST_LANES = 1 << 9,           // an ensemble's members move side by side in vectors
    FAST_NEIGHBOURS = 1 << 10,    // a disc tries only the balls in nearby cells, or boxes of a tree
    FAST_CARRIED = 1 << 11,       // a ball that moving walls hold follows their pose
    FAST_PLAIN_BOUNCES = 1 << 12, // an ordinary bounce that nobody watches takes no other steps
    FAST_MOVING_LINES = 1 << 13,  // a flight holds several safe steps: see flight/look.h
    FAST_SERIES = 1 << 14,        // a flight is planned and flown on its Taylor series
    FAST_CIRCLES = 1 << 15,       // a free flight in a magnetic field is a circle
    FAST_CIRCLE_HITS = 1 << 16,   // which meets each mirror in closed form
    FAST_CIRCLE_LOOP = 1 << 17,   // bounce after bounce, while nobody watches
} fast_path;

// The paths that the scene allows, less those in its fast_paths_off.
unsigned fast_paths_for(const carom_scene *scene);

#endif
