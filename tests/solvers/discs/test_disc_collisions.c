// Collisions whose outcome is known in closed form, and what the observer hears of them.
#include "support/run.h"

#include <stdio.h>

static void assert_ball(run run, size_t index, vec2 position, vec2 velocity, double tolerance) {
    carom_ball ball = run_ball(run, index);
    assert_state(ball, position.x, position.y, velocity.x, velocity.y, tolerance);
}

static void restitution_scales_the_parting_speed(void **state) {
    (void)state;
    for (int quarters = 0; quarters <= 4; quarters++) {
        double e = quarters / 4.0;
        char yaml[256];
        snprintf(yaml, sizeof yaml,
                 "{restitution: %d/4, balls: [{position: [0, 0], velocity: [2, 0], radius: 1, "
                 "mass: 1}, {position: [4, 0], radius: 1, mass: 3}]}",
                 quarters);
        run run = run_open(yaml, NULL);
        carom_summary summary = run_to(run, 2);
        assert_ball(run, 0, (vec2){2.5 - 1.5 * e, 0}, (vec2){0.5 - 1.5 * e, 0}, 1e-14);
        assert_ball(run, 1, (vec2){4.5 + 0.5 * e, 0}, (vec2){0.5 + 0.5 * e, 0}, 1e-14);
        assert_int_equal(summary.collisions, 1);
        assert_near(summary.energy.lost, 1.5 * (1 - e * e), 1e-14);
        run_close(run);
    }
}

// Each ball hands on (1 + e) / 2 of its speed, and later collisions do not catch the last.
static void a_touching_row_keeps_its_restitution(void **state) {
    (void)state;
    run run = run_open("{restitution: 0.8, balls: [{position: [-1, 0], velocity: [1, 0], radius: "
                       "0.5}, {position: [1, 0], radius: 0.5}, {position: [2, 0], radius: 0.5}, "
                       "{position: [3, 0], radius: 0.5}]}",
                       NULL);
    run_to(run, 2);
    assert_near(run_ball(run, 3).velocity.x, 0.9 * 0.9 * 0.9, 1e-14);
    run_close(run);
}

static void points_hit_discs_but_not_each_other(void **state) {
    (void)state;
    run run = run_open("balls: [{position: [0, 0], velocity: [1, 0]}, {position: [1, 0]},"
                       " {position: [4, 0], radius: 1, mass: 1}]",
                       NULL);
    assert_int_equal(run_to(run, 5).collisions, 1);
    assert_ball(run, 0, (vec2){3, 0}, (vec2){0, 0}, 1e-14);
    assert_ball(run, 1, (vec2){1, 0}, (vec2){0, 0}, 0);
    assert_ball(run, 2, (vec2){6, 0}, (vec2){1, 0}, 1e-14);
    run_close(run);
}

// The first disc slides along the floor and arrives under the falling one just as they touch.
static void a_falling_disc_lands_on_a_sliding_one(void **state) {
    (void)state;
    run run = run_open("{gravity: [0, -2], walls: [[[0, 0], [1, 0]]], balls: [{position: [-3, 0.5],"
                       " velocity: [3, 0], radius: 0.5}, {position: [0, 2.5], radius: 0.5}]}",
                       NULL);
    // Their distance is sqrt(9 u^2 + (1 + 2 u - u^2)^2) at t = 1 - u, so they touch at t = 1.
    assert_int_equal(run_to(run, 1 - 1e-9).collisions, 0);
    carom_summary summary = run_to(run, 1.25);
    assert_int_equal(summary.collisions, 2);
    assert_ball(run, 0, (vec2){0.75, 0.5}, (vec2){3, 0}, 1e-12);
    assert_ball(run, 1, (vec2){0, 1.5 + 0.5 - 0.0625}, (vec2){0, 1.5}, 1e-12);
    run_close(run);
}

// The blocks meet after a time in which a double cannot tell their 3,141 impacts apart.
static void collisions_late_in_a_run_lose_no_digits(void **state) {
    (void)state;
    run run = run_open("{walls: [[[0, 1], [0, 0]]], balls: [{position: [0.201, 0], radius: 0.2, "
                       "mass: 1}, {position: [1e11, 0], velocity: [-1, 0], radius: 1, mass: 1e6}]}",
                       NULL);
    carom_summary summary = run_to(run, 2e11);
    assert_int_equal(summary.collisions + summary.bounces, 3141);
    assert_near(summary.energy.drift, 0, 1e-13);
    run_close(run);
}

static run break_a_rack(double unit) {
    char yaml[2048];
    int length = snprintf(yaml, sizeof yaml,
                          "balls:\n- {position: [-5*%g, 0], velocity: [%g, 0], radius: %g}\n", unit,
                          unit, unit);
    for (int row = 0; row < 5; row++) {
        for (int place = 0; place <= row; place++) {
            length += snprintf(yaml + length, sizeof yaml - length,
                               "- {position: [%d*sqrt(3)*%g, %d*%g], radius: %g}\n", row, unit,
                               2 * place - row, unit, unit);
        }
    }
    return run_open(yaml, NULL);
}

// The gaps in a rack are rounding errors, which differ with the units and must not matter.
static void a_rack_breaks_alike_in_any_units(void **state) {
    (void)state;
    static const double units[] = {0.028575, 0.3, 1e5 / 7};
    run first = break_a_rack(1);
    carom_summary summary = run_to(first, 3.5);
    assert_near(summary.energy.drift, 0, 1e-14);
    assert_near(summary.momentum.x, M_PI, 1e-14);
    assert_near(summary.momentum.y, 0, 1e-14);
    assert_true(run_ball(first, 11).velocity.y < -0.05 && run_ball(first, 15).velocity.y > 0.05);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        run scaled = break_a_rack(units[i]);
        run_to(scaled, 3.5);
        double unit = run_ball(scaled, 0).radius;
        for (size_t ball = 0; ball < 16; ball++) {
            carom_ball want = run_ball(first, ball);
            assert_ball(scaled, ball, times(unit, want.position), times(unit, want.velocity),
                        1e-12 * unit);
        }
        run_close(scaled);
    }
    run_close(first);
}

// The normals are 30 degrees off the cue's path. Elastic balls leave at 2 sqrt(3) / 5 of its speed,
// and it comes back at 1 / 5; restitution scales the impulses by (1 + e) / 2.
static void a_ball_strikes_two_at_once(void **state) {
    (void)state;
    for (int halves = 0; halves <= 2; halves++) {
        scene_text scene = {0};
        scene_text_add(
            &scene,
            "{restitution: %d/2, balls: [{position: [-7.3, 0], velocity: [1, 0], radius: "
            "0.3}, {position: [0, 0.3], radius: 0.3}, {position: [0, -0.3], radius: 0.3}]}",
            halves);
        run run = run_open(scene.text, NULL);
        carom_summary summary = run_to(run, 10);
        double share = (2 + halves) / 4.0;
        assert_int_equal(summary.collisions, 2);
        assert_near(summary.energy.drift, 0, 1e-14);
        assert_near(run_ball(run, 0).velocity.x, 1 - 1.2 * share, 1e-13);
        assert_near(run_ball(run, 0).velocity.y, 0, 1e-13);
        assert_near(run_ball(run, 1).velocity.y, share * sqrt(3) / 5, 1e-13);
        assert_near(run_ball(run, 2).velocity.y, -share * sqrt(3) / 5, 1e-13);
        run_close(run);
    }
}

static void a_perfect_rack_breaks_as_its_mirror_image(void **state) {
    (void)state;
    run run = break_a_rack(0.3);
    run_to(run, 10);
    for (size_t row = 0, first = 1; row < 5; first += ++row) {
        for (size_t place = 0; place <= row; place++) {
            assert_true(row < 4 || norm(run_ball(run, first + place).velocity) > 0);
            carom_ball image = run_ball(run, first + row - place);
            assert_ball(run, first + place, (vec2){image.position.x, -image.position.y},
                        (vec2){image.velocity.x, -image.velocity.y}, 1e-11);
        }
    }
    run_close(run);
}

// Equal balls on a line only swap velocities, so they end with the same ones in rising order.
static void a_cradle_answers_balls_from_both_ends(void **state) {
    (void)state;
    for (int code = 0; code < 18; code++) {
        int left = 1 + code % 3;
        int right = code / 3 % 3;
        int speed = 1 + code / 9;
        scene_text scene = {0};
        scene_text_add(&scene, "balls:\n");
        for (int i = 0; i < 6; i++) {
            int velocity = i < left ? 1 : i >= 6 - right ? -speed : 0;
            scene_text_add(&scene,
                           "- {position: [0.7*%d - %d, 0], velocity: [%d, 0], radius: 0.35}\n", i,
                           velocity, velocity);
        }
        run run = run_open(scene.text, NULL);
        run_to(run, 3);
        for (int i = 0; i < 6; i++) {
            assert_near(run_ball(run, i).velocity.x, i < right ? -speed : i >= 6 - left, 1e-13);
        }
        run_close(run);
    }
}

// The count is the largest whole number below pi / atan(sqrt(m / M)).
static void blocks_of_any_mass_count_their_angle(void **state) {
    (void)state;
    static const double ratios[] = {0.3, 2, 16, 64, 777, 1e8, 1e10};
    for (size_t i = 0; i < 2 * sizeof ratios / sizeof *ratios; i++) {
        scene_text scene = {0};
        scene_text_add(&scene,
                       "{walls: [[[0, 1], [0, 0]]], balls: [{position: [%s, 0], radius: 0.2, mass: "
                       "1}, {position: [4, 0], velocity: [-1, 0], radius: 1, mass: %.0f/10}]}",
                       i % 2 ? "0.2" : "1", 10 * ratios[i / 2]);
        run run = run_open(scene.text, NULL);
        carom_summary summary = run_to(run, 1e4);
        assert_int_equal(summary.collisions + summary.bounces,
                         (int)(M_PI / atan(1 / sqrt(ratios[i / 2]))));
        run_close(run);
    }
}

#define SMALL_GAS "{room: {box: [12, 12]}, balls: [{count: 40, radius: 0.5, speed: 1}]}"

typedef struct diary {
    carom_event last;
    int64_t collision_events, flight_count;
    carom_flight flights[40];
} diary;

static void note_event(void *context, const carom_event *event) {
    diary *diary = context;
    assert_true(event->time >= diary->last.time);
    if (event->kind == CAROM_COLLIDE && diary->collision_events++ % 2 == 1) {
        assert_int_equal(event->ball, diary->last.other);
        assert_int_equal(event->other, diary->last.ball);
        assert_near(norm(sub(event->position, diary->last.position)), 1, 1e-13);
    }
    diary->last = *event;
}

static void note_flight(void *context, const carom_flight *flight) {
    diary *diary = context;
    carom_flight *last = &diary->flights[flight->ball];
    assert_near(flight->start_time, last->end_time, 1e-13);
    if (last->end_time > 0) {
        assert_near(norm(sub(flight->start_position, last->end_position)), 0, 1e-13);
    }
    *last = *flight;
    diary->flight_count++;
}

static void the_observer_hears_each_collision_and_flight(void **state) {
    (void)state;
    diary diary = {0};
    carom_simulation_options options = {.observer = {&diary, note_event, note_flight, NULL}};
    run run = run_open(SMALL_GAS, &options);
    carom_summary summary = run_to(run, 50);
    assert_true(summary.collisions > 1000);
    assert_int_equal(diary.collision_events, 2 * summary.collisions);
    int64_t least = diary.collision_events + summary.bounces;
    assert_in_range(diary.flight_count, least, least + least / 10);
    for (size_t i = 0; i < 40; i++) {
        carom_flight rest = carom_simulation_flight(run.simulation, i);
        note_flight(&diary, &rest);
        assert_near(rest.end_time, 50, 1e-13);
    }
    run_close(run);
}

static void time_stops_at_the_bounce_limit(void **state) {
    (void)state;
    diary diary = {0};
    carom_simulation_options options = {.observer = {&diary, note_event, NULL, NULL},
                                        .bounce_limit = 100};
    run run = run_open(SMALL_GAS, &options);
    for (int call = 0; call < 2; call++) {
        carom_summary summary = run_to(run, 1000);
        assert_int_equal(summary.bounces, 100);
        assert_int_equal(diary.last.kind, CAROM_BOUNCE);
        assert_near(summary.time, diary.last.time, 0);
    }
    run_close(run);
}

static bool always_stop(void *context, double time) {
    (void)context;
    (void)time;
    return false;
}

static void an_interrupted_run_resumes_unchanged(void **state) {
    (void)state;
    carom_simulation_options options = {.observer = {.keep_going = always_stop}};
    run broken = run_open(SMALL_GAS, &options);
    run whole = run_open(SMALL_GAS, NULL);
    run_to(whole, 200);
    int stops = 0;
    carom_error error;
    for (; !carom_simulation_advance(broken.simulation, 200, &error); stops++) {
        assert_int_equal(error.status, CAROM_INTERRUPTED);
    }
    assert_true(stops > 3);
    for (size_t i = 0; i < 40; i++) {
        assert_ball(broken, i, run_ball(whole, i).position, run_ball(whole, i).velocity, 0);
    }
    run_close(broken);
    run_close(whole);
}

static void a_row_of_sticky_discs_moves_off_as_one(void **state) {
    (void)state;
    for (int count = 3; count <= 10; count++) {
        scene_text scene = {0};
        scene_text_add(
            &scene, "{restitution: 0, balls: [{position: [-1, 0], velocity: [%d, 0], radius: 0.5}",
            count);
        for (int i = 1; i < count; i++) {
            scene_text_add(&scene, ", {position: [%d, 0], radius: 0.5}", i);
        }
        scene_text_add(&scene, "]}");
        run run = run_open(scene.text, NULL);
        run_to(run, 10);
        for (int i = 0; i < count; i++) {
            assert_near(run_ball(run, (size_t)i).velocity.x, 1, 2e-3);
        }
        run_close(run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restitution_scales_the_parting_speed),
        cmocka_unit_test(a_touching_row_keeps_its_restitution),
        cmocka_unit_test(points_hit_discs_but_not_each_other),
        cmocka_unit_test(a_falling_disc_lands_on_a_sliding_one),
        cmocka_unit_test(collisions_late_in_a_run_lose_no_digits),
        cmocka_unit_test(a_rack_breaks_alike_in_any_units),
        cmocka_unit_test(a_ball_strikes_two_at_once),
        cmocka_unit_test(a_perfect_rack_breaks_as_its_mirror_image),
        cmocka_unit_test(a_cradle_answers_balls_from_both_ends),
        cmocka_unit_test(blocks_of_any_mass_count_their_angle),
        cmocka_unit_test(the_observer_hears_each_collision_and_flight),
        cmocka_unit_test(time_stops_at_the_bounce_limit),
        cmocka_unit_test(an_interrupted_run_resumes_unchanged),
        cmocka_unit_test(a_row_of_sticky_discs_moves_off_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
