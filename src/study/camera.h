// A scene as a picture sees it, from the lab, the room's own turning frame or the centre of mass.
// A camera belongs to one thread.
#ifndef STUDY_CAMERA_H
#define STUDY_CAMERA_H

#include "geometry/shape_outline.h"
#include "scene/scene.h"
#include "study/unfolding.h"

#include <carom/simulation.h>

typedef struct camera {
    const carom_scene *scene;
    kinematics *kinematics;
    bool turns; // or shifts: with the scene's first moving shape, or with the centre of mass
    int shape;  // that shape
    pose start; // and its pose at the start
    bool follows_center;
    vec2 velocity,
        accel; // that the centre of mass starts with; it falls only where there is no wall
    // In the unfolded frame, the images of the room in which to draw its walls; else none.
    const room_image *images;
    size_t image_count;
} camera;

// The frame is the scene's picture.frame.
bool camera_open(camera *camera, const carom_scene *scene, carom_error *error);
void camera_close(camera *camera);

// Where the camera sees a point of the lab at a time, and the reverse.
vec2 camera_see(const camera *camera, vec2 point, double time);
vec2 camera_to_lab(const camera *camera, vec2 seen, double time);

// The direction in which it sees a vector of the lab.
vec2 camera_see_vector(const camera *camera, vec2 vector, double time);

// The velocity of the frame of the centre of mass, and zero for any other.
vec2 camera_drift(const camera *camera, double time);

// Turns a ball's state in the lab into the one that it sees, with the frame's own motion taken out.
void camera_see_state(const camera *camera, double time, vec2 *position, vec2 *velocity);

static inline shape_instant camera_shape(const camera *camera, size_t shape, size_t copy,
                                         double time) {
    return (shape_instant){camera->scene->world, camera->kinematics, shape, copy, time};
}

// An endless wall's first point and its direction, as the camera sees them.
typedef struct seen_line {
    vec2 from, along;
} seen_line;

seen_line camera_see_line(const camera *camera, const shape_instant *at);

// The point of it that is nearest to p.
static inline vec2 foot_on_line(seen_line line, vec2 p) {
    return add_times(line.from, dot(sub(p, line.from), line.along), line.along);
}

// At how many times to sample a shape: 1 if it stands still, and fewer than `wanted` if that would
// take more than about `most_points`. And the time of each sample, from the start to `end_time`.
int camera_sample_count(const camera *camera, size_t index, int wanted, int most_points);
double camera_sample_time(const camera *camera, int sample, int samples, double end_time);

// What the walls cover from the start to `end_time`. An endless wall counts where it is near the
// first ball's start.
box camera_wall_bounds(const camera *camera, double end_time);

// Whether the camera sees any wall move.
bool camera_sees_motion(const camera *camera);

#endif
