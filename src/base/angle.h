// Angles as unit vectors.
#ifndef BASE_ANGLE_H
#define BASE_ANGLE_H

#include "base/vec2.h"

// Whole quarter turns are exact, so that what is aimed along an axis stays on it.
static inline vec2 direction_at(double angle) {
    int quarters = 0;
    double rest = remquo(angle, M_PI_2, &quarters);
    vec2 way = {cos(rest), sin(rest)};
    for (int i = 0; i < (quarters & 3); i++) {
        way = left_of(way);
    }
    return way;
}

#endif
