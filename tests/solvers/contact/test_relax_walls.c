// No ball passes a wall, and walls that close on the balls end the run.
#include "geometry/kinematics.h"
#include "scene/scene.h"
#include "support/check.h"
#include "support/relaxed.h"

static void a_divider_stops_any_speed(void **state) {
    (void)state;
    for (int power = 0; power <= 9; power++) {
        run run = relaxed_start(
            NULL,
            "time: 2\ngravity: [0, -10]\nrestitution: 0.5\nroom: {box: [2, 2], center: [1, 1]}\n"
            "compartments: {from: 0, to: 2, count: 2, floor: 0, height: 2}\nballs:\n"
            "- {position: [0.3, 1], velocity: [1e%d, 0.3e%d], radius: 0.02}\n"
            "- {position: [0.5, 0.5], velocity: [1e%d, -1e%d]}\n"
            "- {position: [1.02001, 1], radius: 0.02}",
            power, power, power, power);
        carom_summary summary = run_to(run, 2);
        assert_int_equal(summary.bins[0], 2);
        assert_int_equal(summary.bins[1], 1);
        assert_near(run_ball(run, 2).position.x, 1.02001, 1e-9); // no blow goes through either
        run_close(run);
    }
}

static void a_divider_holds_a_heavy_pile_with_one_pass(void **state) {
    (void)state;
    run run = relaxed_start(
        NULL, "time: 5\nrelaxation: 1\ngravity: [8, -6]\nrestitution: 0.3\n"
              "room: {box: [2, 2], center: [1, 1]}\n"
              "compartments: {from: 0, to: 2, count: 2, floor: 0, height: 2}\nballs:\n"
              "- {count: 200, radius: 0.02, region: [[0.5, 0], [1, 2]], speed: 20}\n"
              "- {count: 10, radius: 0.08, mass: 5, region: [[0, 0], [0.5, 2]], speed: 20}");
    carom_summary summary = run_to(run, 5);
    assert_int_equal(summary.bins[0], 210);
    assert_int_equal(summary.bins[1], 0);
    run_close(run);
}

// Every ball stays in the free region, and no disc sinks far into a wall.
static void check_no_leak(run run, double time) {
    kinematics *kinematics = kinematics_create(run.scene->world, NULL);
    assert_non_null(kinematics);
    for (int i = 1; i <= 10; i++) {
        run_to(run, time * i / 10);
        for (size_t j = 0; j < run.count; j++) {
            carom_ball ball = run_ball(run, j);
            assert_true(isfinite(ball.energy));
            if (ball.radius > 0 || i == 10) {
                if (kinematics_blocker(kinematics, time * i / 10, ball.position, ball.radius / 2,
                                       false) >= 0) {
                    fail_msg("seed %d: ball %zu is in a wall at t = %g", (int)run.scene->seed, j,
                             time * i / 10);
                }
            }
        }
    }
    kinematics_destroy(kinematics);
    run_close(run);
}

static void random_rooms_lose_no_ball(void **state) {
    (void)state;
    for (int seed = 1; seed <= 24; seed++) {
        check_no_leak(
            relaxed_start(
                NULL,
                "time: 3\nseed: %d\nrelaxation: %d\ngravity: [0, %d]\nrestitution: %g\n"
                "stiffness: hard\nroom: {random: %d, spin: %g}\n"
                "balls: [{count: 25, radius: [0.02, 0.04], speed: 3}, {count: 5, speed: 3}]",
                seed, seed % 5 ? 6 : 1, seed % 4 ? -10 : 0, 0.3 * (seed % 3), 5 + seed,
                seed % 2 * 1.5),
            3);
    }
}

static void check_no_leap(void *context, const carom_flight *flight) {
    (void)context;
    assert_true(norm(flight->start_velocity) < 20);
}

// The start, the fall and the walls each give a speed of under 7.
static void dead_bounces_in_a_turning_wedge_fling_no_ball(void **state) {
    (void)state;
    for (int seed = 1; seed <= 12; seed++) {
        run run =
            relaxed_start(&(carom_simulation_options){.observer = {.on_flight = check_no_leap}},
                          "time: 3\nseed: %d\ngravity: [0, -10]\nrestitution: 0\n"
                          "room: {random: 24, spin: 1.5}\n"
                          "balls: [{count: 25, radius: [0.02, 0.04], speed: 3}]",
                          seed);
        run_to(run, 3);
        run_close(run);
    }
}

static void curved_and_moving_rooms_lose_no_ball(void **state) {
    (void)state;
    const char *walls[] = {
        "room: {vertices: [[-1, -0.5], [1, -0.5, 1], [1, 0.5], [-1, 0.5, 1]]}",
        "room: {vertices: [[-1, -1, -0.3], [1, -1, 0.4], [1, 1, -0.3], [-1, 1]], spin: 1}",
        "room: {regular: 2000}",
        "room: {circle: 1, scale: 1 + 0.2*sin(5*t)}",
        "room: {box: [2, 2], center: [0, 0.02*sin(40*t)]}",
        "room: {vertices: [[-1, -1], [0, -1 + 0.5*sin(3*t)], [1, -1], [1, 1], [-1, 1]]}",
        "room: {circle: 1}\nobstacles: [{segment: [[-0.6, 0], [0.6, 0]], spin: 4}]",
        ("room: {box: [2, 2]}\nobstacles: [{regular: 3, radius: 0.1, spin: 3, center: [-0.6, -0.6],"
         " repeat: {columns: 4, rows: 4, step: [0.4, 0.4]}}]")};
    for (size_t i = 0; i < sizeof walls / sizeof *walls; i++) {
        check_no_leak(
            relaxed_start(NULL,
                          "time: 2\nseed: %zu\ngravity: [0, -10]\nrestitution: 0.4\n%s\nballs:\n"
                          "- {count: 40, radius: [0.03, 0.05], speed: 4}\n"
                          "- {count: 4, speed: 4, mass: 0.003}",
                          i + 1, walls[i]),
            2);
    }
}

static double time_of_crush(run run) {
    carom_error error = {0};
    assert_false(carom_simulation_advance(run.simulation, 99, &error));
    assert_int_equal(error.status, CAROM_CUT_SHORT);
    double time = carom_simulation_time(run.simulation);
    run_close(run);
    return time;
}

static void closing_walls_crush_one_ball(void **state) {
    (void)state;
    for (int restitution = 0; restitution <= 2; restitution++) {
        run run = relaxed_start(NULL,
                                "time: 10\nrestitution: %g\n"
                                "walls: [[[t - 2, 1], [t - 2, 0]], [[2 - t, 0], [2 - t, 1]]]\n"
                                "balls: [{position: [0.2, 0], velocity: [1, 0], radius: 0.5}]",
                                0.5 * restitution);
        assert_near(time_of_crush(run), 1.5, 0.015); // 3% of the radius later at most
    }
    run run = relaxed_start(NULL, "time: 10\nroom: {circle: 1, shrink: 0.2}\n"
                                  "balls: [{position: [0, 0], radius: 0.5}]");
    assert_near(time_of_crush(run), 2.5, 0.025);
}

// They span the room once its radius is 0.2.
static void a_round_room_crushes_two_weightless_discs(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 10\nrestitution: 0.5\nroom: {circle: 1, shrink: 0.1}\n"
                                  "balls: [{count: 2, radius: 0.1, speed: 1}]");
    assert_near(time_of_crush(run), 8, 0.1);
}

// Two discs fit into a triangle down to an inradius of 0.1 (1 + 1 / sqrt(3)).
static void a_triangle_crushes_discs_that_rattle_on_the_spot(void **state) {
    (void)state;
    run run = run_open("{seed: 33, time: 99, restitution: 0.95, room: {regular: 3, shrink: 0.01},"
                       "balls: [{count: 2, radius: 0.1, speed: 1}]}",
                       NULL);
    assert_near(time_of_crush(run), 100 * (1 - 0.2 * (1 + 1 / sqrt(3))), 1);
}

static void a_shrinking_room_crushes_a_pile(void **state) {
    (void)state;
    // The discs cover 0.25 of the box at first, and jam at between 0.75 and 0.91.
    for (int seed = 1; seed <= 6; seed++) {
        run run = relaxed_start(NULL,
                                "time: 10\nseed: %d\ngravity: [0, -1]\nrestitution: 0.5\n"
                                "room: {box: [2, 2], shrink: 0.1}\n"
                                "balls: [{count: 100, radius: sqrt(0.01/pi)}]",
                                seed);
        double scale = 1 - 0.1 * time_of_crush(run);
        assert_near(0.25 / (scale * scale), 0.83, 0.08);
    }
}

static void points_stay_in_a_room_with_jutting_corners(void **state) {
    (void)state;
    check_no_leak(relaxed_start(NULL, "time: 10\nroom: {random: 30}\ngravity: [0, -1]\n"
                                      "balls: [{count: 200, speed: 3}]"),
                  10);
}

// A ball that has sunk a little into one edge must still meet the next.
static void fast_balls_slide_round_a_rocking_polygon_uncrushed(void **state) {
    (void)state;
    run run = relaxed_start(
        NULL,
        "time: 1\nseed: 1351\nrestitution: {balls: 1, walls: 0}\n"
        "room: {regular: 100, radius: 1.2, angle: 0.4*sin(200*t)}\n"
        "balls: [{count: 40, radius: [0.027693275614517787, 0.06646386147484269], speed: 500}]");
    run_to(run, 0.15);
    for (size_t i = 0; i < run.count; i++) {
        carom_ball ball = run_ball(run, i);
        assert_true(norm(ball.position) + 0.97 * ball.radius < 1.2);
    }
    run_close(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_divider_stops_any_speed),
        cmocka_unit_test(a_divider_holds_a_heavy_pile_with_one_pass),
        cmocka_unit_test(random_rooms_lose_no_ball),
        cmocka_unit_test(dead_bounces_in_a_turning_wedge_fling_no_ball),
        cmocka_unit_test(curved_and_moving_rooms_lose_no_ball),
        cmocka_unit_test(closing_walls_crush_one_ball),
        cmocka_unit_test(a_round_room_crushes_two_weightless_discs),
        cmocka_unit_test(a_triangle_crushes_discs_that_rattle_on_the_spot),
        cmocka_unit_test(a_shrinking_room_crushes_a_pile),
        cmocka_unit_test(points_stay_in_a_room_with_jutting_corners),
        cmocka_unit_test(fast_balls_slide_round_a_rocking_polygon_uncrushed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
