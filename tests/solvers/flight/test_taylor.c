// What a Taylor series could miss, and random scenes against a GSL stepper.
#include "base/vec2.h"
#include "support/check.h"
#include "support/trial.h"

#define ALONG_X "balls: [{position: [0, 0], velocity: [1, 0]}]\n"

// A ball of unit speed turns back where x^n = 1/2. The first terms of its force are all zero.
static void terms_that_vanish_do_not_end_a_series(void **state) {
    (void)state;
    static const int powers[] = {4, 5, 8, 30};
    for (size_t i = 0; i < COUNT_OF(powers); i++) {
        double n = powers[i];
        double farthest = pow(0.5, 1 / n);
        double time = farthest * sqrt(M_PI) * tgamma(1 + 1 / n) / tgamma(0.5 + 1 / n);
        trial end =
            trial_of("time: %.17g\npotential: x^%g\nroom: {box: [2, 2]}\n" ALONG_X, time, n);
        assert_state(end.ball, farthest, 0, 0, 0, 1e-10);
    }
}

// To first order, a bump of the height U and the width w delays the ball by U w sqrt(pi).
static void no_narrow_bump_is_jumped(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        double width = 0.03 / pow(3, i);
        double height = 0.1 * width * width;
        trial end = trial_of("time: 0.9\npotential: %.17g*exp(-((x - 0.6)/%.17g)^2)\n"
                             "room: {box: [2, 2]}\n" ALONG_X,
                             height, width);
        double delay = height * width * sqrt(M_PI);
        assert_near(0.9 - end.ball.position.x, delay, 1e-2 * delay);
    }
}

static void a_late_kink_costs_no_more_than_an_early_one(void **state) {
    (void)state;
    trial end = trial_of("time: 4001\npotential: abs(x)\n" ALONG_X);
    assert_near(end.summary.energy.drift, 0, 5e-11);
    assert_state(end.ball, 0.5, 0, 0, 0, 1e-7);
}

static void a_kink_that_no_step_marks_is_passed(void **state) {
    (void)state;
    trial end = trial_of("time: 801\npotential: sqrt(x^2)\n"
                         "balls: [{position: [0.5, 0], velocity: [0, 0.001]}]");
    assert_state(end.ball, 0, 0.801, -1, 0.001, 1e-8);
}

// Rounding adds up as a random walk. Crossings that all erred one way would leave 9e-11.
static void crossings_have_no_bias(void **state) {
    (void)state;
    trial end =
        trial_of("time: 20000\nstiffness: 100\nmagnetic: 0.7\nroom: {regular: 8, spin: 0.5}\n"
                 "balls: [{position: [0.1, 0.05], velocity: [0.8, 0.6]}]");
    assert_near(end.summary.energy.drift, 0, 2e-11);
}

// It climbs to x = 1/4 in the time given, and is back after twice that.
static void a_root_of_what_stays_zero_has_no_force(void **state) {
    (void)state;
    double climb = 0.25 * sqrt(M_PI) * tgamma(1 + 1 / 1.5) / tgamma(0.5 + 1 / 1.5);
    trial end = trial_of("time: %.17g\npotential: 4*max(0, x)^1.5\n"
                         "balls: [{position: [-1, 0], velocity: [1, 0]}]",
                         2 + 2 * climb);
    assert_state(end.ball, -1, 0, -1, 0, 1e-9);
}

static void a_ball_may_stand_on_a_kink(void **state) {
    (void)state;
    trial end = trial_of("time: 1\npotential: hypot(x, y)\n" ALONG_X);
    assert_state(end.ball, 0.5, 0, 0, 0, 1e-10);
}

// The potential is x^2 + 4 y^2, and the ball keeps crossing the cut of atan2.
static void a_step_that_the_formula_undoes_is_passed(void **state) {
    (void)state;
    trial end = trial_of("time: 7\npotential: (x^2 + y^2)*(2.5 - 1.5*cos(2*atan2(y, x)))\n"
                         "balls: [{position: [-1, 0.5], velocity: [0, 0]}]");
    double w = sqrt(2);
    assert_state(end.ball, -cos(7 * w), 0.5 * cos(14 * w), w * sin(7 * w), -w * sin(14 * w), 1e-9);
}

// The pulse stays below friction. The scene's speed is tiny, so the work is far above m V^2.
static void a_held_ball_sits_out_a_pulse(void **state) {
    (void)state;
    trial end = trial_of("time: 2\nfriction: 4\npotential: 3*x*exp(-((t - 2)/0.1)^2)\n"
                         "room: {box: [2, 2]}\nstiffness: hard\n"
                         "balls: [{position: [0.5, 0], velocity: [0, 0.001]}]");
    assert_state(end.ball, 0.5, 1e-6 / 8, 0, 0, 1e-12);
    assert_near(end.summary.energy.work, 1.5, 1e-10);
}

static const char *one_of(random_stream *random, const char *const *texts, size_t count) {
    return texts[(size_t)random_between(random, 0, (double)count)];
}

static void random_scenes_agree_with_a_stepper(void **state) {
    (void)state;
    static const char *const fields[] = {"",
                                         "",
                                         "gravity: [0.2, -1]",
                                         "magnetic: 2\ngravity: [0, -0.5]",
                                         "drag: 0.2\nmagnetic: -1",
                                         "friction: 0.15\ngravity: [0.3, 0]",
                                         "potential: x^4 - x*y + y^2",
                                         "potential: sin(3*x + t)*cos(2*y)/3",
                                         "potential: max(x, y)^2 + 1/(2 + x)"};
    static const char *const walls[] = {"stiffness: hard",
                                        "stiffness: 8",
                                        "stiffness: 300",
                                        "stiffness: 200\nexponent: 2",
                                        "stiffness: 1e6\nexponent: 2",
                                        "stiffness: 3000\nexponent: 3",
                                        "stiffness: 1e5\nexponent: 5"};
    static const char *const shapes[] = {"regular: 3", "regular: 8", "regular: 40", "circle: 1",
                                         "random: 9"};
    static const char *const motions[] = {"",
                                          ", spin: 1.3",
                                          ", angle: 0.4*sin(2*t)",
                                          ", angle: (t/4)^5",
                                          ", scale: 1 + sin(3*t)/9, shrink: 0.01",
                                          ", center: [abs(sin(t))/5, t/20], spin: -0.4"};
    random_stream random = random_open(1, 0);
    for (int seed = 0; seed < 600; seed++) {
        scene_text scene = {0};
        scene_text_add(&scene, "time: 4\nseed: %d\n%s\n", seed,
                       one_of(&random, fields, COUNT_OF(fields)));
        scene_text_add(&scene, "%s\n", one_of(&random, walls, COUNT_OF(walls)));
        scene_text_add(&scene, "room: {%s", one_of(&random, shapes, COUNT_OF(shapes)));
        scene_text_add(&scene, "%s}\nballs: {count: 1, speed: 1, mass: 1.5, radius: %g}\n",
                       one_of(&random, motions, COUNT_OF(motions)), 0.02 * (seed % 2));
        trial series = trial_of("solver: taylor\n%s", scene.text);
        trial stepped = trial_of("solver: rk8pd\ntolerance: 1e-13\n%s", scene.text);
        if (!(taxicab(sub(series.ball.position, stepped.ball.position)) < 1e-7 &&
              series.summary.energy.drift < 1e-10 &&
              series.summary.crossings == stepped.summary.crossings)) {
            fail_msg("%s\ndrift %g, off by %g", scene.text, series.summary.energy.drift,
                     taxicab(sub(series.ball.position, stepped.ball.position)));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terms_that_vanish_do_not_end_a_series),
        cmocka_unit_test(no_narrow_bump_is_jumped),
        cmocka_unit_test(a_late_kink_costs_no_more_than_an_early_one),
        cmocka_unit_test(a_kink_that_no_step_marks_is_passed),
        cmocka_unit_test(a_root_of_what_stays_zero_has_no_force),
        cmocka_unit_test(a_ball_may_stand_on_a_kink),
        cmocka_unit_test(a_held_ball_sits_out_a_pulse),
        cmocka_unit_test(a_step_that_the_formula_undoes_is_passed),
        cmocka_unit_test(crossings_have_no_bias),
        cmocka_unit_test(random_scenes_agree_with_a_stepper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
