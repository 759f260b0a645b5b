// The discs placed so far, searchable in constant time whatever their sizes, and scattering more.
#ifndef SCENE_START_PLACED_H
#define SCENE_START_PLACED_H

#include "scene/loader.h"

typedef struct placed_discs placed_discs;

// Holds the scene's balls that have given positions. `extent` bounds the coordinates of those that
// will be added. NULL if memory ran out.
placed_discs *placed_create(const loader *load, double extent);
void placed_destroy(placed_discs *placed);

// Discs added from now on are no larger than this, which never grows from call to call.
void placed_expect(placed_discs *placed, double radius);
void placed_add(placed_discs *placed, size_t ball);

// Takes back the discs of the latest calls to placed_add, which were `first` to end - 1.
void placed_remove(placed_discs *placed, size_t first, size_t end);

// A ball other than `ball` that it overlaps by more than rounding, or -1.
int placed_overlap(const placed_discs *placed, size_t ball);

// The group's region, cut down to the room's bounds.
box scatter_area(const loader *load, const ball_group *group);

// Gives the group's balls, which have their radii, their positions. Groups come largest first.
bool scatter(const loader *load, const ball_group *group, placed_discs *placed);

#endif
