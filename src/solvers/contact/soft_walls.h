// How soft walls push on a particle. Among the walls near it, a soft region's first stands for all.
#ifndef SOLVERS_CONTACT_SOFT_WALLS_H
#define SOLVERS_CONTACT_SOFT_WALLS_H

#include "solvers/contact/path.h"
#include "solvers/contact/pile.h"

// A stretch of a particle's flight in which the same soft walls push on it.
typedef struct leg {
    double duration; // at most
    vec2 accel;      // at its start
    double power;
    int pushes;
    const wall *pusher;    // one of them, or NULL
    const wall *firm_wall; // one that it is entering and would hardly dent, or NULL
} leg;

scales *scales_create(const world *world); // NULL if memory ran out
void scales_destroy(scales *scales);

// A depth up to this is an error of the path, and stores no energy.
double surface_of(const pile *pile, const particle *particle, const wall *wall);

// By wall of the region, how many times its stiffness pushes on a particle that is larger by
// `margin`. The result lasts until the next use of the scales.
const int *weigh_region(const pile *pile, scales *scales, const particle *particle,
                        const region *region, double margin);

// The leg leaves out whatever part of a wall's force the particle got with its kick.
leg plan_leg(const pile *pile, scales *scales, const particle *particle, double duration);

// Takes the particle along the leg that was planned last, which must meet no wall before `until`.
void fly_leg(pile *pile, strip *strip, particle *particle, const leg *leg, double until);

// When the particle's rim first crosses a wall of the region on this flight, or INFINITY. The
// flight brings no wall nearer by more than `closing`. Lowers *clearance to what the region leaves.
double time_to_cross(const pile *pile, const particle *particle, const region *region,
                     const path *flight, double duration, double closing, double *clearance);

double wall_potential(const pile *pile, scales *scales, const particle *particle);

// Between steps. Any jump in a ball's potential is work that the walls do. False if memory ran out.
bool reform_soft_walls(pile *pile);

#endif
