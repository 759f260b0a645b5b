// A scene as a picture sees it, from the lab or from the room's own turning frame. A camera
// belongs to one thread.
#ifndef STUDY_CAMERA_H
#define STUDY_CAMERA_H

#include "geometry/kinematics.h"
#include "scene/scene.h"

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

// Whether the camera sees a shape move.
bool camera_sees_move(const camera *camera, size_t shape);

// Whether the camera sees any wall move.
bool camera_sees_motion(const camera *camera);

#endif
