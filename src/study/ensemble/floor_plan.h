// Whether a ball may start at a place. Most of a region lies in cells that no wall comes near, and
// there one answer serves the whole cell. A floor plan belongs to one thread.
#ifndef STUDY_ENSEMBLE_FLOOR_PLAN_H
#define STUDY_ENSEMBLE_FLOOR_PLAN_H

#include "geometry/kinematics.h"
#include "scene/scene.h"

enum { FLOOR_CELLS = 128 }; // on each side

// Start with the cells zeroed.
typedef struct floor_plan {
    const carom_scene *scene;
    kinematics *walls;
    box region;
    uint8_t cells[FLOOR_CELLS][FLOOR_CELLS];
} floor_plan;

// For the scene's first ball at t = 0, at a place in the region.
bool floor_is_free(floor_plan *plan, vec2 position);

#endif
