// Every threshold that decides what happens to a ball. Each is a pure number: a share of the scale
// that its comment names, so units do not matter. docs/numerics.md explains them.
#ifndef BASE_TOLERANCES_H
#define BASE_TOLERANCES_H

#include <float.h>

// Rounding

// Of the speeds involved: a slower approach is rounding, not motion.
#define RATE_NOISE (4 * DBL_EPSILON)
// Of the scene's speed: added to a ball's, so that a ball at rest still has a scale.
#define LEAST_SPEED 1e-3

// One ball among walls

// Below this sine, a ray that passes the end of an arc skims it, and may go on to slide along it.
#define SKIMMING_SINE 1e-4
// A flight of several times the walls' largest coordinate lands less exactly than corners need, so
// it goes only this share of the way and aims again.
#define FAR_FLIGHT_SHARE 0.9375

// Joints of soft shapes

// Of the scene's size: walls this near touch, unless balls sink in by under four times as much.
#define TOUCHING_GAP 1e-4
// Of the depth to which a ball sinks: how far a side is carried on into the shape that it ends at.
#define SEAL_DEPTHS 2.5
// A side that meets a surface at less than this sine runs along it, and cannot be carried into it.
#define SEAL_SINE 0.01

// Colliding discs

// The contact solver

// Lanes and exponents

// Formulas

#endif
