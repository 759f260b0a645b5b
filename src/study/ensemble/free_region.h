// Whether a ball may start at a place. Most of a region lies in cells that no wall comes near, and
// there one answer serves the whole cell. It belongs to one thread.
#ifndef STUDY_ENSEMBLE_FREE_REGION_H
#define STUDY_ENSEMBLE_FREE_REGION_H

#include "geometry/kinematics.h"
#include "solvers/batch/batch.h"

enum { REGION_CELLS = 128 }; // on each side

// Start with the cells zeroed.
typedef struct free_region {
    const carom_scene *scene;
    kinematics *walls;
    batch *probe; // for the energy of a start within a soft wall; NULL if none can be
    box region;
    uint8_t cells[REGION_CELLS][REGION_CELLS];
} free_region;

// For the scene's first ball at t = 0, at a place in the region.
bool free_region_holds(free_region *self, vec2 position);

#endif
