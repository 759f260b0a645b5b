// Telling when an inelastic pile has settled. The guard against collapse would keep it trembling
// for ever, at a cost that grows with the length of the run.
#ifndef SOLVERS_DISCS_REST_H
#define SOLVERS_DISCS_REST_H

#include "solvers/discs/collision.h"

typedef struct rest_watch {
    vec2 *marks; // where each ball was at `since`; NULL if the scene cannot settle
    size_t count;
    double since;
    double wait; // for this long the balls have to keep to their marks
    double play; // in radii
    double largest_radius;
    vec2 gravity;
    double lost, cooled; // what the scene had lost when that last grew markedly, and the time
    int64_t until_look;  // events
} rest_watch;

// False if memory ran out. The caller frees `marks`.
bool rest_open(rest_watch *watch, const carom_scene *scene, const collision_law *law);

// To be asked when `until_look` has run down to 0.
bool has_settled(rest_watch *watch, collision_law *law, workspace *workspace, const disc *discs,
                 instant now);

#endif
