// The numbers that stand beside a live run.
#ifndef FIGURE_RUN_READOUTS_H
#define FIGURE_RUN_READOUTS_H

#include "scene/scene.h"

#include <carom/simulation.h>

enum { MOST_READOUTS = 24 };

typedef struct readout {
    const char *name;
    char value[48];
    bool opens_group;
} readout;

typedef struct readouts {
    readout items[MOST_READOUTS];
    int count;
} readouts;

__attribute__((format(printf, 3, 4))) void add_readout(readouts *list, const char *name,
                                                       const char *format, ...);

// A group of them: the energies, the momentum and the balls' places.
void add_run_readouts(readouts *list, const carom_scene *scene, const carom_summary *summary);

#endif
