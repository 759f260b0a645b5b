// A simulation, from the text of a scene, that a test can step through. Any failure fails the test.
#ifndef SUPPORT_RUN_H
#define SUPPORT_RUN_H

#include "scene/scene.h"
#include "support/check.h"
#include "support/trial.h"

typedef struct run {
    carom_scene *scene;
    carom_simulation *simulation;
    size_t count; // of balls
} run;

// `options` may be NULL.
run run_open(const char *yaml, const carom_simulation_options *options);
carom_summary run_to(run run, double time);
carom_ball run_ball(run run, size_t ball);
void run_close(run run);

#endif
