// One ball, as the relax solver keeps it.
#ifndef SOLVERS_CONTACT_PARTICLE_H
#define SOLVERS_CONTACT_PARTICLE_H

#include "base/memory.h"
#include "base/vec2.h"

#include <stdint.h>

enum { NEAR_WALLS = 8, RESTING_WALLS = 4 };

// Where a turn is kept: a place in a strip's list. The strip is -1 for none.
typedef struct turn_place {
    int strip, place;
} turn_place;

// A moment within the step at which a particle left its parabola. Only readers need these.
typedef struct turn {
    double time;
    vec2 position, before, after; // the last two are velocities
    double work;                  // of moving walls in this step, up to and with the turn
    turn_place previous;
} turn;

// A ball. Particles are sorted by place whenever pairs are listed, so neighbours share the cache.
typedef struct particle {
    // All that the search for collisions reads is in the first cache line.
    _Alignas(CACHE_LINE) vec2 position; // at `clock`
    vec2 velocity;
    double clock; // time into the step
    double radius;
    double clearance; // it can go this far before it meets a wall
    uint8_t impacts;  // in this step
    uint8_t leaning;  // bit n is set if it pressed on another ball n steps ago
    bool is_asleep;
    bool is_loner;     // see loners.c
    bool is_runner;    // see runners.c
    bool is_on_wall;   // it has resting walls
    bool is_buried;    // it bore many times its weight in the step before
    bool is_supported; // it was kicked in this step or the one before

    double inverse_mass;
    int ball;  // its number in the scene
    int notes; // its place in the pile's
    vec2 kick; // what its supports gave it in this step
    vec2 lift; // added to `velocity`, this hides the hop: half of the kick that lasts
    vec2 start_velocity;

    vec2 start_position;
    turn_place last_turn; // in this step; none are kept while it is supported
    double usual_fall;    // its speed along gravity, averaged over many steps
    vec2 listed_at;       // its pairs are complete while it stays
    double leeway;        // this near to there
} particle;

// What is seldom needed of a ball. Only now and then are these put in the order of the particles.
typedef struct particle_notes {
    // The walls that were within `range` of its rim at `center`, less their odometer then.
    _Alignas(CACHE_LINE) vec2 center;
    double range;
    int near_count; // above NEAR_WALLS, they must be searched for each time
    int near[NEAR_WALLS];
    int pushes; // the soft walls that its last leg was in; -1 before the first

    bool is_wedged; // its last flight ended in its being carried by a soft wall
    int resting_count;
    int resting[RESTING_WALLS];
    double resting_force[RESTING_WALLS];
    double step_work; // of moving walls, in this step

    double work; // and before it
    vec2 anchor; // it has stayed near here
    double anchored_since;
    double alone_until;   // a loner meets no other ball before this time
    double speed_squared; // at the last islands
    int island;           // while asleep: a ball of those that it sleeps with
} particle_notes;

// It makes no pairs, and its speed does not limit the step.
static inline bool is_alone(const particle *particle) {
    return particle->is_loner | particle->is_runner;
}

// A ball that only slides on a wall is in no pile, and takes a jolt as a collision.
static inline bool is_in_pile(const particle *particle) {
    return particle->is_supported && particle->leaning;
}

static inline vec2 shown_velocity(const particle *particle) {
    return add(particle->velocity, particle->lift);
}

static inline void coast(particle *particle, vec2 accel, double until) {
    double time = until - particle->clock;
    particle->position = parabola_at(particle->position, particle->velocity, accel, time);
    particle->velocity = add_times(particle->velocity, time, accel);
    particle->clock = until;
}

#endif
