// The lanes against the general solver, and against each other.
#include "solvers/batch/batch.h"
#include "study/ensemble/members.h"

#include <math.h>
#include <stdio.h>

enum { COUNT = 77 }; // fills no vector evenly

#define BALL "balls: [{position: [0.4, 0.35], velocity: [0.8, 0.6], mass: 2}]\n"
#define L_ROOM "room: {vertices: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]}\n"

static const char *const scenes[] = {
    "stiffness: hard\nroom: {regular: 3}\nballs: [{position: [0, 0], velocity: [1, 0]}]\n",
    "stiffness: hard\n" L_ROOM BALL,
    "stiffness: hard\nroom: {vertices: [[0, 0], [3, 0], [3, 2], [2, 2], [2, 1], [1, 1], [1, 2], "
    "[0, 2]]}\n" BALL,
    "room: {vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]]}\n" BALL,
    "room: {vertices: [[-1, -1, -0.2], [1, -1, 2], [1, 1, -0.2], [-1, 1]]}\n" BALL,
    "room: {circle: 1, center: [0.1, 0]}\n" BALL,
    "room: {ellipse: [2, 1], angle: 0.4, center: [0.1, 0]}\n" BALL,
    "room: {box: [2, 2]}\nobstacles: [{ellipse: [0.2, 0.1], angle: 1, center: [-0.6, 0]}]\n" BALL,
    "stiffness: hard\nroom: {box: [2, 2]}\nobstacles: [{circle: 0.25}, {segment: [[-0.8, 0.6], "
    "[0.2, 0.7]]}, {regular: 3, radius: 0.2, center: [-0.5, -0.5]}]\n" BALL,
    "stiffness: hard\nroom: {regular: 5}\nwalls: [[[-1, -0.2], [1, -0.1]]]\n" BALL,
    "stiffness: 100\nroom: {regular: 8}\n" BALL,
    "stiffness: 3\nroom: {regular: 5}\n" BALL,
    "stiffness: 100\nroom: {regular: 8, spin: 0.5}\n" BALL,
    "stiffness: 10\nroom: {regular: 4, spin: -2, angle: 1, scale: 2, center: [0.3, -0.2]}\n" BALL,
    "stiffness: hard\nroom: {regular: 6, spin: 0.7, scale: 1.5, center: [0.2, 0]}\n" BALL,
    "stiffness: hard\ngravity: [0.3, -1]\nroom: {regular: 8}\n" BALL,
    "stiffness: hard\nroom: {regular: 5, shrink: 0.005, angle: 1}\n" BALL,
    "stiffness: hard\ngravity: [0, -1]\nroom: {regular: 6, spin: 1.3}\n" BALL,
    "stiffness: hard\nroom: {regular: 8, angle: 0.3*sin(t), scale: 1 + 0.1*sin(3*t)}\n" BALL,
    "stiffness: hard\nroom: {box: [2, 2], center: [0.1*abs(t - 1), 0.1*sin(5*t)], angle: "
    "0.2}\n" BALL,
    "stiffness: 50\ngravity: [0, -1]\nroom: {regular: 5}\n" BALL,
    "stiffness: 100\nroom: {regular: 8, scale: 1 + 0.05*sin(t), center: [t/9, 0], shrink: "
    "0.005}\n" BALL,
    "stiffness: 100\nroom: {regular: 8, angle: 0.3*sin(t)}\n" BALL,
    "stiffness: 2\ngravity: [0, -0.5]\nroom: {regular: 4, spin: 1, angle: 0.2*sin(4*t), scale: 1.5 "
    "+ 0.2*cos(t), center: [0.1*sin(2*t), 0]}\n" BALL,
    "stiffness: hard\nmagnetic: 4\nroom: {box: [2, 2]}\nobstacles: [{circle: 0.25}]\n" BALL,
    "stiffness: hard\nmagnetic: -3\n" L_ROOM BALL,
    "magnetic: 2\nroom: {vertices: [[-1, -1, -0.2], [1, -1, 2], [1, 1, -0.2], [-1, 1]]}\n" BALL,
    "stiffness: hard\nmagnetic: 3\nroom: {box: [2, 2], surface: periodic}\n"
    "obstacles: [{circle: 0.4}, {segment: [[-0.8, 0.6], [0.2, 0.7]]}]\n" BALL,
    "stiffness: 100\nmagnetic: 1.4\nroom: {regular: 8}\n" BALL,
    "stiffness: 100\nexponent: 2\nroom: {regular: 8}\n" BALL,
    // From here on the speed varies along curves, and the mean free path comes from a Gauss rule.
    "stiffness: hard\nmagnetic: 3\ndrag: 0.1\ngravity: [0, -1]\nroom: {regular: 5}\n" BALL,
    "stiffness: 40\nexponent: 2\nmagnetic: 1\ndrag: 0.2\nroom: {regular: 3}\n" BALL,
    "stiffness: 30\nexponent: 2\ngravity: [0, -1]\nroom: {regular: 5, spin: 0.3, angle: "
    "0.2*sin(2*t), "
    "scale: 1 + 0.1*cos(t), center: [0.1*sin(3*t), 0]}\n" BALL,
    "stiffness: hard\ndrag: 0.2\npotential: -y^2/3\nroom: {box: [2, 2]}\n" BALL,
    "stiffness: 100\npotential: x^4/8 + 0.15*y^2\nroom: {regular: 8}\n" BALL,
    "stiffness: hard\npotential: sin(3*x - t)*exp(y)/9\nroom: {regular: 5, spin: 0.4}\n" BALL,
    "stiffness: 50\nexponent: 2\nmagnetic: 1\ndrag: 0.05\npotential: -0.2/sqrt(x^2 + y^2 + 0.1)\n"
    "room: {regular: 4, angle: 0.2*sin(t)}\n" BALL,
};

enum { SCENE_COUNT = sizeof scenes / sizeof *scenes, FIRST_CURVED = 30 };

static carom_ensemble_summary run_scene(int scene, double time, carom_ensemble_options options,
                                        carom_member *members) {
    char yaml[512];
    snprintf(yaml, sizeof yaml, "time: %g\ntolerance: 1e-13\n%s", time, scenes[scene]);
    options.count = COUNT;
    return run_members(yaml, options, members);
}

// Returns how far the mean free paths differ.
static double assert_lanes_agree(const char *yaml, carom_ensemble_options options) {
    carom_member fast[COUNT];
    carom_member slow[COUNT];
    options.count = COUNT;
    carom_ensemble_summary lanes = run_members(yaml, options, fast);
    options.lanes = CAROM_LANES_OFF;
    carom_ensemble_summary general = run_members(yaml, options, slow);
    assert_int_not_equal(lanes.lanes, CAROM_LANES_OFF);
    assert_int_equal(general.lanes, CAROM_LANES_OFF);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(fast[i].bounces, slow[i].bounces);
        assert_near(fast[i].position.x, slow[i].position.x, 1e-9);
        assert_near(fast[i].position.y, slow[i].position.y, 1e-9);
        assert_near(fast[i].velocity.x, slow[i].velocity.x, 1e-9);
        assert_near(fast[i].velocity.y, slow[i].velocity.y, 1e-9);
        assert_near(fast[i].energy, slow[i].energy, 1e-9);
    }
    assert_int_equal(lanes.crossings, general.crossings);
    assert_near(lanes.drift, 0, 1e-12);
    return lanes.mean_free_path - general.mean_free_path;
}

static void lanes_agree_with_the_general_solver(void **state) {
    (void)state;
    for (int scene = 0; scene < SCENE_COUNT; scene++) {
        char yaml[512];
        snprintf(yaml, sizeof yaml, "time: 3\ntolerance: 1e-13\n%s", scenes[scene]);
        double miss = assert_lanes_agree(yaml, (carom_ensemble_options){0});
        assert_near(miss, 0, scene < FIRST_CURVED ? 1e-9 : 1e-4);
    }
}

static double path_of_each(const char *forces) {
    char yaml[256];
    snprintf(yaml, sizeof yaml, "time: 3\nstiffness: hard\n%s\nroom: {regular: 5}\n" BALL, forces);
    carom_ensemble_summary summary = run_members(yaml, (carom_ensemble_options){.count = 9}, NULL);
    return summary.mean_free_path * (double)summary.bounces / 9;
}

static void curved_paths_have_their_lengths(void **state) {
    (void)state;
    assert_near(path_of_each("magnetic: 3\ndrag: 0.1"), (1 - exp(-0.3)) / 0.1, 1e-12);
    assert_near(path_of_each("potential: y/9"), path_of_each("gravity: [0, -1/9]"), 1e-9);
}

// The runs are too short for rounding to part the orbits.
static void exponents_agree_with_the_general_solver(void **state) {
    (void)state;
    for (int scene = 0; scene < SCENE_COUNT; scene++) {
        carom_member fast[COUNT];
        carom_member slow[COUNT];
        run_scene(scene, 4, (carom_ensemble_options){.spectrum = true}, fast);
        run_scene(scene, 4, (carom_ensemble_options){.spectrum = true, .lanes = CAROM_LANES_OFF},
                  slow);
        for (int i = 0; i < COUNT; i++) {
            for (int j = 0; j < 4; j++) {
                assert_near(fast[i].spectrum[j], slow[i].spectrum[j], 1e-7);
            }
        }
    }
}

static void every_vector_width_gives_the_same_bits(void **state) {
    (void)state;
    for (int scene = 0; scene < SCENE_COUNT; scene++) {
        carom_ensemble_options options = {
            .lyapunov = true, .spectrum = scene % 2, .lanes = CAROM_LANES_BASELINE};
        carom_member narrow[COUNT];
        run_scene(scene, 100, options, narrow);
        for (carom_lanes lanes = CAROM_LANES_AVX2; lanes <= CAROM_LANES_AVX512; lanes++) {
            if (!lanes_choose(lanes, &options.lanes, NULL)) {
                continue;
            }
            carom_member wide[COUNT];
            assert_int_equal(run_scene(scene, 100, options, wide).lanes, lanes);
            for (int i = 0; i < COUNT; i++) {
                assert_memory_equal(&wide[i], &narrow[i], offsetof(carom_member, failed));
            }
        }
    }
}

static void tangents_do_not_disturb_their_members(void **state) {
    (void)state;
    for (int trial = 0; trial < 2 * SCENE_COUNT; trial++) {
        carom_ensemble_options options = {.lanes = trial % 2 ? CAROM_LANES_OFF : CAROM_LANES_AUTO};
        carom_member alone[COUNT];
        carom_member measured[COUNT];
        run_scene(trial / 2, 40, options, alone);
        options.lyapunov = true;
        run_scene(trial / 2, 40, options, measured);
        for (int i = 0; i < COUNT; i++) {
            assert_memory_equal(&alone[i], &measured[i], offsetof(carom_member, lyapunov));
        }
    }
}

// Rounding in a wall's depth, times its stiffness, would come to 1e-10 a bounce.
static void stiff_walls_keep_the_energy(void **state) {
    (void)state;
    carom_ensemble_summary summary =
        run_members("time: 30\nstiffness: 1e6\nroom: {regular: 5}\n" BALL,
                    (carom_ensemble_options){.count = 8}, NULL);
    assert_near(summary.drift, 0, 1e-13);
}

// At rest in the room's frame, on a wall, a ball is pressed against it and must slide.
static void a_lasting_contact_goes_to_the_general_solver(void **state) {
    (void)state;
    const char *yaml = "time: 0.5\nstiffness: hard\nroom: {box: [2, 2], spin: 1}\n"
                       "balls: [{position: [1, 0], velocity: [0, 1]}]\n";
    carom_ensemble_options options = {.count = 3, .region = {{1, 0}, {1, 0}}};
    carom_member members[3];
    assert_int_not_equal(run_members(yaml, options, members).lanes, CAROM_LANES_OFF);
    for (int i = 0; i < 3; i++) {
        assert_near(members[i].position.x, cos(0.5), 1e-9);
        assert_near(members[i].position.y, sin(0.5), 1e-9);
    }
}

// Each hides something from the last terms of a series: a kink that a ball may cross twice in a
// flight, terms that vanish, narrow bumps and cores, a steep step and a fast drive.
static void potentials_that_mislead_a_series_agree_with_the_general_solver(void **state) {
    (void)state;
    static const char *const potentials[] = {
        "(x^2)^1.5 + x",    "x^30 + y^30",       "0.3*exp(-((x - 0.4)^2 + y^2)/0.002)",
        "0.1*tanh(200*x)",  "0.2*e^(-(50*x)^2)", "0.2/(1 + (50*x)^40)",
        "(0.002/x)^12",     "(500*x)^-12",       "0.2*(1 + x^2)^-2500",
        "0.2*cos(x)^20000", "x*sin(20*t)"};
    for (size_t i = 0; i < sizeof potentials / sizeof *potentials; i++) {
        char yaml[256];
        snprintf(
            yaml, sizeof yaml,
            "time: 2\ntolerance: 1e-13\nstiffness: hard\npotential: %s\nroom: {box: [2, 2]}\n" BALL,
            potentials[i]);
        assert_lanes_agree(yaml, (carom_ensemble_options){0});
    }
}

static void open_scenes_agree_with_the_general_solver(void **state) {
    (void)state;
    static const char *const open[] = {
        "potential: (x^2 + y^2)/2 + x^2*y/9 - y^3/27\n",
        "potential: 0.3/hypot(x, y)\n",
        "magnetic: 2\ngravity: [0, -1]\n",
        "magnetic: 3\nobstacles: [{circle: 0.2}, {circle: 0.3, center: [1, 0]}]\n",
        "stiffness: hard\ngravity: [0, -2]\nwalls: [[[0, 0.1*sin(5*t)], [1, 0.1*sin(5*t)]]]\n",
        "stiffness: 80\ngravity: [0, -2]\nwalls: [[[0, 0.1*sin(5*t)], [1, 0.1*sin(5*t)]]]\n"};
    for (size_t i = 0; i < sizeof open / sizeof *open; i++) {
        char yaml[256];
        snprintf(yaml, sizeof yaml, "time: 3\ntolerance: 1e-13\n%s" BALL, open[i]);
        assert_lanes_agree(yaml, (carom_ensemble_options){.region = {{0.4, 0.4}, {0.6, 0.6}}});
    }
}

// The slower members get more windows ahead than are kept.
static void members_of_any_speed_share_the_windows(void **state) {
    (void)state;
    const char *yaml =
        "time: 60\nstiffness: hard\nroom: {regular: 3, center: [0.01*sin(200*t), 0]}\n";
    carom_member together[COUNT];
    carom_member alone;
    carom_ensemble_summary summary =
        run_members(yaml, (carom_ensemble_options){.count = 8}, together);
    assert_int_not_equal(summary.lanes, CAROM_LANES_OFF);
    assert_near(summary.drift, 0, 1e-12);
    run_members(yaml, (carom_ensemble_options){.count = 1}, &alone);
    assert_memory_equal(&alone, &together[0], offsetof(carom_member, lyapunov));
}

static void drag_stops_members_at_their_range(void **state) {
    (void)state;
    carom_member members[3];
    run_members("time: 1e3\nstiffness: hard\ndrag: 4\nroom: {box: [9, 9]}\n" BALL,
                (carom_ensemble_options){.count = 3, .region = {{0, 0}, {1, 1}}}, members);
    for (int i = 0; i < 3; i++) {
        assert_near(norm(sub(members[i].position, members[i].start_position)), 0.25, 1e-12);
    }
}

// Its slopes show no sign of the step, so a series would go straight through.
static void a_step_in_the_potential_is_left_to_the_general_solver(void **state) {
    (void)state;
    static const char *const potentials[] = {"y^2 + 0.3*(x > 0)", "0.2/(1 + ((3*x)^8)^5)",
                                             "0.2*exp(-(3*x)^12*(3*x)^10)"};
    for (size_t i = 0; i < sizeof potentials / sizeof *potentials; i++) {
        char yaml[256];
        snprintf(yaml, sizeof yaml,
                 "time: 0.1\nstiffness: hard\npotential: %s\nroom: {box: [2, 2]}\n" BALL,
                 potentials[i]);
        carom_ensemble_options options = {.count = 2, .region = {{0.5, 0}, {0.6, 0.1}}};
        assert_int_equal(run_members(yaml, options, NULL).lanes, CAROM_LANES_OFF);
    }
}

static void a_named_solver_is_kept(void **state) {
    (void)state;
    carom_ensemble_summary summary = run_members("time: 1\nsolver: rkf45\nroom: {regular: 8}\n",
                                                 (carom_ensemble_options){.count = 2}, NULL);
    assert_string_equal(summary.solver, "rkf45");
    assert_int_equal(summary.lanes, CAROM_LANES_OFF);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_agree_with_the_general_solver),
        cmocka_unit_test(curved_paths_have_their_lengths),
        cmocka_unit_test(exponents_agree_with_the_general_solver),
        cmocka_unit_test(every_vector_width_gives_the_same_bits),
        cmocka_unit_test(tangents_do_not_disturb_their_members),
        cmocka_unit_test(stiff_walls_keep_the_energy),
        cmocka_unit_test(a_lasting_contact_goes_to_the_general_solver),
        cmocka_unit_test(potentials_that_mislead_a_series_agree_with_the_general_solver),
        cmocka_unit_test(open_scenes_agree_with_the_general_solver),
        cmocka_unit_test(members_of_any_speed_share_the_windows),
        cmocka_unit_test(drag_stops_members_at_their_range),
        cmocka_unit_test(a_step_in_the_potential_is_left_to_the_general_solver),
        cmocka_unit_test(a_named_solver_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
