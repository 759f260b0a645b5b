// What the files behind carom/simulation.h share.
#ifndef SOLVERS_SIMULATION_H
#define SOLVERS_SIMULATION_H

#include "base/list.h"
#include "geometry/kinematics.h"
#include "solvers/release.h"

typedef struct collision_note {
    double time;
    vec2 incoming_velocity;
} collision_note;

// The sum over `count` cells of time, each `width` long, from the start.
typedef struct size_samples {
    double width, sum;
    int count;
} size_samples;

struct carom_simulation {
    const carom_scene *scene;
    carom_simulation_options options;
    run_control control;
    LIST_OF(carom_event) events;
    bool has_lost_events;
    const engine_type *type;
    void *engine;
    kinematics *kinematics;
    double now;
    double checked_until;
    double lifetime;
    carom_error ending; // why the run cannot go past `lifetime`
    carom_summary first;
    size_samples room_sizes;       // for the pressure; only a cache
    double energy_set, jacobi_set; // by carom_simulation_set_ball
    double energy_released;
    LIST_OF(release_queue) queues;
    collision_note *last_collisions; // by ball, if a collision limit is to stop a few
    carom_group *groups;
    int64_t *bins;
    carom_surface *surfaces;
};

// simulation.c. Puts a ball in play at a place that is free, and adds its gain of energy to
// `entry`.
bool simulation_place_ball(carom_simulation *simulation, size_t ball, vec2 position, vec2 velocity,
                           double *entry, carom_error *error);

// summary.c. E - wL, about the pivot.
double jacobi_of(const carom_scene *scene, size_t index, carom_ball ball);

// gas.c. These go on from the sums over the balls.
void measure_pressure(carom_simulation *simulation, double push, carom_summary *summary);
void measure_temperatures(carom_simulation *simulation, carom_summary *summary);

#endif
