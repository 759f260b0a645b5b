// When moving walls leave the balls too little space, for the default time. A room that shrinks is
// judged by its area. A piston parts the floor into chambers, and only those with discs in them
// matter. So the floor is followed on a grid, in steps in which no wall passes over a cell, and
// each chamber hands its discs on to those that it becomes.
#include "geometry/layout.h"
#include "geometry/shape_outline.h"
#include "scene/loader.h"

#include <stdlib.h>

enum { CELLS = 1500, MOST_SIDE = 300, MOST_STEPS = 500, WALL = -1, UNSEEN = -2 };

#define SPARE 1.1          // the largest disc keeps this many radii from the walls
#define POINT_RADIUS 0.005 // of the narrowest shape: the space that points need among mirrors

typedef struct chamber {
    double discs;    // how many to expect; none if it is open to the outside
    double limit;    // on its crowding
    int cells, kept; // the second are free at the next step too
    bool is_open, fits_largest;
} chamber;

typedef struct disc_sizes {
    double largest, least; // radii
    double area, count;    // in all
} disc_sizes;

typedef struct floor_grid {
    kinematics *kinematics;
    disc_sizes discs;
    vec2 origin;
    double side; // of a cell
    int columns, count;
    int *labels, *old_labels, *stack;
    chamber *chambers, *old_chambers;
    int chamber_count, old_count;
    double crushed; // the discs to expect in chambers that have closed
} floor_grid;

static disc_sizes measure_discs(const loader *load) {
    if (!load->scene->has_discs) {
        double radius = POINT_RADIUS * lesser(load->scene->length, load->survey.narrowest);
        return (disc_sizes){radius, radius, .count = (double)load->scene->ball_count};
    }
    disc_sizes discs = {.least = INFINITY};
    for (const ball_group *group = load->groups; group < load->groups + load->group_count;
         group++) {
        if (group->model.radius > 0) {
            discs.largest = greater(discs.largest, group->model.radius);
            discs.least = lesser(discs.least, group->least_radius);
            discs.area += (double)group->count * disc_area(group->model.radius);
            discs.count += (double)group->count;
        }
    }
    return discs;
}

// How tight the room is for its discs. At 1 they cover half of its free area, or the largest nearly
// spans a circle of radius area / perimeter, which is sure to fit in a convex room.
static double room_crowding(const loader *load, const disc_sizes *discs, double time) {
    kinematics *kinematics = load->kinematics;
    const shape *room = &load->scene->shapes[0];
    double area = kinematics_area(kinematics, 0, time);
    double perimeter = room->kind == SHAPE_CIRCLE ? sqrt(4 * M_PI * area) : 0;
    for (size_t i = 0; i < room->vertex_count; i++) {
        wall edge = shape_wall(&(shape_instant){load->scene->world, kinematics, 0, 0, time}, i);
        perimeter += wall_length(&edge);
    }
    double free_area = area - (kinematics_area(kinematics, 0, 0) - load->survey.area);
    return free_area > 0 ? greater(sqrt(2 * discs->area / free_area),
                                   SPARE * discs->largest * perimeter / area)
                         : INFINITY;
}

// The time up to `end` for which the room leaves its discs space. Those that start crowded may
// become a little more so.
static double follow_room(const loader *load, const disc_sizes *discs, double end) {
    enum { SAMPLES = 64, HALVINGS = 16 };
    double limit = greater(1, 1.05 * room_crowding(load, discs, load->scene->start));
    double early = load->scene->start;
    double late = end;
    for (int i = 1; i <= SAMPLES && late == end; i++) {
        double time = scene_time_at(load->scene, end, (double)i / SAMPLES);
        *(room_crowding(load, discs, time) <= limit ? &early : &late) = time;
    }
    for (int i = 0; i < HALVINGS && early < late; i++) {
        double middle = (early + late) / 2;
        *(room_crowding(load, discs, middle) <= limit ? &early : &late) = middle;
    }
    return early;
}

static vec2 middle_of(const floor_grid *grid, int cell) {
    int row = cell / grid->columns;
    return add_times(grid->origin, grid->side, (vec2){cell % grid->columns, row});
}

static bool is_clear(const floor_grid *grid, int cell, double time, double radius) {
    return kinematics_blocker(grid->kinematics, time, middle_of(grid, cell), radius, false) < 0;
}

static chamber fill_chamber(floor_grid *grid, int first, double time) {
    chamber found = {.limit = 1};
    int waiting = 0;
    grid->stack[waiting++] = first;
    grid->labels[first] = grid->chamber_count;
    while (waiting > 0) {
        int cell = grid->stack[--waiting];
        int column = cell % grid->columns;
        const int beside[] = {column > 0 ? cell - 1 : -1,
                              column + 1 < grid->columns ? cell + 1 : -1, cell - grid->columns,
                              cell + grid->columns};
        found.cells++;
        found.fits_largest =
            found.fits_largest || is_clear(grid, cell, time, SPARE * grid->discs.largest);
        for (int i = 0; i < 4; i++) {
            if (beside[i] < 0 || beside[i] >= grid->count) {
                found.is_open = true;
            } else if (grid->labels[beside[i]] == UNSEEN) {
                grid->labels[beside[i]] = grid->chamber_count;
                grid->stack[waiting++] = beside[i];
            }
        }
    }
    return found;
}

// No wall passes between two free cells, and none lies in a gap much narrower than a disc.
static void find_chambers(floor_grid *grid, double time) {
    double clearance = greater(0.51 * grid->side, grid->discs.least - 0.5 * grid->side);
    for (int cell = 0; cell < grid->count; cell++) {
        grid->old_labels[cell] = grid->labels[cell];
        grid->old_chambers[cell] = grid->chambers[cell];
        grid->labels[cell] = is_clear(grid, cell, time, clearance) ? UNSEEN : WALL;
    }
    grid->old_count = grid->chamber_count;
    grid->chamber_count = 0;
    for (int cell = 0; cell < grid->count; cell++) {
        if (grid->labels[cell] == UNSEEN) {
            grid->chambers[grid->chamber_count] = fill_chamber(grid, cell, time);
            grid->chamber_count++;
        }
    }
}

// At 1, the other discs cover half of the floor on which one can stand.
static double crowding_of(const floor_grid *grid, const chamber *chamber) {
    double mean_area = grid->discs.area / grid->discs.count;
    return 2 * (chamber->discs - 1) * mean_area / (chamber->cells * grid->side * grid->side);
}

// Shares discs out among the free cells in or next to an area.
static void add_discs(floor_grid *grid, box area, double count) {
    int listed = 0;
    area = box_padded(area, grid->side);
    for (int cell = 0; cell < grid->count; cell++) {
        if (grid->labels[cell] != WALL && box_holds(area, middle_of(grid, cell))) {
            grid->stack[listed++] = grid->labels[cell];
        }
    }
    for (int i = 0; i < listed; i++) {
        grid->chambers[grid->stack[i]].discs += count / listed;
    }
}

// Those that start crowded may become a little more so.
static void start_chambers(floor_grid *grid, const loader *load) {
    find_chambers(grid, load->scene->start);
    for (const ball_group *group = load->groups; group < load->groups + load->group_count;
         group++) {
        box area = group->has_region ? group->region : load->survey.bounds;
        if (given_places(group) > 0) {
            area = box_with(box_about(given_place(group, 0), 0),
                            given_place(group, given_places(group) - 1));
        }
        if (group->model.radius > 0 || !load->scene->has_discs) {
            add_discs(grid, area, (double)group->count);
        }
    }
    for (chamber *each = grid->chambers; each < grid->chambers + grid->chamber_count; each++) {
        each->limit = greater(1, SPARE * crowding_of(grid, each));
    }
}

// Whether every chamber that is likely to hold a disc still has space at this time.
static bool step_chambers(floor_grid *grid, double time, double *discs) {
    find_chambers(grid, time);
    bool has_space = true;
    for (int pass = 0; pass < 2; pass++) {
        for (int cell = 0; cell < grid->count; cell++) {
            if (grid->labels[cell] == WALL || grid->old_labels[cell] == WALL) {
                continue;
            }
            chamber *old = &grid->old_chambers[grid->old_labels[cell]];
            chamber *now = &grid->chambers[grid->labels[cell]];
            old->kept += pass == 0;
            now->discs += pass == 0 || now->is_open ? 0 : old->discs / old->kept;
            now->limit = greater(now->limit, old->limit);
            has_space &= now->discs < 0.25 || now->fits_largest || !old->fits_largest;
        }
    }
    for (int i = 0; i < grid->old_count; i++) {
        const chamber *old = &grid->old_chambers[i];
        has_space &= old->kept > 0 || old->discs < 0.25 || old->is_open;
        grid->crushed += old->kept > 0 || old->is_open ? 0 : old->discs;
    }
    has_space &= grid->crushed < 0.5 * grid->discs.count;
    *discs = 0;
    for (chamber *each = grid->chambers; each < grid->chambers + grid->chamber_count; each++) {
        has_space &= crowding_of(grid, each) <= each->limit;
        *discs += each->discs;
    }
    return has_space;
}

// Between two endless walls that face each other, the discs cannot get away however open it is.
static bool channels_have_space(const loader *load, const floor_grid *grid, double time) {
    const carom_scene *scene = load->scene;
    shape_instant first = {scene->world, grid->kinematics, 0, 0, time}, second = first;
    for (; first.shape < scene->shape_count; first.shape++) {
        for (second.shape = 0;
             scene->shapes[first.shape].kind == SHAPE_LINE && second.shape < first.shape;
             second.shape++) {
            if (scene->shapes[second.shape].kind != SHAPE_LINE) {
                continue;
            }
            wall a = shape_wall(&first, 0), b = shape_wall(&second, 0);
            double width = dot(a.normal, sub(b.from, a.from));
            vec2 across = sub(vertex_at_start(load, scene->shapes[second.shape].vertices),
                              vertex_at_start(load, scene->shapes[first.shape].vertices));
            if (norm(add(a.normal, b.normal)) < CUSP_SINE &&
                width < lesser(2 * SPARE * grid->discs.largest,
                               dot(a.normal, across) / 2 + grid->discs.largest)) {
                return false;
            }
        }
    }
    return true;
}

// Points are run in great numbers and brief runs, so they get fewer cells and steps.
static int coarseness(const loader *load) {
    return load->scene->has_discs ? 1 : 4;
}

// Endless walls may close round more than the scene's box.
static void lay_grid(const loader *load, floor_grid *grid) {
    box area = box_padded(load->survey.bounds,
                          scene_has_room(load->scene) ? 0 : 0.25 * load->scene->length);
    vec2 size = box_size(area);
    grid->side = greater(sqrt(size.x * size.y / CELLS * coarseness(load)),
                         box_longer_side(area) / MOST_SIDE);
    vec2 half = {ceil(size.x / grid->side / 2), ceil(size.y / grid->side / 2)};
    grid->origin = add_times(box_middle(area), -grid->side, half);
    grid->columns = 2 * (int)half.x + 1;
    grid->count = grid->columns * (2 * (int)half.y + 1);
}

static double follow_floor(const loader *load, floor_grid *grid, size_t most_steps, double end) {
    double start = load->scene->start;
    double step = 0.5 * grid->side / load->survey.wall_speed;
    start_chambers(grid, load);
    double discs = 1;
    for (size_t i = 1; i <= most_steps && start + (double)(i - 1) * step < end; i++) {
        double elapsed = (double)i * step;
        if (!channels_have_space(load, grid, start + elapsed) ||
            (discs > 0 && !step_chambers(grid, start + elapsed, &discs))) {
            return lesser(end, start + 0.95 * greater(elapsed - step, 0.1 * step));
        }
    }
    return end;
}

static bool goes_on(const carom_scene *scene, function_of_time function) {
    return function.rate != 0 ||
           (function.function && scene->functions[function.function - 1].period == 0);
}

// Whether it moves on, and does not merely sway.
static bool advances(const carom_scene *scene, const shape *shape) {
    bool does = goes_on(scene, shape->center_x) || goes_on(scene, shape->center_y) ||
                goes_on(scene, shape->scale) || shape->shrink != 0;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        does |= goes_on(scene, shape->vertices[i].x) || goes_on(scene, shape->vertices[i].y);
    }
    return does;
}

bool stop_short_of_crush(const loader *load, double *end) {
    const carom_scene *scene = load->scene;
    const layout *layouts = scene->world->layouts;
    if (!scene->has_discs && isfinite(scene->stiffness)) {
        return true;
    }
    floor_grid grid = {load->kinematics, .discs = measure_discs(load)};
    if (scene_has_room(scene) && (shape_resizes(&scene->shapes[0]) || layouts[0].deforms)) {
        *end = follow_room(load, &grid.discs, *end);
    }
    bool has_piston = false;
    size_t cost = 3; // of a step: every cell asks each shape that is in no index
    for (size_t i = 0; i < scene->shape_count; i++) {
        const shape *shape = &scene->shapes[i];
        has_piston |= scene->has_discs
                          ? shape_drifts(shape) || shape_resizes(shape) || layouts[i].deforms
                          : advances(scene, shape);
        cost += shape_moves(shape) || shape->kind == SHAPE_LINE;
    }
    if (!has_piston || scene->shape_count < 2 || load->survey.wall_speed == 0) {
        return true;
    }
    lay_grid(load, &grid);
    grid.labels = calloc(3 * (size_t)grid.count, sizeof(int));
    grid.chambers = calloc(2 * (size_t)grid.count, sizeof(chamber));
    bool ok = grid.labels && grid.chambers;
    if (ok) {
        grid.old_labels = grid.labels + grid.count;
        grid.stack = grid.old_labels + grid.count;
        grid.old_chambers = grid.chambers + grid.count;
        *end = follow_floor(load, &grid, (size_t)4 * MOST_STEPS / cost / (size_t)coarseness(load),
                            *end);
    }
    free(grid.labels);
    free(grid.chambers);
    return ok || out_of_memory(load->error);
}
