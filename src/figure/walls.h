// The walls of a scene, as a camera sees them.
#ifndef FIGURE_WALLS_H
#define FIGURE_WALLS_H

#include "figure/draw.h"
#include "study/camera.h"

// These draw into the present panel: the floor with the solid behind the walls, and the walls.
void draw_floor(figure *figure, const camera *camera, double time);
void draw_walls(figure *figure, const camera *camera, double time);

// The same from t = 0 to `end_time`: all that was ever floor, and outlines that go from pink to
// yellow for the walls that move.
void draw_floor_history(figure *figure, const camera *camera, double end_time);
void draw_wall_history(figure *figure, const camera *camera, double end_time);

color floor_color(const theme *theme, const carom_scene *scene);

#endif
