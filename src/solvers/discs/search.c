// Choosing how neighbours are found: in cells, which may move, or in the tree.
#include "solvers/discs/system.h"

static vec2 locate(void *context, int ball) {
    const disc_system *system = context;
    return seen_from_grid(system, system->run.now, motion_now(system, &system->discs[ball]))
        .position;
}

// Moves the cells with the balls' mean velocity, or stops them, if that halves the balls' speed
// through them. Cells that move also fall.
static bool choose_frame(disc_system *system) {
    vec2 mean = {0, 0};
    for (size_t i = 0; i < system->count; i++) {
        vec2 velocity = motion_now(system, &system->discs[i]).velocity;
        mean = add_times(mean, 1 / (double)system->count, velocity);
    }
    double as_is = 0;
    double if_still = 0;
    double if_moving = 0;
    for (size_t i = 0; i < system->count; i++) {
        motion present = motion_now(system, &system->discs[i]);
        as_is += taxicab(seen_from_grid(system, system->run.now, present).velocity);
        if_still += taxicab(present.velocity);
        if_moving += taxicab(sub(present.velocity, mean));
    }
    if (2 * lesser(if_still, 2 * if_moving) >= as_is) {
        return false;
    }
    system->frame = if_still < 2 * if_moving
                        ? (grid_frame){0}
                        : (grid_frame){true, system->run.now, mean, system->rules.gravity};
    return true;
}

static void search_all(disc_system *system) {
    for (size_t i = 0; i < system->count; i++) {
        system_search(system, (int)i);
    }
    system->grid.restart_cost = system->grid.candidates;
    system->grid.cell_changes = system->grid.searches = system->grid.candidates = 0;
}

bool system_open_search(disc_system *system) {
    if (system->has_grid &&
        !grid_open(&system->grid, system->discs, system->count, locate, system)) {
        return false;
    }
    search_all(system);
    return true;
}

bool system_review_search(disc_system *system) {
    tree_search *search = &system->tree_search;
    instant now = system->run.now;
    bool has_changed = search->is_on;
    bool is_periodic =
        scene_is_periodic(system->scene); // images are found in cells that stand still
    if (search->is_on ? !tree_search_review(search, now, system->candidates)
                      : !is_periodic &&
                            !tree_search_consider(search, &system->grid, now, system->candidates)) {
        return false;
    }
    system->has_grid = !search->is_on;
    if (system->has_grid) {
        has_changed |=
            !is_periodic && grid_is_mostly_crossed(&system->grid) && choose_frame(system);
        if (!grid_review(&system->grid, locate, system, &has_changed)) {
            return false;
        }
    }
    if (has_changed || search->is_on) {
        search_all(system);
    }
    return true;
}

void system_change_cell(disc_system *system, int ball) {
    grid_move(&system->grid, ball, locate(system, ball));
}

size_t system_list_near(disc_system *system, instant time, vec2 place, double radius, int *found) {
    if (system->tree_search.is_on) {
        return phase_tree_near(&system->tree_search.tree, time, place, radius, found);
    }
    if (!system->has_grid) {
        for (size_t i = 0; i < system->count; i++) {
            found[i] = (int)i;
        }
        return system->count;
    }
    const periodic_cell *cell = &system->scene->surfaces.cell;
    place = seen_from_grid(system, time, (motion){.position = place}).position;
    size_t count = grid_list_near(&system->grid, box_about(place, radius), found);
    for (int i = 0; i < cell->image_count; i++) {
        vec2 image = add(place, cell->images[i]);
        if (depth_in_cell(cell, image) >= -1.01 * (radius + cell->largest_radius)) {
            count += grid_list_near(&system->grid, box_about(image, radius), found + count);
        }
    }
    return count;
}
