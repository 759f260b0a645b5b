// How the shapes move, as far as the scene's defaults need to know.
#ifndef SCENE_START_MOTION_H
#define SCENE_START_MOTION_H

#include "scene/loader.h"

// Fills in the survey's wall speed and time of collapse, given the scene's length.
bool survey_motion(loader *load);

// Once the scene has its time, reports a bad formula before the run starts, unless the room is gone
// by then. A very long run checks the rest as it goes.
bool check_functions(loader *load, kinematics *kinematics);

// Fixes every function at its value for t = 0.
void hold_still(loader *load);

#endif
