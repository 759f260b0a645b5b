// An engine moves all the balls of a scene. Each is one table of functions.
#ifndef SOLVERS_ENGINE_H
#define SOLVERS_ENGINE_H

#include "base/error.h"
#include "scene/scene.h"
#include "solvers/flight/surface_state.h"

#include <carom/simulation.h>

// A ball at the engine's present time.
typedef struct ball_reading {
    vec2 position, velocity;
    double wall_potential;
    double work, lost;             // its share of the ledger so far
    bool is_out;                   // of play: see ball_state
    const surface_state *surfaces; // may be NULL; valid until the ball moves on
    double push;                   // see flight/pressure.h
} ball_reading;

static inline ball_reading starting_reading(const carom_scene *scene, size_t ball) {
    bool waits = scene->has_releases && scene_group_of(scene, ball)->is_released;
    return (ball_reading){.position = scene->balls[ball].position,
                          .velocity = waits ? (vec2){0, 0} : scene->balls[ball].velocity,
                          .is_out = waits};
}

typedef struct engine_totals {
    int64_t bounces, crossings, collisions;
    double peak_kinetic; // the largest seen, whatever the times at which the engine was read
    int64_t steps;       // from here on, as in carom_summary; 0 unless the contact solver took part
    double step_length;
    double worst_overlap, mean_overlap;
} engine_totals;

// Who watches a run, and where it stops. An engine only reads it.
typedef struct run_control {
    carom_observer observer;
    int64_t bounce_limit, collision_limit; // 0 for none
    bool stops_at_events;                  // so balls must be moved in the order of their events
    bool is_stopping;                      // on_event has just had such an event
    int exponent_count;                    // of each ball: 0, 1 or 4
    label_tally *labels; // the engine counts into these; NULL if no wall has a label
} run_control;

typedef struct engine_type {
    // The scene and the control outlive the engine.
    void *(*create)(const carom_scene *scene, const run_control *control, carom_error *error);
    // A copy that goes on with the same bits, whatever its own control watches.
    void *(*clone)(const void *engine, const run_control *control, carom_error *error);
    void (*destroy)(void *engine);
    // Handles every event before `until`, and sets *now to the time at which the balls can then be
    // read: `until`, or less once run_must_stop or on failure. No bit of the motion depends on
    // `until` or on such stops. The caller keeps it within the walls' lifetime.
    bool (*advance)(void *engine, double until, double *now, carom_error *error);
    ball_reading (*read)(void *engine, size_t ball);
    // Ends the ball's flight now, and starts it anew, in play, with the work and loss that it had.
    // The caller has checked the place, and books the change of energy.
    bool (*set_state)(void *engine, size_t ball, vec2 position, vec2 velocity, carom_error *error);
    // Lists at least the balls in play that overlap a circle, in any order and perhaps repeated,
    // until the next call. NULL where balls never meet.
    size_t (*list_near)(void *engine, vec2 place, double radius, const int **balls);
    carom_flight (*flight)(void *engine, size_t ball);
    engine_totals (*totals)(void *engine);
    void (*set_relaxation)(void *engine, int passes);        // may be NULL
    carom_exponents (*exponents)(void *engine, size_t ball); // may be NULL
} engine_type;

extern const engine_type flight_engine; // balls that never meet: points, or one disc
extern const engine_type disc_engine;   // balls that collide, event by event

// An engine asks before its first event and after each, with its totals.
static inline bool run_must_stop(const run_control *control, int64_t bounces, int64_t collisions) {
    return control->is_stopping ||
           (control->bounce_limit > 0 && bounces >= control->bounce_limit) ||
           (control->collision_limit > 0 && collisions >= control->collision_limit);
}

// Asks the observer, if it wants to be asked. False, with CAROM_INTERRUPTED, if the run is to stop.
static inline bool run_may_go_on(const run_control *control, double time, carom_error *error) {
    const carom_observer *observer = &control->observer;
    return !observer->keep_going || observer->keep_going(observer->context, time) ||
           report(error, CAROM_INTERRUPTED, "interrupted at t = %g", time);
}

#endif
