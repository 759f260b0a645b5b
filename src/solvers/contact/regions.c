#include "solvers/contact/regions.h"

#include <stdlib.h>
#include <string.h>

// A convex obstacle that stands still pushes only on balls near it.
static bool stays_in_box(const world *world, const region *region) {
    const shape *shape = &world->plan.shapes[region->shape];
    bool stays = !shape->is_room && shape->kind != SHAPE_LINE && !region->deforms &&
                 world->walls[region->walls[0]].body == STILL_BODY;
    for (int i = 0; stays && i < region->term_count; i++) {
        stays = region->terms[i].kind != TERM_SUM;
    }
    return stays;
}

// Depth is measured from each wall's line, so a jutting corner reaches out by this many radii.
static double mitre_of(const world *world, const region *region) {
    double most = 1;
    for (int i = 0; i < region->wall_count; i++) {
        const wall *own = &world->walls[region->walls[i]];
        const wall *next = &world->walls[region->walls[(i + 1) % region->wall_count]];
        if (own->kind == WALL_EDGE && cross(own->normal, next->normal) < 0) {
            most = greater(most, 2 / norm(add(own->normal, next->normal)));
        }
    }
    return most;
}

static box bounds_of(const world *world, const region *region) {
    box bounds = empty_box();
    for (int i = 0; i < region->wall_count; i++) {
        bounds = box_joined(bounds, wall_bounds(&world->walls[region->walls[i]]));
    }
    return bounds;
}

static bool sort_regions(regions *regions, double radius, box *boxes) {
    const world *world = regions->world;
    for (int i = 0, last = world->region_count; i < world->region_count; i++) {
        const region *region = &world->regions[i];
        double overhang = radius * mitre_of(world, region);
        regions->formulas[i] = (term_list){region->terms, region->term_count};
        if (stays_in_box(world, region)) {
            boxes[regions->boxed_count] = box_padded(bounds_of(world, region), overhang);
            regions->order[regions->boxed_count++] = i;
        } else {
            regions->overhang = greater(regions->overhang, overhang);
            regions->order[--last] = i;
        }
    }
    if (regions->boxed_count == 0) {
        return true;
    }
    regions->boxes = index_create(boxes, (size_t)regions->boxed_count);
    return regions->boxes;
}

bool regions_open(regions *regions, const carom_scene *scene, const world *world) {
    size_t count = (size_t)world->region_count;
    regions->world = world;
    if (count == 0) {
        return true;
    }
    double radius = 0;
    for (size_t i = 0; i < scene->ball_count; i++) {
        radius = greater(radius, scene->balls[i].radius);
    }
    regions->formulas = calloc(count, sizeof *regions->formulas);
    regions->terms = calloc(4 * (size_t)world->wall_count, sizeof *regions->terms);
    regions->order = calloc(count, sizeof *regions->order);
    box *boxes = calloc(count, sizeof *boxes);
    bool ok = regions->formulas && regions->terms && regions->order && boxes &&
              sort_regions(regions, radius, boxes);
    free(boxes);
    return ok;
}

void regions_close(regions *regions) {
    free(regions->formulas);
    free(regions->terms);
    free(regions->order);
    index_destroy(regions->boxes);
}

static bool can_reform(const region *region) {
    return region->deforms && !region->is_plain_sum;
}

static bool formulas_hold(const regions *regions, kinematics *kinematics, instant time) {
    const world *world = regions->world;
    bool hold = true;
    for (int i = regions->boxed_count; hold && i < world->region_count; i++) {
        const region *region = &world->regions[regions->order[i]];
        const term_list *own = formula_of(regions, region);
        term *trial = regions->terms + 2 * (size_t)world->wall_count;
        hold = !can_reform(region) ||
               (kinematics_depth_formula(kinematics, region, time, trial) == own->count &&
                memcmp(trial, own->terms, own->count * sizeof(term)) == 0);
    }
    return hold;
}

// A formula that was kept too long would let balls into a wall, and the next would fling them out.
double regions_time_held(regions *regions, kinematics *kinematics, instant start, double duration) {
    regions->are_stale = !formulas_hold(regions, kinematics, instant_after(start, duration));
    double held = 0;
    for (int i = 0; regions->are_stale && i < 14; i++) {
        double middle = 0.5 * (held + duration);
        *(formulas_hold(regions, kinematics, instant_after(start, middle)) ? &held : &duration) =
            middle;
    }
    return duration;
}

bool regions_reform(regions *regions, kinematics *kinematics, instant time) {
    const world *world = regions->world;
    for (int i = 0; i < world->region_count; i++) {
        const region *region = &world->regions[i];
        if (can_reform(region)) {
            term *terms = regions->terms + 2 * (region->walls - world->region_walls);
            int count = kinematics_depth_formula(kinematics, region, time, terms);
            if (count == 0) {
                return false;
            }
            regions->formulas[i] = (term_list){terms, count};
        }
    }
    return true;
}

typedef struct region_search {
    const regions *regions;
    wall_visitor *visit;
    void *context;
} region_search;

static bool visit_region(void *context, int item) {
    const region_search *search = context;
    const regions *regions = search->regions;
    search->visit(search->context, regions->world->regions[regions->order[item]].walls[0]);
    return true;
}

void regions_search(const regions *regions, vec2 x, double reach, wall_visitor *visit,
                    void *context) {
    region_search search = {regions, visit, context};
    if (regions->boxes) {
        index_overlap(regions->boxes, box_about(x, reach), visit_region, &search);
    }
    for (int item = regions->boxed_count; item < regions->world->region_count; item++) {
        visit_region(&search, item);
    }
}
