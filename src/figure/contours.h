// A scene's potential, as faint lines of equal value.
#ifndef FIGURE_CONTOURS_H
#define FIGURE_CONTOURS_H

#include "figure/draw.h"
#include "study/camera.h"

// Over the floor of the present panel. Draws nothing if the scene has no potential.
void draw_contours(figure *figure, const camera *camera, double time);

#endif
