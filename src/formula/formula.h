// Formulas of named variables, with their derivatives and bounds. A tape lists operations, each on
// earlier ones and none twice, and a formula is the number of its last. Several formulas and their
// derivatives may share a tape, and then share their work. Threads may share a finished tape.
#ifndef FORMULA_FORMULA_H
#define FORMULA_FORMULA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tape tape;

// NULL if memory ran out.
tape *tape_create(void);
void tape_destroy(tape *tape);

// The number of operations, which is the room that their values or bounds need.
int tape_length(const tape *tape);

// What stands in place of a formula's number if it could not be made.
enum {
    FORMULA_NO_MEMORY = -1,
    FORMULA_LACKS_OPERATOR = -2,
    FORMULA_WRONG_ARGUMENTS = -3,
    FORMULA_ENDS_EARLY = -4,
    FORMULA_MALFORMED = -5,
};

// Adds a text in lower-case ASCII. The names of the variables end with NULL. Needs the C locale.
int formula_parse(tape *tape, const char *text, const char *const *variables);

// The names of the constants and functions, counted from 0; NULL after the last.
const char *formula_known_name(size_t index);

// Adds the derivative by a variable; repeat for higher and mixed ones. At a kink or a jump it is
// that of the branch which gives the value.
int formula_derivative(tape *tape, int formula, int variable);

// Adds the product of two formulas. A failure is handed on.
int formula_product(tape *tape, int first, int second);

// Adds a formula from another tape, with a formula of this tape in place of each variable.
int formula_copy(tape *to, const tape *from, int formula, const int *variables);

bool formula_is_constant(const tape *tape, int formula);

// Whether any formula on the tape uses a variable.
bool tape_reads(const tape *tape, int variable);

// A new tape with only what some formulas need, whose numbers it changes. Their last place may
// change too. NULL if memory ran out.
tape *tape_extract(const tape *from, int *formulas, int count);

// Gives the value of a formula, and leaves that of every earlier one in `values`.
double formula_evaluate(const tape *tape, int formula, const double *variables, double *values);

// It holds every value that formula_evaluate gives for variables within their own intervals, to
// the last-place error of the C library's functions. Both ends are NaN if a value may be.
typedef struct interval {
    double low, high;
    bool may_break; // a kink or a jump may lie within, which a derivative's bounds do not show
} interval;

// Bounds a formula, and leaves the bounds of every earlier one in `bounds`.
interval formula_bound(const tape *tape, int formula, const interval *variables, interval *bounds);

#endif
