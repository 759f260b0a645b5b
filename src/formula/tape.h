// The inside of a tape.
#ifndef FORMULA_TAPE_H
#define FORMULA_TAPE_H

#include "base/list.h"
#include "base/vec2.h"
#include "formula/formula.h"

typedef enum opcode {
    OP_CONSTANT,
    OP_VARIABLE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_NEGATE,
    OP_SQUARE,
    OP_POWER,
    OP_HYPOT,
    OP_ELEMENTARY,
    // These take the branch that their operand c, a step, chooses.
    OP_ATAN2,
    OP_ABS,
    OP_MIN,
    OP_MAX,
    OP_SELECT,
    // Steps, which are constant between their jumps. Every kink and jump comes from one.
    OP_LESS,
    OP_AT_MOST,
    OP_UNEQUAL,
    OP_SIGN,
    OP_FLOOR,
    OP_ROUND,
    OP_RINT,
} opcode;

// An operand that is not used is ZERO. Every tape starts with these two constants.
enum { ZERO, ONE };

typedef struct operation {
    opcode code;
    int a, b, c;
    int index; // of a variable or an elementary function
    int next;  // in its chain of the hash table; 0 ends it
    // A product or quotient of the chain rule, in which a factor of zero outweighs any other. So
    // max(0, x)^1.5 has no curvature for x < 0, and hypot(x, y) no slope at the origin.
    bool keeps_zero;
    double constant;
} operation;

enum { TAPE_CHAINS = 128 };

struct tape {
    LIST_OF(operation) operations;
    int chains[TAPE_CHAINS];
};

typedef enum graph { GRAPH_MONOTONE, GRAPH_EVEN, GRAPH_SINE, GRAPH_COSINE, GRAPH_TANGENT } graph;

typedef struct elementary {
    const char *name;
    double (*value)(double a);
    const char *derivative;
    double (*steepest)(double a, double r); // bounds |f'| on the complex disc of radius r about a
    graph graph;
} elementary;

enum { ELEMENTARY_COUNT = 19 };
extern const elementary elementaries[ELEMENTARY_COUNT];

static inline bool is_step(opcode code) {
    return code >= OP_LESS;
}

// The operand whose value a branching operation takes, but for its sign; else -1.
static inline int branch_taken(const operation *op, double choice) {
    bool branches = op->code >= OP_ABS && op->code <= OP_SELECT;
    return !branches ? -1 : choice != 0 || op->code == OP_ABS ? op->a : op->b;
}

double operation_value(const operation *op, double a, double b, double c);
interval operation_bound(const operation *op, interval a, interval b, interval c);

// Finds or adds an operation, and works out one on constants. A failed operand is handed on.
int tape_add(tape *tape, operation op);

// Adds a text in which each name stands for a formula. With `drops_zeros`, 0 x is 0 and x + 0 is x.
int tape_substitute(tape *tape, const char *text, const char *const *names, const int *formulas,
                    bool drops_zeros);

// Adds the derivative of one operation, given those of its operands. That of a power is in terms of
// the power itself, so that slopes of slopes come to an end.
int operation_slope(tape *tape, int formula, int da, int db);

// Replaces each of the first `count` entries that is not ZERO by the derivative of that formula.
bool tape_differentiate(tape *tape, int variable, int *derivatives, int count);

#endif
