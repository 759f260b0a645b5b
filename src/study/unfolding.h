// The unfolded frame. Instead of turning a ball back at a flat mirror, or moving it across a
// periodic room, it lets the ball go straight on into an image of the room.
#ifndef STUDY_UNFOLDING_H
#define STUDY_UNFOLDING_H

#include "scene/scene.h"

#include <carom/simulation.h>

// Takes a point p of the room to shift + p.x x_axis + p.y y_axis.
typedef struct room_image {
    vec2 shift, x_axis, y_axis;
} room_image;

static inline vec2 image_of_vector(const room_image *image, vec2 v) {
    return add_times(times(v.x, image->x_axis), v.y, image->y_axis);
}

static inline vec2 image_of_point(const room_image *image, vec2 p) {
    return add(image->shift, image_of_vector(image, p));
}

enum { MOST_ROOM_IMAGES = 1024 };

typedef struct unfolding unfolding;

// Leaves NULL unless the scene's frame is unfolded. Refuses a scene that has nothing to unfold.
bool unfolding_open(unfolding **opened, const carom_scene *scene, carom_error *error);
void unfolding_copy(unfolding *copy, const unfolding *original); // of one scene
void unfolding_close(unfolding *self);

// From here on it may be NULL, which leaves all as it is. It must be given each finished flight.
carom_flight unfolding_follow(unfolding *self, const carom_flight *flight);

// A ball's present flight, and the ball itself.
carom_flight unfolded_flight(const unfolding *self, carom_simulation *simulation, size_t ball);
carom_ball unfolded_ball(const unfolding *self, carom_simulation *simulation, size_t ball);

// Lists the images to draw in a window: all the cells of a periodic room if they are few enough,
// and otherwise the first that balls have been in. Returns how many.
size_t unfolding_images(const unfolding *self, carom_simulation *simulation, box window,
                        room_image images[MOST_ROOM_IMAGES]);

#endif
