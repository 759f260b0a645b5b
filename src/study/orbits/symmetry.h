// The symmetries of a scene, which make guesses: an orbit's images are orbits, and a symmetric one
// is made of copies of a shorter path. Newton's method checks each, so none has to hold exactly.
#ifndef STUDY_ORBITS_SYMMETRY_H
#define STUDY_ORBITS_SYMMETRY_H

#include "study/orbits/cycle.h"

typedef enum orbit_image {
    IMAGE_REVERSED,
    // Mirrored and reversed, which spin and a magnetic field allow as well.
    IMAGE_MIRRORED_IN_X,
    IMAGE_MIRRORED_IN_Y,
    IMAGE_ROTATED, // by the least of the turns
    IMAGE_COUNT,
} orbit_image;

// Whether the leg from a node takes as long after a turn of 2 pi / `fold` about the centroid.
bool leg_is_symmetric(return_map *map, phase node, int fold);

// About the centroid, by a number of whole turns.
phase phase_rotated(const return_map *map, phase state, double turns);

// `folds` has bit k set if the scene is the same after a turn of 2 pi / k, and always bit 1.
cycle cycle_image(return_map *map, const cycle *loop, orbit_image image, uint64_t folds);

#endif
