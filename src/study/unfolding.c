#include "study/unfolding.h"

#include "base/error.h"
#include "geometry/gap.h"
#include "geometry/layout.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MIRRORS = 256 };

#define SAME_IMAGE 1e-9 // of the scene's length: places this near are one

typedef struct image_list {
    size_t count;
    room_image items[MOST_ROOM_IMAGES];
} image_list;

// The image that a ball is in, and how its last flight ended.
typedef struct unfolded_path {
    room_image image;
    vec2 position, velocity;
    double since; // the start of that flight, which may have been the present one
    bool was_in_wall;
} unfolded_path;

struct unfolding {
    const carom_scene *scene;
    int mirror_count;
    const wall *mirrors[MOST_MIRRORS];
    image_list visited;
    unfolded_path paths[];
};

static const room_image THE_ROOM = {{0, 0}, {1, 0}, {0, 1}};

static size_t size_for(const carom_scene *scene) {
    return sizeof(unfolding) + scene->ball_count * sizeof(unfolded_path);
}

// The flat mirrors of a room that stands still, and endless walls that do.
static void list_mirrors(unfolding *self) {
    const carom_scene *scene = self->scene;
    const world *world = scene->world;
    int room_edges = scene_has_room(scene) ? shape_typed_count(scene->shapes) : 0;
    for (const wall *wall = world->walls; wall < world->walls + world->wall_count; wall++) {
        if (self->mirror_count < MOST_MIRRORS && wall->body == STILL_BODY &&
            wall_is_straight(wall) && (wall->number < room_edges || wall->kind == WALL_LINE) &&
            surface_of(scene, wall)->law == SURFACE_MIRROR) {
            self->mirrors[self->mirror_count++] = wall;
        }
    }
}

bool unfolding_open(unfolding **opened, const carom_scene *scene, carom_error *error) {
    *opened = NULL;
    if (scene->picture.frame != FRAME_UNFOLDED) {
        return true;
    }
    unfolding *self = *opened = calloc(1, size_for(scene));
    if (!self) {
        return out_of_memory(error);
    }
    self->scene = scene;
    self->visited.items[self->visited.count++] = THE_ROOM;
    for (size_t i = 0; i < scene->ball_count; i++) {
        const scene_ball *ball = &scene->balls[i];
        self->paths[i] = (unfolded_path){THE_ROOM, ball->position, ball->velocity, NAN, false};
    }
    if (scene_is_periodic(scene)) {
        return true;
    }
    list_mirrors(self);
    return (self->mirror_count > 0 && self->mirror_count < MOST_MIRRORS) ||
           report(error, CAROM_BAD_INPUT,
                  "the unfolded frame needs a periodic room, or a room or endless walls with "
                  "flat mirrors that stand still, and fewer than %d of those",
                  MOST_MIRRORS);
}

void unfolding_copy(unfolding *copy, const unfolding *original) {
    if (original) {
        memcpy(copy, original, size_for(original->scene));
    }
}

void unfolding_close(unfolding *self) {
    free(self);
}

static vec2 mirrored(vec2 v, vec2 normal) {
    return add_times(v, -2 * dot(normal, v), normal);
}

// The image of the flight that follows a path. A disc is mirrored where its centre turns back, and
// a ball in a soft wall where it comes out.
static room_image image_for(const unfolding *self, const carom_flight *flight) {
    const carom_scene *scene = self->scene;
    const unfolded_path *path = &self->paths[flight->ball];
    room_image image = path->image;
    if (flight->start_time == path->since) {
        return image;
    }
    vec2 at = flight->start_position;
    vec2 velocity = path->velocity;
    double near = SAME_IMAGE * scene->length;
    if (norm(sub(path->position, at)) > near && scene_is_periodic(scene)) {
        image.shift = add(image.shift, sub(path->position, at));
    }
    // In a corner one instant holds several bounces.
    for (int i = 0, quiet = 0, turns = 0; quiet < self->mirror_count && turns < MOST_MIRRORS;
         i = (i + 1) % self->mirror_count, quiet++) {
        const wall *wall = self->mirrors[i];
        vec2 normal = wall->normal;
        bool has_left = path->was_in_wall && !flight->in_wall && turns == 0;
        bool has_bounced = wall->region < 0 && dot(normal, velocity) < 0 &&
                           dot(normal, flight->start_velocity) > 0;
        if ((has_left || has_bounced) && wall_excess(wall, at, 1) <= near &&
            fabs(wall_touch(wall, at, 1, scene->balls[flight->ball].radius).gap) <= near) {
            image = (room_image){image_of_point(&image, times(2 * dot(normal, at), normal)),
                                 image_of_vector(&image, mirrored(THE_ROOM.x_axis, normal)),
                                 image_of_vector(&image, mirrored(THE_ROOM.y_axis, normal))};
            velocity = mirrored(velocity, normal);
            quiet = 0;
            turns++;
        }
    }
    return image;
}

static carom_flight flight_in(const room_image *image, carom_flight flight) {
    flight.start_position = image_of_point(image, flight.start_position);
    flight.end_position = image_of_point(image, flight.end_position);
    flight.start_velocity = image_of_vector(image, flight.start_velocity);
    flight.end_velocity = image_of_vector(image, flight.end_velocity);
    return flight;
}

static size_t add_image(room_image *images, size_t count, room_image image, double length) {
    for (size_t i = count; count < MOST_ROOM_IMAGES && i-- > 0;) {
        if (taxicab(sub(images[i].shift, image.shift)) / length +
                taxicab(sub(images[i].x_axis, image.x_axis)) +
                taxicab(sub(images[i].y_axis, image.y_axis)) <=
            SAME_IMAGE) {
            return count;
        }
    }
    if (count < MOST_ROOM_IMAGES) {
        images[count++] = image;
    }
    return count;
}

carom_flight unfolding_follow(unfolding *self, const carom_flight *flight) {
    if (!self) {
        return *flight;
    }
    room_image image = image_for(self, flight);
    self->paths[flight->ball] = (unfolded_path){image, flight->end_position, flight->end_velocity,
                                                flight->start_time, flight->in_wall};
    self->visited.count =
        add_image(self->visited.items, self->visited.count, image, self->scene->length);
    return flight_in(&image, *flight);
}

carom_flight unfolded_flight(const unfolding *self, carom_simulation *simulation, size_t ball) {
    carom_flight flight = carom_simulation_flight(simulation, ball);
    if (!self) {
        return flight;
    }
    room_image image = image_for(self, &flight);
    return flight_in(&image, flight);
}

carom_ball unfolded_ball(const unfolding *self, carom_simulation *simulation, size_t ball) {
    carom_ball seen = carom_simulation_ball(simulation, ball);
    if (self) {
        carom_flight flight = carom_simulation_flight(simulation, ball);
        room_image image = image_for(self, &flight);
        seen.position = image_of_point(&image, seen.position);
        seen.velocity = image_of_vector(&image, seen.velocity);
    }
    return seen;
}

// From cell to cell, as far as they meet the window. Returns MOST_ROOM_IMAGES if they are too many.
static size_t list_cells(const carom_scene *scene, box window, room_image *images) {
    const periodic_cell *cell = &scene->surfaces.cell;
    box room = layout_bounds(scene->world->layouts, scene->shapes);
    box shifts = {sub(window.low, room.high), sub(window.high, room.low)};
    size_t count = add_image(images, 0, THE_ROOM, scene->length);
    for (size_t i = 0; i < count && count < MOST_ROOM_IMAGES; i++) {
        for (int edge = 0; edge < cell->edge_count; edge++) {
            room_image next = images[i];
            next.shift = add(next.shift, cell->edges[edge].shift);
            count = box_holds(shifts, next.shift) ? add_image(images, count, next, scene->length)
                                                  : count;
        }
    }
    return count;
}

size_t unfolding_images(const unfolding *self, carom_simulation *simulation, box window,
                        room_image images[MOST_ROOM_IMAGES]) {
    if (!self) {
        return 0;
    }
    const carom_scene *scene = self->scene;
    size_t count = scene_is_periodic(scene) ? list_cells(scene, window, images) : MOST_ROOM_IMAGES;
    if (count < MOST_ROOM_IMAGES) {
        return count;
    }
    count = self->visited.count;
    memcpy(images, self->visited.items, count * sizeof *images);
    for (size_t i = 0; i < scene->ball_count; i++) {
        carom_flight flight = carom_simulation_flight(simulation, i);
        count = add_image(images, count, image_for(self, &flight), scene->length);
    }
    return count;
}
