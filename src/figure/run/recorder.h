// What pictures need to remember of a run, in bounded memory: its latest flights, how far it has
// reached, and samples of what its charts show.
#ifndef FIGURE_RUN_RECORDER_H
#define FIGURE_RUN_RECORDER_H

#include "figure/density.h"

#include <carom/progress.h>

enum { FEW_BALLS = CAROM_FEW_BALLS, MOST_SAMPLES_KEPT = 512 };

static inline bool has_many_discs(const carom_scene *scene) {
    return scene->has_discs && scene->ball_count > FEW_BALLS;
}

// A track is what one line of a chart follows: each of a few balls, or else the balls of each of
// the first labels, with all others in a last track.
static inline int track_count(const carom_scene *scene) {
    return (int)(scene->ball_count <= FEW_BALLS
                     ? (double)scene->ball_count
                     : lesser((double)scene->label_count + 1, FEW_BALLS));
}

static inline int track_of(const carom_scene *scene, const scene_group *group, size_t ball) {
    return scene->ball_count <= FEW_BALLS                          ? (int)ball
           : group->label == NO_LABEL || group->label >= FEW_BALLS ? track_count(scene) - 1
                                                                   : group->label;
}

// A ball's arrow shows its velocity times this.
static inline double arrow_factor(const carom_scene *scene, double mass) {
    return scene->picture.arrows == ARROWS_VELOCITY ? 1 : mass;
}

// Of balls in play, as the camera sees them. Velocities are the lab's, less the camera's drift.
typedef struct track_sample {
    double count, mass, kinetic;
    vec2 position, velocity; // of the centre of mass
} track_sample;

typedef struct run_sample {
    double time;
    double count, energy, kinetic; // of all balls
    vec2 center;
    double area, length, impulse; // of the room, as in carom_summary, if a chart needs them
    track_sample tracks[FEW_BALLS];
} run_sample;

typedef struct seen_bounce {
    int ball;
    double time;
    vec2 position, normal, incoming, outgoing; // the last is NAN while it is in a soft wall
} seen_bounce;

// Its members are for reading.
typedef struct recorder {
    camera camera;
    unfolding *unfolding;  // NULL in other frames. The flights below have been through it
    carom_flight *flights; // a ring of the latest; see recorder_flight
    size_t capacity;
    bool keeps_all_paths;
    uint64_t flight_count;                 // since the start
    density *density;                      // each flight is added to it, if the owner sets one
    box reach;                             // of all balls, as the camera sees them
    double distance;                       // flown by all balls, about
    run_sample now;                        // the latest note
    double speed_sum;                      // in that note
    run_sample samples[MOST_SAMPLES_KEPT]; // the notes, thinned to stay within that number
    int sample_count;
    double sample_spacing;
    // The extremes in any note.
    double top_kinetic, least_energy;
    double top_arrow;     // the largest momentum, or speed if arrows show that
    vec2 top_velocity;    // the size of each component, in any track
    double top_rms_speed; // likewise
    box momentum_reach;   // of the balls' momenta laid head to tail
    int64_t top_bin;
    // If the picture asks for them: its first bounces, and the two events of the latest collision.
    seen_bounce bounces[MOST_ANGLES];
    int bounce_count;
    carom_event collision[2];
    bool has_collision;
} recorder;

recorder *recorder_create(const carom_scene *scene, carom_error *error);
recorder *recorder_copy(const recorder *original, carom_error *error);
void recorder_destroy(recorder *recorder);

// Fits carom_observer.on_flight, with the recorder as its context.
void recorder_add_flight(void *context, const carom_flight *flight);

// Whether pictures of the scene show paths. If not, its flights need not be added.
bool shows_paths(const carom_scene *scene);
bool shows_all_paths(const carom_scene *scene); // and not only the trails of some groups
bool has_own_trails(const carom_scene *scene);

// Likewise for on_event.
void recorder_add_event(recorder *recorder, const carom_event *event);
bool shows_events(const carom_scene *scene);

// The samples, and at `sample_count` the latest note.
static inline const run_sample *recorder_sample(const recorder *recorder, int index) {
    return index < recorder->sample_count ? &recorder->samples[index] : &recorder->now;
}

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
