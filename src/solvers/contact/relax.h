// The contact solver: it moves all the balls in time steps, so that they can rest on each other.
#ifndef SOLVERS_CONTACT_RELAX_H
#define SOLVERS_CONTACT_RELAX_H

#include "base/instant.h"
#include "solvers/engine.h"

extern const engine_type relax_engine;

// Whether a ball far from all walls may coast, in either solver. It has to follow the other soft
// walls across their whole lines.
static inline bool has_only_plain_walls(const world *world) {
    bool is_plain = true;
    for (int i = 0; i < world->region_count; i++) {
        is_plain &= world->regions[i].is_plain_sum;
    }
    return is_plain;
}

// A run as another solver has left it.
typedef struct handover {
    instant time;
    const ball_reading *balls; // by number; NULL for the scene's own start
    engine_totals totals;
    // The solver lets go once no two balls have borne on each other for this many steps; 0 is
    // never.
    int64_t calm_steps;
} handover;

// An engine for relax_engine, whose readings and totals go on from those of the handover.
void *relax_take_over(const carom_scene *scene, const run_control *control, const handover *from,
                      carom_error *error);

// Whether `advance` has stopped early, at *time, with all the balls free and none overlapping.
bool relax_has_let_go(const void *engine, instant *time);

#endif
