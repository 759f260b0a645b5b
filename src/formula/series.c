#include "formula/series.h"

#include <stdint.h>
#include <stdlib.h>

// A slope may grow by e to the OPERAND_TRAVEL within one series, or else stay below this.
#define FAINT_SLOPE 1e-24

static int whole_power(tape *tape, int base, int exponent) {
    if (exponent == 1) {
        return base;
    }
    int square =
        tape_add(tape, (operation){.code = OP_SQUARE, .a = whole_power(tape, base, exponent / 2)});
    return exponent % 2 ? formula_product(tape, square, base) : square;
}

// A whole power becomes products, since series_power divides by a base that may be zero. A high one
// stays on the tape too, with those as its operand c, so that series_may_hide can watch its base.
// One with a varying exponent is watched through the same function as an exponential.
static int add_power(tape *tape, operation op) {
    static const char *const names[] = {"a", "b", NULL};
    if (!formula_is_constant(tape, op.b)) {
        int watched = tape_substitute(tape, "exp(b*log(a))", names, (int[]){op.a, op.b}, false);
        return watched < 0 ? watched : tape_add(tape, op);
    }
    double exponent = tape->operations.items[op.b].constant;
    if (exponent >= 1 && exponent <= INT32_MAX && exponent == floor(exponent)) {
        op.c = whole_power(tape, op.a, (int)exponent);
        return exponent < HIGH_POWER ? op.c : tape_add(tape, op);
    }
    return tape_add(tape, op);
}

static bool copy_operations(tape_series *made, const tape *from, int *copies) {
    for (int i = ONE; i < tape_length(from); i++) {
        operation op = from->operations.items[i];
        op.a = copies[op.a], op.b = copies[op.b], op.c = copies[op.c];
        copies[i] = (op.code == OP_POWER ? add_power : tape_add)(made->tape, op);
        if (copies[i] < 0) {
            return false;
        }
    }
    return true;
}

static series_step sum_step(int row, int a, double a_factor, int b, double b_factor) {
    return (series_step){RULE_SUM, row, a, b, .factors = {a_factor, b_factor}};
}

// A chain's slopes are added to the tape, and get steps in their turn. A failed one is negative.
static series_step step_for(tape *tape, int row) {
    operation op = tape->operations.items[row];
    operation a = tape->operations.items[op.a];
    operation b = tape->operations.items[op.b];
    series_step step = {RULE_CHAIN, row, op.a, .b = op.b};
    if (op.code == OP_ADD || op.code == OP_SUBTRACT) {
        return sum_step(row, op.a, 1, op.b, op.code == OP_ADD ? 1 : -1);
    }
    if (op.code == OP_NEGATE || (op.code == OP_MULTIPLY && b.code == OP_CONSTANT)) {
        return sum_step(row, op.a, op.code == OP_NEGATE ? -1 : b.constant, ZERO, 0);
    }
    if (op.code == OP_MULTIPLY && a.code == OP_CONSTANT) {
        return sum_step(row, op.b, a.constant, ZERO, 0);
    }
    if (op.code == OP_POWER && op.c != ZERO) {
        step = sum_step(row, op.c, 1, ZERO, 0);
        step.power = b.constant;
        return step;
    }
    step.rule = op.code == OP_MULTIPLY                         ? RULE_PRODUCT
                : op.code == OP_SQUARE                         ? RULE_SQUARE
                : op.code == OP_DIVIDE                         ? RULE_QUOTIENT
                : op.code == OP_POWER && b.code == OP_CONSTANT ? RULE_POWER
                : is_step(op.code)                             ? RULE_STEP
                : branch_taken(&op, 1) >= 0                    ? RULE_BRANCH
                                                               : RULE_CHAIN;
    step.factors[0] = step.rule == RULE_POWER ? b.constant : 1;
    step.power = step.rule == RULE_POWER && fabs(b.constant) >= HIGH_POWER ? b.constant : 0;
    bool is_root = op.code == OP_HYPOT || step.rule == RULE_POWER ||
                   (op.code == OP_ELEMENTARY && elementaries[op.index].value == sqrt);
    step.nonzero = is_root ? row : op.code == OP_DIVIDE && b.code != OP_CONSTANT ? op.b : ZERO;
    if (step.rule == RULE_CHAIN) {
        step.slopes[0] = operation_slope(tape, row, ONE, ZERO);
        step.slopes[1] = b.code == OP_CONSTANT ? ZERO : operation_slope(tape, row, ZERO, ONE);
    }
    return step;
}

static bool list_steps(tape_series *made) {
    LIST_OF(series_step) steps = {0};
    bool ok = true;
    for (int row = 0; ok && row < tape_length(made->tape); row++) {
        opcode code = made->tape->operations.items[row].code;
        if (code > OP_VARIABLE && (ok = list_reserve(steps, 1))) {
            series_step step = steps.items[steps.count++] = step_for(made->tape, row);
            ok = step.slopes[0] >= 0 && step.slopes[1] >= 0;
        }
    }
    made->steps = steps.items;
    made->step_count = (int)steps.count;
    return ok;
}

// A product that is only ever scaled by a constant takes that in, which saves a step.
static bool fold_factors(tape_series *made, const int *formulas, int count) {
    int *uses = calloc(tape_length(made->tape), sizeof *uses);
    if (!uses) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        uses[formulas[i]]++;
    }
    for (int at = 0; at < made->step_count; at++) {
        const series_step *step = &made->steps[at];
        int operands[] = {step->a, step->b, made->tape->operations.items[step->row].c,
                          step->slopes[0], step->slopes[1]};
        for (size_t i = 0; i < sizeof operands / sizeof *operands; i++) {
            uses[operands[i]]++;
        }
    }
    int kept = 0;
    for (int i = 0; i < made->step_count; i++) {
        series_step step = made->steps[i];
        series_step *last = kept > 0 ? &made->steps[kept - 1] : NULL;
        if (last && step.rule == RULE_SUM && step.b == ZERO && step.power == 0 &&
            step.a == last->row && uses[step.a] == 1 &&
            (last->rule == RULE_PRODUCT || last->rule == RULE_SQUARE)) {
            last->row = step.row;
            last->factors[0] *= step.factors[0];
        } else {
            made->steps[kept++] = step;
        }
    }
    made->step_count = kept;
    free(uses);
    return true;
}

bool tape_series_build(tape_series *made, const tape *from, int *formulas, int count) {
    *made = (tape_series){.tape = tape_create()};
    int *copies = calloc(from->operations.count, sizeof *copies);
    bool ok = made->tape && copies;
    for (int i = 0; ok && i < MOST_SERIES_VARIABLES; i++) {
        made->variables[i] = tape_add(made->tape, (operation){.code = OP_VARIABLE, .index = i});
        ok = made->variables[i] >= 0;
    }
    ok = ok && copy_operations(made, from, copies);
    for (int i = 0; ok && i < count; i++) {
        formulas[i] = copies[formulas[i]];
    }
    free(copies);
    return ok && list_steps(made) && fold_factors(made, formulas, count);
}

void tape_series_release(tape_series *series) {
    tape_destroy(series->tape);
    free(series->steps);
}

bool slope_may_rise(const operation *op, double operand, double travel) {
    double (*steepest)(double, double) = elementaries[op->index].steepest;
    return !(steepest(operand, travel) <=
             greater(exp(OPERAND_TRAVEL) * steepest(operand, 0), FAINT_SLOPE));
}

bool power_may_rise(double exponent, double base, double travel) {
    return fabs(exponent) * travel > OPERAND_TRAVEL * fabs(base) &&
           pow(greater(fabs(base) + copysign(travel, exponent), 0), exponent) > FAINT_SLOPE;
}
