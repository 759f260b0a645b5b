// When an obstacle or an endless wall closes in on the discs, for the default time.
#ifndef SCENE_START_PISTONS_H
#define SCENE_START_PISTONS_H

#include "scene/loader.h"

// Lowers `end` to a time up to which they have space. False if memory ran out.
bool stop_short_of_pistons(const loader *load, kinematics *kinematics, double *end);

#endif
