// Each surface against theory.
#include "physics/refraction.h"
#include "solvers/flight/tangents.h"
#include "support/run.h"

#include <carom/ensemble.h>

static carom_ensemble_result *ensemble_of(const char *yaml, carom_ensemble_options options) {
    carom_scene *scene = trial_scene(yaml);
    options.threads = options.threads ? options.threads : 1;
    carom_ensemble_result *result = carom_compute_ensemble(scene, &options, NULL);
    assert_non_null(result);
    assert_int_equal(result->summary.failed, 0);
    carom_scene_destroy(scene);
    return result;
}

static void an_edge_is_the_one_that_was_typed(void **state) {
    (void)state;
    const char *clockwise = "[[0, 0], [0, 0], [0, 1], [1, 1], [2, 1], [2, 0], [0, 0]]";
    for (int edge = 2; edge <= 3; edge++) {
        trial result = trial_of("time: 0.7\nroom: {vertices: %s, edges: {%d: {surface: absorb}}}\n"
                                "balls: [{position: [1.5, 0.5], direction: 90deg}]",
                                clockwise, edge);
        assert_int_equal(result.summary.absorbed, edge == 3);
    }
    trial after_repeat = trial_of("time: 0.7\nroom: {vertices: %s, edges: {1: {surface: absorb}}}\n"
                                  "balls: [{position: [0.5, 0.5], direction: 180deg}]",
                                  clockwise);
    assert_int_equal(after_repeat.summary.absorbed, 1);
    trial after_hole = trial_of("time: 0.7\nroom: {path: M 1 2 h 1 v 1 z M 0 0 H 4 V 4 H 0 Z, "
                                "edges: {6: {surface: absorb}}}\n"
                                "balls: [{position: [0.5, 0.5], direction: 180deg}]");
    assert_int_equal(after_hole.summary.absorbed, 1);
}

// Rays enter a convex body as often as they leave it, so each crosses a counter twice.
static void a_counter_counts_and_changes_nothing(void **state) {
    (void)state;
    const char *shapes[] = {"circle: 1", "ellipse: [1, 0.6]", "regular: 40, spin: 0.2"};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        scene_text text = {0};
        scene_text_add(&text,
                       "gravity: [0, -0.01]\nobstacles: [{%s, transmit: 1, label: c}]\n"
                       "balls: [{position: [-3, 0.1], direction: 0, radius: %g}]",
                       shapes[i / 2], 0.1 * (double)(i % 2));
        run run = run_open(text.text, NULL);
        carom_summary summary = run_to(run, 6);
        assert_int_equal(summary.surfaces[0].passed, 2);
        assert_state(run_ball(run, 0), 3, 0.1 - 0.18, 1, -0.06, 1e-12);
        run_close(run);
    }
}

static void count_flight(void *count, const carom_flight *flight) {
    (void)flight;
    ++*(int *)count;
}

static void a_disc_may_fall_along_a_gate_that_it_touches(void **state) {
    (void)state;
    int flights = 0;
    carom_observer counter = {&flights, .on_flight = count_flight};
    trial result = trial_watched(
        "time: 1\ngravity: [1e-14, -1]\nobstacles: [{segment: [[0, -1], [0, 1]], transmit: 1}]\n"
        "balls: [{position: [-0.1, 0], velocity: [1e-12, 0], radius: 0.1}]",
        &counter);
    assert_int_equal(result.summary.crossings, 1);
    assert_in_range(flights, 1, 1000);
}

static void a_ball_falls_when_the_gate_under_it_opens(void **state) {
    (void)state;
    for (int is_disc = 0; is_disc < 2; is_disc++) {
        trial result = trial_of("time: 3\ngravity: [0, -1]\nrestitution: 0\n"
                                "obstacles: [{segment: [[-1, 0], [1, 0]], transmit: t > 2}]\n"
                                "balls: [{position: [0, 0.1], radius: %g}]",
                                0.05 * is_disc);
        assert_state(result.ball, 0, 0.05 * is_disc - 0.5, 0, -1, 1e-12);
    }
    trial pile = trial_of("time: 9\ngravity: [0, -1]\nrestitution: 0.3\n"
                          "room: {box: [1, 2], edges: {bottom: {surface: absorb}}}\n"
                          "obstacles: [{segment: [[-1, 0], [1, 0]], transmit: t > 5}]\n"
                          "balls: [{count: 60, radius: 0.04, region: [[-1, 0], [1, 1]]}]");
    assert_true(pile.summary.steps > 0);
    assert_int_equal(pile.summary.absorbed, 60);
    assert_true(pile.ball.exit_time > 5 + sqrt(2 * 0.99));
}

// n sin(angle) is the same in every layer, however the layers are put together.
static void glass_may_touch_or_hold_other_glass(void **state) {
    (void)state;
    const char *stacks[] = {
        ("{box: [1, 20], center: [0.5, 0], index: 1.5}, {box: [1, 20], center: [1.5, 0], index: 2},"
         "{box: [1, 20], center: [2.5, 0], index: 1.5}"),
        "{box: [3, 20], center: [1.5, 0], index: 1.5}, {box: [1, 19], center: [1.5, 0], index: 2}",
        "{box: [1, 19], center: [1.5, 0], index: 2}, {box: [3, 20], center: [1.5, 0], index: 1.5}"};
    double indices[] = {1, 1.5, 2, 1.5, 1};
    double time = 0, y = 0;
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        double angle = asin(sin(0.7) / indices[i]);
        time += indices[i] / cos(angle);
        y += tan(angle);
    }
    for (size_t i = 0; i < COUNT_OF(stacks); i++) {
        trial result =
            trial_of("time: %.17g\nobstacles: [%s]\nballs: [{position: [-1, 0], direction: 0.7}]",
                     time, stacks[i]);
        assert_state(result.ball, 4, y, cos(0.7), sin(0.7), 1e-12);
        assert_int_equal(result.summary.crossings, 4);
    }
}

// An ellipse of eccentricity 1 / n brings all rays along its axis to the far focus at one time.
static void an_elliptic_lens_has_no_aberration(void **state) {
    (void)state;
    run run = run_open("obstacles: [{ellipse: [3, sqrt(5)], index: 1.5}]\n"
                       "balls: [{count: 21, beam: [[-4, -2], [-4, 2]], direction: 0}]",
                       NULL);
    run_to(run, 1 + 1.5 * 5);
    for (size_t i = 0; i < run.count; i++) {
        assert_near(norm(sub(run_ball(run, i).position, (vec2){2, 0})), 0, 1e-10);
    }
    run_close(run);
}

static void a_ray_at_a_corner_knows_its_medium(void **state) {
    (void)state;
    const char *balls[] = {
        "position: [-2, 0], velocity: [1, 1]", "position: [-2, 1], velocity: [1, 0]",
        "position: [-2, 2], velocity: [1, -1]", "position: [-2, -1.5], velocity: [2, 1]"};
    for (size_t i = 0; i < COUNT_OF(balls); i++) {
        trial result =
            trial_of("time: 40\nobstacles: [{box: [2, 2], index: 1.5}]\nballs: [{%s}]", balls[i]);
        assert_true(norm(result.ball.position) > 10);
        assert_near(dot(result.ball.velocity, result.ball.velocity),
                    2 * result.summary.energy.start, 1e-12);
    }
}

static void a_mirror_may_lie_against_glass(void **state) {
    (void)state;
    trial result =
        trial_of("time: 8\nobstacles: [{box: [2, 2], index: 1.5}, {segment: [[1, -1], [1, 1]]}]\n"
                 "balls: [{position: [-2, 0], direction: 0}]");
    assert_state(result.ball, -2, 0, -1, 0, 1e-12);
}

static void reflectance_is_fresnels(void **state) {
    (void)state;
    assert_near(reflectance((vec2){0, 1}, (vec2){0, -3}, 1 / 1.5), 0.04, 1e-15);
    // At Brewster's angle only half of the light can be reflected.
    assert_near(reflectance((vec2){0, 1}, (vec2){1.5, -1}, 1 / 1.5), 0.5 * pow(1.25 / 3.25, 2),
                1e-15);
}

#define NEIGHBOUR "time: 3\n%s\nballs: [{position: [-0.8, %.17g], velocity: [1, %.17g]}]"

// Against differences of neighbouring orbits.
static void the_tangent_map_goes_through(void **state) {
    (void)state;
    const char *scenes[] = {
        "obstacles: [{ellipse: [0.6, 0.4], index: 1.6}, {circle: 0.2, index: 1.1}]",
        "potential: x*y^2\nroom: {box: [2, 2], surface: periodic}",
        "gravity: [0, -0.3]\nobstacles: [{circle: 0.5, transmit: vx > 0, restitution: 0.7}]"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        scene_text text = {0};
        scene_text_add(&text, NEIGHBOUR, scenes[i], 0.03, 0.1);
        carom_scene *scene = trial_scene(text.text);
        workspace *space = workspace_create(scene, SOLVER_RK8PD, NULL, false, NULL);
        ball_state ball = {.position = {-0.8, 0.03}, .velocity = {1, 0.1}, .mass = 1};
        assert_true(ball_start(space, &ball, NULL) && ball_carry_matrix(&ball, NULL));
        ball_plan(space, &ball);
        assert_true(ball_run(space, &ball, 3, INT64_MAX, INT32_MAX, NULL));
        assert_true(workspace_counts(space)->crossings > 0);
        tangent columns[PHASE_DIMENSIONS];
        ball_matrix(space, &ball, ball_flown(&ball, instant_at(3)), columns);
        for (int by_speed = 0; by_speed < 2; by_speed++) {
            double dy = 1e-6 * !by_speed, dv = 1e-6 * by_speed;
            carom_ball up = trial_of(NEIGHBOUR, scenes[i], 0.03 + dy, 0.1 + dv).ball;
            carom_ball down = trial_of(NEIGHBOUR, scenes[i], 0.03 - dy, 0.1 - dv).ball;
            vec2 place = times(5e5, sub(up.position, down.position));
            vec2 speed = times(5e5, sub(up.velocity, down.velocity));
            assert_state(columns[1 + 2 * by_speed], place.x, place.y, speed.x, speed.y, 1e-5);
        }
        ball_release(&ball);
        workspace_destroy(space);
        carom_scene_destroy(scene);
    }
}

// In a circle only Lambert's law gives the mean chord pi r / 2 to a ray that starts on a diameter.
static void a_diffuse_wall_follows_lamberts_law(void **state) {
    (void)state;
    trial result = trial_of("time: 1e5\nroom: {circle: 1, surface: diffuse}\n"
                            "balls: [{position: [0, 0], direction: 0}]");
    assert_near(1e5 / (double)result.summary.bounces, M_PI / 2, 0.008);
}

// Each wall of the unit square takes N kT t.
static void a_heat_bath_gives_the_ideal_gas_law(void **state) {
    (void)state;
    run run = run_open("room: {box: [1, 1], temperature: 3, edges: {left: {label: left}}}\n"
                       "balls: [{count: 200, speed: 1, mass: 2}]",
                       NULL);
    assert_near(run_to(run, 200).surfaces[0].impulse / (200 * 200), 3, 0.1);
    run_close(run);
}

// All the momentum that gravity gives a ball, and that it does not keep, goes into the floor.
static void a_label_takes_in_lasting_pushes(void **state) {
    (void)state;
    const char *floors[] = {"restitution: 0", "stiffness: 30", "stiffness: 300\nexponent: 2"};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        scene_text text = {0};
        scene_text_add(&text,
                       "gravity: [0, -2]\n%s\nroom: {box: [2, 2], edges: {bottom: {label: f}}}\n"
                       "balls: [{position: [0, 0], mass: 3}]",
                       floors[i]);
        run run = run_open(text.text, NULL);
        for (int tenths = 10; tenths < 70; tenths++) {
            carom_summary summary = run_to(run, 0.1 * tenths);
            assert_near(summary.surfaces[0].impulse, 0.6 * tenths + summary.momentum.y, 1e-8);
        }
        run_close(run);
    }
}

static void a_ray_along_a_tangent_passes_glass(void **state) {
    (void)state;
    trial result = trial_of("time: 4\nobstacles: [{circle: 1, index: 1.5}]\nballs: [{position: "
                            "[-2, 1], direction: 0}]");
    assert_state(result.ball, 2, 1, 1, 0, 1e-5);
}

static void a_ball_slides_to_a_trapdoor_in_the_floor(void **state) {
    (void)state;
    trial result =
        trial_of("time: 1.5\ngravity: [0, -1]\nroom: {vertices: [[0, 0], [1, 0], [2, 0], [3, 0], "
                 "[3, 1], [0, 1]], "
                 "edges: {1: {transmit: 1}}}\nballs: [{position: [0.5, 0], velocity: [1, 0]}]");
    assert_state(result.ball, 2, -0.5, 1, -1, 1e-9);
}

// A torus of four cells, filled with four copies of a gas, moves as the one cell does.
static void discs_meet_across_glued_edges(void **state) {
    (void)state;
    const char *solvers[] = {"exact", "relax"};
    for (size_t solver = 0; solver < COUNT_OF(solvers); solver++) {
        run one = run_open("room: {box: [1, 1], surface: periodic}\n"
                           "balls: [{count: 12, speed: 1, radius: [0.03, 0.1]}]",
                           NULL);
        scene_text text = {0};
        scene_text_add(&text, "solver: %s\nroom: {box: [2, 2], center: [0.5, 0.5], ",
                       solvers[solver]);
        scene_text_add(&text, "surface: periodic}\nballs:\n");
        run_to(one, 1);
        for (size_t i = 0; i < 4 * one.count; i++) {
            carom_ball ball = run_ball(one, i / 4);
            scene_text_add(
                &text, "- {position: [%.17g, %.17g], velocity: [%.17g, %.17g], radius: %.17g}\n",
                ball.position.x + (i % 2 > 0), ball.position.y + (i % 4 > 1), ball.velocity.x,
                ball.velocity.y, ball.radius);
        }
        run four = run_open(text.text, NULL);
        int64_t before = run_to(one, 1).collisions;
        int64_t collisions = run_to(one, 1.7).collisions - before;
        assert_true(collisions > 10);
        assert_int_equal(run_to(four, 0.7).collisions, 4 * collisions);
        for (size_t i = 0; i < four.count; i++) {
            assert_near(norm(sub(run_ball(four, i).velocity, run_ball(one, i / 4).velocity)), 0,
                        1e-6);
        }
        run_close(one);
        run_close(four);
    }
}

static trial among_pegs(double center, double radius) {
    return trial_of("time: 8\nroom: {box: [1, 1], center: [%g, %g], surface: periodic}\n"
                    "obstacles: [{circle: 0.3}]\n"
                    "balls: [{position: [0.4, 0.3], direction: 0.4, radius: %g}]",
                    center, center, radius);
}

static void an_obstacle_stands_in_every_cell(void **state) {
    (void)state;
    trial drawn = trial_of(
        "time: 4\nroom: {path: M 0 0 H 4 V 4 H 0 Z M 1 1 h 1 v 1 h -1 z, surface: periodic}\n"
        "balls: [{position: [2.5, 1.5], direction: 0}]");
    assert_near(drawn.ball.position.x, 3.5, 1e-12);
    // It reaches across the edge only once it has turned.
    trial swept = trial_of("time: 3\nroom: {box: [4, 4], surface: periodic}\n"
                           "obstacles: {box: [0.1, 2], center: [1.5, 0], spin: 1}\n"
                           "balls: [{position: [-1.9, 0]}]");
    assert_true(swept.summary.bounces > 0);
    for (int is_disc = 0; is_disc < 2; is_disc++) {
        trial middle = among_pegs(0, 0.1 * is_disc);
        trial corner = among_pegs(0.5, 0.1 * is_disc);
        assert_true(middle.summary.bounces > 2);
        assert_near(norm(sub(middle.ball.unwrapped, corner.ball.unwrapped)), 0, 1e-5);
    }
}

// A small hole in a mixing room lets rays out at the rate v w / (pi A).
static void a_small_hole_empties_a_room_exponentially(void **state) {
    (void)state;
    carom_ensemble_result *result = ensemble_of(
        "time: 1e5\nroom: {vertices: [[0, 0], [1, 0], [1, 0.1], [1, 0.15], [1, 1], [0, 1]], "
        "surface: diffuse, edges: {2: {surface: absorb}}}",
        (carom_ensemble_options){.count = 6000, .keeps_survival = true, .keeps_members = true});
    assert_int_equal(result->summary.absorbed, 6000);
    assert_near(result->summary.mean_escape_time, M_PI / 0.05, 4);
    assert_near(result->summary.escape_rate, 0.05 / M_PI, 0.002);
    assert_true(result->survival_count > 60);
    for (size_t i = 0; i < result->survival_count; i++) {
        double left = 0;
        for (size_t member = 0; member < result->member_count; member++) {
            left += result->members[member].exit_time > result->survival[i].time;
        }
        assert_near(result->survival[i].share, left / 6000, 1e-15);
    }
    carom_ensemble_result_destroy(result);
}

// The mean square is t^2, whose slope over the later half is 3 T / 2.
static void free_flight_spreads_ballistically(void **state) {
    (void)state;
    carom_ensemble_result *result =
        ensemble_of("time: 40\nroom: {regular: 6, surface: periodic}",
                    (carom_ensemble_options){.count = 50, .keeps_spread = true});
    assert_near(result->summary.diffusion, 15, 1e-10);
    for (size_t i = 0; i < result->spread_count; i++) {
        assert_near(result->spread[i].mean_square, pow(result->spread[i].time, 2), 1e-9);
    }
    carom_ensemble_result_destroy(result);
}

static void members_do_not_depend_on_lanes_or_threads(void **state) {
    (void)state;
    const char *scenes[] = {
        "time: 4\nroom: {box: [1, 1], surface: periodic}\nobstacles: [{circle: 0.25}]",
        ("time: 4\nroom: {box: [1, 1], edges: {top: {surface: absorb}, left: {surface: "
         "periodic}}}\n"
         "obstacles: [{circle: 0.25}]"),
        "time: 4\nroom: {box: [1, 1], temperature: 2}"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        carom_ensemble_options options = {.count = 300, .keeps_members = true, .threads = 3};
        carom_ensemble_result *fast = ensemble_of(scenes[i], options);
        options.threads = 1;
        options.lanes = CAROM_LANES_OFF;
        carom_ensemble_result *plain = ensemble_of(scenes[i], options);
        assert_true((fast->summary.lanes != CAROM_LANES_OFF) == (i < 2));
        assert_int_equal(fast->summary.crossings, plain->summary.crossings);
        for (size_t k = 0; k < fast->member_count; k++) {
            const carom_member *a = &fast->members[k], *b = &plain->members[k];
            assert_same_state(*a, *b, i < 2 ? 1e-7 : 0);
            assert_near(a->unwrapped.x, b->unwrapped.x, 1e-7);
            assert_int_equal(a->exit_wall, b->exit_wall);
        }
        carom_ensemble_result_destroy(fast);
        carom_ensemble_result_destroy(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edge_is_the_one_that_was_typed),
        cmocka_unit_test(a_counter_counts_and_changes_nothing),
        cmocka_unit_test(a_disc_may_fall_along_a_gate_that_it_touches),
        cmocka_unit_test(a_ball_falls_when_the_gate_under_it_opens),
        cmocka_unit_test(glass_may_touch_or_hold_other_glass),
        cmocka_unit_test(an_elliptic_lens_has_no_aberration),
        cmocka_unit_test(a_ray_at_a_corner_knows_its_medium),
        cmocka_unit_test(a_mirror_may_lie_against_glass),
        cmocka_unit_test(reflectance_is_fresnels),
        cmocka_unit_test(the_tangent_map_goes_through),
        cmocka_unit_test(a_diffuse_wall_follows_lamberts_law),
        cmocka_unit_test(a_heat_bath_gives_the_ideal_gas_law),
        cmocka_unit_test(a_label_takes_in_lasting_pushes),
        cmocka_unit_test(a_ray_along_a_tangent_passes_glass),
        cmocka_unit_test(a_ball_slides_to_a_trapdoor_in_the_floor),
        cmocka_unit_test(discs_meet_across_glued_edges),
        cmocka_unit_test(an_obstacle_stands_in_every_cell),
        cmocka_unit_test(a_small_hole_empties_a_room_exponentially),
        cmocka_unit_test(free_flight_spreads_ballistically),
        cmocka_unit_test(members_do_not_depend_on_lanes_or_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
