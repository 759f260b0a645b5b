// The scene's soft regions: which are near a place, and their formulas in the present step.
#ifndef SOLVERS_CONTACT_REGIONS_H
#define SOLVERS_CONTACT_REGIONS_H

#include "geometry/kinematics.h"
#include "scene/scene.h"

typedef struct term_list {
    const term *terms;
    int count;
} term_list;

typedef struct regions {
    const world *world;
    term_list *formulas; // by region
    term *terms;         // for those that deform, and then as many for a trial
    int *order;          // first those that act only within their item of `boxes`
    int boxed_count;
    box_index *boxes;
    bool are_stale;  // by the end of this step
    double overhang; // no region acts on a ball whose centre is farther than this from its walls
} regions;

// False if memory ran out. The caller closes them either way.
bool regions_open(regions *regions, const carom_scene *scene, const world *world);
void regions_close(regions *regions);

// Returns `duration`, or else a time just after which a formula changes, and sets are_stale.
double regions_time_held(regions *regions, kinematics *kinematics, instant start, double duration);

// Takes up the formulas at a time. False if memory ran out.
bool regions_reform(regions *regions, kinematics *kinematics, instant time);

// Visits the first wall of each region that may push on a ball within `reach` of x.
typedef void wall_visitor(void *context, int wall);
void regions_search(const regions *regions, vec2 x, double reach, wall_visitor *visit,
                    void *context);

static inline const term_list *formula_of(const regions *regions, const region *region) {
    return &regions->formulas[region - regions->world->regions];
}

#endif
