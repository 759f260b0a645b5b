// Single balls and pairs, against theory and against the event solver.
#include "support/check.h"
#include "support/relaxed.h"

#include <stdlib.h>

static void free_flight_is_a_parabola_between_steps_too(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 3\ngravity: [1, -10]\n"
                                  "balls: [{position: [0, 0], velocity: [3, 8], radius: 0.1},\n"
                                  "        {position: [0.2, 0], velocity: [3, 8], radius: 0.1}]");
    for (int i = 1; i <= 200; i++) {
        double t = 0.0137 * i;
        carom_summary summary = run_to(run, t);
        assert_state(run_ball(run, 0), 3 * t + t * t / 2, 8 * t - 5 * t * t, 3 + t, 8 - 10 * t,
                     1e-9);
        assert_int_equal(summary.collisions, 0);
    }
    run_close(run);
}

static void a_bounce_keeps_its_share_of_the_speed(void **state) {
    (void)state;
    // It falls 5, lands at t = 1 with speed 10, and leaves with 6.
    run run = relaxed_start(NULL, "time: 9\ngravity: [0, -10]\nrestitution: 0.6\n"
                                  "walls: [[[0, 0], [1, 0]]]\n"
                                  "balls: [{position: [0, 5.5], radius: 0.5, mass: 2}]");
    assert_int_equal(run_to(run, 1 - 1e-7).bounces, 0);
    assert_state(run_ball(run, 0), 0, 0.5 + 1e-6, 0, -10 + 1e-6, 1e-9);
    assert_int_equal(run_to(run, 1 + 1e-7).bounces, 1);
    carom_summary summary = run_to(run, 1.6);
    assert_state(run_ball(run, 0), 0, 0.5 + 1.8, 0, 0, 1e-9);
    assert_near(summary.energy.lost, 100 - 36, 1e-8);
    summary = run_to(run, 9);
    assert_state(run_ball(run, 0), 0, 0.5, 0, 0, 1e-6);
    assert_near(summary.energy.lost, 100, 1e-8);
    run_close(run);
}

// Three impacts: the two balls, the lower and the floor, the two again. With a = (1 - e) / 2 and
// b = (1 + e) / 2 the upper one leaves at e b^2 - a^2 of its speed, wherever in a step they fall.
static void a_ball_rebounds_from_one_that_lies_on_the_floor(void **state) {
    (void)state;
    for (int i = 0; i < 100; i++) {
        double fall = 3 + 0.0548 * i;
        double speed = sqrt(20 * fall);
        run run = relaxed_start(
            NULL,
            "time: 9\ngravity: [0, -10]\nrestitution: 0.8\n"
            "room: {box: [4, 40], center: [0, 20]}\n"
            "balls: [{position: [0, 1], radius: 1}, {position: [0, %.17g], radius: 1}]",
            3 + fall);
        run_to(run, speed / 10 + 0.1);
        assert_near((run_ball(run, 1).velocity.y + 1) / speed, 0.8 * 0.81 - 0.01, 0.03);
        run_close(run);
    }
}

static void a_glancing_collision_follows_the_law(void **state) {
    (void)state;
    // They touch at t = 1 with the normal at 30 degrees to the motion.
    run run = relaxed_start(
        NULL, "time: 2\nrestitution: 0.5\n"
              "balls: [{position: [-4 - sqrt(3), -1], velocity: [4, 0], radius: 1.5, mass: 1},\n"
              "        {position: [0, 0], radius: 0.5, mass: 3}]");
    carom_summary summary = run_to(run, 2);
    vec2 normal = {sqrt(3) / 2, 0.5};
    vec2 struck = times(1.5 * 4 * normal.x / 4, normal);
    assert_state(run_ball(run, 1), struck.x, struck.y, struck.x, struck.y, 1e-12);
    assert_near(summary.momentum.x, 4, 1e-12);
    assert_near(summary.momentum.y, 0, 1e-12);
    assert_int_equal(summary.collisions, 1);
    run_close(run);
}

static void a_cradle_passes_the_blow_on(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 4\nballs:\n"
                                  "- {position: [-3, 0], velocity: [1, 0], radius: 0.5}\n"
                                  "- {position: [0, 0], radius: 0.5}\n"
                                  "- {position: [1, 0], radius: 0.5}\n"
                                  "- {position: [2, 0], radius: 0.5}\n");
    run_to(run, 4);
    assert_state(run_ball(run, 2), 1, 0, 0, 0, 1e-9);
    assert_state(run_ball(run, 3), 4, 0, 1, 0, 1e-9);
    run_close(run);
}

static void an_elastic_gas_keeps_its_energy(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 30\nroom: {circle: 1}\n"
                                  "balls: [{count: 150, radius: [0.02, 0.06], speed: 1}]");
    for (int i = 1; i <= 100; i++) {
        carom_ledger energy = run_to(run, 0.3 * i).energy;
        assert_near(energy.end / energy.start, 1, 1e-4);
    }
    assert_true(run_to(run, 30).collisions > 10000);
    run_close(run);
}

static void a_ball_slides_down_a_slope(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 2\ngravity: [3, -4]\nrestitution: 0.5\n"
                                  "walls: [[[0, 0], [1, 0]]]\n"
                                  "balls: [{position: [0, 0.1], radius: 0.1}]");
    assert_int_equal(run_to(run, 2).bounces, 0);
    assert_state(run_ball(run, 0), 6, 0.1, 6, 0, 1e-4);
    run_close(run);
}

static void a_ball_swings_in_a_bowl_without_loss(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 30\ngravity: [0, -10]\nrestitution: 0.5\n"
                                  "room: {circle: 1.1}\n"
                                  "balls: [{position: [0.8, -0.6], radius: 0.1, mass: 1}]");
    assert_near(run_to(run, 30).energy.end, -6, 0.04); // 1% of the swing's 4
    run_close(run);
}

static void a_moving_wall_does_work(void **state) {
    (void)state;
    // The wall reaches it at t = 0.5 and sends it off at 2 (1 + 0.5).
    run run = relaxed_start(NULL, "time: 1\nrestitution: 0.5\nwalls: [[[2*t, 1], [2*t, 0]]]\n"
                                  "balls: [{position: [1.25, 0], radius: 0.25, mass: 1}]");
    carom_summary summary = run_to(run, 1);
    assert_state(run_ball(run, 0), 2.75, 0, 3, 0, 1e-9);
    assert_near(summary.energy.work, 6, 1e-9);
    assert_near(summary.energy.lost, 1.5, 1e-9);
    run_close(run);
}

static void bounces_in_a_moving_room_match_the_event_solver(void **state) {
    (void)state;
    const char *rooms[] = {"regular: 5, spin: 0.7", "regular: 5, shrink: 0.1",
                           "circle: 1, scale: 1 + 0.1*sin(t)"};
    for (int i = 0; i < 3; i++) {
        const char *ball = "balls: [{position: [0.1, 0.2], velocity: [1.4, 0.4], radius: 0.1}]";
        trial exact = trial_of("time: 4\nroom: {%s}\n%s", rooms[i], ball);
        trial stepped = trial_of("time: 4\nroom: {%s}\n%s\nsolver: relax", rooms[i], ball);
        assert_true(exact.summary.bounces >= 3);
        assert_int_equal(stepped.summary.bounces, exact.summary.bounces);
        assert_same_state(stepped.ball, exact.ball, 1e-3);
    }
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The Kolmogorov-Smirnov distance between two samples.
static double largest_difference(double *a, double *b, int count) {
    qsort(a, count, sizeof *a, by_size);
    qsort(b, count, sizeof *b, by_size);
    int largest = 0;
    for (int i = 0, j = 0; i < count && j < count;) {
        (*(a[i] <= b[j] ? &i : &j))++;
        largest = abs(i - j) > largest ? abs(i - j) : largest;
    }
    return (double)largest / count;
}

static double landing_place(const char *solver, double x) {
    trial drop = trial_of("solver: %s\ntime: 10\ngravity: [0, -1000]\nrestitution: 0.5\n"
                          "room: {box: [1200, 1000], center: [600, 500]}\n"
                          "obstacles: [{circle: 5, center: [40, 440],\n"
                          "  repeat: {columns: 29, rows: 14, step: [40, 35], stagger: true}}]\n"
                          "compartments: {from: 0, to: 1200, count: 30, floor: 0, height: 400}\n"
                          "balls: [{position: [%.17g, 950], radius: 5}]",
                          solver, x);
    assert_true(drop.ball.position.y < 400);
    return drop.ball.position.x;
}

static void lone_balls_land_as_with_the_event_solver(void **state) {
    (void)state;
    enum { DROPS = 1200 };
    double stepped[DROPS];
    double exact[DROPS];
    random_stream random = random_open(1, 0);
    for (int i = 0; i < DROPS; i++) {
        stepped[i] = landing_place("relax", random_between(&random, 580, 620));
        exact[i] = landing_place("exact", random_between(&random, 580, 620));
    }
    // Samples of one distribution differ by more than this once in a hundred times.
    assert_true(largest_difference(stepped, exact, DROPS) < 1.63 * sqrt(2.0 / DROPS));
}

#define ON_A_FLOOR "time: 1\ngravity: [0, -9.8]\nroom: {box: [20, 10], center: [0, 5]}\n"

// Equal balls leave with (1 - e) / 2 and (1 + e) / 2 of the speed, and a wall returns e of it.
static void balls_that_slide_on_a_floor_follow_the_law(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        double speed = ldexp(0.5, i);
        run run = relaxed_start(NULL,
                                ON_A_FLOOR
                                "restitution: 0.5\n"
                                "balls: [{position: [0, 0.5], velocity: [%g, 0], radius: 0.5},\n"
                                "        {position: [2.1, 0.5], radius: 0.5},\n"
                                "        {position: [-8, 0.5], velocity: [-%g, 0], radius: 0.5}]",
                                speed, speed);
        run_to(run, 4 / speed);
        assert_state(run_ball(run, 0), 1.1 + 2.9 / 4, 0.5, speed / 4, 0, 1e-9);
        assert_state(run_ball(run, 1), 2.1 + 2.9 * 3 / 4, 0.5, speed * 3 / 4, 0, 1e-9);
        assert_state(run_ball(run, 2), -9.5 + 2.5 / 2, 0.5, speed / 2, 0, 1e-9);
        run_close(run);
    }
}

static void slow_balls_on_a_floor_keep_their_momentum(void **state) {
    (void)state;
    run run = relaxed_start(
        NULL, ON_A_FLOOR "restitution: 0.95\n"
                         "balls: [{position: [-2, 0.5], velocity: [1, 0], radius: 0.5, mass: 1},\n"
                         "        {position: [0, 0.5], radius: 0.5, mass: 1},\n"
                         "        {position: [1, 0.5], radius: 0.5, mass: 1},\n"
                         "        {position: [2, 0.5], radius: 0.5, mass: 1}]");
    assert_near(run_to(run, 6).momentum.x, 1, 1e-12);
    run_close(run);
}

// The longest step is sqrt(0.006 r / g). The balls meet at t = 200, by then falling at 2000.
static void balls_that_fall_for_ever_keep_long_steps_and_still_collide(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nrestitution: 0.5\n"
                                  "balls: [{position: [0, 0], velocity: [1, 0], radius: 0.5}, "
                                  "{position: [201, 0], radius: 0.5}]");
    carom_summary summary = run_to(run, 400);
    assert_state(run_ball(run, 0), 250, -8e5, 0.25, -4000, 1e-4);
    assert_state(run_ball(run, 1), 351, -8e5, 0.75, -4000, 1e-4);
    assert_true((double)summary.steps < 1.2 * 400 / sqrt(0.006 * 0.5 / 10));
    run_close(run);
}

// It falls 20,000 radii, and lands at t = 20 with speed 200.
static void a_ball_from_a_great_height_hits_one_on_the_floor(void **state) {
    (void)state;
    run run = relaxed_start(
        NULL, "time: 1\ngravity: [0, -10]\nwalls: [[[0, 0], [1, 0]]]\n"
              "balls: [{position: [0, 2000.3], radius: 0.1}, {position: [0, 0.1], radius: 0.1}]");
    run_to(run, 21);
    assert_state(run_ball(run, 0), 0, 195.3, 0, 190, 0.5);
    run_close(run);
}

// The lower ball bounces, meets the upper one and bounces again, all within a step or two. If a
// step ends in between, the floor gives by 1% of a radius, and the way down and up is twice that
// longer.
static void stacked_balls_rebound_as_with_the_event_solver(void **state) {
    (void)state;
    for (int tenths = 5; tenths < 40; tenths++) {
        double height = 0.1 * tenths;
        double time = sqrt(2 * height / 9.8) + 0.1;
        scene_text scene = {0};
        scene_text_add(
            &scene,
            "time: %.17g\ngravity: [0, -9.8]\nrestitution: 0.9\nwalls: [[[0, 0], [1, 0]]]\n"
            "balls: [{position: [0, %g], radius: 0.01}, {position: [0.0005, %g], radius: 0.01}]\n",
            time, height, height + 0.021);
        run run = relaxed_start(NULL, "%s", scene.text);
        run_to(run, time);
        trial exact = trial_of("%ssolver: exact", scene.text);
        carom_ball ball = run_ball(run, 0);
        assert_near(ball.position.y, exact.ball.position.y, 3e-4);
        assert_near(norm(sub(ball.velocity, exact.ball.velocity)), 0,
                    0.01 * sqrt(2 * 9.8 * height));
        run_close(run);
    }
}

// Its centre has 1.96 between the side walls, and is back after twice that.
static void a_very_fast_ball_takes_few_steps(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nroom: {box: [2, 20]}\nballs:\n"
                                  "- {position: [0, 0], velocity: [39200, 0], radius: 0.02}\n"
                                  "- {position: [0.5, -9.98], radius: 0.02}\n");
    carom_summary summary = run_to(run, 1 + 1e-5);
    assert_state(run_ball(run, 0), 0.392, -5 * (1 + 1e-5) * (1 + 1e-5), 39200, -10.0001, 1e-6);
    assert_int_equal(summary.bounces, 20000);
    assert_true(summary.steps < 1000);
    run_close(run);
}

// The fast ball has a lane to itself, 19.8 long. At a stride a step it would take 660,000 steps.
static void a_very_fast_ball_does_not_slow_a_gas(void **state) {
    (void)state;
    run run = relaxed_start(
        NULL, "time: 1\nroom: {box: [20, 20]}\nobstacles: [{segment: [[-10, 5], [10, 5]]}]\n"
              "balls: [{position: [0, 8], velocity: [9900, 0], radius: 0.1},\n"
              "        {count: 200, radius: 0.1, speed: 1, region: [[-10, -10], [10, 5]]}]");
    carom_summary summary = run_to(run, 10);
    assert_state(run_ball(run, 0), 0, 8, 9900, 0, 1e-6);
    assert_true(summary.steps < 5000);
    run_close(run);
}

// It goes 9.9 to the wall and 14.7 back, at t = 0.00246, and hands all its speed on.
static void a_very_fast_ball_misses_no_other(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 1\ngravity: [0, -10]\nroom: {box: [20, 20]}\nballs:\n"
                                  "- {position: [0, 0], velocity: [1e4, 0], radius: 0.1}\n"
                                  "- {position: [-5, 0], radius: 0.1}\n");
    carom_summary summary = run_to(run, 0.0026);
    assert_int_equal(summary.collisions, 1);
    assert_state(run_ball(run, 0), -4.8, -5 * 0.0026 * 0.0026, 0, -0.026, 1e-7);
    assert_state(run_ball(run, 1), -6.4, -5 * 0.0026 * 0.0026, -1e4, -0.026, 1e-7);
    run_close(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_flight_is_a_parabola_between_steps_too),
        cmocka_unit_test(a_bounce_keeps_its_share_of_the_speed),
        cmocka_unit_test(a_ball_rebounds_from_one_that_lies_on_the_floor),
        cmocka_unit_test(a_glancing_collision_follows_the_law),
        cmocka_unit_test(a_cradle_passes_the_blow_on),
        cmocka_unit_test(an_elastic_gas_keeps_its_energy),
        cmocka_unit_test(a_ball_slides_down_a_slope),
        cmocka_unit_test(a_ball_swings_in_a_bowl_without_loss),
        cmocka_unit_test(a_moving_wall_does_work),
        cmocka_unit_test(bounces_in_a_moving_room_match_the_event_solver),
        cmocka_unit_test(lone_balls_land_as_with_the_event_solver),
        cmocka_unit_test(balls_that_slide_on_a_floor_follow_the_law),
        cmocka_unit_test(slow_balls_on_a_floor_keep_their_momentum),
        cmocka_unit_test(balls_that_fall_for_ever_keep_long_steps_and_still_collide),
        cmocka_unit_test(a_ball_from_a_great_height_hits_one_on_the_floor),
        cmocka_unit_test(stacked_balls_rebound_as_with_the_event_solver),
        cmocka_unit_test(a_very_fast_ball_takes_few_steps),
        cmocka_unit_test(a_very_fast_ball_does_not_slow_a_gas),
        cmocka_unit_test(a_very_fast_ball_misses_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
