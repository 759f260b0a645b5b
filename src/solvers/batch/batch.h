// A batch moves a few lone balls, each in a slot with a clock of its own. There are two kinds:
// vector lanes, for the scenes that they can take, and the general solver.
#ifndef SOLVERS_BATCH_BATCH_H
#define SOLVERS_BATCH_BATCH_H

#include "solvers/exponents.h"

#include <carom/ensemble.h>

enum { MOST_SLOTS = 64, WIDEST_VECTOR = 64 }; // the latter in bytes

// A number for each slot.
typedef double column[MOST_SLOTS];

typedef struct phase_point {
    double time;
    vec2 position, velocity;
} phase_point;

// What a ball has done since it was placed.
typedef struct ball_totals {
    double energy, work, lost, peak_kinetic;
    double free_path;
    int64_t bounces, crossings;
    double heat;
    vec2 wrapped;     // as in surface_state
    const wall *exit; // that has absorbed it, or NULL. It keeps the energy that it had there
} ball_totals;

// Balls have the mass and radius of the scene's first. What the pointers name outlives the batch.
typedef struct batch_plan {
    const carom_scene *scene;
    solver_kind solver;
    carom_lanes lanes; // not CAROM_LANES_AUTO
    // Follows slot 0, and may be NULL. Lanes tell it only of bounces.
    const carom_observer *observer;
    int exponent_count; // 0, 1 or 4
    double duration;    // of the runs whose exponents are measured
} batch_plan;

typedef struct batch batch;

// A batch's own struct begins with this one.
struct batch {
    batch_plan plan;
    int slot_count;
    // The caller's: the slots in use, and the times at which their balls are to halt, which never
    // fall. Neither halting nor reading changes a bit of a ball's motion.
    int count;
    column until;
    int64_t members[MOST_SLOTS]; // set before `place`, to choose each ball's random numbers
    bool has_failed[MOST_SLOTS]; // such a ball stays as it is until the slot is placed again
    carom_error failure;         // the latest one's cause

    void (*place)(batch *self, int slot, phase_point start);
    // Does a few thousand flights at most. Returns the time of a ball that has yet to halt, or else
    // INFINITY.
    double (*advance)(batch *self);
    // These three read a ball that has halted; the last, at the end of its run. One that has been
    // absorbed is located at that time.
    phase_point (*locate)(batch *self, int slot);
    ball_totals (*totals)(batch *self, int slot);
    carom_exponents (*exponents)(batch *self, int slot);
    void (*destroy)(batch *self);
};

batch *general_batch_create(const batch_plan *plan, carom_error *error);
batch *lane_batch_create(const batch_plan *plan, carom_error *error);

static inline batch *batch_create(const batch_plan *plan, carom_error *error) {
    return plan->lanes == CAROM_LANES_OFF ? general_batch_create(plan, error)
                                          : lane_batch_create(plan, error);
}

static inline void batch_destroy(batch *self) {
    if (self) {
        self->destroy(self);
    }
}

// Called many times a second with the time of a ball that is still on its way. False ends the run.
typedef bool batch_poll(void *context, double time, carom_error *error);

// Brings each ball that has not failed to its time.
static inline bool batch_run(batch *self, batch_poll *poll, void *context, carom_error *error) {
    for (;;) {
        double lagging = self->advance(self);
        if (!poll(context, isinf(lagging) ? self->until[0] : lagging, error)) {
            return false;
        }
        if (isinf(lagging)) {
            return true;
        }
    }
}

bool lanes_can_take(const carom_scene *scene);

// Resolves CAROM_LANES_AUTO, and refuses instructions that the processor lacks.
bool lanes_choose(carom_lanes asked, carom_lanes *chosen, carom_error *error);

static inline bool keeps_energy(const carom_scene *scene) {
    return field_keeps_energy(&scene->field) && scene_walls_are_elastic(scene) &&
           (!scene_is_periodic(scene) || field_is_zero(&scene->field)) &&
           !carom_scene_describe(scene).walls_move;
}

#endif
