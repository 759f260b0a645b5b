// Times the C calls that bench/python.py makes from Python, on one thread, and prints the seconds.
// usage: bench_call run SCENE EVERY, or bench_call ensemble SCENE COUNT
#include "cpu_time.h"

#include <carom/carom.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool run(const carom_scene *scene, double every, carom_error *error) {
    carom_run_options options = {.every = every, .threads = 1, .keeps_samples = true};
    carom_run_result *result = carom_compute_run(scene, &options, error);
    bool done = result;
    carom_run_result_destroy(result);
    return done;
}

static bool ensemble(const carom_scene *scene, double count, carom_error *error) {
    carom_ensemble_options options = {.count = (int64_t)count, .threads = 1, .keeps_members = true};
    carom_ensemble_result *result = carom_compute_ensemble(scene, &options, error);
    bool done = result;
    carom_ensemble_result_destroy(result);
    return done;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s run|ensemble SCENE EVERY|COUNT\n", argv[0]);
        return 2;
    }
    carom_error error;
    double start = cpu_seconds();
    carom_scene *scene = carom_scene_load(argv[2], &error);
    bool done = scene && (strcmp(argv[1], "run") == 0 ? run : ensemble)(
                             scene, strtod(argv[3], NULL), &error);
    carom_scene_destroy(scene);
    if (done) {
        printf("%g\n", cpu_seconds() - start);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    return done ? 0 : 1;
}
