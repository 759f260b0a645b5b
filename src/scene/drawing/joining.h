// Making walls of what a drawing program saved in pieces.
#ifndef SCENE_DRAWING_JOINING_H
#define SCENE_DRAWING_JOINING_H

#include "scene/drawing/drawing.h"

// Drops the outlines that only go over others' edges again, and joins open ones wherever just two
// ends meet. False if memory ran out.
bool join_outlines(drawing *drawing);

#endif
