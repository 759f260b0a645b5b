// From the growth of a frame of tangent vectors to Lyapunov exponents, and to "chaotic" or not.
#ifndef SOLVERS_EXPONENTS_H
#define SOLVERS_EXPONENTS_H

#include "base/tolerances.h"
#include "scene/scene.h"
#include "solvers/tangent_frame.h"

#include <carom/simulation.h>

// Natural logarithms of the factors by which a frame has grown.
typedef struct tangent_growth {
    double time; // since it started
    double vectors[PHASE_DIMENSIONS];
    double separation; // the first vector's, without the surge in dv that a stiff wall lends it
} tangent_growth;

static inline int exponent_count_for(bool lyapunov, bool spectrum) {
    return spectrum ? PHASE_DIMENSIONS : lyapunov;
}

static inline double tangent_time_scale(const carom_scene *scene) {
    return scene->length / scene->speed;
}

// Refuses a scene that has no exponents, or none that are its own.
bool exponents_check(const carom_scene *scene, carom_error *error);

// Unit vectors at right angles, in directions that no scene singles out.
tangent_frame frame_at_start(const carom_scene *scene);

// `accel` is the size of the ball's acceleration.
tangent_growth frame_growth(const carom_scene *scene, const tangent_frame *carried, int count,
                            double time, double accel);

// The most that rounding adds to the logarithm of the growth in so many bounces and crossings.
double rounding_growth(const carom_scene *scene, double events);

// The exponents between two readings. `events` counts the bounces and crossings since the start.
carom_exponents exponents_between(const carom_scene *scene, int count, const tangent_growth *early,
                                  const tangent_growth *late, double events);

// Those of a ball that carries no tangents, or that failed.
static inline carom_exponents no_exponents(void) {
    return (carom_exponents){.spectrum = {NAN, NAN, NAN, NAN}};
}

// The events of a run, or its transits if those are more: an orbit may meet no wall at all.
static inline double chances_to_part(const carom_scene *scene, double time, double events) {
    return greater(events, time / tangent_time_scale(scene));
}

// What a regular orbit measures in a run of this length: its neighbours drift off in step with
// time.
static inline double shear_exponent(double time) {
    return -log(TRANSIENT_SHARE) / ((1 - TRANSIENT_SHARE) * time);
}

#endif
