// Text to operations, by recursive descent. From the loosest binding to the tightest:
//   ?:   ||   &&   comparisons   + -   * /   a sign   ^   deg
#include "formula/tape.h"

#include <stdlib.h>
#include <string.h>

typedef struct parser {
    tape *tape;
    const char *at;
    const char *const *names;
    const int *formulas; // what the names stand for; NULL if they are variables
    bool drops_zeros;
} parser;

// An operation on a and b, or else a formula of them. With both, the formula chooses the branch.
typedef struct definition {
    const char *name;
    int rank; // an operator's precedence, or a function's number of arguments
    opcode code;
    const char *formula;
} definition;

enum { LOOSEST = 1, MANY = -1 };

static const definition operators[] = {
    {"||", 1, .formula = "(a != 0) + (b != 0) != 0"},
    {"&&", 2, .formula = "(a != 0)*(b != 0)"},
    {"<=", 3, .code = OP_AT_MOST},
    {">=", 3, .formula = "b <= a"},
    {"!=", 3, .code = OP_UNEQUAL},
    {"==", 3, .formula = "1 - (a != b)"},
    {"<", 3, .code = OP_LESS},
    {">", 3, .formula = "b < a"},
    {"+", 4, .code = OP_ADD},
    {"-", 4, .code = OP_SUBTRACT},
    {"*", 5, .code = OP_MULTIPLY},
    {"/", 5, .code = OP_DIVIDE},
};

static const definition functions[] = {
    {"pi", 0, .formula = "3.141592653589793"},
    {"e", 0, .formula = "2.718281828459045"},
    {"abs", 1, OP_ABS, "a < 0"},
    {"sign", 1, .code = OP_SIGN},
    {"floor", 1, .code = OP_FLOOR},
    {"ceil", 1, .formula = "-floor(-a)"},
    {"round", 1, .code = OP_ROUND},
    {"rint", 1, .code = OP_RINT},
    {"atan2", 2, OP_ATAN2, "b < 0 ? a < 0 : 0"},
    {"hypot", 2, .code = OP_HYPOT},
    {"pow", 2, .code = OP_POWER},
    {"mod", 2, .formula = "a - b*floor(a/b)"},
    {"min", MANY, OP_MIN, "a <= b"},
    {"max", MANY, OP_MAX, "a >= b"},
};

enum {
    OPERATOR_COUNT = sizeof operators / sizeof *operators,
    FUNCTION_COUNT = sizeof functions / sizeof *functions,
};

const char *formula_known_name(size_t index) {
    return index < FUNCTION_COUNT                      ? functions[index].name
           : index < FUNCTION_COUNT + ELEMENTARY_COUNT ? elementaries[index - FUNCTION_COUNT].name
                                                       : NULL;
}

static int combine(parser *parser, opcode code, int a, int b) {
    bool is_product = code == OP_MULTIPLY || code == OP_DIVIDE;
    if (parser->drops_zeros && a >= 0 && b >= 0) {
        bool is_sum = code == OP_ADD || code == OP_SUBTRACT;
        if ((is_sum && b == ZERO) || ((is_product || code == OP_POWER) && b == ONE) ||
            ((is_product || code == OP_NEGATE) && a == ZERO)) {
            return a;
        }
        if ((code == OP_ADD && a == ZERO) || (code == OP_MULTIPLY && (a == ONE || b == ZERO))) {
            return b;
        }
        if (code == OP_POWER && b == ZERO) {
            return ONE;
        }
    }
    return tape_add(
        parser->tape,
        (operation){.code = code, .a = a, .b = b, .keeps_zero = is_product && parser->drops_zeros});
}

static int expand(parser *parser, const char *formula, int a, int b) {
    static const char *const names[] = {"a", "b", NULL};
    return a < 0   ? a
           : b < 0 ? b
                   : tape_substitute(parser->tape, formula, names, (int[]){a, b}, false);
}

static int apply(parser *parser, const definition *what, int a, int b) {
    if (!what->formula) {
        return combine(parser, what->code, a, b);
    }
    int c = expand(parser, what->formula, a, b);
    return what->code ? tape_add(parser->tape, (operation){.code = what->code, a, b, c}) : c;
}

static bool take(parser *parser, const char *sign) {
    while (*parser->at == ' ') {
        parser->at++;
    }
    bool is_next = *parser->at == *sign && strncmp(parser->at, sign, strlen(sign)) == 0;
    parser->at += is_next ? strlen(sign) : 0;
    return is_next;
}

static size_t word_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyz_0123456789");
}

static bool take_word(parser *parser, const char *word) {
    const char *before = parser->at;
    bool is_next = take(parser, word) && word_length(parser->at) == 0;
    parser->at = is_next ? parser->at : before;
    return is_next;
}

// Why the text cannot go on as it does after a complete value.
static int unexpected(const parser *parser) {
    bool is_value = word_length(parser->at) || *parser->at == '(' || *parser->at == '.';
    return is_value ? FORMULA_LACKS_OPERATOR : FORMULA_MALFORMED;
}

// As written, a triangle wave such as asin(sin(t)) would lose half its digits at each corner.
static int apply_elementary(parser *parser, int index, int a) {
    operation inner = parser->tape->operations.items[a < 0 ? ZERO : a];
    double (*outside)(double) = elementaries[index].value;
    double (*inside)(double) = inner.code == OP_ELEMENTARY ? elementaries[inner.index].value : NULL;
    if ((outside != asin && outside != acos) || (inside != sin && inside != cos)) {
        return tape_add(parser->tape, (operation){OP_ELEMENTARY, a, .index = index});
    }
    int phase = expand(parser, inside == sin ? "a - pi/2" : "a", inner.a, ZERO);
    int angle = expand(parser, "abs(a - 2*pi*floor(a/(2*pi) + 0.5))", phase, ZERO);
    return expand(parser, outside == asin ? "pi/2 - a" : "a", angle, ZERO);
}

static int parse_choice(parser *parser);

static int close_bracket(parser *parser, int inner) {
    return inner < 0 || take(parser, ")") ? inner : unexpected(parser);
}

static int parse_call(parser *parser, const definition *function, int index) {
    if (!take(parser, "(")) {
        return FORMULA_MALFORMED;
    }
    int result = take(parser, ")") ? FORMULA_WRONG_ARGUMENTS : parse_choice(parser);
    int count = 1;
    for (; result >= 0 && take(parser, ","); count++) {
        result = function->rank == 1 ? FORMULA_WRONG_ARGUMENTS
                                     : apply(parser, function, result, parse_choice(parser));
    }
    result = close_bracket(parser, result);
    if (result >= 0 && function->rank != MANY && function->rank != count) {
        return FORMULA_WRONG_ARGUMENTS;
    }
    if (function->code == OP_ELEMENTARY) {
        return apply_elementary(parser, index, result);
    }
    return function->rank == 1 ? apply(parser, function, result, ZERO) : result;
}

static int parse_value(parser *parser) {
    if (take(parser, "(")) {
        return close_bracket(parser, parse_choice(parser));
    }
    if (strspn(parser->at + (*parser->at == '.'), "0123456789")) {
        char *end = NULL;
        double number = strtod(parser->at, &end);
        parser->at = end;
        return isinf(number) ? FORMULA_MALFORMED
                             : tape_add(parser->tape, (operation){.constant = number});
    }
    for (int i = 0; parser->names[i]; i++) {
        if (take_word(parser, parser->names[i])) {
            return parser->formulas ? parser->formulas[i]
                                    : tape_add(parser->tape, (operation){OP_VARIABLE, .index = i});
        }
    }
    for (const definition *known = functions; known < functions + FUNCTION_COUNT; known++) {
        if (take_word(parser, known->name)) {
            return known->rank ? parse_call(parser, known, 0) : apply(parser, known, ZERO, ZERO);
        }
    }
    for (int i = 0; i < ELEMENTARY_COUNT; i++) {
        if (take_word(parser, elementaries[i].name)) {
            return parse_call(parser, &(definition){.rank = 1, .code = OP_ELEMENTARY}, i);
        }
    }
    return !*parser->at         ? FORMULA_ENDS_EARLY
           : *parser->at == ')' ? FORMULA_LACKS_OPERATOR
                                : FORMULA_MALFORMED;
}

static int parse_signed(parser *parser) {
    bool is_negative = take(parser, "-");
    if (!is_negative) {
        take(parser, "+");
    }
    int result = parse_value(parser);
    if (result >= 0 && take_word(parser, "deg")) {
        result = expand(parser, "a/180*pi", result, ZERO);
    }
    if (result >= 0 && take(parser, "^")) {
        result = combine(parser, OP_POWER, result, parse_signed(parser));
    }
    return is_negative ? combine(parser, OP_NEGATE, result, ZERO) : result;
}

static const definition *take_operator(parser *parser, int least_rank) {
    for (const definition *known = operators; known < operators + OPERATOR_COUNT; known++) {
        if (known->rank >= least_rank && take(parser, known->name)) {
            return known;
        }
    }
    return NULL;
}

static int parse_operators(parser *parser, int least_rank) {
    int result = parse_signed(parser);
    for (const definition *next; result >= 0 && (next = take_operator(parser, least_rank));) {
        result = apply(parser, next, result, parse_operators(parser, next->rank + 1));
    }
    return result;
}

static int parse_choice(parser *parser) {
    int test = parse_operators(parser, LOOSEST);
    if (test < 0 || !take(parser, "?")) {
        return test;
    }
    if (!is_step(parser->tape->operations.items[test].code)) {
        test = combine(parser, OP_UNEQUAL, test, ZERO);
    }
    int yes = parse_choice(parser);
    int no = yes < 0 ? yes : take(parser, ":") ? parse_choice(parser) : unexpected(parser);
    return tape_add(parser->tape, (operation){.code = OP_SELECT, yes, no, test});
}

int tape_substitute(tape *tape, const char *text, const char *const *names, const int *formulas,
                    bool drops_zeros) {
    parser parser = {tape, text, names, formulas, drops_zeros};
    int result = parse_choice(&parser);
    return result < 0 || !*parser.at ? result : unexpected(&parser);
}

int formula_parse(tape *tape, const char *text, const char *const *variables) {
    return tape_substitute(tape, text, variables, NULL, false);
}
