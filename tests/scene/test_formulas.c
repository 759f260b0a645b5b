#include "loading.h"
#include "scene/formula.h"

static formula_facts facts_for(const char *text) {
    formula_facts facts;
    carom_error error = {0};
    formula_read(text, &facts, &error);
    assert_string_equal(error.message, "");
    return facts;
}

static void constants_have_every_bit(void **state) {
    (void)state;
    const struct {
        const char *text;
        double value;
    } cases[] = {{"0.1", 0.1},
                 {"-.5e-3", -.5e-3},
                 {"+7.", 7},
                 {"PI/2", M_PI / 2},
                 {"Sqrt (3)/2", sqrt(3) / 2},
                 {"-2^2", -4},
                 {"2**3", 8},
                 {"\u22122\u00d7\u03c0\u00a0", -2 * M_PI},
                 {"log(e)", 1},
                 {"max(1, 5, 2)", 5},
                 {"mod(-1, 3)", 2},
                 {"1 <= 2 ? 3 : 4", 3},
                 {"1e3*2", 2000},
                 {"2^3^2", 512},
                 {"2^-2*3", 0.75},
                 {"2 < 1 == 0", 1},
                 {"0 ? 2 : 0 ? 4 : 5", 5},
                 {"0.5 && 0.25", 1},
                 {"0 || -0.5", 1},
                 {"1 || 1 && 0", 1},
                 {"90deg", M_PI / 2},
                 {"-45 DEG", -M_PI / 4},
                 {"180\u00b0/2", M_PI / 2},
                 {"(40 + 50)deg", M_PI / 2},
                 {"2^180deg", pow(2, M_PI)},
                 {"0.12345678901234567*1", 0.12345678901234567}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = NAN;
        assert_true(carom_evaluate(cases[i].text, &value, NULL));
        assert_near(value, cases[i].value, 0);
    }
}

static void straight_lines_are_found_exactly(void **state) {
    (void)state;
    const struct {
        const char *text;
        double start, rate;
    } cases[] = {{"t", 0, 1},
                 {"t/2", 0, 0.5},
                 {"1 - 0.01*t", 1, -0.01},
                 {"sqrt(3)*t", 0, sqrt(3)},
                 {"-(t - 2)*4", 8, -4},
                 {"2^3*t + 1e30", 1e30, 8},
                 {"1/2*t", 0, 0.5},
                 {"t - t + 1", 1, 0},
                 {"3*-t", 0, -3},
                 {"(90*t)deg", 0, M_PI / 2},
                 {"t*max(1, 2)", 0, 2},
                 {"t*(1 < 2 ? 5 : 6)", 0, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        formula_facts facts = facts_for(cases[i].text);
        assert_int_equal(facts.kind, FORMULA_AFFINE);
        assert_near(facts.start, cases[i].start, 0);
        assert_near(facts.rate, cases[i].rate, 0);
    }
}

static void no_bend_passes_for_a_line(void **state) {
    (void)state;
    const char *const bent[] = {"t*t",
                                "t*2*t",
                                "t*-t",
                                "(t + 1)*(1 - t)",
                                "t^2",
                                "(t)^2",
                                "2^t",
                                "2^-t",
                                "1/(1 + t)",
                                "abs(t)",
                                "abs (t - 1e9)",
                                "min(t, 1e30)",
                                "t + (t > 1e30)",
                                "t < 5 ? t : 5",
                                "t && 1",
                                "t + exp(-(1e9*(t - 3))^2)"};
    for (size_t i = 0; i < COUNT_OF(bent); i++) {
        assert_int_equal(facts_for(bent[i]).kind, FORMULA_GENERAL);
    }
}

static void bad_formulas_get_a_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {{"1,5", "stray comma"},
                                    {"t=3", "single '='"},
                                    {"1/0", "not a finite"},
                                    {"sqrt(-1)", "not a finite"},
                                    {"sqr(2)", "did you mean 'sqrt'?"},
                                    {"2pi", "2*t, not 2t"},
                                    {"1 000", "is missing"},
                                    {"(1", "closing ')'"},
                                    {"1)", "closes nothing"},
                                    {"1 +", "ends too soon"},
                                    {"sin(1, 2)", "arguments"},
                                    {"90%", "unexpected"},
                                    {"90 degs", "did you mean 'deg'?"},
                                    {"deg", "bad formula"},
                                    {"_pi", "unknown name"},
                                    {"", "bad formula"},
                                    {"2*t", "cannot use the time"},
                                    {"(1, 5)", "bad formula"},
                                    {"max()", "bad formula"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        carom_error error = {0};
        double value = 0;
        bool ok = carom_evaluate(cases[i][0], &value, &error);
        assert_contains(error.message, cases[i][1]);
        assert_false(ok);
    }
}

static void equal_formulas_are_one_function(void **state) {
    (void)state;
    carom_scene *scene = trial_scene("walls: [[[sin(t), 1], [sin(t), 0]], [[9, 0], [9 + t/8, 1]]]");
    assert_int_equal(scene->function_count, 1);
    assert_near(scene->functions[0].period, 2 * M_PI, 0);
    carom_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(constants_have_every_bit),
                                       cmocka_unit_test(straight_lines_are_found_exactly),
                                       cmocka_unit_test(no_bend_passes_for_a_line),
                                       cmocka_unit_test(bad_formulas_get_a_cause),
                                       cmocka_unit_test(equal_formulas_are_one_function)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
