// Turns shapes into the walls, bodies and regions of a world, in the shapes' own order.
#ifndef GEOMETRY_BUILDER_H
#define GEOMETRY_BUILDER_H

#include "geometry/world.h"

// Needs the world's plan, layouts and length tolerance. Fills its walls, with the body and region
// of each; its bodies, but not their runs of walls; its regions, but not their walls; and its
// perimeter. A region's first copy owns the terms. Returns false if memory ran out.
bool build_walls(world *world);

#endif
