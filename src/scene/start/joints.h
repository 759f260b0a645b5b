// Where a soft shape touches another shape, a ball can pass between the two: the potential is low
// along both surfaces, so it is low right through the joint. A joint is tight only where the shapes
// overlap by more than a ball sinks into them.
#ifndef SCENE_START_JOINTS_H
#define SCENE_START_JOINTS_H

#include "geometry/kinematics.h"
#include "physics/surface.h"

// An edge of one copy of a shape, where it stands in the scene.
typedef struct placed_edge {
    wall wall;
    size_t shape, copy, edge;
} placed_edge;

typedef struct leak {
    const placed_edge *a, *b;
    vec2 place;
    double depth; // how far a ball sinks into the two together
    double time;
} leak;

typedef struct leak_search {
    const world *world;
    kinematics *kinematics;
    const surface *surfaces;
    // By shape, how far a ball sinks in: 0 for a mirror, and INFINITY where it goes right through.
    const double *depths;
    bool (*found)(void *context, const leak *leak); // false ends the search
    void *context;
} leak_search;

// How far p is behind the wall's line or circle.
double depth_behind(const wall *wall, vec2 p);

// Reports the leaks from t = 0 to `end`, as far as a bounded amount of work goes. False if memory
// ran out.
bool find_leaks(const leak_search *search, double end);

#endif
