// An engine moves all the balls of a scene. Each is one table of functions.
#ifndef SOLVERS_ENGINE_H
#define SOLVERS_ENGINE_H

#include "base/error.h"
#include "scene/scene.h"

#include <carom/simulation.h>

// A ball at the engine's present time.
typedef struct ball_reading {
    vec2 position, velocity;
    double wall_potential;
    double work, lost; // its share of the ledger so far
} ball_reading;

typedef struct engine_totals {
    int64_t bounces, crossings, collisions;
    double peak_kinetic; // the largest seen, whatever the times at which the engine was read
    int64_t steps;       // from here on, as in carom_summary
    double step_length;
    double worst_overlap, mean_overlap;
} engine_totals;

typedef struct engine_type {
    // The scene and the options outlive the engine.
    void *(*create)(const carom_scene *scene, const carom_simulation_options *options,
                    carom_error *error);
    void (*destroy)(void *engine);
    // Handles every event before `until`, and sets *now to the time at which the balls can then be
    // read: `until`, or less at the bounce limit or on failure. No bit of the motion depends on
    // `until`. The caller keeps it within the walls' lifetime.
    bool (*advance)(void *engine, double until, double *now, carom_error *error);
    ball_reading (*read)(void *engine, size_t ball);
    carom_flight (*flight)(void *engine, size_t ball);
    engine_totals (*totals)(void *engine);
    void (*set_relaxation)(void *engine, int passes); // may be NULL
} engine_type;

extern const engine_type solo_engine; // balls that never meet: points, or one disc
extern const engine_type disc_engine; // balls that collide, event by event

// Asks the observer, if it wants to be asked. False, with CAROM_INTERRUPTED, if the run is to stop.
static inline bool run_may_go_on(const carom_simulation_options *options, double time,
                                 carom_error *error) {
    const carom_observer *observer = &options->observer;
    return !observer->keep_going || observer->keep_going(observer->context, time) ||
           report(error, CAROM_INTERRUPTED, "interrupted at t = %g", time);
}

#endif
