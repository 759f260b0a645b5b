// Building a tape, and its values.
#include "formula/tape.h"

#include "base/inlining.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

tape *tape_create(void) {
    tape *made = calloc(1, sizeof *made);
    if (!made || !list_reserve(made->operations, 2)) {
        free(made);
        return NULL;
    }
    made->operations.items[made->operations.count++] = (operation){.constant = 0};
    tape_add(made, (operation){.constant = 1});
    return made;
}

void tape_destroy(tape *tape) {
    if (tape) {
        free(tape->operations.items);
        free(tape);
    }
}

int tape_length(const tape *tape) {
    return (int)tape->operations.count;
}

bool formula_is_constant(const tape *tape, int formula) {
    return tape->operations.items[formula].code == OP_CONSTANT;
}

static ALWAYS_INLINE double value_of(const operation *op, double a, double b, double c) {
    switch (op->code) {
    case OP_CONSTANT:
    case OP_VARIABLE:
        return op->constant;
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return op->keeps_zero && (a == 0 || b == 0) ? 0 : a * b;
    case OP_DIVIDE:
        return op->keeps_zero && a == 0 ? 0 : a / b;
    case OP_NEGATE:
        return -a;
    case OP_SQUARE:
        return a * a;
    case OP_POWER:
        // A tenth of the cost of pow, and as monotone.
        return b == 3 ? a * a * a : b == 4 ? (a * a) * (a * a) : pow(a, b);
    case OP_HYPOT:
        return hypot(a, b);
    case OP_ELEMENTARY:
        return elementaries[op->index].value(a);
    case OP_ATAN2:
        return atan2(a, b);
    case OP_ABS:
        return fabs(a);
    case OP_MIN:
    case OP_MAX:
        return c != 0 || isnan(a) ? a : b;
    case OP_SELECT:
        return c != 0 ? a : b;
    case OP_LESS:
        return a < b;
    case OP_AT_MOST:
        return a <= b;
    case OP_UNEQUAL:
        return a != b;
    case OP_SIGN:
        return a > 0 ? 1 : a < 0 ? -1 : a;
    case OP_FLOOR:
        return floor(a);
    case OP_ROUND:
        return round(a);
    case OP_RINT:
        return rint(a);
    }
    return NAN;
}

double operation_value(const operation *op, double a, double b, double c) {
    return value_of(op, a, b, c);
}

double formula_evaluate(const tape *tape, int formula, const double *variables, double *values) {
    values[ZERO] = 0;
    for (int i = ONE; i <= formula; i++) {
        const operation *op = &tape->operations.items[i];
        values[i] = op->code == OP_CONSTANT ? op->constant
                    : op->code == OP_VARIABLE
                        ? variables[op->index]
                        : value_of(op, values[op->a], values[op->b], values[op->c]);
    }
    return values[formula];
}

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static int find_or_append(tape *tape, operation op) {
    uint64_t bits = bits_of(op.constant);
    if (op.code == OP_CONSTANT && bits == 0) {
        return ZERO;
    }
    uint64_t hash = bits % 1000003 + op.code + 31 * (uint64_t)op.a + 17 * (uint64_t)op.b;
    int *chain = &tape->chains[hash % TAPE_CHAINS];
    for (int i = *chain; i; i = tape->operations.items[i].next) {
        const operation *old = &tape->operations.items[i];
        if (old->code == op.code && old->a == op.a && old->b == op.b && old->c == op.c &&
            old->index == op.index && old->keeps_zero == op.keeps_zero &&
            bits_of(old->constant) == bits) {
            return i;
        }
    }
    if (!list_reserve(tape->operations, 1)) {
        return FORMULA_NO_MEMORY;
    }
    op.next = *chain;
    *chain = tape_length(tape);
    tape->operations.items[tape->operations.count++] = op;
    return *chain;
}

int tape_add(tape *tape, operation op) {
    if (op.a < 0 || op.b < 0 || op.c < 0) {
        return op.a < 0 ? op.a : op.b < 0 ? op.b : op.c;
    }
    const operation *a = &tape->operations.items[op.a];
    const operation *b = &tape->operations.items[op.b];
    const operation *c = &tape->operations.items[op.c];
    if (op.code == OP_SELECT && c->code == OP_CONSTANT) {
        return branch_taken(&op, c->constant);
    }
    if (op.code > OP_VARIABLE && a->code == OP_CONSTANT && b->code == OP_CONSTANT &&
        c->code == OP_CONSTANT) {
        op = (operation){.constant = operation_value(&op, a->constant, b->constant, c->constant)};
    } else if (op.code == OP_POWER && b->code == OP_CONSTANT && b->constant == 2) {
        op = (operation){.code = OP_SQUARE, .a = op.a};
    }
    return find_or_append(tape, op);
}

int formula_product(tape *tape, int first, int second) {
    return tape_add(tape, (operation){.code = OP_MULTIPLY, .a = first, .b = second});
}

int formula_copy(tape *to, const tape *from, int formula, const int *variables) {
    int *copies = calloc(formula + 1, sizeof *copies);
    for (int i = ONE; copies && i <= formula; i++) {
        operation op = from->operations.items[i];
        op.a = copies[op.a];
        op.b = copies[op.b];
        op.c = copies[op.c];
        copies[i] = op.code == OP_VARIABLE ? variables[op.index] : tape_add(to, op);
    }
    int copy = copies ? copies[formula] : FORMULA_NO_MEMORY;
    free(copies);
    return copy;
}

bool tape_reads(const tape *tape, int variable) {
    bool reads = false;
    for (int i = 0; i < tape_length(tape); i++) {
        const operation *op = &tape->operations.items[i];
        reads |= op->code == OP_VARIABLE && op->index == variable;
    }
    return reads;
}

// Gathers the constant factors that the chain rule leaves, and multiplies rather than divides.
static int add_with_one_factor(tape *tape, operation op) {
    const operation *items = tape->operations.items;
    bool scales = op.code == OP_MULTIPLY || op.code == OP_DIVIDE;
    int rest = scales && formula_is_constant(tape, op.b)                   ? op.a
               : op.code == OP_MULTIPLY && formula_is_constant(tape, op.a) ? op.b
                                                                           : ZERO;
    if (rest == ZERO) {
        return find_or_append(tape, op);
    }
    double factor = items[rest == op.a ? op.b : op.a].constant;
    factor = op.code == OP_DIVIDE ? 1 / factor : factor;
    if (items[rest].code == OP_MULTIPLY && formula_is_constant(tape, items[rest].a)) {
        factor *= items[items[rest].a].constant;
        rest = items[rest].b;
    }
    return tape_add(tape, (operation){.code = OP_MULTIPLY,
                                      .a = find_or_append(tape, (operation){.constant = factor}),
                                      .b = rest});
}

static tape *extract_once(const tape *from, int *formulas, int count) {
    int *places = calloc(from->operations.count, sizeof *places); // first a mark, then the number
    tape *made = places ? tape_create() : NULL;
    bool ok = made;
    for (int i = 0; ok && i < count; i++) {
        places[formulas[i]] = ONE;
    }
    for (int i = tape_length(from) - 1; ok && i > ZERO; i--) {
        const operation *op = &from->operations.items[i];
        if (places[i]) {
            places[op->a] = places[op->b] = places[op->c] = ONE;
        }
    }
    for (int i = ZERO; ok && i < tape_length(from); i++) {
        operation op = from->operations.items[i];
        op.a = places[op.a], op.b = places[op.b], op.c = places[op.c];
        places[i] = i > ZERO && places[i] ? add_with_one_factor(made, op) : ZERO;
        ok = places[i] >= 0;
    }
    for (int i = 0; ok && i < count; i++) {
        formulas[i] = places[formulas[i]];
    }
    free(places);
    if (!ok) {
        tape_destroy(made);
    }
    return ok ? made : NULL;
}

tape *tape_extract(const tape *from, int *formulas, int count) {
    tape *gathered = extract_once(from, formulas, count);
    tape *made =
        gathered ? extract_once(gathered, formulas, count) : NULL; // without the old factors
    tape_destroy(gathered);
    return made;
}
