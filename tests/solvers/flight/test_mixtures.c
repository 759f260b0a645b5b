// Every feature with every other, in seeded random scenes: the run ends, the ledger closes, and
// the ball is in a wall only where a soft one pushes on it. Arguments: first seed, last seed.
#include "geometry/kinematics.h"
#include "scene/scene.h"
#include "support/check.h"
#include "support/trial.h"

#include <stdlib.h>

enum { SAMPLES = 400, MOST_POLLS = 1000 };

#define ONE_OF(random, choices)                                                                    \
    (choices)[random_bits(random) % (sizeof(choices) / sizeof *(choices))]

// Each room holds the square from (-0.7, -0.7) to (0.7, 0.7), however it moves.
static const char *const FLAT_ROOMS[] = {
    "regular: 3, radius: 3",
    "box: [3, 2.6]",
    "regular: 40, radius: 1.5",
    "circle: 1.5",
    "vertices: [[-2, -2], [4, -2], [4, 1.4], [1.4, 1.4], [1.4, 4], [-2, 4]]",
    "vertices: [[-2, -2], [2, -2], [2, 3], [1, 3], [1, 1.4], [-1, 1.4], [-1, 3], [-2, 3]]",
    "vertices: [[-2, -2], [0, -2 + 0.5*sin(t)], [2, -2], [2, 2], [0.3*cos(t), 1.5], [-2, 2]]",
};
static const char *const CURVED_ROOMS[] = {
    "vertices: [[-1, -1.4], [1, -1.4, 1], [1, 1.4], [-1, 1.4, 1]]",
    "vertices: [[-2, -2, -0.2], [2, -2, 0.3], [2, 2, -0.2], [-2, 2, 2]]",
    "vertices: [[-2, -2, 0.3], [2, -2 + 0.3*sin(2*t)], [2, 2, -0.2], [-2, 2]]",
};
static const char *const MOTIONS[] = {
    "angle: 0",
    "angle: 0.3",
    "spin: 0.7",
    "shrink: -0.01",
    "angle: sin(t)/2",
    "center: [0, sin(3*t)/10]",
    "center: [t/500, 0], spin: -0.2",
    "scale: 1 + sin(2*t)/20",
    "center: [abs(sin(t))/10, 0]",
};
static const char *const OBSTACLES[] = {
    "",
    "",
    "{circle: 0.3}",
    "{regular: 3, radius: 0.3, spin: 1}",
    "{box: [0.4, 0.2], center: [0.1*sin(t), 0]}",
    "{segment: [[-0.3, 0], [0.3, 0]]}",
    "{segment: [[-0.3, 0], [0.3, 0]], spin: -1}",
    "{circle: 0.2, scale: 1 + 0.3*cos(t)}",
    ("{regular: 4, radius: 0.03, spin: 2, center: [-0.3, -0.3], "
     "repeat: {columns: 3, rows: 3, step: [0.3, 0.3]}}"),
    ("{circle: 0.03, scale: 1 + sin(t)/2, center: [-0.3, -0.3], "
     "repeat: {columns: 5, rows: 5, step: [0.15, 0.15]}}"),
    ("{regular: 3, radius: 0.03, spin: 2, center: [-0.3 + sin(t)/10, -0.3], "
     "repeat: {columns: 3, rows: 3, step: [0.3, 0.3]}}"),
    ("{vertices: [[-0.05, 0], [0.05, 0], [0, 0.05 + sin(3*t)/30]], center: [-0.3, -0.3], "
     "repeat: {columns: 3, rows: 3, step: [0.3, 0.3]}}"),
    "{regular: 30, radius: 0.2, spin: 9}",
    "{circle: 0.02, center: [-0.3, -0.3], repeat: {columns: 5, rows: 5, step: [0.15, 0.15]}}",
};

static scene_text random_scene(uint64_t seed) {
    static const double RESTITUTIONS[] = {1, 1, 0.9, 0.5, 0};
    static const double SPEEDS[] = {0, 1, 1, 3};
    static const char *const STIFFNESSES[] = {"30", "300", "1e4"};
    random_stream random = random_open(8, seed);
    bool is_soft = random_bits(&random) % 3 == 0;
    scene_text scene = {.length = 0};
    scene_text_add(&scene, "time: 20\ngravity: [0, %d]\n", random_bits(&random) % 2 ? -1 : 0);
    if (is_soft) {
        scene_text_add(&scene, "stiffness: %s\n", ONE_OF(&random, STIFFNESSES));
    } else {
        scene_text_add(&scene, "stiffness: hard\nrestitution: %g\n", ONE_OF(&random, RESTITUTIONS));
    }
    bool is_curved = random_bits(&random) % 4 == 0;
    scene_text_add(&scene, "room: {%s, ",
                   is_curved ? ONE_OF(&random, CURVED_ROOMS) : ONE_OF(&random, FLAT_ROOMS));
    scene_text_add(&scene, "%s}\n", ONE_OF(&random, MOTIONS));
    scene_text_add(&scene, "obstacles: [%s]\n", ONE_OF(&random, OBSTACLES));
    vec2 velocity = random_direction(&random);
    velocity = times(ONE_OF(&random, SPEEDS), velocity);
    scene_text_add(&scene, "balls: [{position: [%g, 0.6], velocity: [%.17g, %.17g], mass: 1, ",
                   0.1 * (double)(random_bits(&random) % 4), velocity.x, velocity.y);
    scene_text_add(&scene, "radius: %g}]\n", random_bits(&random) % 3 ? 0 : 0.05);
    return scene;
}

// Polls come every few thousand flights, so counting them bounds the work without a clock.
static bool within_budget(void *context, double time) {
    (void)time;
    return ++*(int *)context < MOST_POLLS;
}

// What is wrong with the run, or NULL.
static const char *fault_in(const carom_scene *scene, carom_simulation *simulation,
                            kinematics *kinematics, carom_error *error) {
    double radius = scene->balls[0].radius;
    for (int i = 1; i <= SAMPLES; i++) {
        double time = scene->time * i / SAMPLES;
        if (!carom_simulation_advance(simulation, time, error)) {
            return error->message;
        }
        vec2 place = carom_simulation_ball(simulation, 0).position;
        bool in_wall = carom_simulation_flight(simulation, 0).in_wall;
        // A point may rest on a wall, so it is in one only if its near neighbours are too.
        bool is_blocked = true;
        for (int k = 0; k < (radius > 0 ? 1 : 8); k++) {
            vec2 near = add_times(place, 1e-9, (vec2){cos(k * M_PI / 4), sin(k * M_PI / 4)});
            is_blocked &=
                kinematics_blocker(kinematics, time, near, 0.999999 * radius, in_wall) >= 0;
        }
        if (is_blocked) {
            return "the ball is in a wall that does not push on it";
        }
    }
    return carom_simulation_summary(simulation).energy.drift < 1e-9 ? NULL : "the ledger is open";
}

static void mixed_scenes_run_soundly(void **state) {
    const uint64_t *seeds = *state;
    int faults = 0;
    for (uint64_t seed = seeds[0]; seed <= seeds[1]; seed++) {
        scene_text text = random_scene(seed);
        carom_scene *scene = trial_scene(text.text);
        int polls = 0;
        carom_simulation_options options = {
            .observer = {.context = &polls, .keep_going = within_budget}};
        carom_error error;
        carom_simulation *simulation = carom_simulation_create(scene, &options, &error);
        kinematics *kinematics = kinematics_create(scene->world, &error);
        assert_true(simulation && kinematics);
        const char *fault = fault_in(scene, simulation, kinematics, &error);
        if (fault) {
            print_error("seed %d at t = %g: %s\n%s\n", (int)seed, carom_simulation_time(simulation),
                        fault, text.text);
            faults++;
        }
        kinematics_destroy(kinematics);
        carom_simulation_destroy(simulation);
        carom_scene_destroy(scene);
    }
    assert_int_equal(faults, 0);
}

int main(int count, char **arguments) {
    uint64_t seeds[2] = {0, 600};
    for (int i = 1; i < count && i <= 2; i++) {
        seeds[i - 1] = strtoull(arguments[i], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(mixed_scenes_run_soundly, seeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
