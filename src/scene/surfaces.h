// The surfaces of a scene's walls.
#ifndef SCENE_SURFACES_H
#define SCENE_SURFACES_H

#include "base/list.h"
#include "physics/periodic.h"
#include "physics/surface.h"

typedef LIST_OF(char *) label_list;

typedef struct surface_table {
    surface *items; // wall.surface counts here; the first is that of a wall with no keys
    size_t count, capacity;
    label_list labels;
    LIST_OF(tape *) gates;
    periodic_cell cell;
    // From here on, of the surfaces that some wall has.
    unsigned laws; // a bit for each surface_law
    bool has_gates, is_random;
    double least_restitution;
    double coldest, hottest, largest_index;
} surface_table;

static inline bool surfaces_include(const surface_table *table, surface_law law) {
    return table->laws >> law & 1;
}

static inline bool surfaces_only_reflect(const surface_table *table) {
    return table->laws >> (SURFACE_MIRROR + 1) == 0 && !table->has_gates;
}

void surfaces_release(surface_table *table);

#endif
