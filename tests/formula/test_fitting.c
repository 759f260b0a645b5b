// Functions of time, seen through the center of a circle that follows them.
#include "support/check.h"
#include "support/scenery.h"

#include <string.h>

#define FUNCTION(name, formula)                                                                    \
    static double name(double t) {                                                                 \
        return formula;                                                                            \
    }

FUNCTION(fast, sin(200 * t))
FUNCTION(fast_rate, 200 * cos(200 * t))
FUNCTION(vee, fabs(t - 1))
FUNCTION(vee_rate, t < 1 ? -1 : 1)
FUNCTION(hops, fabs(sin(3 * t)))
FUNCTION(hops_rate, copysign(3, sin(3 * t)) * cos(3 * t))
FUNCTION(zigzag, asin(sin(t)))
FUNCTION(true_zigzag, fabs(remainder(t + M_PI / 2, 2 * M_PI)) - M_PI / 2)
FUNCTION(zigzag_rate, copysign(1, cos(t)))
FUNCTION(sawing, acos(cos(3 * t)))
FUNCTION(true_sawing, fabs(remainder(3 * t, 2 * M_PI)))
FUNCTION(sawing_rate, copysign(3, sin(3 * t)))
FUNCTION(takeoff, t < 2 ? 0 : (t - 2) * (t - 2))
FUNCTION(takeoff_rate, t < 2 ? 0 : 2 * (t - 2))
FUNCTION(gentle, pow(fabs(t - 2), 3))
FUNCTION(gentle_rate, 3 * (t - 2) * fabs(t - 2))
FUNCTION(noisy, (1e5 + sin(t)) - 1e5)
FUNCTION(pulse, exp(-400 * (t - 5) * (t - 5)))
FUNCTION(pulse_rate, -800 * (t - 5) * pulse(t))
FUNCTION(steep, tanh(1e4 * (t - 3)))
FUNCTION(steep_rate, 1e4 * (1 - steep(t) * steep(t)))
FUNCTION(root_rate, 0.5 / sqrt(t))
FUNCTION(fading, sqrt(10 - t))
FUNCTION(fading_rate, -0.5 / fading(t))
FUNCTION(step, t < 2.6 ? 0 : 1e-3)
FUNCTION(late_step, t <= 2.6 ? sin(t) : 1)
FUNCTION(stairs, floor(1000 * t))
FUNCTION(pole, 1 / (t - 3))
FUNCTION(flutter, sin(1 / (t - 2)))
FUNCTION(chasm, log(fabs(t - M_PI)))

// The formula, if there is one.
static void follow(scenery *scenery, const char *formula, plain_function *function) {
    shape *circle = scenery_add(scenery, SHAPE_CIRCLE, NULL, 0);
    circle->radius = 1;
    circle->center_x =
        formula ? scenery_formula(scenery, formula) : scenery_function(scenery, function);
    scenery_open(scenery);
}

typedef struct example {
    const char *formula;
    plain_function *value, *rate;
    double value_error, rate_error;
    int most_pieces;       // up to t = 9
    plain_function *typed; // what is fitted, if it is a noisier way to write the value
} example;

static void check_example(const example *example, bool as_formula, double time_scale) {
    scenery scenery = {.time_scale = time_scale};
    follow(&scenery, as_formula ? example->formula : NULL,
           example->typed ? example->typed : example->value);
    carom_error ending;
    if (kinematics_lifetime(scenery.kinematics, 9, &ending) < INFINITY) {
        fail_msg("%s at time scale %g: %s", example->formula, time_scale, ending.message);
    }
    int pieces = 0;
    for (double t = 0; t < 9; pieces++) {
        pose_bounds bounds = kinematics_bounds(scenery.kinematics, 1, instant_at(t));
        double span = lesser(bounds.span, 9 - t);
        for (int i = 0; i < 7 && t > 1e-4 && span > 1e-4; i++) {
            double then = t + span * (i + 0.01) / 6.02;
            pose pose = kinematics_pose(scenery.kinematics, 1, instant_at(t), then - t);
            double miss = fabs(pose.center.x - example->value(then));
            double rate_miss = fabs(pose.center_rate.x - example->rate(then));
            if (!(miss <= example->value_error && rate_miss <= example->rate_error)) {
                fail_msg("%s at %.17g: off by %g and %g", example->formula, then, miss, rate_miss);
            }
            assert_true(fabs(pose.center_rate.x) <= bounds.center[0] * (1 + 1e-14));
            assert_true(fabs(pose.center_accel.x) <= bounds.center[1] * (1 + 1e-14));
        }
        t += bounds.span;
    }
    if (pieces > example->most_pieces) {
        fail_msg("%s has %d pieces at time scale %g", example->formula, pieces, time_scale);
    }
    scenery_close(&scenery);
}

static void values_and_rates_reach_rounding_error(void **state) {
    (void)state;
    static const example examples[] = {
        {"sin(t)", sin, cos, 4e-15, 1e-12, 10, NULL},
        {"sin(200*t)", fast, fast_rate, 1e-12, 1e-8, 400, NULL},
        {"abs(t - 1)", vee, vee_rate, 1e-14, 1e-12, 11, NULL},
        {"abs(sin(3*t))", hops, hops_rate, 2e-14, 1e-9, 25, NULL},
        // Near their corners these two are themselves off by 2e-11, in pieces down to 1e-4 wide.
        {"asin(sin(t))", true_zigzag, zigzag_rate, 1e-10, 2e-7, 16, zigzag},
        {"acos(cos(3*t))", true_sawing, sawing_rate, 1e-10, 2e-7, 28, sawing},
        {"t < 2 ? 0 : (t - 2)^2", takeoff, takeoff_rate, 1e-13, 1e-10, 14, NULL},
        {"abs(t - 2)^3", gentle, gentle_rate, 1e-12, 1e-9, 30, NULL},
        {"(1e5 + sin(t)) - 1e5", noisy, cos, 1e-10, 1e-8, 14, NULL},
        {"exp(-400*(t - 5)^2)", pulse, pulse_rate, 1e-13, 1e-10, 30, NULL},
        {"tanh(1e4*(t - 3))", steep, steep_rate, 2e-11, 1e-5, 50, NULL},
        {"sqrt(t)", sqrt, root_rate, 1e-14, 1e-10, 80, NULL},
        {"sqrt(10 - t)", fading, fading_rate, 1e-14, 1e-11, 20, NULL},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        for (int k = 0; k < 40; k++) {
            check_example(&examples[i], false, k < 39 ? 1 + 0.0731 * k : 100);
            check_example(&examples[i], true, k < 39 ? 1 + 0.0731 * k : 100);
        }
    }
}

static void a_kink_is_seen_from_each_side(void **state) {
    (void)state;
    scenery scenery = {0};
    follow(&scenery, NULL, vee);
    double span = kinematics_bounds(scenery.kinematics, 1, instant_at(0.5)).span;
    assert_near(span, 0.5, 1e-15);
    assert_near(kinematics_pose(scenery.kinematics, 1, instant_at(0.5), span).center_rate.x, -1,
                1e-13);
    instant almost = {0.5 + span, -1e-17};
    assert_near(kinematics_pose(scenery.kinematics, 1, almost, 0).center_rate.x, 1, 1e-13);
    assert_near(kinematics_bounds(scenery.kinematics, 1, almost).span, 0.3, 1e-15);
    scenery_close(&scenery);
}

static void expect_fault(const char *formula, plain_function *function, double time,
                         const char *words) {
    for (int k = 0; k < 40; k++) {
        scenery scenery = {.time_scale = 1 + 0.1 * (k % 20)};
        follow(&scenery, k < 20 ? NULL : formula, function);
        carom_error ending = {0};
        assert_true(kinematics_lifetime(scenery.kinematics, time - 1e-9, NULL) == INFINITY);
        assert_near(kinematics_lifetime(scenery.kinematics, 20, &ending), time, 1e-12);
        assert_int_equal(ending.status, CAROM_BAD_INPUT);
        assert_non_null(strstr(ending.message, words));
        for (int i = 1; i <= 20; i++) {
            double early = time * (1 - pow(0.5, i));
            double value = kinematics_pose(scenery.kinematics, 1, instant_at(early), 0).center.x;
            assert_near(value, function(early), 1e-8 * (1 + fabs(function(early))));
        }
        for (int i = -1; i < 3; i++) {
            instant then = instant_at(time + 0.7 * i);
            pose_bounds bounds = kinematics_bounds(scenery.kinematics, 1, then);
            assert_true(isfinite(kinematics_pose(scenery.kinematics, 1, then, 0).center.x));
            assert_true(isfinite(bounds.center[2]) && bounds.span > 0);
        }
        scenery_close(&scenery);
    }
}

static void a_fault_ends_the_run_when_it_happens(void **state) {
    (void)state;
    expect_fault("t < 2.6 ? 0 : 1e-3", step, 2.6, "the formula: the value jumps at t = 2.6");
    expect_fault("t <= 2.6 ? sin(t) : 1", late_step, 2.6, "jumps");
    expect_fault("floor(1000*t)", stairs, 0.001, "jumps");
    expect_fault("sqrt(10 - t)", fading, 10, "is not finite at t = 10");
    expect_fault("1/(t - 3)", pole, 3, "at t = 3");
    expect_fault("tan(t)", tan, M_PI / 2, "grows without bound at t = 1.5707963");
    expect_fault("log(abs(t - pi))", chasm, M_PI, "at t = 3.14159");
}

static void endless_oscillation_ends_the_run(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        scenery scenery = {0};
        follow(&scenery, i ? "sin(1/(t - 2))" : NULL, flutter);
        carom_error ending = {0};
        assert_near(kinematics_lifetime(scenery.kinematics, 20, &ending), 2, 1e-3);
        assert_non_null(strstr(ending.message, "too fast"));
        scenery_close(&scenery);
    }
}

// The long way round fills the store of fits several times over.
static void compare_fresh_and_used(const char *formula) {
    scenery fresh = {0};
    scenery used = {0};
    follow(&fresh, formula, hops);
    follow(&used, formula, hops);
    assert_true(kinematics_lifetime(used.kinematics, 1e4, NULL) == INFINITY);
    for (int i = 0; i < 200; i++) {
        kinematics_pose(used.kinematics, 1, instant_at(9999 - 31.7 * i), 0);
        pose first = kinematics_pose(fresh.kinematics, 1, instant_at(7.3 * i), 0);
        pose second = kinematics_pose(used.kinematics, 1, instant_at(7.3 * i), 0);
        assert_memory_equal(&first, &second, sizeof first);
    }
    scenery_close(&fresh);
    scenery_close(&used);
}

static void a_pose_does_not_depend_on_earlier_calls(void **state) {
    (void)state;
    compare_fresh_and_used(NULL);
    compare_fresh_and_used("abs(sin(3*t))");
    compare_fresh_and_used("abs(sin(3*t)) + exp(-t)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_rates_reach_rounding_error),
        cmocka_unit_test(a_kink_is_seen_from_each_side),
        cmocka_unit_test(a_fault_ends_the_run_when_it_happens),
        cmocka_unit_test(endless_oscillation_ends_the_run),
        cmocka_unit_test(a_pose_does_not_depend_on_earlier_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
