// Derivatives and bounds of random formulas of x and y.
#include "base/random.h"
#include "formula/series.h"
#include "scene/formula.h"
#include "support/check.h"

#include <stdio.h>
#include <string.h>

enum { TRIALS = 10000, ROOM = 20000 };

static const char *const variables[] = {"x", "y", NULL};
static double values[ROOM];
static interval bounds[ROOM];

// Each @ is a further formula.
static char *write_formula(random_stream *random, int depth, char *end) {
    static const char *const leaves[] = {"x", "y", "x", "y", "0.7", "2"};
    static const char *const forms[] = {
        "(@+@)",    "(@-@)",      "(@*@)",      "(@/@)",    "(-@)",     "(@^2)",      "(@^3)",
        "(@^-1)",   "(@^-2)",     "(@^1.5)",    "(@^@)",    "sin(@)",   "cos(@)",     "tan(@)",
        "asin(@)",  "acos(@)",    "atan(@)",    "sinh(@)",  "cosh(@)",  "tanh(@)",    "asinh(@)",
        "acosh(@)", "atanh(@)",   "exp(@)",     "log(@)",   "ln(@)",    "log2(@)",    "log10(@)",
        "sqrt(@)",  "cbrt(@)",    "abs(@)",     "sign(@)",  "floor(@)", "ceil(@)",    "round(@)",
        "rint(@)",  "atan2(@,@)", "hypot(@,@)", "mod(@,@)", "min(@,@)", "max(@,@,@)", "(@<@?@:@)",
        "(@?@:@)",  "(@>=@)",     "(@==@)",     "(@&&@)",   "(@||@)"};
    if (depth == 0) {
        return stpcpy(end, leaves[(int)random_between(random, 0, 6)]);
    }
    size_t count = COUNT_OF(forms);
    for (const char *c = forms[(int)random_between(random, 0, (double)count)]; *c; c++) {
        end = *c == '@' ? write_formula(random, depth - 1, end) : stpncpy(end, c, 1);
    }
    *end = 0;
    return end;
}

static int compile(tape *tape, const char *text) {
    int formula = -1;
    assert_true(formula_compile(tape, text, variables, &formula, NULL));
    return formula;
}

static interval bound_near(const tape *tape, int formula, const double *at, double reach) {
    assert_true(tape_length(tape) <= ROOM);
    interval box[] = {{at[0] - reach, at[0] + reach, false}, {at[1] - reach, at[1] + reach, false}};
    return formula_bound(tape, formula, box, bounds);
}

static void bounds_hold_every_value(void **state) {
    (void)state;
    random_stream random = random_open(1, 0);
    int bounded = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[2000];
        write_formula(&random, 1 + trial % 3, text);
        tape *tape = tape_create();
        int formula = compile(tape, text);
        double at[] = {random_between(&random, -3, 3), random_between(&random, -3, 3)};
        double reach = pow(10, random_between(&random, -3, 0.7));
        for (int order = 0; order < 3; order++) {
            interval range = bound_near(tape, formula, at, reach);
            double slack = 1e-15 * (fabs(range.low) + fabs(range.high));
            bounded += isfinite(slack) && range.low < range.high;
            for (int i = 0; i < 30 && isfinite(slack); i++) {
                double point[] = {at[0] + random_between(&random, -reach, reach),
                                  at[1] + random_between(&random, -reach, reach)};
                double value = formula_evaluate(tape, formula, point, values);
                if (!(value >= range.low - slack && value <= range.high + slack)) {
                    fail_msg("%s, order %d: %g is not in [%g, %g]", text, order, value, range.low,
                             range.high);
                }
            }
            formula = formula_derivative(tape, formula, (trial >> order) & 1);
        }
        tape_destroy(tape);
    }
    assert_true(bounded > TRIALS / 2);
}

// By the mean value theorem, where nothing breaks, a chord's slope is one that the derivative
// takes.
static void chords_lie_within_the_bounds_of_derivatives(void **state) {
    (void)state;
    random_stream random = random_open(2, 0);
    int tight = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[2000];
        write_formula(&random, 1 + trial % 3, text);
        tape *tape = tape_create();
        int formula = compile(tape, text);
        double at[] = {random_between(&random, -3, 3), random_between(&random, -3, 3)};
        double reach = trial % 5 ? 1e-5 : 0.5;
        for (int order = 1; order <= 3; order++) {
            int by = random_between(&random, 0, 1) < 0.5;
            int derivative = formula_derivative(tape, formula, by);
            interval range = bound_near(tape, formula, at, reach);
            interval slopes = bound_near(tape, derivative, at, reach);
            double ends[2][2] = {{at[0], at[1]}, {at[0], at[1]}};
            ends[0][by] -= reach;
            ends[1][by] += reach;
            double chord = (formula_evaluate(tape, formula, ends[1], values) -
                            formula_evaluate(tape, formula, ends[0], values)) /
                           (2 * reach);
            double slack = 1e-13 * (1 + fabs(range.low) + fabs(range.high)) / reach;
            if (!range.may_break && isfinite(slack + slopes.high - slopes.low)) {
                if (!(chord >= slopes.low - slack && chord <= slopes.high + slack)) {
                    fail_msg("%s, order %d: %g is not in [%g, %g]", text, order, chord, slopes.low,
                             slopes.high);
                }
                tight += slopes.high - slopes.low < 1e-3 * fabs(chord);
            }
            formula = derivative;
        }
        tape_destroy(tape);
    }
    assert_true(tight > TRIALS / 5);
}

static void mixed_derivatives_are_exact(void **state) {
    (void)state;
    tape *tape = tape_create();
    int formula = compile(tape, "x^4*sin(2*y) + x^3");
    int by_xx = formula_derivative(tape, formula_derivative(tape, formula, 0), 0);
    int by_xxx = formula_derivative(tape, by_xx, 0);
    int by_xxy = formula_derivative(tape, by_xx, 1);
    formula_evaluate(tape, tape_length(tape) - 1, (double[]){1.5, 0.3}, values);
    assert_near(values[by_xxx], 36 * sin(0.6) + 6, 1e-14);
    assert_near(values[by_xxy], 54 * cos(0.6), 1e-14);
    assert_near(formula_evaluate(tape, by_xxx, (double[]){0, 0.3}, values), 6, 0);
    assert_true(formula_is_constant(tape, formula_derivative(tape, compile(tape, "sin(x)"), 1)));
    tape_destroy(tape);
}

static void triangle_waves_keep_their_meaning(void **state) {
    (void)state;
    tape *tape = tape_create();
    int formula = compile(tape, "asin(sin(x)) + 2*acos(cos(x)) + 4*asin(cos(x)) + 8*acos(sin(x))");
    for (int i = -20; i < 20; i++) {
        double x = i + 0.37;
        assert_near(formula_evaluate(tape, formula, &x, values),
                    asin(sin(x)) + 2 * acos(cos(x)) + 4 * asin(cos(x)) + 8 * acos(sin(x)), 1e-12);
    }
    tape_destroy(tape);
}

// Along x = x0 + reach (s - s^3) / 2 and y = y0 + reach s^2, summed at s = 0.8.
static void series_sum_to_the_value(void **state) {
    (void)state;
    static series rows[ROOM / 100];
    random_stream random = random_open(3, 0);
    int converged = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[2000];
        write_formula(&random, 1 + trial % 3, text);
        tape *tape = tape_create();
        int formula = compile(tape, text);
        int row = formula;
        tape_series formulas;
        assert_true(tape_series_build(&formulas, tape, &row, 1));
        assert_true(tape_length(formulas.tape) <= (int)COUNT_OF(rows));
        tape_series_open(&formulas, rows);
        double at[] = {random_between(&random, -3, 3), random_between(&random, -3, 3)};
        const double reach = 0.01;
        const double s = 0.8;
        memcpy(rows[formulas.variables[0]], (series){at[0], reach / 2, 0, -reach / 2},
               sizeof *rows);
        memcpy(rows[formulas.variables[1]], (series){at[1], 0, reach}, sizeof *rows);
        double sum = 0;
        double tail = 0;
        for (int k = 0; k < MOST_TERMS; k++) {
            tape_series_term(&formulas, rows, k);
            sum += rows[row][k] * pow(s, k);
            tail += k >= MOST_TERMS - 4 ? fabs(rows[row][k]) : 0;
        }
        interval range = bound_near(tape, formula, at, reach);
        if (!range.may_break && range.high - range.low < 1e3 && tail < 1e-13) {
            double end[] = {at[0] + reach * (s - s * s * s) / 2, at[1] + reach * s * s};
            double value = formula_evaluate(tape, formula, end, values);
            if (!(fabs(sum - value) <= 1e-11 * (1 + fabs(value)))) {
                fail_msg("%s: the series gives %.17g for %.17g", text, sum, value);
            }
            converged += range.low < range.high;
        }
        tape_series_release(&formulas);
        tape_destroy(tape);
    }
    assert_in_range(converged, TRIALS / 4, TRIALS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_every_value),
        cmocka_unit_test(chords_lie_within_the_bounds_of_derivatives),
        cmocka_unit_test(series_sum_to_the_value), cmocka_unit_test(mixed_derivatives_are_exact),
        cmocka_unit_test(triangle_waves_keep_their_meaning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
