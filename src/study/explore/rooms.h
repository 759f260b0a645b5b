// The rooms of an exploration: a scene for each, and the work of measuring them all.
#ifndef STUDY_EXPLORE_ROOMS_H
#define STUDY_EXPLORE_ROOMS_H

#include "scene/scene.h"

#include <carom/explore.h>

enum {
    SEED_STEP = 1000, // so that explorations from nearby seeds share no room
    LONGER_RUN = 20,  // than a scene's default, to give weak chaos the time to show
};

typedef struct room_plan {
    const carom_draft *model;
    const carom_explore_options *options;
} room_plan;

// The caller destroys both.
typedef struct room {
    carom_draft *draft; // it says all that `carom run` needs to repeat the scene
    carom_scene *scene;
    double usual_time; // the scene's default, which is about 100 bounces' worth
} room;

bool room_open(room *made, const room_plan *plan, uint64_t seed, carom_error *error);
void room_close(room *made); // a zeroed one too

// Checks the plan, and opens the room of the model's own seed.
bool room_open_first(room *made, const room_plan *plan, carom_error *error);

#endif
