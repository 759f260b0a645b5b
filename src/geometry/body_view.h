#ifndef GEOMETRY_BODY_VIEW_H
#define GEOMETRY_BODY_VIEW_H

#include "base/vec2.h"

// A ball as a body sees it: from the body's center and turning with it, but not scaled.
typedef struct body_view {
    vec2 position, velocity, accel;
    double scale, scale_rate, scale_accel;
    double radius, time;
    double rate_noise, accel_noise;
    // Up to the horizon, these bound the size of the position and of its derivatives, and the
    // derivatives of the scale.
    double horizon;
    double most_distance, most_speed, most_accel, most_jerk;
    double most_scale[3];
    // The last three of the position again, without the body's turning. They hold for longer.
    double most_unturned[3], unturned_horizon;
    const struct curve_limits *deformation; // of the body's curve, if that changes with t
} body_view;

#endif
