// Pressure, temperature, groups, release and the collision table, against theory.
#include "support/run.h"

#include <carom/output.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <jansson.h>
#include <stdlib.h>

// Each round trip across a box of width w gives the two walls 4 m v, and takes 2 w / v.
static void every_kind_of_wall_feels_the_same_push(void **state) {
    (void)state;
    static const char *const walls[] = {
        "stiffness: hard", "stiffness: 1e7", "stiffness: 1e14\nexponent: 2",
        "stiffness: hard\nobstacles: [{circle: 0.1, center: [0, 0.3]}]", "solver: relax"};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        trial got = trial_of("time: 40\n%s\nroom: {box: [2, 1]}\n"
                             "balls: [{position: [0, 0], velocity: [1, 0], mass: 3}]",
                             walls[i]);
        assert_near(got.summary.pressure, 4 * 3 / 4.0 / 6, 1e-5);
        assert_near(got.summary.temperature, 3, 1e-6); // on a line
    }
}

static void a_floor_carries_the_weight_and_a_ring_the_centripetal_force(void **state) {
    (void)state;
    trial rest = trial_of("time: 5\nstiffness: hard\ngravity: [0, -10]\nroom: {box: [2, 1]}\n"
                          "balls: [{position: [0, -0.4], radius: 0.1, mass: 3}]");
    assert_near(rest.summary.pressure, 30 / 6.0, 1e-9);
    trial ring = trial_of("time: 5\nroom: {circle: 2}\n"
                          "balls: [{position: [1.5, 0], velocity: [0, 3], radius: 0.5, mass: 1}]");
    assert_near(ring.summary.pressure, 9 / 1.5 / (4 * M_PI), 1e-6);
}

// A circle of radius 2 + sin(t) / 2 has the mean length 2 pi (2 + (1 - cos(t)) / 2t).
static void the_mean_length_heeds_no_earlier_summary(void **state) {
    (void)state;
    const char *scene = "time: 3\nroom: {ellipse: [2 + sin(t)/2, 2 + sin(t)/2]}\n"
                        "balls: [{position: [0, 0], velocity: [3, 0]}]";
    carom_scene *circle = trial_scene(scene);
    carom_simulation *simulation = carom_simulation_create(circle, NULL, NULL);
    carom_summary last = {0};
    for (int i = 1; i <= 12; i++) {
        assert_true(carom_simulation_advance(simulation, i / 4.0, NULL));
        last = carom_simulation_summary(simulation);
    }
    assert_near(last.room_impulse / 3 / last.pressure, 2 * M_PI * (2 + (1 - cos(3)) / 6), 1e-3);
    assert_near(last.pressure, trial_of("%s", scene).summary.pressure, 0);
    carom_simulation_destroy(simulation);
    carom_scene_destroy(circle);
}

// Henderson's equation of state: P A / N kT = (1 + f^2 / 8) / (1 - f)^2 at an area fraction f.
static void the_virial_gives_the_equation_of_state(void **state) {
    (void)state;
    const char *torus = "time: 100\nroom: {box: [20, 20], surface: periodic}\n";
    assert_near(trial_of("%sballs: [{count: 50, speed: 2}]", torus).summary.pressure, 0.25, 1e-12);
    trial dense = trial_of("%sballs: [{count: 200, speed: 1, radius: 0.4, mass: 1}]", torus);
    double f = 200 * M_PI * 0.16 / 400;
    assert_near(dense.summary.pressure * 400 / 100, (1 + f * f / 8) / pow(1 - f, 2), 0.03);
}

static void items_with_one_label_are_one_group(void **state) {
    (void)state;
    run run = run_open("balls:\n- {label: 'a\"\\b', position: [1, 0], velocity: [2, 0]}\n"
                       "- {label: c, position: [0, 5], mass: 2}\n"
                       "- {label: 'a\"\\b', position: [3, 0], velocity: [0, 4]}",
                       NULL);
    char *text = carom_summary_json(run.simulation, NULL);
    json_t *summary = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    double got[4];
    assert_int_equal(json_unpack(summary, "{s:{s:{s:F, s:F, s:F}}, s:{s:F}}", "groups", "a\"\\b",
                                 "count", &got[0], "temperature", &got[1], "mean_x", &got[2],
                                 "center_of_mass", "y", &got[3]),
                     0);
    assert_memory_equal(got, ((double[]){2, 5, 2, 2.5}), sizeof got);
    json_decref(summary);
    free(text);
    run_close(run);
}

// Each must fall a diameter, 0.2, which takes 0.2, before the next has room.
static void a_ball_waits_for_its_place(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "gravity: [0, -10]\nballs: [{count: 30, position: [0, 0], radius: 0.1, mass: 1, release: "
        "0.05}]",
        ("solver: relax\ngravity: [0, -10]\n"
         "balls: [{count: 30, position: [0, 0], radius: 0.1, mass: 1, release: 0.05}]")};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        run run = run_open(scenes[i], NULL);
        run_to(run, 0.33);
        carom_simulation *copy = carom_simulation_clone(run.simulation, NULL, NULL);
        for (int step = 4; step < 9; step++) {
            run_to(run, 0.1 * step);
        }
        carom_summary summary = run_to(run, 0.9);
        assert_int_equal(summary.waiting, 25);
        assert_near(summary.momentum.y, -10 * (0.9 + 0.7 + 0.5 + 0.3 + 0.1), 1e-6);
        assert_true(carom_simulation_advance(copy, 0.9, NULL));
        assert_same_state(carom_simulation_ball(copy, 4), run_ball(run, 4), 0);
        carom_simulation_destroy(copy);
        run_close(run);
    }
}

static void released_energy_is_in_the_ledger(void **state) {
    (void)state;
    trial got =
        trial_of("time: 60\nroom: {box: [9, 9]}\nballs: [{count: 100, region: [[0, 0], [1, 1]],"
                 " radius: 0.1, mass: 2, speed: 3, release: 0.3}]");
    assert_near(got.summary.energy.released, 900, 1e-9);
    assert_near(got.summary.energy.drift, 0, 1e-12);
    assert_true(got.summary.collisions > 1000);
}

// Both fall, so the velocities before are not those at the start.
static void the_table_is_of_the_collision_itself(void **state) {
    (void)state;
    run run = run_open(
        "gravity: [0, -10]\nrestitution: 0\nballs:\n- {position: [0, 0], velocity: [1, 0], "
        "radius: 0.1, mass: 1}\n- {position: [1, 0], radius: 0.1, mass: 3}",
        &(carom_simulation_options){.collision_limit = 1});
    run_to(run, 5);
    carom_collision_table table = carom_simulation_collision_table(run.simulation);
    assert_true(table.is_at_collision);
    assert_near(table.rows[0].before.velocity.y, -8, 1e-12);
    assert_near(table.rows[1].after.momentum.x, 0.75, 1e-12);
    assert_near(table.total.before.kinetic - table.total.after.kinetic, 0.375, 1e-12);
    run_close(run);
}

// The two bins at each end are pooled, which leaves 8 degrees of freedom.
static double chance_of_binomial(const double counts[11], double total) {
    double seen[9] = {0};
    double expected[9] = {0};
    for (unsigned k = 0; k <= 10; k++) {
        unsigned pool = k < 1 ? 0 : k > 9 ? 8 : k - 1;
        seen[pool] += counts[k];
        expected[pool] += total * gsl_ran_binomial_pdf(k, 0.5, 10);
    }
    double square = 0;
    for (int i = 0; i < 9; i++) {
        square += pow(seen[i] - expected[i], 2) / expected[i];
    }
    return gsl_cdf_chisq_Q(square, 8);
}

static void the_binomial_example_passes_a_chi_square_test(void **state) {
    (void)state;
    enum { SEEDS = 3, BALLS = 200 };
    double all[11] = {0};
    for (int seed = 1; seed <= SEEDS; seed++) {
        carom_draft *draft = carom_draft_load("binomial", NULL);
        assert_true(carom_draft_set_number(draft, "seed", seed, NULL));
        assert_true(carom_draft_set_number(draft, "balls.0.count", BALLS, NULL));
        carom_scene *scene = carom_scene_create(draft, NULL);
        run run = {scene, carom_simulation_create(scene, NULL, NULL), BALLS};
        carom_summary summary = run_to(run, scene->time);
        assert_int_equal(summary.outside_bins + summary.waiting, 0);
        double own[11];
        for (int k = 0; k <= 10; k++) {
            own[k] = (double)summary.bins[k];
            all[k] += own[k];
        }
        assert_true(chance_of_binomial(own, BALLS) > 0.001);
        run_close(run);
        carom_draft_destroy(draft);
    }
    assert_true(chance_of_binomial(all, SEEDS * BALLS) > 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_wall_feels_the_same_push),
        cmocka_unit_test(a_floor_carries_the_weight_and_a_ring_the_centripetal_force),
        cmocka_unit_test(the_mean_length_heeds_no_earlier_summary),
        cmocka_unit_test(the_virial_gives_the_equation_of_state),
        cmocka_unit_test(items_with_one_label_are_one_group),
        cmocka_unit_test(a_ball_waits_for_its_place),
        cmocka_unit_test(released_energy_is_in_the_ledger),
        cmocka_unit_test(the_table_is_of_the_collision_itself),
        cmocka_unit_test(the_binomial_example_passes_a_chi_square_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
