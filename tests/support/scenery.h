// Worlds put together by hand, for tests of the geometry alone.
#ifndef SUPPORT_SCENERY_H
#define SUPPORT_SCENERY_H

#include "geometry/kinematics.h"
#include "geometry/outline.h"

enum { SCENERY_MOST = 8 };

typedef double plain_function(double t);

// Start with a zeroed one.
typedef struct scenery {
    shape shapes[SCENERY_MOST];
    plain_function *definitions[SCENERY_MOST];
    waveform functions[SCENERY_MOST];
    size_t shape_count, function_count;
    bool has_discs;
    double time_scale; // 0 for 1.3
    world *world;
    kinematics *kinematics;
} scenery;

// A mirror with one copy, at rest. An outline is a room.
shape *scenery_add(scenery *scenery, shape_kind kind, const vec2 *points, size_t count);
void scenery_repeat(shape *shape, size_t columns, size_t rows, double step);
function_of_time scenery_function(scenery *scenery, plain_function *function);
function_of_time scenery_formula(scenery *scenery, const char *text);

// Prepares the outlines, and makes the world and the kinematics.
void scenery_open(scenery *scenery);
void scenery_close(scenery *scenery);

// Even-odd, written apart from the library.
bool polygon_holds(const vec2 *points, size_t count, vec2 p);

extern const vec2 unit_square[4];

#endif
