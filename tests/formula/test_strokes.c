// No motion of a wall is missed, however brief or late.
#include "base/random.h"
#include "scene/scene.h"
#include "support/check.h"
#include "support/scenery.h"
#include "support/trial.h"

#include <stdio.h>
#include <string.h>

// Each has height 1 at s = 0, and falls through 1/2 at s = -half with this slope.
typedef struct stroke {
    const char *formula; // each @ is s
    double half, slope;
} stroke;

static const stroke strokes[] = {
    {"exp(-@^2)", 0.8325546111576977, 0.8325546111576977},
    {"2^(-@*@)", 1, M_LN2},
    {"1/(1 + @^8)", 1, 2},
    {"1/cosh(@)^2", 0.881373587019543, M_SQRT1_2},
    {"4/(1 + exp(@))/(1 + exp(-@))", 1.762747174039086, M_SQRT1_2 / 2},
    {"(tanh(@ + 20) - tanh(@ - 20))/2", 20, 0.5},
    {"max(0, 1 - abs(@))", 0.5, 1},
    {"max(0, 1 - @*@)", M_SQRT1_2, M_SQRT2},
    {"(abs(@) < pi/2 ? cos(@)^2 : 0)", M_PI / 4, 1},
    {"(@ > -pi && @ < pi)*(1 + cos(@))/2", M_PI / 2, 0.5},
    {"(abs(@) < 1 ? exp(1 - 1/(1 - @^2)) : 0)", 0.6398311424511617, 1.8342342480894913},
};

typedef struct text {
    char text[600];
} text;

static text stroke_at(const stroke *stroke, double time, double width) {
    text made = {""};
    char *end = made.text;
    for (const char *c = stroke->formula; *c; c++) {
        end += *c == '@' ? snprintf(end, 80, "((t - %.17g)/%.17g)", time, width)
                         : snprintf(end, 2, "%c", *c);
    }
    return made;
}

static void follow(scenery *scenery, const char *formula) {
    shape *circle = scenery_add(scenery, SHAPE_CIRCLE, NULL, 0);
    circle->radius = 1;
    circle->center_x = scenery_formula(scenery, formula);
    scenery_open(scenery);
}

static double value_at(const scenery *scenery, double t) {
    return kinematics_pose(scenery->kinematics, 1, instant_at(t), 0).center.x;
}

static void assert_lasts(const scenery *scenery, const char *formula, double time) {
    carom_error ending;
    if (kinematics_lifetime(scenery->kinematics, time, &ending) < INFINITY) {
        fail_msg("%s: %s", formula, ending.message);
    }
}

static void a_small_stroke_shows_on_a_large_motion(void **state) {
    (void)state;
    random_stream random = random_open(1, 0);
    for (size_t n = 0; n < 20 * COUNT_OF(strokes); n++) {
        const stroke *stroke = &strokes[n % COUNT_OF(strokes)];
        double time = 1 + 100 * random_between(&random, 0, 1);
        double width = pow(10, -2 - 6 * random_between(&random, 0, 1));
        double height = pow(10, -9 * random_between(&random, 0, 1));
        char formula[800];
        snprintf(formula, sizeof formula, "sin(t) + %.17g*%s", height,
                 stroke_at(stroke, time, width).text);
        scenery scenery = {0};
        follow(&scenery, formula);
        assert_lasts(&scenery, formula, 110);
        for (int i = 0; i < 2; i++) {
            double t = time - i * stroke->half * width;
            double miss = value_at(&scenery, t) - sin(t) - height / (1 + i);
            if (!(fabs(miss) < 1e-11 + 1e-4 * height)) {
                fail_msg("%s is off by %g", formula, miss);
            }
        }
        scenery_close(&scenery);
    }
}

// A ball at rest leaves at twice the speed that the wall has when they meet.
static void a_stroke_hits_a_ball_at_rest(void **state) {
    (void)state;
    random_stream random = random_open(2, 0);
    for (size_t n = 0; n < 8 * COUNT_OF(strokes); n++) {
        const stroke *stroke = &strokes[n % COUNT_OF(strokes)];
        double time = pow(10, 3 * random_between(&random, 0, 1));
        double width = time * pow(10, -2 - 5 * random_between(&random, 0, 1));
        trial run =
            trial_of("time: %.17g\nstiffness: hard\nroom: {box: [20, 2], center: ['0.1*%s', 0]}\n"
                     "balls: [{position: [-9.85, 0], velocity: [0, 0], radius: 0.1}]",
                     time + 2 * width, stroke_at(stroke, time, width).text);
        double speed = 0.2 * stroke->slope / width;
        assert_near(run.ball.velocity.x, speed, 1e-5 * speed);
    }
}

static void a_brief_fault_is_reported(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"t > 7 && t < 7 + 1e-9", "jumps at t = 7"},
        {"sin(t) + 1e-30/(t - 7.1)^4", "without bound at t = 7.1"},
        {"sqrt(min(1, 1e14*(t - 7)^2 - 1))", "not finite at t = 6.9999999"},
        {"1/abs(t - 3)", "at t = 3"},
        {"mod(t, 0.1)", "jumps at t = 0.1"},
        {"mod(t, 0.7)", "jumps at t = 0.7"},
        {"atan2(sin(t), cos(t))", "jumps at t = 3.14159"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scenery scenery = {0};
        follow(&scenery, cases[i][0]);
        carom_error ending = {0};
        kinematics_lifetime(scenery.kinematics, 20, &ending);
        assert_contains(ending.message, cases[i][1]);
        scenery_close(&scenery);
    }
}

// Bounds are loose where a formula cancels itself, and steps may change together or flicker.
static void awkward_formulas_are_followed(void **state) {
    (void)state;
    const char *const formulas[] = {"sin(t - 3.3)/(t - 3.3)",
                                    "(1 - cos(t - 3.3))/(t - 3.3)^2",
                                    "sqrt(1 - sin(t)^2)",
                                    "sqrt(abs(t - 2) - (t - 2))",
                                    "abs(t*t - 2*t + 1)",
                                    "max(sin(t), sin(t)^2)",
                                    "max(sin(t)^2 + cos(t)^2, 1)",
                                    "max(t, abs(t))",
                                    "(t < 2)*t + (t > 2)*2",
                                    "mod(t, 0.2) < 0.1 ? mod(t, 0.1) : 0.1 - mod(t, 0.1)",
                                    "abs(mod(t, 0.3) - 0.15)",
                                    "cos(atan2(sin(t), cos(t)))",
                                    "hypot(t - 2, 0)",
                                    "sqrt(max(0, t - 2))",
                                    "cbrt(t - 2)",
                                    "abs(sin(100*t))",
                                    "sin(2*t) + cos(3*t)/2",
                                    "sin(t) + sin(sqrt(2)*t)",
                                    "floor(t) + mod(t, 1)^2",
                                    "exp(sin(t))^3",
                                    "sin(t + sin(t))",
                                    "sin(t)^1000",
                                    "t < 4 ? 0 : exp(-1/(t - 4))",
                                    "max(0, 1 - 1e6*(t*t - 10*t + 25))",
                                    "exp(-1e6*(t*t - 10*t + 25))"};
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        scenery scenery = {0};
        follow(&scenery, formulas[i]);
        assert_lasts(&scenery, formulas[i], 30);
        waveform_work work;
        assert_true(waveform_work_open(&work, scenery.functions, 1));
        for (int k = 0; k < 200; k++) {
            double t = 5 + 0.1237 * (k - 40);
            double miss = value_at(&scenery, t) - waveform_value(scenery.functions, &work, t);
            if (!(fabs(miss) < (strstr(formulas[i], "1e6") ? 1e-7 : 1e-10))) {
                fail_msg("%s is off by %g at t = %g", formulas[i], miss, t);
            }
        }
        waveform_work_close(&work);
        scenery_close(&scenery);
    }
}

static void a_periodic_formula_is_right_late_in_a_run(void **state) {
    (void)state;
    scenery scenery = {0};
    follow(&scenery, "sin(2*t) + abs(cos(3*t))");
    assert_near(scenery.functions[0].period, 2 * M_PI, 1e-14);
    assert_lasts(&scenery, "it", 1e12);
    double t = 1e6;
    for (int i = 0; i < 100; i++) {
        double span = kinematics_bounds(scenery.kinematics, 1, instant_at(t)).span;
        assert_true(span > 1e-3);
        for (int k = 0; k <= 4; k++) {
            double then = t + span * k / 4;
            assert_near(kinematics_pose(scenery.kinematics, 1, instant_at(t), then - t).center.x,
                        sin(2 * then) + fabs(cos(3 * then)), 2e-9);
        }
        t += span;
    }
    scenery_close(&scenery);
}

// The triangle closes up only in the trough of the slower of its two waves.
static void a_periodic_outline_is_checked_for_a_whole_period(void **state) {
    (void)state;
    for (int closes = 0; closes < 2; closes++) {
        scenery scenery = {0};
        shape *room = scenery_add(&scenery, SHAPE_OUTLINE, (vec2[]){{0, 0}, {1, 0}, {0, 1}}, 3);
        room->vertices[1].y = scenery_formula(&scenery, "0.1*sin(t)");
        room->vertices[2].y =
            scenery_formula(&scenery, closes ? "1 + 1.001*sin(t/5)" : "1 + 0.9*sin(t/5)");
        scenery_open(&scenery);
        double end = kinematics_lifetime(scenery.kinematics, 1e15, NULL);
        if (closes) {
            assert_near(end, 5 * (M_PI + asin(1 / 1.001)), 1e-3);
        } else {
            assert_true(isinf(end));
        }
        scenery_close(&scenery);
    }
}

static double pulse(double t, void *width) {
    return 0.1 * exp(-pow((t - 4.321) / *(double *)width, 2));
}

static void expect_hit(double width, double time_scale, const char *velocity) {
    carom_draft *draft =
        carom_draft_parse("time: 5\nstiffness: hard\nroom: {box: [20, 2], center: [0, 0]}\n"
                          "balls: [{position: [-9.85, 0], radius: 0.1}]",
                          "pulse", NULL);
    assert_true(carom_draft_set(draft, "balls.0.velocity", velocity, NULL));
    assert_false(carom_draft_set_brief_function(draft, "room.center.0", pulse, &width, -1, NULL));
    assert_true(
        carom_draft_set_brief_function(draft, "room.center.0", pulse, &width, time_scale, NULL));
    carom_scene *scene = carom_scene_create(draft, NULL);
    carom_simulation *run = carom_simulation_create(scene, NULL, NULL);
    assert_true(carom_simulation_advance(run, 4.321, NULL));
    double speed = 0.2 * strokes[0].slope / width;
    assert_near(carom_simulation_ball(run, 0).velocity.x, speed, 1e-6 * speed);
    carom_simulation_destroy(run);
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
}

static void a_function_is_sampled_by_the_run_and_by_its_time_scale(void **state) {
    (void)state;
    expect_hit(1e-3, 0, "[0, 0]");
    expect_hit(1e-3, 0, "[0, 0.01]");
    expect_hit(1e-5, 1e-5, "[0, 0.01]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_stroke_shows_on_a_large_motion),
        cmocka_unit_test(a_stroke_hits_a_ball_at_rest),
        cmocka_unit_test(a_brief_fault_is_reported),
        cmocka_unit_test(awkward_formulas_are_followed),
        cmocka_unit_test(a_periodic_formula_is_right_late_in_a_run),
        cmocka_unit_test(a_periodic_outline_is_checked_for_a_whole_period),
        cmocka_unit_test(a_function_is_sampled_by_the_run_and_by_its_time_scale)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
