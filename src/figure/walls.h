// The floor and the walls of a scene, as a camera sees them.
#ifndef FIGURE_WALLS_H
#define FIGURE_WALLS_H

#include "figure/draw.h"
#include "study/camera.h"

// These draw into the present panel. First the floor, with the solid behind the walls;
// `since_start` makes it all that has been floor at any time.
void draw_floor(figure *figure, const camera *camera, double time, bool since_start);
void draw_walls(figure *figure, const camera *camera, double time);

// From t = 0 to `end_time`, in outlines that go from pink to yellow for the walls that move.
void draw_wall_history(figure *figure, const camera *camera, double end_time);

// The potential, if there is one, as faint lines of equal value over the floor.
void draw_contours(figure *figure, const camera *camera, double time);

color floor_color(const theme *theme, const carom_scene *scene);

#endif
