// Balls that stay in contact go to the contact solver and come back, and no others do.
#include "support/run.h"

#define FLOOR "gravity: [0, -10], walls: [[[0, 0], [1, 0]]], "
#define STACK "{position: [0, 1], radius: 1}, {position: [0, 3], radius: 1}"

// The contact solver lets discs at rest overlap by up to this share of a radius.
#define SQUASH 0.04

static void endless_bouncing_ends(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "{time: 300, restitution: 0, room: {box: [14, 14]}, balls: [{count: 100, radius: 0.5, "
        "speed: 1}]}",
        "{time: 5, restitution: 0.5, gravity: [0, -10], room: {box: [4.1, 10]}, balls: [{count: "
        "20, radius: 0.4, speed: 1}]}",
        // A wall rams the discs, which ride on it side by side. That is no crush.
        "{time: 3, restitution: 0.1, room: {box: [8.3, 30], center: [0, t^3]}, balls: [{count: 60, "
        "radius: 0.5}]}",
        "{time: 15, restitution: 0.3, room: {regular: 6, radius: 4, spin: 1}, balls: [{count: 20, "
        "radius: 0.4, speed: 1}]}",
        // Sticky discs form chains that reach from wall to wall.
        "{time: 200, restitution: 0, room: {box: [95, 95]}, balls: [{count: 1000, radius: 1, "
        "speed: 1}]}",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        carom_summary summary = trial_of("%s", scenes[i]).summary;
        assert_true(summary.has_steps && summary.energy.lost > 0);
        assert_true(summary.worst_overlap < 5 * SQUASH);
    }
}

static void a_heavy_disc_stops_against_a_light_one_at_the_wall(void **state) {
    (void)state;
    trial end = trial_of("{time: 100, restitution: 0.3, walls: [[[0, 1], [0, 0]]], balls: "
                         "[{position: [4, 0], velocity: [-1, 0], radius: 1, mass: 1000}, "
                         "{position: [1, 0], radius: 0.2, mass: 1}]}");
    assert_state(end.ball, 1.4, 0, 0, 0, 1e-9);
    assert_near(end.summary.energy.drift, 0, 1e-12);
}

// In a tube 1.5 diameters wide, each disc of a settled pile lies sqrt(3) / 2 above the last.
static void a_pile_settles_and_costs_no_more(void **state) {
    (void)state;
    run run = run_open("{gravity: [0, -10], restitution: 0.4, room: {box: [1.5, 12]}, balls: "
                       "[{position: [-0.2, -5], radius: 0.5}, {position: [0.2, -3], radius: 0.5}, "
                       "{position: [-0.2, -1], radius: 0.5}, {position: [0.2, 1], radius: 0.5}, "
                       "{position: [-0.2, 3], radius: 0.5}]}",
                       NULL);
    carom_summary settled = run_to(run, 30);
    for (size_t i = 0; i < 5; i++) {
        assert_near(run_ball(run, i).position.y, -5.5 + (double)i * sqrt(0.75), SQUASH);
    }
    assert_near(settled.energy.kinetic, 0, 0);
    assert_int_equal(run_to(run, 1e9).steps, settled.steps);
    run_close(run);
}

// The pyramid's lower discs fill the floor exactly.
static void discs_rest_on_each_other_and_gain_no_energy(void **state) {
    (void)state;
    static const char *const piles[] = {
        FLOOR "balls: [" STACK "]",
        "gravity: [0, -10], room: {box: [4, 10], center: [0, 5]}, balls: [{position: [-1, 1], "
        "radius: 1}, {position: [1, 1], radius: 1}, {position: [0, 1 + sqrt(3)], radius: 1}]"};
    for (int i = 0; i < 4; i++) {
        scene_text scene = {0};
        scene_text_add(&scene, "{restitution: %s, %s}", i < 2 ? "1" : "0.5", piles[i % 2]);
        run run = run_open(scene.text, NULL);
        size_t top = run.count - 1;
        for (int time = 1; time <= 30; time++) {
            carom_ledger energy = run_to(run, time).energy;
            assert_near(run_ball(run, top).position.y, run.scene->balls[top].position.y, SQUASH);
            assert_true(energy.lost >= 0 && energy.end + energy.lost <= energy.start + 1e-10);
        }
        run_close(run);
    }
}

// The lower disc slides away. With equal masses, momentum and energy put the parting at
// c^3 - 6 c + 4 c0 = 0, for the cosine c of the angle from the vertical, and leave the lower disc
// with v^2 = g d (c0 - c) c^2 / (2 - c^2), where d is the distance between the centres.
static double parting_speed(double angle) {
    double c = 0.7;
    for (int i = 0; i < 50; i++) {
        c = (c * c * c + 4 * cos(angle)) / 6;
    }
    return sqrt(20 * (cos(angle) - c) * c * c / (2 - c * c));
}

static void discs_part_at_one_speed_whatever_their_restitution(void **state) {
    (void)state;
    const double restitutions[] = {0, 0.9, 1};
    for (int i = 0; i < 3 * 32; i++) {
        double angle = 0.025 * (1 + i % 32);
        trial end =
            trial_of("{time: 4, restitution: %g, " FLOOR "balls: [{position: [0, 1], radius: 1},"
                     " {position: [%.17g, %.17g], radius: 1}]}",
                     restitutions[i / 32], 2 * sin(angle), 1 + 2 * cos(angle));
        assert_near(-end.ball.velocity.x / parting_speed(angle), 1, 0.005);
    }
}

static void a_disc_slides_off_another_and_is_an_event_again(void **state) {
    (void)state;
    run run = run_open("{" FLOOR "balls: [{position: [0, 1], radius: 1}, {position: [2 * sin(0.1), "
                       "1 + 2 * cos(0.1)], radius: 1}]}",
                       NULL);
    carom_summary parted = run_to(run, 4);
    double speed = parting_speed(0.1);
    assert_near(run_ball(run, 0).velocity.x, -speed, 0.002 * speed);
    carom_summary later = run_to(run, 1000);
    assert_true(parted.steps > 0 && later.bounces > 500);
    assert_int_equal(later.steps, parted.steps);
    assert_near(later.energy.end, parted.energy.end, 1e-9);
    run_close(run);
}

// Nothing slows a stack that slides on a smooth floor.
static void a_sliding_stack_slides_on(void **state) {
    (void)state;
    trial end = trial_of("{time: 100, restitution: 0.5, " FLOOR "balls: [{position: [0, 1], "
                         "velocity: [1/128, 0], radius: 1}, {position: [0, 3], velocity: [1/128, "
                         "0], radius: 1}]}");
    assert_near(end.summary.momentum.x, 2 * M_PI / 128, 1e-12);
}

// It falls 5 and rebounds at half of 10, to a height of 1.25 above the pile.
static void a_ball_bounces_off_a_pile(void **state) {
    (void)state;
    trial end = trial_of("{time: 1.5, restitution: 0.5, " FLOOR "balls: [{position: [0, 10], "
                         "radius: 1, mass: 1e-3}, " STACK "]}");
    assert_near(end.ball.position.y, 6.25, 0.05);
}

static void a_slow_impact_keeps_its_restitution_beside_a_pile(void **state) {
    (void)state;
    for (int digits = 0; digits <= 4; digits += 2) {
        double speed = pow(10, -digits);
        trial end = trial_of(
            "{time: 2, restitution: 0.9, " FLOOR "balls: [{position: [12, 1], "
            "radius: 1}, {position: [10 - %g, 1], velocity: [%g, 0], radius: 1}, " STACK "]}",
            speed, speed);
        assert_true(end.summary.has_steps);
        assert_near(end.ball.velocity.x, 0.95 * speed, 1e-9 * speed);
    }
}

static void two_balls_on_a_shaken_plate_hop_as_one_does(void **state) {
    (void)state;
    const char *plate = "time: 3, gravity: [0, -9.81], restitution: 0.5, room: {box: [4, 2], "
                        "center: [0, 1 + 0.004 * sin(60 * t)]}";
    trial one = trial_of("{%s, balls: [{position: [-1, 0.2], radius: 0.1}]}", plate);
    trial two = trial_of("{%s, balls: [{position: [-1, 0.2], radius: 0.1}, {position: [1, 0.2], "
                         "radius: 0.1}]}",
                         plate);
    assert_true(one.summary.bounces > 20 && !two.summary.has_steps);
    assert_int_equal(two.summary.bounces, 2 * one.summary.bounces);
    assert_same_state(two.ball, one.ball, 1e-12);
}

static void a_row_that_just_fits_is_not_crushed(void **state) {
    (void)state;
    for (int tenths = 2; tenths <= 10; tenths += 4) {
        trial end = trial_of("{time: 1, restitution: %d/10, room: {box: [2, 4]}, balls: "
                             "[{position: [-0.5, 0], velocity: [1, 1], radius: 0.5, mass: 1}, "
                             "{position: [0.5, 0], velocity: [0, 1], radius: 0.5, mass: 1}]}",
                             tenths);
        assert_near(end.ball.position.x, -0.5, 0.5 * SQUASH);
        assert_near(end.ball.position.y, 1, 1e-9);
        assert_true(end.summary.energy.lost >= 0);
    }
}

static bool count_poll(void *context, double time) {
    (void)time;
    return ++*(int *)context < 200;
}

// The solver polls after a fixed number of flights. One disc is a hair's breadth from the side of a
// shaken box, and the other hops by as much on an elastic floor.
static void a_faint_gap_from_a_wall_takes_few_flights(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "{gravity: [0, -10], restitution: 0, room: {box: [2, 2], center: [0, 0.02 * sin(20 * t)]}, "
        "balls: [{position: [-0.9 + 1e-11, -0.8], radius: 0.1}, {position: [0, 0], radius: 0.1}]}",
        "{restitution: {balls: 0.5}, " FLOOR "balls: [{position: [0, 1 + 1e-9], radius: 1}, "
        "{position: [5, 1], radius: 1}]}"};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        int polls = 0;
        run run = run_open(
            scenes[i], &(carom_simulation_options){.observer = {&polls, .keep_going = count_poll}});
        assert_true(run_to(run, 20).energy.lost >= 0);
        run_close(run);
    }
}

#define SHAKEN_BED                                                                                 \
    "{time: 6, gravity: [0, -10], restitution: 0.3, room: {box: [3.3, 20], center: [0, 10 + 1.5 "  \
    "* sin(4 * t)]}, balls: [{count: 8, radius: 0.4, speed: 1, region: [[-1.6, 0], [1.6, 4]]}]}"

typedef struct diary {
    double time;
    int64_t collisions, bounces;
} diary;

static void note_event(void *context, const carom_event *event) {
    diary *diary = context;
    assert_true(event->time >= diary->time);
    diary->time = event->time;
    diary->collisions += event->kind == CAROM_COLLIDE;
    diary->bounces += event->is_bounce;
}

// The bed lands and is thrown up again in each period.
static void handovers_change_no_bit_and_hide_no_event(void **state) {
    (void)state;
    enum { CALLS = 97 };
    run whole = run_open(SHAKEN_BED, NULL);
    carom_summary want = run_to(whole, 6);
    diary diary = {0};
    run cut = run_open(SHAKEN_BED,
                       &(carom_simulation_options){.observer = {&diary, .on_event = note_event}});
    for (int call = 1; call <= CALLS; call++) {
        run_to(cut, 6.0 * call / CALLS);
        if (call % 8 == 0) {
            run copy = {.simulation = carom_simulation_clone(cut.simulation, NULL, NULL)};
            run_to(copy, 6);
            assert_same_state(run_ball(copy, 3), run_ball(whole, 3), 0);
            carom_simulation_destroy(copy.simulation);
        }
    }
    for (size_t i = 0; i < whole.count; i++) {
        assert_same_state(run_ball(cut, i), run_ball(whole, i), 0);
    }
    assert_true(want.has_steps);
    assert_int_equal(diary.collisions, 2 * want.collisions);
    assert_int_equal(diary.bounces, want.bounces);
    run_close(cut);
    run_close(whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_bouncing_ends),
        cmocka_unit_test(a_heavy_disc_stops_against_a_light_one_at_the_wall),
        cmocka_unit_test(a_pile_settles_and_costs_no_more),
        cmocka_unit_test(discs_rest_on_each_other_and_gain_no_energy),
        cmocka_unit_test(discs_part_at_one_speed_whatever_their_restitution),
        cmocka_unit_test(a_disc_slides_off_another_and_is_an_event_again),
        cmocka_unit_test(a_sliding_stack_slides_on),
        cmocka_unit_test(a_ball_bounces_off_a_pile),
        cmocka_unit_test(a_slow_impact_keeps_its_restitution_beside_a_pile),
        cmocka_unit_test(two_balls_on_a_shaken_plate_hop_as_one_does),
        cmocka_unit_test(a_row_that_just_fits_is_not_crushed),
        cmocka_unit_test(a_faint_gap_from_a_wall_takes_few_flights),
        cmocka_unit_test(handovers_change_no_bit_and_hide_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
