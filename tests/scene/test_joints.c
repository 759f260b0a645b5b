// No ball passes a wall or a joint, whether or not a stiffness is named.
#include "loading.h"

#include <carom/ensemble.h>
#include <string.h>

#define ROOM "room: {box: [4, 2]}\n"
#define LEFT_BALLS "balls: {count: 100, speed: 1, region: [[-1.6, -0.6], [-0.7, 0.6]]}\n"

// Of the balls, how many are ever seen right of x = `limit`.
static int count_leaks(const char *text, double limit) {
    carom_scene *scene = trial_scene(text);
    carom_simulation *run = carom_simulation_create(scene, NULL, NULL);
    int leaks = 0;
    for (int step = 1; step <= 20; step++) {
        assert_true(carom_simulation_advance(run, scene->time * step / 20, NULL));
        for (size_t i = 0; i < scene->ball_count; i++) {
            leaks += carom_simulation_ball(run, i).position.x > limit;
        }
    }
    carom_simulation_destroy(run);
    carom_scene_destroy(scene);
    return leaks;
}

static void default_walls_hold_however_they_touch_and_move(void **state) {
    (void)state;
    random_stream chance = random_open(12, 0);
    for (int round = 0; round < 24; round++) {
        double width = pow(10, random_between(&chance, -3, -0.5));
        double seam = random_between(&chance, -0.8, 0.8);
        double shake = round % 2 ? random_between(&chance, 0.01, 0.05) : 0;
        double rate = random_between(&chance, 2, 20);
        scene_text scene = {0};
        scene_text_add(&scene, "time: 15\nseed: %d\ngravity: [0, %d]\n" LEFT_BALLS, round,
                       -(round % 3));
        scene_text_add(&scene, "room: {box: [4, 2], center: [%g*sin(%g*t), 0]}\nobstacles:\n",
                       shake, rate);
        // Two blocks, flush with each other and with the floor and the ceiling.
        for (int end = -1; end <= 1; end += 2) {
            scene_text_add(&scene, "- vertices: [[0, %d], [%g, %d], [%g, %g], [0, %g]]\n", end,
                           width, end, width, seam, seam);
        }
        assert_int_equal(count_leaks(scene.text, 1e-12), 0);
    }
}

// Between mirrors it is pi area / perimeter, in any room.
static void default_walls_give_the_free_path_of_mirrors(void **state) {
    (void)state;
    random_stream chance = random_open(12, 1);
    for (int round = 0; round < 8; round++) {
        double width = random_between(&chance, 0.01, 1);
        double height = round % 2 ? 2 : random_between(&chance, 0.5, 1.8);
        scene_text text = {0};
        scene_text_add(&text,
                       "time: 200\n" ROOM "obstacles: {box: [%.17g, %.17g], center: [0, %.17g]}",
                       width, height, height / 2 - 1);
        carom_scene *scene = trial_scene(text.text);
        carom_ensemble_options options = carom_default_ensemble_options();
        options.count = 2000;
        options.threads = 1;
        carom_ensemble_summary summary;
        assert_true(carom_run_ensemble(scene, &options, &summary, NULL));
        double perimeter = 12 + 2 * height - (height == 2 ? 2 * width : 0);
        assert_near(summary.mean_free_path * perimeter / (M_PI * (8 - width * height)), 1, 0.015);
        carom_scene_destroy(scene);
    }
}

static void named_soft_joints_are_sealed(void **state) {
    (void)state;
    const char *const walls[] = {
        ROOM "obstacles: {box: [0.2, 2]}",
        ROOM "obstacles: {box: [0.2, 2.001]}",
        ROOM "obstacles: {box: [0.2, 1.99999]}",
        ROOM "obstacles: {box: [2, 0.2], angle: pi/2}",
        ROOM "obstacles: {box: [0.2, 2], stiffness: hard}",
        ROOM "obstacles: {segment: [[0, -1], [0.1, 1]]}",
        ROOM "obstacles: {vertices: [[-0.5, -1], [-0.2, -1], [0.3, 1], [0.1, 1]]}",
        ROOM "obstacles: [{box: [0.2, 1], center: [0, 0.5]}, {box: [0.2, 1], center: [0, -0.5]}]",
        ROOM "obstacles: [{box: [0.2, 1], center: [0, 0.5]}, {box: [0.4, 1], center: [0, -0.5]}]",
        ROOM "obstacles: {box: [0.2, 2], repeat: {columns: 3, step: [0.5, 0]}}",
        ROOM "obstacles: {box: [0.2, 2], center: [0.05*sin(t), 0]}",
        ROOM "compartments: {from: -2, to: 2, count: 2, floor: -1, height: 2}",
        "room: {box: [4, 2], stiffness: hard}\nobstacles: {box: [0.2, 2]}",
        "walls: [[[0, -1], [1, -1]], [[1, 1], [0, 1]]]\nobstacles: {box: [0.2, 2]}",
    };
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        scene_text scene = {0};
        scene_text_add(&scene, "time: 200\nstiffness: 100\n" LEFT_BALLS "%s", walls[i]);
        assert_contains(facts_of(scene.text).stiffness_reason, "seal");
        assert_int_equal(count_leaks(scene.text, 0.31), 0);
    }
}

static void joints_that_cannot_be_sealed_are_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"{circle: 1}", "s.yaml:4: obstacles: it touches s.yaml:3: room near (0, "},
        {"{regular: 4}", "it touches s.yaml:3: room"},
        {"{box: [0.2, 0.2], repeat: {rows: 3, step: [0, 0.2]}}", "another copy of s.yaml:4"},
        {"[{circle: 0.2, stiffness: hard}, {circle: 0.2, center: [0.4, 0]}]", "near (0.2, 0)"},
        {"{box: [0.2, 0.2], center: [0, t/10]}", "at t = 8.99"},
        {"{box: [0.2, 2.5], spin: 0.5}", "it touches"},
        {"{circle: 0.2, center: [0, 0.8*exp(-(20*(t - 7))^2)]}", "at t = 6.99"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene_text scene = {0};
        scene_text_add(&scene, "time: 20\nstiffness: 1e4\n" ROOM "obstacles: %s", cases[i][0]);
        assert_refused(scene.text, cases[i][1]);
    }
}

static void shapes_with_no_leak_are_left_as_typed(void **state) {
    (void)state;
    const char *const obstacles[] = {
        "{box: [0.2, 3]}",
        "{box: [0.2, 3], center: [sin(t), 0]}",
        "{box: [0.2, 1.9]}",
        "{circle: 0.5, center: [2, 1]}",
        "[{circle: 0.4}, {circle: 0.4, center: [0.5, 0]}]",
        "{regular: 3, radius: 0.9, spin: 1}",
        "{segment: [[0, -2], [0, 2]]}",
        "{box: [0.2, 0.2], center: [0, t/100]}",
        "{circle: 1, stiffness: 0.1}",
        "{circle: 1}\nballs: {radius: 0.1, speed: 1}",
    };
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        scene_text scene = {0};
        scene_text_add(&scene, "time: 20\nstiffness: 1000\n" ROOM "obstacles: %s", obstacles[i]);
        assert_null(strstr(facts_of(scene.text).stiffness_reason, "seal"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_walls_hold_however_they_touch_and_move),
        cmocka_unit_test(default_walls_give_the_free_path_of_mirrors),
        cmocka_unit_test(named_soft_joints_are_sealed),
        cmocka_unit_test(joints_that_cannot_be_sealed_are_refused),
        cmocka_unit_test(shapes_with_no_leak_are_left_as_typed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
