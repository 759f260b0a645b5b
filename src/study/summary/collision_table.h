#ifndef STUDY_SUMMARY_COLLISION_TABLE_H
#define STUDY_SUMMARY_COLLISION_TABLE_H

#include "scene/scene.h"

#include <carom/simulation.h>

// As seen from a frame that has these velocities, at the start and now.
carom_collision_table collision_table_in(carom_simulation *simulation, const vec2 frame[2]);

#endif
