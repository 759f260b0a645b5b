// The thresholds of the search for periodic orbits, which docs/numerics.md explains. A distance is
// in phase space, in units of the scene's length and speed.
#ifndef STUDY_ORBITS_THRESHOLDS_H
#define STUDY_ORBITS_THRESHOLDS_H

#define ORBIT_MISS 1e-10          // the most by which a leg misses the next node
#define LEAST_SINGULAR_VALUE 1e-8 // in Newton's method; a smaller one is that of a family
#define SHORTEST_CHORD 1e-6       // an orbit with a shorter flight runs into a corner
#define MARGINAL_TRACE 1e-6       // from 2 or -2
#define NEAR_TRACE 1e-2  // from 2; such an orbit may be of a family, which only following it tells
#define LEAST_SHEAR 1e-4 // of a family; with less, all its neighbours close
#define SAME_PERIOD 1e-6 // of the period
#define SAME_ORBIT 1e-3  // the distance within which two of the same period are one
#define BOUNDARY_DISTANCE 1e-4    // how near to a change of its bounces an orbit counts as on it
#define FAMILY_STEP 0.02          // between the members of a family that are kept
#define SAME_BRANCH 1e-5          // the distance within which a step in a key and back must return
#define FINEST_VALUE_STEP 0x1p-24 // of the step between two values of a key

#endif
