// Where a scene's walls are at any time.
//
// Walls are numbered from 0, as in carom_event.other: the room's, then those of the obstacles, the
// endless walls and the dividers, each list in the order typed and each copy of a shape in turn. An
// outline or a chain has a wall from each typed vertex to the next. Any other shape is one wall. Of
// several outlines in one path, drawing or table, the room comes first and the rest as typed.
#ifndef CAROM_WALLS_H
#define CAROM_WALLS_H

#include <carom/scene.h>

typedef struct carom_walls carom_walls;

typedef enum carom_outline_kind {
    CAROM_ROOM,
    CAROM_OBSTACLE,
    CAROM_THIN_MIRROR,  // it reflects on both sides, and its perimeter counts both
    CAROM_ENDLESS_WALL, // two of its points; it has no area or perimeter
    CAROM_CAVITY,       // a hole in an obstacle, free inside
} carom_outline_kind;

// One copy of a shape, as a chain of points with the free side on its left. The chain of a room or
// an obstacle ends where it began.
typedef struct carom_outline {
    carom_outline_kind kind;
    int first_wall, wall_count;
    double area, perimeter; // of the shape itself, not of the chain
    double stiffness;       // INFINITY for a mirror
    size_t point_count;
    const carom_vec2 *points;
    const int *walls; // the number of the wall from each point to the next
} carom_outline;

// For one thread at a time. The caller destroys it, before the scene.
CAROM_API carom_walls *carom_walls_create(const carom_scene *scene, carom_error *error);
CAROM_API void carom_walls_destroy(carom_walls *walls);

// The outlines at a time from 0 on, in the lab's frame and the order of their numbers. They are
// valid until the next call. Chords stray at most `tolerance` from a curve; 0 stands for a
// ten-thousandth of the scene's size. Past the time at which the walls end a run, it fails as that
// run does.
CAROM_API const carom_outline *carom_walls_at(carom_walls *walls, double time, double tolerance,
                                              size_t *count, carom_error *error);

#endif
