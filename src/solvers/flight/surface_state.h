// What walls that do more than reflect keep in a ball, and what labelled walls count.
#ifndef SOLVERS_FLIGHT_SURFACE_STATE_H
#define SOLVERS_FLIGHT_SURFACE_STATE_H

#include "base/list.h"
#include "base/random.h"
#include "scene/scene.h"

typedef struct surface_state {
    random_stream chance;
    double heat;
    double index; // of the medium that it is in; its mass is that of physics/refraction.h
    vec2 wrapped; // the sum of the shifts that glued edges have given it
    struct {
        const wall *wall; // that has absorbed it, or NULL
        double time, energy;
        vec2 velocity;
    } exit;
    LIST_OF(const wall *) passing; // the walls that it is going through, which it cannot hit
} surface_state;

// These two take a state that may be NULL.
static inline bool passes_wall(const surface_state *state, const wall *wall) {
    bool passes = false;
    for (size_t i = 0; state && i < state->passing.count; i++) {
        passes |= state->passing.items[i] == wall;
    }
    return passes;
}

static inline bool passes_surface(const surface_state *state, const wall *wall) {
    bool passes = false;
    for (size_t i = 0; state && i < state->passing.count; i++) {
        passes |= state->passing.items[i]->surface == wall->surface;
    }
    return passes;
}

// Streams apart from those of the scene and of an ensemble's starts.
static inline random_stream ball_stream(const carom_scene *scene, int64_t ball_or_member) {
    return random_open(scene->seed, (UINT64_C(1) << 60) + (uint64_t)ball_or_member);
}

typedef struct label_tally {
    int64_t hits, passed, absorbed;
    double wholes, fraction; // of the impulse, in impulse_unit
    double in_flight; // of unfinished flights; reading a ball adds its part, so clear it first
} label_tally;

static inline double impulse_unit(const carom_scene *scene) {
    return ldexp(1, ilogb(scene->balls[0].mass * scene->speed) - 8);
}

// In fixed point, so that the order of the balls changes no bit of the sum.
static inline void tally_impulse(label_tally *tally, const carom_scene *scene, double impulse) {
    double units = impulse / impulse_unit(scene);
    double sum = tally->fraction + ((units - floor(units) + 1) - 1);
    tally->wholes += floor(units) + floor(sum);
    tally->fraction = sum - floor(sum);
}

static inline double impulse_of(const label_tally *tally, const carom_scene *scene) {
    return (tally->wholes + tally->fraction) * impulse_unit(scene) + tally->in_flight;
}

#endif
