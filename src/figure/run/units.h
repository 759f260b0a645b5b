// The names of axes, with the units that follow from the scene's `picture.units`.
#ifndef FIGURE_RUN_UNITS_H
#define FIGURE_RUN_UNITS_H

#include "figure/short_text.h"
#include "scene/scene.h"

typedef enum dimension {
    OF_TIME,
    OF_LENGTH,
    OF_AREA,
    OF_VELOCITY,
    OF_MOMENTUM,
    OF_ENERGY,
    OF_PRESSURE, // a force on a length
} dimension;

// Such as "kg m/s". Empty if the scene does not name all the units that it takes.
short_text unit_of(const carom_scene *scene, dimension dimension);

// Such as "momentum (kg m/s)", or the name alone.
short_text name_with_unit(const carom_scene *scene, const char *name, dimension dimension);

#endif
