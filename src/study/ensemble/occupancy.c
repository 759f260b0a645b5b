// The grid on which an ensemble counts where its members are.
#include "base/error.h"
#include "study/ensemble/result.h"

#include <stdlib.h>

enum { OCCUPANCY_CELLS = 256 }; // along the longer side

// The walls and the starts, and as far as a ball can climb into a soft wall or against gravity.
static box occupancy_window(const ensemble *study) {
    const carom_scene *scene = study->motion.scene;
    if (scene->picture.has_window) {
        return scene->picture.window;
    }
    box window =
        box_joined(camera_wall_bounds(&study->grid.view, study->time), study->starts.region);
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

bool occupancy_open(ensemble *study, carom_error *error) {
    occupancy *grid = &study->grid;
    if (!camera_open(&grid->view, study->motion.scene, error)) {
        return false;
    }
    grid->window = occupancy_window(study);
    vec2 size = box_size(grid->window);
    double cell = greater(size.x, size.y) / OCCUPANCY_CELLS;
    grid->columns = (int)greater(round(size.x / cell), 2);
    grid->rows = (int)greater(round(size.y / cell), 2);
    grid->counts = calloc((size_t)grid->columns * (size_t)grid->rows + 1, sizeof *grid->counts);
    return grid->counts || out_of_memory(error);
}
