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

static void inelastic_collapse_does_not_hang(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "{time: 300, restitution: 0, room: {box: [14, 14]}, balls: [{count: 100, radius: 0.5, "
        "speed: 1}]}",
        "{time: 2.5, solver: exact, restitution: 0.5, gravity: [0, -10], room: {box: [4.1, 10]}, "
        "balls: [{count: 20, radius: 0.4, speed: 1}]}",
        // A wall rams the discs, which ride on it side by side. That is no jam.
        "{time: 3, restitution: 0.1, room: {box: [8.3, 30], center: [0, t^3]}, "
        "balls: [{count: 60, radius: 0.5}]}",
        // Two discs come to rest against each other in a corner.
        "{time: 8, solver: rk8pd, restitution: 0.5, gravity: [0, -3], room: {regular: 3, radius: "
        "6}, "
        "seed: 1701, balls: [{count: 2, radius: 0.25, speed: 1}]}",
        "{time: 15, restitution: 0.3, room: {regular: 6, radius: 4, spin: 1}, balls: [{count: 20, "
        "radius: 0.4, speed: 1}]}",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        run run = run_checked(scenes[i], 1e-10);
        assert_true(carom_simulation_summary(run.simulation).energy.lost > 0);
        run_close(run);
    }
}

static void a_heavy_disc_stops_against_a_light_one_at_the_wall(void **state) {
    (void)state;
    run run = run_checked(
        "{time: 100, restitution: 0.3, walls: [[[0, 1], [0, 0]]], balls: [{position: [1, 0], "
        "radius: 0.2, mass: 1}, {position: [4, 0], velocity: [-1, 0], radius: 1, mass: 1000}]}",
        1e-12);
    assert_state(run_ball(run, 1), 1.4, 0, 0, 0, 1e-9);
    run_close(run);
}

// In a tube 1.5 diameters wide, each disc of a settled pile lies sqrt(3) / 2 above the last.
static void an_inelastic_pile_settles(void **state) {
    (void)state;
    run run = run_checked(
        "{time: 10, solver: exact, gravity: [0, -10], restitution: 0.4, room: {box: [1.5, 12]}, "
        "balls: [{position: [-0.2, -5], radius: 0.5}, {position: [0.2, -3], radius: 0.5}, "
        "{position: [-0.2, -1], radius: 0.5}, {position: [0.2, 1], radius: 0.5}, "
        "{position: [-0.2, 3], radius: 0.5}]}",
        1e-11);
    for (size_t i = 0; i < 5; i++) {
        assert_near(run_ball(run, i).position.y, -5.5 + (double)i * sqrt(0.75), 5e-3);
    }
    run_close(run);
}

#define STACK                                                                                      \
    "walls: [[[0, 0], [1, 0]]], balls: [{position: [0, 1], radius: 1}, {position: [0, 3], "        \
    "radius: 1}]"
#define PYRAMID                                                                                    \
    "room: {box: [4, 10], center: [0, 5]}, balls: [{position: [-1, 1], radius: 1}, {position: "    \
    "[1, 1], radius: 1}, {position: [0, 1 + sqrt(3)], radius: 1}]"

// The pyramid's lower discs fill the floor exactly.
static void discs_rest_on_each_other_and_gain_no_energy(void **state) {
    (void)state;
    static const char *const piles[] = {STACK, PYRAMID};
    for (int i = 0; i < 4; i++) {
        bool is_elastic = i < 2;
        scene_text scene = {0};
        scene_text_add(&scene, "{solver: exact, gravity: [0, -10], restitution: %s, %s}",
                       is_elastic ? "1" : "0.5", piles[i % 2]);
        run run = run_open(scene.text, NULL);
        size_t top = run.scene->ball_count - 1;
        for (int time = 1; time <= 30; time++) {
            carom_ledger energy = run_to(run, time).energy;
            assert_near(run_ball(run, top).position.y, run.scene->balls[top].position.y, 1e-3);
            assert_true(is_elastic ? energy.lost == 0 : energy.lost >= 0);
            assert_near(energy.end + energy.lost, energy.start, 1e-10);
        }
        run_close(run);
    }
}

// The lower disc slides away. With equal masses, momentum and energy put the parting at
// c^3 - 6 c + 4 c0 = 0, for the cosine c of the angle from the vertical, and leave the lower disc
// with v^2 = g d (c0 - c) c^2 / (2 - c^2), where d is the distance between the centres.
static void a_disc_slides_off_another(void **state) {
    (void)state;
    run run = run_open("{gravity: [0, -10], walls: [[[0, 0], [1, 0]]], balls: [{position: [0, 1], "
                       "radius: 1}, {position: [2 * sin(0.1), 1 + 2 * cos(0.1)], radius: 1}]}",
                       NULL);
    double c = 0.7;
    for (int i = 0; i < 50; i++) {
        c = (c * c * c + 4 * cos(0.1)) / 6;
    }
    assert_near(run_to(run, 2).energy.lost, 0, 0);
    assert_near(run_ball(run, 0).velocity.x, -sqrt(20 * (cos(0.1) - c) * c * c / (2 - c * c)),
                3e-4);
    run_close(run);
}

static void a_settled_pile_stops_and_costs_no_more(void **state) {
    (void)state;
    run run = run_checked("{time: 100, solver: exact, gravity: [0, -10], restitution: 0.5, room: "
                          "{box: [5.3, 10]}, balls: [{count: 25, radius: 0.5, speed: 1}]}",
                          1e-11);
    carom_summary settled = carom_simulation_summary(run.simulation);
    assert_near(settled.energy.kinetic, 0, 0);
    assert_int_equal(run_to(run, 1e9).collisions, settled.collisions);
    run_close(run);
}

// Nothing slows a stack that slides on a smooth floor.
static void a_sliding_stack_has_not_settled(void **state) {
    (void)state;
    run run = run_open("{solver: exact, gravity: [0, -10], restitution: 0.5, walls: [[[0, 0], [1, "
                       "0]]], balls: [{position: [0, 1], velocity: [1/128, 0], radius: 1}, "
                       "{position: [0, 3], velocity: [1/128, 0], radius: 1}]}",
                       NULL);
    assert_near(run_to(run, 100).momentum.x, 2 * M_PI / 128, 1e-12);
    run_close(run);
}

// It falls 5 and rebounds at half of 10, to a height of 1.25 above the pile.
static void a_trembling_pile_is_inelastic_to_a_ball_that_lands_on_it(void **state) {
    (void)state;
    run run =
        run_open("{solver: exact, gravity: [0, -10], restitution: 0.5, walls: [[[0, 0], [1, "
                 "0]]], balls: [{position: [0, 1], radius: 1}, {position: [0, 3], radius: 1}, "
                 "{position: [0, 10], radius: 1, mass: 1e-9}]}",
                 NULL);
    run_to(run, 1.5);
    assert_near(run_ball(run, 2).position.y, 6.25, 0.05);
    run_close(run);
}

static void a_row_that_just_fits_is_not_crushed(void **state) {
    (void)state;
    for (int tenths = 2; tenths <= 10; tenths += 4) {
        scene_text scene = {0};
        scene_text_add(&scene,
                       "{restitution: %d/10, room: {box: [2, 4]}, balls: [{position: [-0.5, 0], "
                       "velocity: [1, 1], radius: 0.5, mass: 1}, {position: [0.5, 0], velocity: "
                       "[0, 1], radius: 0.5, mass: 1}]}",
                       tenths);
        run run = run_open(scene.text, NULL);
        carom_ledger energy = run_to(run, 1e-3).energy;
        assert_near(energy.kinetic, tenths == 10 ? 1.5 : 1, 1e-5);
        assert_near(run_ball(run, 1).position.x, 0.5, 1e-4);
        run_close(run);
    }
}

// A row of five fills the floor, so its discs give by the documented 5e-5 and no more.
static void a_pile_on_a_row_that_just_fits_settles(void **state) {
    (void)state;
    run run = run_open("{solver: exact, restitution: 0.5, gravity: [0, -10], room: {box: [4, 10]}, "
                       "balls: [{count: 20, radius: 0.4, speed: 1}]}",
                       NULL);
    carom_ledger energy = run_to(run, 100).energy;
    assert_near(energy.kinetic, 0, 0);
    assert_near(energy.drift, 0, 1e-10);
    for (size_t i = 0; i < 20; i++) {
        for (size_t j = 0; j < i; j++) {
            vec2 apart = sub(run_ball(run, i).position, run_ball(run, j).position);
            assert_true(norm(apart) >= (1 - 5e-5 - 1e-9) * 0.8);
        }
    }
    run_close(run);
}

// Sticky discs form chains that reach from wall to wall.
static void a_clustering_gas_is_not_crushed(void **state) {
    (void)state;
    run run = run_open("{restitution: 0, room: {box: [190, 190]}, balls: [{count: 4000, radius: 1, "
                       "speed: 1}]}",
                       NULL);
    carom_summary summary = run_to(run, 400);
    assert_near(summary.energy.drift, 0, 1e-12);
    assert_in_range(summary.collisions, 4000, 4000 * 500);
    run_close(run);
}

static void assert_jams(const char *yaml, double earliest, double latest) {
    run run = run_open(yaml, NULL);
    carom_error error;
    assert_false(carom_simulation_advance(run.simulation, 1000, &error));
    assert_int_equal(error.status, CAROM_CUT_SHORT);
    assert_non_null(strstr(error.message, "ball "));
    assert_non_null(strstr(error.message, "t = "));
    carom_summary summary = carom_simulation_summary(run.simulation);
    assert_near(summary.time, (earliest + latest) / 2, (latest - earliest) / 2);
    assert_near(summary.energy.drift, 0, 1e-10);
    run_close(run);
}

#define CLOSING_WALLS "walls: [[[t - 3, 1], [t - 3, 0]], [[3 - t, 0], [3 - t, 1]]], "
#define TWO_DISCS                                                                                  \
    "balls: [{position: [-1, 0], velocity: [1, 0], radius: 0.5}, {position: [0.7, 0], radius: "    \
    "0.5}]"

static void jammed_discs_end_the_run(void **state) {
    (void)state;
    assert_jams("{" CLOSING_WALLS TWO_DISCS "}", 2 - 1e-4, 2 + 1e-12);
    assert_jams("{restitution: 0.5, " CLOSING_WALLS TWO_DISCS "}", 2 - 1e-4, 2 + 1e-12);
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
static void a_touching_row_with_room_does_not_give(void **state) {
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
        cmocka_unit_test(inelastic_collapse_does_not_hang),
        cmocka_unit_test(a_heavy_disc_stops_against_a_light_one_at_the_wall),
        cmocka_unit_test(an_inelastic_pile_settles),
        cmocka_unit_test(discs_rest_on_each_other_and_gain_no_energy),
        cmocka_unit_test(a_disc_slides_off_another),
        cmocka_unit_test(a_settled_pile_stops_and_costs_no_more),
        cmocka_unit_test(a_sliding_stack_has_not_settled),
        cmocka_unit_test(a_trembling_pile_is_inelastic_to_a_ball_that_lands_on_it),
        cmocka_unit_test(a_row_that_just_fits_is_not_crushed),
        cmocka_unit_test(a_pile_on_a_row_that_just_fits_settles),
        cmocka_unit_test(a_clustering_gas_is_not_crushed),
        cmocka_unit_test(jammed_discs_end_the_run),
        cmocka_unit_test(symmetric_rows_jam_when_the_walls_close),
        cmocka_unit_test(a_touching_row_with_room_does_not_give),
        cmocka_unit_test(a_squeeze_that_lets_go_is_no_jam),
        cmocka_unit_test(a_piston_that_almost_closes_is_no_jam),
        cmocka_unit_test(inelastic_discs_outlast_the_nearest_squeeze),
        cmocka_unit_test(a_squeeze_too_near_to_follow_is_not_called_a_jam),
        cmocka_unit_test(a_piston_that_slows_but_closes_is_a_jam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
