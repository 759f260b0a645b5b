// Times one C call on one thread, loading included, and prints the seconds. bench/call.py makes the
// same calls from Python.
// usage: bench_call run SCENE EVERY | ensemble SCENE COUNT | map SCENE KEY=VALUES | orbits SCENE N
#include "cpu_time.h"

#include <carom/carom.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The process ends soon, so nothing is destroyed.
static const void *call(const char *command, const carom_draft *draft, const char *value,
                        carom_error *error) {
    double number = strtod(value, NULL);
    if (strcmp(command, "map") == 0) {
        carom_map_options options = {.x = value, .measure = "balls.0.x", .threads = 1};
        return carom_compute_map(draft, &options, error);
    }
    if (strcmp(command, "orbits") == 0) {
        carom_orbit_options options = {.bounces = (int64_t)number, .threads = 1};
        return carom_compute_orbits(draft, &options, error);
    }
    carom_scene *scene = carom_scene_create(draft, error);
    if (!scene) {
        return NULL;
    }
    if (strcmp(command, "run") == 0) {
        carom_run_options options = {.every = number, .threads = 1, .keeps_samples = true};
        return carom_compute_run(scene, &options, error);
    }
    carom_ensemble_options options = {
        .count = (int64_t)number, .threads = 1, .keeps_members = true};
    return carom_compute_ensemble(scene, &options, error);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s run|ensemble|map|orbits SCENE VALUE\n", argv[0]);
        return 2;
    }
    carom_error error;
    double start = cpu_seconds();
    carom_draft *draft = carom_draft_load(argv[2], &error);
    if (!draft || !call(argv[1], draft, argv[3], &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%g\n", cpu_seconds() - start);
    return 0;
}
