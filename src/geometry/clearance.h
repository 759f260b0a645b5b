// How long a shape with moving vertices surely keeps its edges apart and of some length.
#ifndef GEOMETRY_CLEARANCE_H
#define GEOMETRY_CLEARANCE_H

#include "geometry/envelope.h"

// A run ends when a length has shrunk to this share of what it was at t = 0.
#define LEAST_SHARE 1e-6
// It is approached from above, and counts as reached within this factor.
#define NEARLY 1.000001

typedef enum collapse { COLLAPSE_NONE, COLLAPSE_SCALE, COLLAPSE_EDGE, COLLAPSE_CROSSING } collapse;

typedef struct clearance {
    collapse collapse; // what has happened by now
    vec2 place;        // where, in the shape's own coordinates
    double safe;       // otherwise, nothing happens for this long
} clearance;

// `number` is the shape's.
clearance outline_clearance(kinematics *kinematics, int number, double time);

// The time that something needs to cover a distance, with these limits on its motion.
static inline double time_to_cover(double distance, double speed, double top_speed, double accel) {
    double steadily = distance / top_speed;
    return greater(2 * distance / (speed + sqrt(speed * speed + 2 * accel * distance)), steadily);
}

#endif
