// Derivatives by the chain rule, as further operations on the same tape.
#include "formula/tape.h"

#include <stdlib.h>

// The derivative of f, in terms of its operands a, b and c and their derivatives.
static const char *rule_for(const operation *op, bool b_varies) {
    static const char *const rules[] = {
        [OP_ADD] = "da + db",
        [OP_SUBTRACT] = "da - db",
        [OP_MULTIPLY] = "da*b + a*db",
        [OP_DIVIDE] = "(da - f*db)/b",
        [OP_NEGATE] = "-da",
        [OP_SQUARE] = "2*a*da",
        [OP_POWER] = "b*a^(b - 1)*da",
        [OP_HYPOT] = "(a*da + b*db)/f",
        [OP_ATAN2] = "(b*da - a*db)/(a^2 + b^2)",
        [OP_ABS] = "c ? -da : da",
        [OP_MIN] = "c ? da : db",
        [OP_MAX] = "c ? da : db",
        [OP_SELECT] = "c ? da : db",
    };
    return op->code == OP_ELEMENTARY          ? elementaries[op->index].derivative
           : op->code == OP_POWER && b_varies ? "f*(db*log(a) + b*da/a)"
                                              : rules[op->code];
}

static int apply_rule(tape *tape, int formula, int da, int db, bool b_varies) {
    static const char *const names[] = {"f", "a", "b", "c", "da", "db", NULL};
    operation op = tape->operations.items[formula];
    return tape_substitute(tape, rule_for(&op, b_varies), names,
                           (int[]){formula, op.a, op.b, op.c, da, db}, true);
}

int operation_slope(tape *tape, int formula, int da, int db) {
    return apply_rule(tape, formula, da, db, true);
}

bool tape_differentiate(tape *tape, int variable, int *derivatives, int count) {
    for (int i = count - 1; i > ZERO; i--) {
        const operation *op = &tape->operations.items[i];
        if (derivatives[i] && !is_step(op->code)) {
            derivatives[op->a] = derivatives[op->b] = ONE;
        }
    }
    derivatives[ZERO] = ZERO;
    for (int i = ONE; i < count; i++) {
        operation op = tape->operations.items[i];
        int da = derivatives[op.a];
        int db = derivatives[op.b];
        if (op.code == OP_VARIABLE) {
            derivatives[i] = op.index == variable ? ONE : ZERO;
        } else if (!derivatives[i] || is_step(op.code) || (da == ZERO && db == ZERO)) {
            derivatives[i] = ZERO;
        } else {
            derivatives[i] = apply_rule(tape, i, da, db, db != ZERO);
        }
        if (derivatives[i] < 0) {
            return false;
        }
    }
    return true;
}

int formula_derivative(tape *tape, int formula, int variable) {
    int *derivatives = formula < 0 ? NULL : calloc(formula + 1, sizeof *derivatives);
    if (!derivatives) {
        return formula < 0 ? formula : FORMULA_NO_MEMORY;
    }
    derivatives[formula] = ONE;
    bool ok = tape_differentiate(tape, variable, derivatives, formula + 1);
    int derivative = ok ? derivatives[formula] : FORMULA_NO_MEMORY;
    free(derivatives);
    return derivative;
}
