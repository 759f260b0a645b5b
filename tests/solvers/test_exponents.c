// A run's Lyapunov exponents, against theory.
#include "support/run.h"

#include <carom/ensemble.h>

#define BALL "balls: [{position: [0.4, 0.35], velocity: [0.8, 0.6]}]\n"
#define TWO_DISCS                                                                                  \
    "obstacles: [{circle: 0.5, center: [-2, 0]}, {circle: 0.5, center: [2, 0]}]\n"                 \
    "balls: [{position: [0, 0], velocity: [2, 0]}]\n"

static carom_exponents spectrum_at(const char *yaml, double time) {
    run run = run_open(yaml, &(carom_simulation_options){.spectrum = true});
    run_to(run, time);
    carom_exponents found = carom_simulation_exponents(run.simulation, 0);
    run_close(run);
    return found;
}

// Between two discs of radius R a gap d apart, an offset grows by acosh(1 + d / R) a flight. The
// scene's own time only decides how exactly the first tenth is left out.
static void an_unstable_orbit_has_its_known_spectrum(void **state) {
    (void)state;
    double exponent = acosh(1 + 3 / 0.5) * 2 / 3;
    carom_exponents found = spectrum_at("time: 1500\n" TWO_DISCS, 1500);
    assert_true(found.is_chaotic);
    assert_near(found.spectrum[0], exponent, 1e-12);
    assert_near(found.spectrum[1], log(10) / 1350, 1e-4);
    assert_near(found.spectrum[2], -log(10) / 1350, 1e-4);
    assert_near(found.spectrum[3], -exponent, 1e-12);
    assert_near(spectrum_at("time: 1e6\n" TWO_DISCS, 700).spectrum[0], exponent, 2e-3);
    assert_near(spectrum_at("time: 1\n" TWO_DISCS, 700).spectrum[0], exponent, 2e-3);
}

// Liouville's theorem, which holds for moving walls too.
static void elastic_exponents_add_up_to_zero(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "time: 300\nstiffness: 20\nroom: {regular: 5, spin: 0.5}\n" BALL,
        "time: 300\nstiffness: 20\ngravity: [0, -1]\nroom: {circle: 1}\n" BALL,
        "time: 300\nstiffness: hard\nroom: {circle: 1, center: [0.1*sin(3*t), 0]}\n" BALL,
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        const carom_exponents found = spectrum_at(scenes[i], 300);
        assert_near(found.spectrum[0] + found.spectrum[1] + found.spectrum[2] + found.spectrum[3],
                    0, 1e-9);
    }
}

// Each bounce shrinks a volume of phase space by e^2.
static void restitution_shrinks_phase_space(void **state) {
    (void)state;
    run run = run_open("time: 200\nrestitution: 0.99\nroom: {circle: 1}\n" BALL,
                       &(carom_simulation_options){.spectrum = true});
    int64_t early = run_to(run, 20).bounces;
    int64_t late = run_to(run, 200).bounces;
    carom_exponents found = carom_simulation_exponents(run.simulation, 0);
    assert_near(found.spectrum[0] + found.spectrum[1] + found.spectrum[2] + found.spectrum[3],
                2 * log(0.99) * (double)(late - early) / 180, 1e-10);
    run_close(run);
}

static void a_lasting_contact_takes_two_exponents_away(void **state) {
    (void)state;
    carom_exponents found =
        spectrum_at("time: 500\ngravity: [0, -2]\nrestitution: 0.2\nroom: {circle: 1}\n" BALL, 500);
    assert_false(found.is_chaotic);
    assert_near(found.spectrum[0], 0, 0.01);
    assert_near(found.spectrum[1], 0, 0.01);
    assert_true(found.spectrum[2] == -INFINITY && found.spectrum[3] == -INFINITY);
}

// Inside this wall a neighbour's velocity differs a million times more than outside.
static void a_run_that_ends_in_a_stiff_wall_is_no_more_chaotic(void **state) {
    (void)state;
    const char *yaml = "time: 21\nstiffness: 1e7\nroom: {box: [2, 2]}\n"
                       "balls: [{position: [0, 0], velocity: [1, 0]}]\n";
    assert_false(spectrum_at(yaml, 21 + 21e-7).is_chaotic);
}

static void cutting_and_cloning_change_no_exponent(void **state) {
    (void)state;
    const char *yaml = "time: 50\nstiffness: 5\ngravity: [0, -1]\nroom: {circle: 1}\n" BALL;
    run run = run_open(yaml, &(carom_simulation_options){.spectrum = true});
    for (int time = 1; time < 30; time++) {
        run_to(run, time);
        (void)carom_simulation_exponents(run.simulation, 0);
    }
    carom_simulation *clone = carom_simulation_clone(run.simulation, NULL, NULL);
    assert_true(carom_simulation_advance(clone, 50, NULL));
    carom_exponents cloned = carom_simulation_exponents(clone, 0);
    carom_exponents whole = spectrum_at(yaml, 50);
    assert_memory_equal(cloned.spectrum, whole.spectrum, sizeof whole.spectrum);
    carom_simulation_destroy(clone);
    run_close(run);
}

static void scenes_without_exponents_are_refused_by_name(void **state) {
    (void)state;
    static const char *const scenes[][2] = {
        {"room: {circle: 1}\nballs: [{count: 2, radius: 0.1}]\n", "discs that collide"},
        {"room: {circle: 1}\nsolver: relax\nballs: [{radius: 0.1}]\n", "relax"},
        {"room: {regular: 5}\n", "stiffness"},
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        carom_scene *scene = trial_scene(scenes[i][0]);
        carom_error error;
        assert_null(
            carom_simulation_create(scene, &(carom_simulation_options){.lyapunov = true}, &error));
        assert_contains(error.message, scenes[i][1]);
        carom_ensemble_options options = {.count = 1, .spectrum = true};
        assert_false(carom_run_ensemble(scene, &options, NULL, &error));
        assert_contains(error.message, scenes[i][1]);
        carom_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unstable_orbit_has_its_known_spectrum),
        cmocka_unit_test(elastic_exponents_add_up_to_zero),
        cmocka_unit_test(restitution_shrinks_phase_space),
        cmocka_unit_test(a_lasting_contact_takes_two_exponents_away),
        cmocka_unit_test(a_run_that_ends_in_a_stiff_wall_is_no_more_chaotic),
        cmocka_unit_test(cutting_and_cloning_change_no_exponent),
        cmocka_unit_test(scenes_without_exponents_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
