// Piles come to rest, in any units, and move again when they should.
#include "support/check.h"
#include "support/relaxed.h"

// `unit` scales lengths, and `tick` times.
static run start_silo(double unit, double tick, int passes) {
    return relaxed_start(NULL,
                         "time: 1\nrelaxation: %d\ngravity: [0, %.17g]\nrestitution: 0.5\n"
                         "room: {box: [%.17g, %.17g]}\n"
                         "balls: [{count: 200, radius: [%.17g, %.17g], speed: 0}]",
                         passes, -10 * unit / (tick * tick), 0.5 * unit, 6 * unit, 0.03 * unit,
                         0.05 * unit);
}

static void a_pile_rests_with_little_overlap_in_any_units(void **state) {
    (void)state;
    const double units[][2] = {{1, 1}, {1e-9, 1e3}, {1e7, 1e-6}};
    for (int i = 0; i < 3; i++) {
        run run = start_silo(units[i][0], units[i][1], 6);
        carom_summary summary = run_to(run, 12 * units[i][1]);
        assert_near(summary.energy.kinetic, 0, 0);
        assert_true(summary.worst_overlap < 0.05);
        assert_near(summary.worst_overlap, relaxed_worst_overlap(run), 1e-9);
        assert_int_equal(run_to(run, 1e9 * units[i][1]).steps, summary.steps);
        run_close(run);
    }
}

static void one_pass_squashes_the_pile_and_more_restore_it(void **state) {
    (void)state;
    run run = start_silo(1, 1, 6);
    double firm = run_to(run, 12).mean_overlap;
    carom_simulation_set_relaxation(run.simulation, 1);
    assert_true(run_to(run, 40).mean_overlap > 10 * firm);
    assert_true(relaxed_worst_overlap(run) < 1); // squashed, but not collapsed
    carom_simulation_set_relaxation(run.simulation, 6);
    run_to(run, 55);
    assert_true(relaxed_worst_overlap(run) < 0.05);
    run_close(run);
}

static void a_deep_pile_calms_down(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -1000]\nrestitution: 0.5\n"
                                  "room: {box: [42, 4000]}\n"
                                  "balls: [{count: 800, radius: 5, speed: 0}]");
    // A loose ball may still slide to and fro on the floor.
    carom_ledger energy = run_to(run, 20).energy;
    assert_near(energy.kinetic, 0, 1e-8 * energy.lost);
    assert_true(relaxed_worst_overlap(run) < 0.05);
    run_close(run);
}

// The pile sleeps for long before a last ball comes down on it, having slid along a shelf.
static void a_deep_pile_wakes_as_firm_as_it_was(void **state) {
    (void)state;
    run run = relaxed_start(
        NULL, "time: 1\ngravity: [0, -1000]\nrestitution: 0.5\nroom: {box: [42, 4000]}\n"
              "obstacles: [{segment: [[-21, 700], [5, 700]]}]\n"
              "balls: [{position: [-15, 705], velocity: [0.5, 0], radius: 5},\n"
              "        {count: 600, radius: 5, speed: 0, region: [[-21, -2000], [21, 690]]}]");
    carom_summary asleep = run_to(run, 39);
    for (int i = 1; i <= 100; i++) {
        carom_summary woken = run_to(run, 39 + 0.06 * i);
        assert_near(woken.mean_overlap, asleep.mean_overlap, 0.02);
    }
    assert_true(run_ball(run, 0).position.y < 0);
    run_close(run);
}

// The balls reach the funnel after a fall of up to 280 radii, and pour on over pegs.
static void balls_that_crash_into_a_funnel_stay_apart(void **state) {
    (void)state;
    run run = relaxed_start(
        NULL, "time: 1\ngravity: [0, -1000]\nrestitution: 0.5\n"
              "room: {box: [3840, 2000], center: [0, 500]}\nobstacles:\n"
              "- {segment: [[-1920, 640], [-80, 0]]}\n- {segment: [[1920, 640], [80, 0]]}\n"
              "- {circle: 5, center: [-400, -200],\n"
              "   repeat: {columns: 21, rows: 5, step: [40, 35], stagger: true}}\n"
              "balls: [{count: 8000, radius: 5, speed: 0, region: [[-1600, 670], [1600, 1440]]}]");
    for (int i = 60; i <= 170; i++) {
        assert_near(run_to(run, 0.01 * i).worst_overlap, 0, 0.2);
    }
    run_close(run);
}

static void wedges_and_finely_divided_walls_bear_a_pile(void **state) {
    (void)state;
    const char *rooms[] = {"vertices: [[0, -6], [0.5, 1], [-0.5, 1]]", "regular: 10000"};
    for (int i = 0; i < 2; i++) {
        run run = relaxed_start(NULL,
                                "time: 1\ngravity: [0, -10]\nrestitution: 0.5\nroom: {%s}\n"
                                "balls: [{count: 200, radius: 0.04, speed: 1}]",
                                rooms[i]);
        run_to(run, 5);
        assert_near(relaxed_worst_overlap(run), 0, 0.05);
        run_close(run);
    }
}

static void light_balls_bear_a_heavy_one(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nrestitution: 0.3\n"
                                  "room: {box: [2.02, 20], center: [0, 10]}\nballs:\n"
                                  "- {position: [0, 1], radius: 1, mass: 1}\n"
                                  "- {position: [0, 3], radius: 1, mass: 1}\n"
                                  "- {position: [0, 9], radius: 1, mass: 1000}");
    run_to(run, 20);
    assert_state(run_ball(run, 2), 0, 5, 0, 0, 0.08);
    run_close(run);
}

static void a_sleeper_wakes_when_hit(void **state) {
    (void)state;
    // Ball 0 lies on the floor for 10 before the other one slides into it.
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nrestitution: 0.5\n"
                                  "walls: [[[0, 0], [1, 0]]]\nballs:\n"
                                  "- {position: [0, 0.1], radius: 0.1}\n"
                                  "- {position: [-10.2, 0.1], velocity: [1, 0], radius: 0.1}");
    run_to(run, 11);
    assert_state(run_ball(run, 0), 0.75, 0.1, 0.75, 0, 1e-6);
    run_close(run);
}

static void a_creeping_ball_does_not_sink_into_another(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nrestitution: 0.5\n"
                                  "walls: [[[0, 0], [1, 0]]]\nballs:\n"
                                  "- {position: [0, 0.1], radius: 0.1}\n"
                                  "- {position: [-0.25, 0.1], velocity: [0.05, 0], radius: 0.1}");
    for (int i = 1; i <= 300; i++) {
        run_to(run, 0.01 * i);
        assert_true(relaxed_worst_overlap(run) < 0.01);
    }
    run_close(run);
}

static void a_pile_falls_when_its_shelf_is_drawn_away(void **state) {
    (void)state;
    run run = relaxed_start(
        NULL, "time: 1\ngravity: [0, -10]\nrestitution: 0.3\nroom: {box: [1, 4]}\n"
              "obstacles: [{segment: [[-1, 0], [1, 0]], center: ['t < 5 ? 0 : t - 5', 0]}]\n"
              "balls: [{count: 40, radius: 0.06, speed: 0, region: [[-0.5, 0.1], [0.5, 2]]}]");
    run_to(run, 5);
    for (size_t i = 0; i < run.count; i++) {
        assert_true(run_ball(run, i).position.y > 0);
    }
    run_to(run, 10);
    for (size_t i = 0; i < run.count; i++) {
        assert_true(run_ball(run, i).position.y < -1);
    }
    run_close(run);
}

static void a_sleeper_wakes_for_a_wall(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nrestitution: 0.5\n"
                                  "walls: [[[0, 0], [1, 0]], [[t - 10.1, 1], [t - 10.1, 0]]]\n"
                                  "balls: [{position: [0, 0.1], radius: 0.1}]");
    run_to(run, 11);
    assert_state(run_ball(run, 0), 1.5, 0.1, 1.5, 0, 1e-6);
    run_close(run);
}

static void a_ball_barely_off_a_peg_rolls_off(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nrestitution: 0.5\n"
                                  "obstacles: [{circle: 1}]\n"
                                  "balls: [{position: [1e-7, 1.1], radius: 0.1}]");
    run_to(run, 10);
    assert_true(run_ball(run, 0).position.y < -1);
    run_close(run);
}

static void a_lift_does_the_work_of_raising_a_pile(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nrestitution: 0.3\n"
                                  "room: {box: [1, 2], center: [0, 0.1*t]}\n"
                                  "balls: [{count: 60, radius: [0.05, 0.07], mass: 1, speed: 0}]");
    carom_ledger before = run_to(run, 10).energy;
    carom_ledger after = run_to(run, 20).energy;
    assert_near(after.work - before.work, 60 * 10 * 1.0, 1);
    assert_near(after.lost, before.lost, 1);
    run_close(run);
}

static void elastic_balls_between_inelastic_walls_come_to_rest(void **state) {
    (void)state;
    run run =
        relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nrestitution: {balls: 1, walls: 0.5}\n"
                            "room: {box: [10, 20]}\nballs: [{count: 100, radius: 0.4, speed: 1}]");
    carom_ledger energy = run_to(run, 60).energy;
    assert_near(energy.kinetic, 0, 1e-8 * energy.lost);
    for (size_t i = 0; i < run.count; i++) {
        assert_true(run_ball(run, i).position.y < 0);
    }
    run_close(run);
}

// The floor holds 41 balls, and a crash may wedge in one more. They would overlap by 0.044.
static void a_row_that_is_too_long_for_the_floor_buckles(void **state) {
    (void)state;
    for (int seed = 1; seed <= 5; seed++) {
        run run =
            relaxed_start(NULL,
                          "time: 1\nseed: %d\ngravity: [0, -1000]\nrestitution: 0.5\n"
                          "room: {box: [411, 632]}\nballs: [{count: 1000, radius: 5, speed: 0}]",
                          seed);
        assert_true(run_to(run, 3).steps < 1000);
        int on_floor = 0;
        for (size_t i = 0; i < run.count; i++) {
            on_floor += run_ball(run, i).position.y < -311 + 1e-3;
        }
        assert_true(on_floor <= 41);
        run_close(run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pile_rests_with_little_overlap_in_any_units),
        cmocka_unit_test(one_pass_squashes_the_pile_and_more_restore_it),
        cmocka_unit_test(a_deep_pile_calms_down),
        cmocka_unit_test(a_deep_pile_wakes_as_firm_as_it_was),
        cmocka_unit_test(balls_that_crash_into_a_funnel_stay_apart),
        cmocka_unit_test(wedges_and_finely_divided_walls_bear_a_pile),
        cmocka_unit_test(light_balls_bear_a_heavy_one),
        cmocka_unit_test(a_sleeper_wakes_when_hit),
        cmocka_unit_test(a_creeping_ball_does_not_sink_into_another),
        cmocka_unit_test(a_pile_falls_when_its_shelf_is_drawn_away),
        cmocka_unit_test(a_sleeper_wakes_for_a_wall),
        cmocka_unit_test(a_ball_barely_off_a_peg_rolls_off),
        cmocka_unit_test(a_lift_does_the_work_of_raising_a_pile),
        cmocka_unit_test(elastic_balls_between_inelastic_walls_come_to_rest),
        cmocka_unit_test(a_row_that_is_too_long_for_the_floor_buckles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
