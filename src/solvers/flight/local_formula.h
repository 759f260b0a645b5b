// The part of a large depth formula that can matter near one point. Following only its walls makes
// the cost of a contact depend on the walls near it, and not on the whole outline.
#ifndef SOLVERS_FLIGHT_LOCAL_FORMULA_H
#define SOLVERS_FLIGHT_LOCAL_FORMULA_H

#include "geometry/world.h"

typedef struct formula {
    const int *walls; // in world.walls; a TERM_WALL counts within this list
    const term *terms;
    int wall_count, term_count;
} formula;

typedef struct pruner pruner;

// For regions of up to `most_walls`. NULL if memory ran out.
pruner *pruner_create(int most_walls);
void pruner_destroy(pruner *pruner);

// A formula that equals the region's within `reach` of a point, in its body's coordinates. It has
// no terms if that is zero throughout, and lasts until the next call.
formula pruner_near(pruner *pruner, const world *world, const region *region, vec2 point,
                    double reach);

#endif
