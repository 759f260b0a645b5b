// A batch moves a few lone balls, each in a slot with a clock of its own. There are two kinds:
// vector lanes, for the scenes that they can take, and the general solver.
#ifndef SOLVERS_BATCH_BATCH_H
#define SOLVERS_BATCH_BATCH_H

#include "scene/scene.h"

#include <carom/ensemble.h>
#include <carom/simulation.h>

#include <stdalign.h>

enum { MOST_SLOTS = 32, WIDEST_VECTOR = 64 }; // the latter in bytes

#define MOST_SHORT_FLIGHTS 8.0

// A number for each slot.
typedef double column[MOST_SLOTS];

// A ball halts in the flight that reaches `until`, and is read at that time. If it finishes
// `flights` flights first it halts early, in the middle of the next one that lasts `shortest`, but
// no later than `end`. Neither halting nor reading changes a bit of its motion.
typedef struct orders {
    alignas(WIDEST_VECTOR) column until;
    column flights; // counted down, as far as -MOST_SHORT_FLIGHTS; may be INFINITY
    column shortest;
    column is_early; // 1 or 0, set as it halts
    double end;
    int count; // of the slots in use
} orders;

// A macro, since it serves for one ball and for lanes.
#define HALTS_EARLY(flights, duration, shortest)                                                   \
    ((((flights) <= 0) & ((duration) >= (shortest))) | ((flights) <= -MOST_SHORT_FLIGHTS))

typedef struct phase_point {
    double time;
    vec2 position, velocity;
} phase_point;

// What a ball has done since it was placed.
typedef struct account {
    double energy, work, lost, peak_kinetic;
    double free_path;
    int64_t bounces, crossings;
} account;

typedef struct batch batch;

// A batch's own struct begins with this one.
struct batch {
    int slot_count;
    bool has_failed[MOST_SLOTS]; // such a ball stays as it is until the slot is placed again
    carom_error failure;         // the latest one's cause

    void (*place)(batch *self, int slot, phase_point start);
    // Works for a moment. Returns the time of a ball that has yet to halt, or else INFINITY.
    double (*advance)(batch *self, orders *todo);
    // These two read a ball that has halted.
    phase_point (*locate)(batch *self, int slot);
    account (*settle)(batch *self, int slot);
    void (*destroy)(batch *self);
};

// Balls have the mass and radius of the scene's first. What the pointers name outlives the batch.
typedef struct batch_plan {
    const carom_scene *scene;
    solver_kind solver;
    carom_lanes lanes; // not CAROM_LANES_AUTO
    // Follows slot 0, and may be NULL. Lanes tell it only of bounces.
    const carom_observer *observer;
} batch_plan;

batch *general_batch_create(const batch_plan *plan, carom_error *error);
batch *lane_batch_create(const batch_plan *plan, carom_error *error);

// Whether lanes can run the scene, which they do in closed form.
bool lanes_can_take(const carom_scene *scene);

// Resolves CAROM_LANES_AUTO, and refuses instructions that the processor lacks.
bool lanes_choose(carom_lanes asked, carom_lanes *chosen, carom_error *error);

static inline bool keeps_energy(const carom_scene *scene) {
    return scene->wall_restitution == 1 && !carom_scene_describe(scene).walls_move;
}

#endif
