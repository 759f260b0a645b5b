// Finding places for a group of balls, clear of walls and of each other.
#ifndef SCENE_START_SCATTER_H
#define SCENE_START_SCATTER_H

#include "scene/start/placed.h"

// The group's region, cut down to the room's bounds.
box scatter_area(const loader *load, const ball_group *group);

// Gives the group's balls, which have their radii, their positions. Groups come largest first.
bool scatter(const loader *load, const ball_group *group, kinematics *kinematics,
             placed_discs *placed);

#endif
