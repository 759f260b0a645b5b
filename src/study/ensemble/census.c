// The grid on which an ensemble counts where its members are.
#include "base/error.h"
#include "study/ensemble/result.h"

#include <stdlib.h>

enum { CENSUS_CELLS = 256 }; // along the longer side

static vec2 see_through(const void *view, kinematics *walls, phase_point ball) {
    camera own = *(const camera *)view;
    own.kinematics = walls;
    return camera_see(&own, ball.position, ball.time);
}

// The walls and the starts, and as far as a ball can climb into a soft wall or against gravity.
static box census_window(const ensemble *study, const camera *view) {
    const carom_scene *scene = study->motion.scene;
    if (scene->picture.has_window) {
        return scene->picture.window;
    }
    box window = box_joined(camera_wall_bounds(view, study->time), study->starts.region);
    double kinetic = 0.5 * greater(start_square_speed(&study->starts, study->starts.region.low),
                                   start_square_speed(&study->starts, study->starts.region.high));
    double depth =
        scene->stiffness > 0 ? 2 * scene_wall_depth(scene, sqrt(2 * greater(kinetic, 0))) : 0;
    vec2 pull = field_uniform_accel(&scene->field);
    double square_pull = dot(pull, pull);
    if (square_pull > 0 && !scene_has_room(scene)) {
        vec2 climb = times(-kinetic / square_pull, pull);
        window = box_with(window, add(study->starts.region.low, climb));
        window = box_with(window, add(study->starts.region.high, climb));
    }
    double size = box_longer_side(window);
    return box_padded(window, greater(depth, 0.02 * (size > 0 ? size : scene->length)));
}

bool census_open(ensemble *study, camera *view, carom_error *error) {
    if (!camera_open(view, study->motion.scene, error)) {
        return false;
    }
    box window = census_window(study, view);
    vec2 size = box_size(window);
    double cell = greater(size.x, size.y) / CENSUS_CELLS;
    census *map = &study->map;
    *map = (census){.window = window,
                    .columns = (int)greater(round(size.x / cell), 2),
                    .rows = (int)greater(round(size.y / cell), 2),
                    .see = view->turns ? see_through : NULL,
                    .view = view};
    map->counts = calloc((size_t)map->columns * (size_t)map->rows + 1, sizeof *map->counts);
    return map->counts || out_of_memory(error);
}
