// How each kind of wall looks, and the key and labels that explain it.
#ifndef FIGURE_SURFACES_H
#define FIGURE_SURFACES_H

#include "figure/draw.h"
#include "study/camera.h"

// Its size multiplies a mirror's width.
pen surface_pen(const theme *theme, const carom_scene *scene, int surface);

// What fills glass.
pen glass_pen(const theme *theme);

// Whether some wall is no plain mirror, so that a key is drawn.
bool needs_wall_key(const carom_scene *scene);

// Into the present panel: the key in a row along its top, and each label beside a wall that has it.
void draw_wall_key(figure *figure, const camera *camera, double time);

#endif
