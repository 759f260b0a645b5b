// One ball, as the contact solver keeps it.
#ifndef SOLVERS_CONTACT_PARTICLE_H
#define SOLVERS_CONTACT_PARTICLE_H

#include "base/memory.h"
#include "base/vec2.h"

#include <stdint.h>

enum { NEAR_WALLS = 12, SUPPORTING_WALLS = 4 };

// Particles are sorted by place whenever pairs are listed, so that neighbours share the cache.
// Their times are measured from the start of the step.
typedef struct particle {
    // It is on this parabola from `clock` to `until`: exactly, unless its flight is curved.
    _Alignas(CACHE_LINE) vec2 position;
    vec2 velocity, accel;
    double clock, radius;

    double until;
    double inverse_mass;
    vec2 lift;     // half of the kick that lasts from step to step: the speed of its hop
    float damping; // 1 - e, summed over its collisions in this step
    float grip;    // the speed that the pushes of other balls would each give it in a step, summed
    int island;    // the same for balls that bear on each other; -1 if it bears on none
    uint32_t
        stamp; // counts flights, so that an event foreseen on an earlier one is known to be off
    int first_pair;  // or -1
    int ball;        // its number in the scene
    bool is_planned; // the flight solver has it; otherwise no wall is in its way and it coasts
    bool is_free;    // it may coast: no soft wall or constraint needs the flight solver
    bool is_in_wall, is_curved;
    bool is_brief;    // its flight is planned for this step only
    bool looks_again; // at `until`, where its curved flight does not end
    bool is_asleep, is_out;
    bool has_contact; // with another ball, in this step
    bool is_on_wall;  // it has supporting walls

    vec2 kick;        // what its contacts gave it at the start of the step
    vec2 listed_at;   // its pairs are complete while it stays
    double skin;      // within this Verlet skin
    double clearance; // it can go this far before it meets a wall
} particle;

// What is seldom needed of a ball, by its number.
typedef struct particle_notes {
    // The walls that were within `range` of its rim at `center`, less pile.wall_travel then.
    vec2 center;
    double range;
    int near_count; // above NEAR_WALLS, they must be searched for each time
    int near[NEAR_WALLS];

    int support_count;
    int support_walls[SUPPORTING_WALLS];
    vec2 support_normals[SUPPORTING_WALLS];
    double support_forces[SUPPORTING_WALLS]; // over its mass

    vec2 field; // its mean acceleration over this step, in a field that is not uniform

    vec2 anchor; // it has stayed near here
    double anchored_since;
    double speed_squared; // when it was last considered for sleep
    int island;           // while asleep: a ball of those that it sleeps with
    bool is_woken;        // the island that is named after this ball
} particle_notes;

static inline vec2 position_at(const particle *particle, double time) {
    return parabola_at(particle->position, particle->velocity, particle->accel,
                       time - particle->clock);
}

static inline vec2 velocity_at(const particle *particle, double time) {
    return add_times(particle->velocity, time - particle->clock, particle->accel);
}

// A bound on how far it gets in a time of flight.
static inline double travel_in(vec2 velocity, vec2 accel, double time) {
    return time * (norm(add_times(velocity, 0.5 * time, accel)) + 0.125 * time * taxicab(accel));
}

#endif
