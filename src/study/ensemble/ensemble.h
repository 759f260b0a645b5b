// Running an ensemble, apart from its files.
#ifndef STUDY_ENSEMBLE_ENSEMBLE_H
#define STUDY_ENSEMBLE_ENSEMBLE_H

#include "solvers/batch/batch.h"
#include "study/camera.h"
#include "study/ensemble/escapes.h"
#include "study/ensemble/starts.h"
#include "study/ensemble/tally.h"
#include "study/swings.h"

// Where members are at random times. Whole counts add up the same in any order.
typedef struct occupancy {
    box window;
    int columns, rows;
    camera view;      // a thread gives it kinematics of its own
    uint64_t *counts; // row by row from the bottom, and last those outside the window
} occupancy;

static inline size_t occupancy_length(const occupancy *grid) {
    return grid->counts ? (size_t)grid->columns * (size_t)grid->rows + 1 : 0;
}

typedef bool member_receiver(void *context, const carom_member *member, carom_error *error);

typedef struct ensemble {
    const carom_ensemble_options *options;
    batch_plan motion;
    start_rule starts;
    double time;        // the scene's, unless the walls end the run before
    carom_error ending; // why they do

    // The caller may set these between ensemble_prepare and ensemble_run.
    int last_reading;         // from 1 to MOST_READINGS
    occupancy grid;           // none without counts
    bool has_spread;          // then the readings are a multiple of SPREAD_READINGS
    member_receiver *receive; // may be NULL
    void *context;

    tally total;          // on rank 0
    escape_times escapes; // on rank 0, if a wall absorbs
} ensemble;

// Makes every check that needs no run. The scene and the options outlive the ensemble.
bool ensemble_prepare(ensemble *study, const carom_scene *scene,
                      const carom_ensemble_options *options, carom_error *error);

bool ensemble_run(ensemble *study, carom_error *error);

carom_ensemble_summary ensemble_summary(const ensemble *study);

static inline bool members_may_escape(const ensemble *study) {
    return surfaces_include(&study->motion.scene->surfaces, SURFACE_ABSORB);
}

// Whether rank 0 needs each member, and not only their sums.
static inline bool needs_members(const ensemble *study) {
    return study->receive || members_may_escape(study);
}

static inline double ensemble_reading_time(const ensemble *study, int reading) {
    return scene_time_at(study->motion.scene, study->time, (double)reading / study->last_reading);
}

// About how often a member crosses the scene.
static inline double ensemble_transits(const ensemble *study) {
    return study->motion.duration * study->motion.scene->speed / study->motion.scene->length;
}

// Afterwards, on rank 0: runs the first members again on this thread, along the same orbits, and
// hands over a section of at most `most` points in order.
bool ensemble_section(const ensemble *study, int64_t most, section_receiver *receive, void *context,
                      carom_error *error);

#endif
