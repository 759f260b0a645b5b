// One parabola and one wall: when do they meet?
#ifndef SOLVERS_CONTACT_PATH_H
#define SOLVERS_CONTACT_PATH_H

#include "solvers/contact/barriers.h"

// A flight, in the scene's coordinates or in those of a wall's body. There the ball's radius
// changes as the body grows.
typedef struct path {
    vec2 start, velocity, accel;
    double radius, growth;
} path;

// On a moving body this is the parabola through the start, middle and end of the true path, which
// begins a time `from` into the step.
path path_on_body(const barriers *barriers, int body, const path *flight, double from,
                  double duration);

// The next three take a path on the wall's body. The times are INFINITY if after `duration`.

// When it meets a mirror.
double meeting_time(const barriers *barriers, const wall *wall, const path *path, double duration);

// When its rim crosses the whole line or circle of a soft wall.
double crossing_time(const barriers *barriers, const wall *wall, const path *path, bool is_inside,
                     double duration);

// What a path that starts on a wall lacks, in speed along the normal, to stay off it throughout.
double hop_speed(const wall *wall, const path *path, double duration);

#endif
