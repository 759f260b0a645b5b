// Discs in every kind of room: none overlaps or escapes, the ledger closes and the run ends.
#include "support/run.h"

#include "geometry/kinematics.h"

#include <string.h>

static void assert_all_apart(run run, kinematics *kinematics) {
    double time = carom_simulation_time(run.simulation);
    for (size_t i = 0; i < run.scene->ball_count; i++) {
        carom_ball a = run_ball(run, i);
        assert_int_equal(
            kinematics_blocker(kinematics, time, a.position, (1 - 1e-9) * a.radius, true), -1);
        for (size_t j = 0; j < i; j++) {
            carom_ball b = run_ball(run, j);
            assert_true(norm(sub(a.position, b.position)) >= (1 - 1e-9) * (a.radius + b.radius));
        }
    }
}

static run run_checked(const char *yaml, double drift) {
    enum { LOOKS = 40 };
    run run = run_open(yaml, NULL);
    kinematics *kinematics = kinematics_create(run.scene->world, NULL);
    for (int look = 1; look <= LOOKS; look++) {
        assert_near(run_to(run, run.scene->time * look / LOOKS).energy.drift, 0, drift);
        assert_all_apart(run, kinematics);
    }
    kinematics_destroy(kinematics);
    return run;
}

static void mirrors_of_any_shape_and_motion_hold_discs(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "{time: 100, room: {random: 12, radius: 10}, balls: [{count: 50, radius: [0.1, 0.3], "
        "speed: 1}]}",
        "{time: 60, gravity: [0, -1], room: {box: [20, 20]}, obstacles: [{circle: 0.5, center: "
        "[-6, -6], repeat: {columns: 4, rows: 3, step: [4, 4]}}, {segment: [[-5, 6], [5, 7]]}], "
        "balls: [{count: 100, radius: 0.4, speed: 2}]}",
        "{time: 30, room: {vertices: [[-8, -8], [8, -8], [8, 0], [0, 0], [0, 8], [-8, 8]], spin: "
        "0.2}, balls: [{count: 100, radius: 0.3, speed: 1}]}",
        "{time: 30, room: {circle: 15, scale: 1 + 0.2 * sin(t)}, obstacles: [{box: [8, 1], spin: "
        "1}], balls: [{count: 200, radius: 0.5, speed: 1}]}",
        "{time: 30, room: {box: [20, 20]}, obstacles: [{box: [2, 0.4], spin: 2, center: [-6, -6], "
        "repeat: {columns: 3, rows: 3, step: [6, 6]}}], balls: [{count: 150, radius: 0.4, speed: "
        "1}]}",
        "{time: 30, room: {box: [24, 24]}, obstacles: [{circle: 1, scale: 1 + 0.7 * sin(2 * t), "
        "center: [-8 + sin(t), -8], repeat: {columns: 3, rows: 3, step: [8, 8]}}], balls: [{count: "
        "250, radius: 0.4, speed: 1}]}",
        "{time: 40, room: {box: [24, 24], shrink: 0.01}, balls: [{count: 150, radius: 0.5, speed: "
        "1}]}",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        run run = run_checked(scenes[i], 1e-12);
        assert_true(carom_simulation_summary(run.simulation).collisions > 1000);
        run_close(run);
    }
}

static void discs_collide_inside_soft_walls(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "{time: 40, stiffness: 2, room: {box: [8, 8]}, balls: [{count: 30, radius: [0.3, 0.5], "
        "speed: 2}]}",
        "{time: 20, stiffness: 5, room: {regular: 5, radius: 5, spin: 0.3}, balls: [{count: 30, "
        "radius: 0.4, speed: 2}]}",
        "{time: 20, stiffness: 5, gravity: [0, -1], room: {circle: 5}, balls: [{count: 30, "
        "radius: 0.4, speed: 2}]}",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        run run = run_checked(scenes[i], 1e-9);
        carom_summary summary = carom_simulation_summary(run.simulation);
        assert_true(summary.collisions > 300 && summary.crossings > 50);
        run_close(run);
    }
}

// Its rim lies across the line of a wall that ends well above it.
static void a_disc_beyond_the_end_of_a_wall_is_left_alone(void **state) {
    (void)state;
    for (int speed = 0; speed <= 1; speed++) {
        trial end = trial_of(
            "{time: 0.1, room: {vertices: [[-1, -1], [1, -1], [1, 0], [0, 0], [0, 1], "
            "[-1, 1]]}, balls: [{position: [-0.17, -0.5], velocity: [0, -%d], radius: 0.2}]}",
            speed);
        assert_state(end.ball, -0.17, -0.5 - 0.1 * speed, 0, -speed, 1e-15);
    }
}

static carom_summary crushed_run(const char *yaml, double earliest, double latest) {
    run run = run_open(yaml, NULL);
    carom_error error;
    assert_false(carom_simulation_advance(run.simulation, 1000, &error));
    assert_int_equal(error.status, CAROM_CUT_SHORT);
    assert_non_null(strstr(error.message, "ball "));
    assert_non_null(strstr(error.message, "t = "));
    carom_summary summary = carom_simulation_summary(run.simulation);
    assert_near(summary.time, (earliest + latest) / 2, (latest - earliest) / 2);
    run_close(run);
    return summary;
}

static void assert_jams(const char *yaml, double earliest, double latest) {
    assert_near(crushed_run(yaml, earliest, latest).energy.drift, 0, 1e-10);
}

#define CLOSING_WALLS "walls: [[[t - 3, 1], [t - 3, 0]], [[3 - t, 0], [3 - t, 1]]], "
#define TWO_DISCS                                                                                  \
    "balls: [{position: [-1, 0], velocity: [1, 0], radius: 0.5}, {position: [0.7, 0], radius: "    \
    "0.5}]"

// Two inelastic discs at a small angle to the squeeze slip past each other.
static void a_row_that_buckles_is_no_jam(void **state) {
    (void)state;
    run run = run_open("{restitution: 0.5, " CLOSING_WALLS "balls: [{position: [-1, 0], radius: "
                       "0.5}, {position: [0.7, 0.002], radius: 0.5}]}",
                       NULL);
    run_to(run, 2.2);
    assert_true(fabs(run_ball(run, 1).position.y - run_ball(run, 0).position.y) > 0.8);
    run_close(run);
}

// Both the length and the width of the stadium close on the discs at t = 90. A disc may slide round
// an end thousands of times, each with the stepper's error.
static void a_stadium_crushes_inelastic_discs(void **state) {
    (void)state;
    for (int hundredths = 80; hundredths < 100; hundredths += 5) {
        scene_text scene = {0};
        scene_text_add(
            &scene,
            "{restitution: %d/100, room: {vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]], "
            "shrink: 0.01}, balls: [{position: [0, 0], velocity: [1, 0], radius: 0.1}, "
            "{position: [0.3, 0], velocity: [1, 1], radius: 0.1}]}",
            hundredths);
        carom_summary end = crushed_run(scene.text, 90 - 1e-3, 90 + 1e-9);
        assert_true(end.energy.lost > 0 && (end.has_steps || end.energy.drift < 1e-8));
    }
}

static void a_crush_does_not_depend_on_the_nominal_time(void **state) {
    (void)state;
    assert_jams("{time: 1e-3, " CLOSING_WALLS TWO_DISCS "}", 2 - 1e-4, 2);
    assert_jams("{time: 1.99999, " CLOSING_WALLS TWO_DISCS "}", 2 - 1e-4, 2);
}

static void jammed_discs_end_the_run(void **state) {
    (void)state;
    assert_jams("{" CLOSING_WALLS TWO_DISCS "}", 2 - 1e-4, 2 + 1e-12);
    assert_jams("{restitution: 0.5, " CLOSING_WALLS TWO_DISCS "}", 2 - 1e-4, 2 + 1e-12);
    // The small discs go on rattling in wide cages. Two large ones jam across the diagonal.
    double jammed = 1 - (1 + sqrt(0.5)) / 4;
    assert_jams("{room: {box: [4, 4], shrink: 1}, balls: [{count: 2, radius: 0.5, speed: 9}, "
                "{count: 2, radius: 0.05, speed: 9}]}",
                jammed - 1e-3, jammed);
    // Thirty discs jam between the packing fractions 0.7 and 0.9069.
    double side = sqrt(30 * M_PI / 4) / 10;
    assert_jams("{room: {box: [10, 10], shrink: 0.1}, balls: [{count: 30, radius: 0.5, speed: 1}]}",
                10 * (1 - side / sqrt(0.7)), 10 * (1 - side / sqrt(0.9069)));
}

// Ends a scene with a row of equal discs that is centred on the origin.
static void add_row(scene_text *scene, int count, double spacing, int speed) {
    scene_text_add(scene, "balls: [");
    for (int i = 0; i < count; i++) {
        scene_text_add(scene, "{position: [%g, 0], velocity: [%d, 0], radius: 0.5},",
                       spacing * (i - (count - 1) / 2.0), speed);
    }
    scene_text_add(scene, "]}");
}

// Their collisions coincide, so the mean free path says little of the room that is left.
static void symmetric_rows_jam_when_the_walls_close(void **state) {
    (void)state;
    const int counts[] = {3, 5, 9};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        scene_text scene = {0};
        int start = counts[i] + 1;
        scene_text_add(&scene, "{walls: [[[t - %d, 1], [t - %d, 0]], [[%d - t, 0], [%d - t, 1]]], ",
                       start, start, start, start);
        add_row(&scene, counts[i], 1.2, 0);
        double closed = start - counts[i] / 2.0;
        assert_jams(scene.text, closed - 2e-3, closed);
    }
}

// Each of the 40 discs turns the next, so the row moves as one disc with 20 of room.
static void a_touching_row_with_room_stays_exact(void **state) {
    (void)state;
    scene_text scene = {0};
    scene_text_add(&scene, "{room: {box: [60, 2]}, ");
    add_row(&scene, 40, 1, 1);
    run run = run_open(scene.text, NULL);
    run_to(run, 4005);
    for (size_t i = 0; i < 40; i++) {
        assert_state(run_ball(run, i), (double)i - 14.5, 0, 1, 0, 1e-8);
    }
    run_close(run);
}

static void a_squeeze_that_lets_go_is_no_jam(void **state) {
    (void)state;
    run_close(
        run_checked("{time: 6, walls: [[[-1.001 - (1 + cos(t)), 1], [-1.001 - (1 + cos(t)), 0]],"
                    " [[1, 0], [1, 1]]], balls: [{position: [-1, 0], velocity: [1, 0], radius:"
                    " 0.5}, {position: [0.3, 0], radius: 0.5}]}",
                    1e-10));
}

// The piston turns back 2e-4 short of the jam, with the discs 10,000 times as fast as at first.
static void a_piston_that_almost_closes_is_no_jam(void **state) {
    (void)state;
    run_close(
        run_checked("{time: 6, walls: [[[-1.0002 - (1 + cos(t)), 1], [-1.0002 - (1 + cos(t)), 0]],"
                    " [[1, 0], [1, 1]]], balls: [{position: [-1, 0], velocity: [1, 0], radius:"
                    " 0.5}, {position: [0.3, 0], radius: 0.5}]}",
                    1e-9));
}

#define PISTON_SHORT_BY(gap)                                                                       \
    "walls: [[[-2 - " gap " - cos(t), 1], [-2 - " gap " - cos(t), 0]], [[1, 0], [1, 1]]], balls: " \
    "[{position: [-1, 0], velocity: [1, 0], radius: 0.5}, {position: [0.3, 0], radius: 0.5}]"

static void inelastic_discs_outlast_the_nearest_squeeze(void **state) {
    (void)state;
    run_close(run_checked("{time: 6, restitution: 0.99, " PISTON_SHORT_BY("1e-8") "}", 1e-12));
}

// Elastic discs would collide about 1e13 times.
static void a_squeeze_too_near_to_follow_is_not_called_a_jam(void **state) {
    (void)state;
    run run = run_open("{" PISTON_SHORT_BY("1e-8") "}", NULL);
    carom_error error;
    assert_false(carom_simulation_advance(run.simulation, 6, &error));
    assert_non_null(strstr(error.message, "too many to follow"));
    assert_near(carom_simulation_time(run.simulation), M_PI, 0.02);
    run_close(run);
}

static void a_piston_that_slows_but_closes_is_a_jam(void **state) {
    (void)state;
    assert_jams("{walls: [[[-0.9 - cos(t), 1], [-0.9 - cos(t), 0]], [[2, 0], [2, 1]]], " TWO_DISCS
                "}",
                acos(-0.9) - 1e-3, acos(-0.9));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirrors_of_any_shape_and_motion_hold_discs),
        cmocka_unit_test(discs_collide_inside_soft_walls),
        cmocka_unit_test(a_disc_beyond_the_end_of_a_wall_is_left_alone),
        cmocka_unit_test(a_row_that_buckles_is_no_jam),
        cmocka_unit_test(a_stadium_crushes_inelastic_discs),
        cmocka_unit_test(a_crush_does_not_depend_on_the_nominal_time),
        cmocka_unit_test(jammed_discs_end_the_run),
        cmocka_unit_test(symmetric_rows_jam_when_the_walls_close),
        cmocka_unit_test(a_touching_row_with_room_stays_exact),
        cmocka_unit_test(a_squeeze_that_lets_go_is_no_jam),
        cmocka_unit_test(a_piston_that_almost_closes_is_no_jam),
        cmocka_unit_test(inelastic_discs_outlast_the_nearest_squeeze),
        cmocka_unit_test(a_squeeze_too_near_to_follow_is_not_called_a_jam),
        cmocka_unit_test(a_piston_that_slows_but_closes_is_a_jam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
