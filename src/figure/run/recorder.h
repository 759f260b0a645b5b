// What pictures need to remember of a run, in bounded memory: its latest flights, how far it has
// reached, and the course of its energies.
#ifndef FIGURE_RUN_RECORDER_H
#define FIGURE_RUN_RECORDER_H

#include "figure/density.h"

#include <carom/progress.h>

enum { FEW_BALLS = 24, MOST_SAMPLES_KEPT = 512 };

static inline bool has_many_discs(const carom_scene *scene) {
    return scene->has_discs && scene->ball_count > FEW_BALLS;
}

typedef struct energy_sample {
    double time;
    double energy, kinetic;         // of all balls
    double ball_kinetic[FEW_BALLS]; // of each, where there are no more than that
} energy_sample;

// Its members are for reading.
typedef struct recorder {
    camera camera;
    unfolding *unfolding;  // NULL in other frames. The flights below have been through it
    carom_flight *flights; // a ring of the latest; see recorder_flight
    size_t capacity;
    uint64_t flight_count;                    // since the start
    density *density;                         // each flight is added to it, if the owner sets one
    box reach;                                // of all balls, as the camera sees them
    double distance;                          // flown by all balls, about
    energy_sample now;                        // the latest note
    double speed_sum;                         // in that note
    energy_sample samples[MOST_SAMPLES_KEPT]; // the notes, thinned to stay within that number
    int sample_count;
    double sample_spacing;
    // The extremes in any note.
    double top_kinetic, top_momentum, least_energy, top_energy;
    box momentum_reach; // of the balls' momenta laid head to tail
    int64_t top_bin;
} recorder;

recorder *recorder_create(const carom_scene *scene, carom_error *error);
recorder *recorder_copy(const recorder *original, carom_error *error);
void recorder_destroy(recorder *recorder);

// Fits carom_observer.on_flight, with the recorder as its context.
void recorder_add_flight(void *context, const carom_flight *flight);

// Whether pictures of the scene show paths. If not, its flights need not be added.
bool shows_paths(const carom_scene *scene);

// Notes the state of the simulation. Call it at the start, now and then, and before drawing.
void recorder_note(recorder *recorder, carom_simulation *simulation);

// As many of `wanted` notes as are cheap, since each reads every ball.
int affordable_notes(const carom_scene *scene, int wanted);

// When a run of unknown length should next be noted.
double recorder_next_note(const recorder *recorder);

// The flights that it still holds, the oldest first.
size_t recorder_flight_count(const recorder *recorder);
const carom_flight *recorder_flight(const recorder *recorder, size_t index);

#endif
