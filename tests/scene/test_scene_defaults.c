// What the loader chooses where a scene is silent.
#include "geometry/kinematics.h"
#include "loading.h"

#include <stdio.h>

static void auto_stiffness_makes_a_shallow_bounce(void **state) {
    (void)state;
    // The second ball has the most energy, 3 * 4^2 / 2, and the room is 10 across.
    carom_scene_facts facts = facts_of("room: {box: [10, 10]}\nballs: [{velocity: [5, 0]}, "
                                       "{velocity: [0, 4], mass: 3}, {mass: 99}]");
    assert_near(24 / facts.stiffness, 0.001 * 10, 1e-15);
    // A fall through the room gives m g h.
    facts = facts_of("room: {box: [10, 10]}\ngravity: [0, -2]\nballs: {mass: 7}");
    assert_near(7 * 2 * 10 / facts.stiffness, 0.001 * 10, 1e-15);
    facts = facts_of("room: {box: [100, 0.1]}");
    assert_true(0.5 / facts.stiffness < 0.1 / 40);
}

static void auto_stiffness_binds_a_ball_outside(void **state) {
    (void)state;
    const char *const rooms[] = {"box: [2, 2]", "circle: 1", "regular: 100"};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        scene_text scene = {0};
        scene_text_add(&scene, "room: {%s}\nballs: {position: [2, 0], velocity: [0, 3], mass: 4}",
                       rooms[i]);
        assert_near(facts_of(scene.text).stiffness, 4 * 3 * 3 / 2.0, 1e-14);
    }
}

static void auto_stiffness_softens_the_shapes_that_hold_a_point(void **state) {
    (void)state;
    carom_scene *scene = trial_scene(
        "room: {box: [8, 8]}\nobstacles: [{regular: 5}, {regular: 5, center: [2.5, 0]}, "
        "{box: [1, 1]}]\nballs: {position: [0.1, 0], velocity: [0, 3], mass: 4}");
    assert_true(isinf(scene->shapes[0].stiffness) && isinf(scene->shapes[2].stiffness));
    assert_near(scene->shapes[1].stiffness, 4 * 3 * 3 / 8.0, 1e-14);
    assert_near(scene->shapes[3].stiffness, 4 * 3 * 3 / 8.0, 1e-14);
    carom_scene_destroy(scene);
    assert_contains(
        facts_of("walls: [[[0, 0], [1, 0]]]\nballs: {position: [0, -1]}").stiffness_reason,
        "are soft");
}

static void a_beam_goes_to_its_left(void **state) {
    (void)state;
    carom_scene *scene = trial_scene("balls: [{beam: [[1, 0], [1, 4]], count: 5, speed: 2}, "
                                     "{beam: [[0, 0], [2, 0]], count: 1, direction: -90deg}]");
    for (int i = 0; i < 5; i++) {
        assert_true(same_point(scene->balls[i].position, (vec2){1, i}));
        assert_true(same_point(scene->balls[i].velocity, (vec2){-2, 0}));
    }
    assert_true(same_point(scene->balls[5].position, (vec2){1, 0}));
    assert_true(same_point(scene->balls[5].velocity, (vec2){0, -1}));
    carom_scene_destroy(scene);
}

static void auto_stiffness_is_hard_where_it_should_be(void **state) {
    (void)state;
    const char *const hard[] = {
        "room: {regular: 65}",
        "room: {circle: 1}",
        "room: {vertices: [[0, 0, 1], [1, 0, 1]]}\nstiffness: 5",
        "room: {regular: 4}\nobstacles: {circle: 0.1}",
        "room: {regular: 4}\nobstacles: {segment: [[0, 0], [0.1, 0]]}",
        "room: {regular: 4}\nballs: {radius: 0.1}",
        "room: {regular: 4}\nrestitution: 0.9",
        "room: {regular: 4}\nsolver: relax",
        "room: {regular: 4}\nobstacles: {box: [0.1, 0.1]}",
        "room: {regular: 4, shrink: 0.01}",
        "room: {regular: 4, center: [sin(t), 0]}\nstill: true",
        "room: {regular: 4, spin: 1}\ngravity: [0, -1]",
        "room: {vertices: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]}",
        "walls: [[[0, 0], [1, 0]]]"};
    for (size_t i = 0; i < COUNT_OF(hard); i++) {
        assert_true(isinf(facts_of(hard[i]).stiffness));
    }
    assert_true(isfinite(facts_of("room: {regular: 64}\nrestitution: {balls: 0.5}").stiffness));
    assert_true(isfinite(facts_of("room: {regular: 8, spin: 2}").stiffness));
}

static void the_facts_give_the_stiffness_and_the_reason(void **state) {
    (void)state;
    carom_scene_facts facts =
        facts_of("room: {circle: 1}\nobstacles: {circle: 0.2, stiffness: 70}");
    assert_near(facts.stiffness, 70, 0);
    assert_contains(facts.stiffness_reason, "others differ");
    assert_contains(facts_of("room: {regular: 3}").stiffness_reason, "auto: a lone");
    assert_contains(facts_of("room: {regular: 3}\nstiffness: 9").stiffness_reason, "names it");
    facts = facts_of("walls: [[[0, 0], [1, 0]], [[1, 0], [0, 1]], [[0, 1], [0, 0]]]\n"
                     "balls: {position: [2, 2], velocity: [1, 0]}");
    assert_contains(facts.stiffness_reason, "starts beyond");
}

static void the_default_time_stops_short_of_a_crush(void **state) {
    (void)state;
    const char *const rooms[] = {
        "box: [2, 2], shrink: 0.1", "box: [9, 0.8], shrink: 0.1", "circle: 1, scale: exp(-t/3)",
        "vertices: [[-1, -1], [1, -1], [1, 1 - t/4], [-1, 1 - t/4]]",
        "vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]], shrink: 0.1"};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        for (int count = 1; count <= 3; count++) {
            trial run =
                trial_of("room: {%s}\nballs: {count: %d, radius: 0.25, speed: 1}", rooms[i], count);
            assert_true(run.summary.time > 1 && run.summary.energy.drift < 1e-9);
        }
        assert_true(trial_of("room: {%s}\nstiffness: hard", rooms[i]).summary.bounces < 100000);
    }
}

// Each piston would meet the far wall at t = 8.
static void the_default_time_stops_short_of_a_piston(void **state) {
    (void)state;
#define CYLINDER "room: {box: [4, 2], center: [1, 0]}\n"
    const char *const pistons[] = {
        CYLINDER "obstacles: {box: [0.2, 3], center: [1.1 - t/4, 0]}",
        CYLINDER "obstacles: {segment: [[0, -0.99], [0, 0.99]], center: [1 - t/4, 0]}",
        CYLINDER "obstacles: {box: [2, 2], center: [2 - t^2/32, 0]}",
        CYLINDER "walls: [[[1 - t/4, 0], [1 - t/4, 1]]]",
        "walls: [[[1 - t/4, 0], [1 - t/4, 1]], [[-1, 1], [-1, 0]]]",
        ("walls: [[[1 - t/4, 0], [1 - t/4, 1]], [[-1, 1], [-1, 0]], [[0, -1], [1, -1]], [[1, 1], "
         "[0, 1]]]")};
    for (size_t i = 0; i < COUNT_OF(pistons); i++) {
        for (int count = 1; count <= 36; count *= 6) {
            trial run = trial_of(
                "%s\nballs: {count: %d, radius: %g, speed: 0.2, region: [[-1, -1], [1, 1]]}",
                pistons[i], count, 0.2 / cbrt(count));
            assert_true(run.summary.time > 3 && run.summary.time < 7.6);
            assert_true(run.summary.energy.drift < 1e-9);
        }
    }
    for (size_t i = 0; i < COUNT_OF(pistons); i++) {
        trial run = trial_of("%s\nballs: {position: [0, 0], velocity: [0.2, 0.1]}", pistons[i]);
        assert_true(run.summary.time > 5 && run.summary.time < 7.7);
    }
    double late =
        facts_of(CYLINDER "obstacles: {box: [0.2, 3], center: [26.1 - t/4, 0]}\nstart: 100\n"
                          "balls: {radius: 0.2, speed: 0.2, position: [0, 0]}")
            .time;
    assert_true(late > 103 && late < 107.6);
    // Discs behind a piston, and those that it only stirs, have all the time that they would have.
    const char *const harmless[] = {
        "room: {box: [4, 2]}\nobstacles: {box: [0.2, 3], center: [-1 - t/4, 0]}\n",
        "room: {box: [4, 2]}\nobstacles: {circle: 0.3, center: [-1, 0.6*sin(t)]}\n"};
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        scene_text scene = {0};
        scene_text_add(&scene,
                       "%sballs: {count: 3, radius: 0.1, speed: 1, region: [[0, -1], [2, 1]]}\n",
                       harmless[i]);
        double time = facts_of(scene.text).time;
        scene_text_add(&scene, "still: true");
        assert_near(time, facts_of(scene.text).time, 0);
    }
}

static void no_other_key_picks_the_solver(void **state) {
    (void)state;
#define PILE "room: {box: [9, 9]}\ngravity: [0, -1]\nballs: {radius: 1, count: "
    assert_string_equal(facts_of(PILE "2}\nrestitution: 0.5").solver, "rk8pd");
    assert_string_equal(facts_of(PILE "2}").solver, "rk8pd");
    assert_string_equal(facts_of(PILE "2}\nrestitution: 0.5\nsolver: rk4").solver, "rk4");
}

static void the_default_time_is_about_a_hundred_bounces(void **state) {
    (void)state;
    const char *const scenes[] = {
        "room: {regular: 3}",
        "room: {box: [300, 7]}",
        "room: {random: 12, radius: 1e-6}",
        "room: {box: [2, 2]}\nobstacles: {circle: 0.7}",
        "room: {regular: 5}\nstiffness: 20",
        "walls: [[[0,0], [1,0]], [[1,2], [0,2]]]\nballs: {position: [0, 1], velocity: [1, 2]}",
        "gravity: [0, -9.8]\nwalls: [[[0, 0], [1, 0]]]\nballs: {position: [0, 30]}"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        assert_in_range(trial_of("%s", scenes[i]).summary.bounces, 50, 200);
    }
    carom_summary gas =
        trial_of("room: {box: [40, 40]}\nballs: {count: 100, radius: 0.5, speed: 1}").summary;
    assert_in_range((2 * gas.collisions + gas.bounces) / 100, 50, 200);
    assert_near(facts_of("room: {regular: 5, shrink: 0.1}").time, 9, 1e-14);
    assert_near(facts_of("room: {regular: 5, scale: 1 - t^2}").time, 0.9, 1e-5);
    assert_near(facts_of("room: {vertices: [[0, 0], [1, 0], [0, 1 - t]]}").time, 0.9, 1e-5);
}

// A drop from h lasts sqrt(2h/g) (1 + e) / (1 - e), and then the ball only slides.
static void the_default_time_ends_soon_after_the_last_hop(void **state) {
    (void)state;
    for (int tenths = 2; tenths < 10; tenths++) {
        double e = tenths / 10.0;
        trial drop = trial_of("gravity: [0, -4]\nwalls: [[[0, 0], [1, 0]]]\nrestitution: %g\n"
                              "balls: {position: [0, 2], velocity: [1, 0]}",
                              e);
        assert_near(drop.summary.time / ((1 + e) / (1 - e)), 1.5, 0.5);
    }
}

// Unfolded, the path is a line, so a wedge of pi / n reflects it n times.
static void the_default_time_follows_a_ray_just_out_of_a_wedge(void **state) {
    (void)state;
    for (int n = 2; n <= 16; n *= 2) {
        double angle = M_PI / n;
        trial ray =
            trial_of("stiffness: hard\nwalls: [[[0, 0], [1, 0]], [[%.17g, %.17g], [0, 0]]]\n"
                     "balls: {position: [1, %g], velocity: [-1, %g]}",
                     cos(angle), sin(angle), angle / 2, -0.6 * angle);
        assert_int_equal(ray.summary.bounces, n);
        assert_near(norm(ray.ball.position), 2.5, 2);
    }
}

// Lengths in units of 1/L, and times in units of 1/T.
static carom_scene *scene_in_units(const char *motion, double length, double time) {
    scene_text scene = {0};
    scene_text_add(&scene, "room: {regular: 5, radius: %.17g, ", length);
    scene_text_add(&scene, "%s(t/%.17g)}\nballs: {mass: 2}", motion, time);
    return trial_scene(scene.text);
}

static void defaults_follow_the_units(void **state) {
    (void)state;
    const char *const motions[] = {"angle: ", "angle: sin", "scale: 1 + 0.1*abs"};
    const double length = 1234.5, time = 3e-7;
    for (size_t i = 0; i < COUNT_OF(motions); i++) {
        carom_scene *a = scene_in_units(motions[i], 1, 1);
        carom_scene *b = scene_in_units(motions[i], length, time);
        assert_near(b->length / a->length / length, 1, 1e-14);
        assert_near(b->time / a->time / time, 1, 1e-10);
        if (i == 0) { // only the steady spin is soft
            assert_near(b->stiffness / a->stiffness * time * time / length, 1, 1e-10);
        }
        assert_near(b->balls[0].position.x / length, a->balls[0].position.x, 1e-14);
        carom_scene_destroy(a);
        carom_scene_destroy(b);
    }
}

static void a_soft_wall_gives_a_resting_ball_its_speed(void **state) {
    (void)state;
    carom_scene_facts facts =
        facts_of("stiffness: 4e6\nroom: {box: [2, 2]}\nballs: {position: [2, 0], mass: 2}");
    assert_near(facts.speed, sqrt(2 * 4e6 * 1 / 2), 1e-9);
}

static void a_room_held_still_keeps_its_start(void **state) {
    (void)state;
    carom_draft *draft = draft_of("room: {regular: 5, spin: 9, shrink: 0.01, scale: 1 + 2^-t}");
    carom_scene *moving = scene_of(draft);
    assert_true(carom_draft_hold_still(draft, NULL));
    carom_scene *still = scene_of(draft);
    assert_true(carom_scene_describe(moving).walls_move && !carom_scene_describe(still).walls_move);
    assert_near(still->shapes[0].scale.start, 2, 0);
    assert_true(still->stiffness == moving->stiffness && still->time == moving->time);
    assert_near(norm(sub(still->balls[0].position, moving->balls[0].position)), 0, 0);
    carom_scene_destroy(moving);
    carom_scene_destroy(still);
    carom_draft_destroy(draft);
}

static void assert_default_ball_is_free(const char *text) {
    carom_scene *scene = trial_scene(text);
    kinematics *kinematics = kinematics_create(scene->world, NULL);
    assert_int_equal(kinematics_blocker(kinematics, 0, scene->balls[0].position, 1e-9, false), -1);
    assert_near(norm(scene->balls[0].velocity), 1, 1e-15);
    kinematics_destroy(kinematics);
    carom_scene_destroy(scene);
}

static void the_default_ball_is_inside_any_room(void **state) {
    (void)state;
    assert_default_ball_is_free("room: {vertices: [[0, 0], [1000, 1000], [1000, 1000.1]]}");
    assert_default_ball_is_free("room: {circle: 1, center: [50, 0]}\n"
                                "obstacles: {circle: 0.999, center: [50, 0]}");
    assert_default_ball_is_free("walls: [[[0, 7], [1, 7]], [[5, 1], [5, 2]]]");
    assert_default_ball_is_free("obstacles: {box: [1, 1]}");
    for (int seed = 0; seed < 200; seed++) {
        char text[64];
        snprintf(text, sizeof text, "seed: %d\nroom: {random: %d}", seed, 3 + seed % 40);
        assert_default_ball_is_free(text);
    }
}

static void a_fan_spreads_evenly(void **state) {
    (void)state;
    carom_scene *scene = trial_scene("balls: [{count: 3, position: [1, 2], speed: 2, fan: [0, pi]},"
                                     "{count: 4, position: [0, 0], fan: [0, 2*pi]}]");
    const vec2 velocities[] = {{2, 0}, {0, 2}, {-2, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    assert_int_equal(scene->ball_count, COUNT_OF(velocities));
    for (size_t i = 0; i < COUNT_OF(velocities); i++) {
        assert_near(norm(sub(scene->balls[i].velocity, velocities[i])), 0, 1e-15);
        assert_near(scene->balls[i].position.y, i < 3 ? 2 : 0, 0);
        assert_near(scene->balls[i].mass, 1, 0);
    }
    carom_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_stiffness_makes_a_shallow_bounce),
        cmocka_unit_test(auto_stiffness_binds_a_ball_outside),
        cmocka_unit_test(auto_stiffness_softens_the_shapes_that_hold_a_point),
        cmocka_unit_test(a_beam_goes_to_its_left),
        cmocka_unit_test(the_facts_give_the_stiffness_and_the_reason),
        cmocka_unit_test(the_default_time_stops_short_of_a_crush),
        cmocka_unit_test(auto_stiffness_is_hard_where_it_should_be),
        cmocka_unit_test(the_default_time_stops_short_of_a_piston),
        cmocka_unit_test(no_other_key_picks_the_solver),
        cmocka_unit_test(the_default_time_is_about_a_hundred_bounces),
        cmocka_unit_test(the_default_time_ends_soon_after_the_last_hop),
        cmocka_unit_test(the_default_time_follows_a_ray_just_out_of_a_wedge),
        cmocka_unit_test(defaults_follow_the_units),
        cmocka_unit_test(a_soft_wall_gives_a_resting_ball_its_speed),
        cmocka_unit_test(a_room_held_still_keeps_its_start),
        cmocka_unit_test(the_default_ball_is_inside_any_room),
        cmocka_unit_test(a_fan_spreads_evenly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
