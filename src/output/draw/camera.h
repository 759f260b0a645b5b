// A scene as a picture sees it, from the lab or from the room's own turning frame, and its walls
// drawn from there. A camera belongs to one thread.
#ifndef OUTPUT_DRAW_CAMERA_H
#define OUTPUT_DRAW_CAMERA_H

#include "geometry/kinematics.h"
#include "output/draw/figure.h"

#include <carom/simulation.h>

typedef struct camera {
    const carom_scene *scene;
    kinematics *kinematics;
    bool turns; // with the scene's first moving shape
    int shape;  // that shape
    pose start; // and its pose at t = 0
} camera;

// The frame is the scene's picture.frame.
bool camera_open(camera *camera, const carom_scene *scene, carom_error *error);
void camera_close(camera *camera);

// Where the camera sees a point of the lab at a time, and the reverse.
vec2 camera_see(const camera *camera, vec2 point, double time);
vec2 camera_to_lab(const camera *camera, vec2 seen, double time);

// The direction in which it sees a vector of the lab.
vec2 camera_see_vector(const camera *camera, vec2 vector, double time);

// What the walls cover from t = 0 to `end_time`. An endless wall counts where it is near the
// first ball's start.
box camera_wall_bounds(const camera *camera, double end_time);

// These draw into the present panel: the floor with the solid behind the walls, and the walls.
void draw_floor(figure *figure, const camera *camera, double time);
void draw_walls(figure *figure, const camera *camera, double time);

// The same from t = 0 to `end_time`: all that was ever floor, and outlines that go from pink to
// yellow for the walls that move.
void draw_floor_history(figure *figure, const camera *camera, double end_time);
void draw_wall_history(figure *figure, const camera *camera, double end_time);

color floor_color(const theme *theme, const carom_scene *scene);

// Whether the camera sees a shape move.
bool camera_sees_move(const camera *camera, size_t shape);

// Whether the camera sees any wall move.
bool camera_sees_motion(const camera *camera);

#endif
