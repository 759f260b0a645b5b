// The first of many lines that a parabola crosses, two at a time in vector lanes.
#ifndef SOLVERS_FLIGHT_BORDERS_H
#define SOLVERS_FLIGHT_BORDERS_H

#include "solvers/flight/lines.h"

// The ball is where x p.x + y p.y + level is positive. All zero stands for no line.
typedef struct border_pair {
    double x[2], y[2], level[2];
    double wall[2]; // its number in the world, or -2 if it is no wall
} border_pair;

// Gives 2 pair + lane. It may pass over any that is not crossed within `span`.
meeting first_border_crossed(const border_pair *pairs, int count, const parabolic_flight *flight,
                             double span);

#endif
