// Taylor series, term by term: f(s) is the sum of f[k] s^k, and term k of a result follows from
// terms 0 to k of the operands (Jorba and Zou 2005). An integrator can so feed each term of a force
// back into its path.
#ifndef FORMULA_SERIES_H
#define FORMULA_SERIES_H

#include "base/inlining.h"
#include "base/real.h"
#include "formula/tape.h"

enum { MOST_TERMS = 24 };

// From here on a power can show in none of the terms, or be a narrow bump, as that of cos(x) is.
#define HIGH_POWER 16

typedef real series[MOST_TERMS];

// 1 / k, for k up to MOST_TERMS.
static inline double inverse_of(int k) {
    static const double inverses[MOST_TERMS + 1] = {
        0,        1.0 / 1,  1.0 / 2,  1.0 / 3,  1.0 / 4,  1.0 / 5,  1.0 / 6,  1.0 / 7,  1.0 / 8,
        1.0 / 9,  1.0 / 10, 1.0 / 11, 1.0 / 12, 1.0 / 13, 1.0 / 14, 1.0 / 15, 1.0 / 16, 1.0 / 17,
        1.0 / 18, 1.0 / 19, 1.0 / 20, 1.0 / 21, 1.0 / 22, 1.0 / 23, 1.0 / 24};
    return inverses[k];
}

// The sum of a[j] b[k - j] over j from `first` to k - first. It works outwards, since the outermost
// terms are the last to be known.
static ALWAYS_INLINE real series_convolution(const real *a, const real *b, int first, int k) {
    real early = k % 2 == 0 && k >= 2 * first ? a[k / 2] * b[k / 2] : real_of(0);
    real late = real_of(0);
    for (int j = (k + 1) / 2 - 1; j >= first; j--) {
        early += a[j] * b[k - j];
        late += a[k - j] * b[j];
    }
    return early + late;
}

// Each of these gives term k of its result f, and needs the earlier ones if it is passed f.
static ALWAYS_INLINE real series_product(const real *a, const real *b, int k) {
    return series_convolution(a, b, 0, k);
}

static ALWAYS_INLINE real series_square(const real *a, int k) {
    real half = k % 2 == 0 ? 0.5 * a[k / 2] * a[k / 2] : real_of(0);
    for (int j = (k + 1) / 2 - 1; j >= 0; j--) {
        half += a[j] * a[k - j];
    }
    return 2 * half;
}

static ALWAYS_INLINE real series_quotient(const real *a, const real *b, const real *f, int k) {
    return (k == 0 ? a[0] : a[k] - (series_convolution(b, f, 1, k) + b[k] * f[0])) / b[0];
}

// a^p, for k > 0, from  a f' = p f a'
static ALWAYS_INLINE real series_power(const real *a, double p, const real *f, int k) {
    real sum = real_of(0);
    double weight = p * k;
    for (int j = k; j > 0; j--) {
        sum += weight * a[j] * f[k - j];
        weight -= p + 1;
    }
    return sum * (inverse_of(k) / a[0]);
}

// For k > 0, from  f' = slope a',  which needs the slope only up to term k - 1.
static ALWAYS_INLINE real series_chain(const real *a, const real *slope, int k) {
    real sum = real_of(0);
    for (int j = 1; j <= k; j++) {
        sum += (double)j * a[j] * slope[k - j];
    }
    return sum * inverse_of(k);
}

typedef enum series_rule {
    RULE_SUM,     // a and b, each times its factor
    RULE_PRODUCT, // these two times the first factor
    RULE_SQUARE,
    RULE_QUOTIENT,
    // These take term 0 from the operation itself.
    RULE_POWER, // of a, to the first factor
    RULE_CHAIN,
    RULE_BRANCH, // the one that is taken at s = 0 is kept
    RULE_STEP,
} series_rule;

// It works out one row from others. Rows are numbered as the operations of a tape are.
typedef struct series_step {
    series_rule rule;
    int row, a, b;
    int slopes[2]; // the derivatives by a and by b
    double factors[2];
    int nonzero;  // a row that must not reach zero: a root, another power or a divisor
    double power; // of a high power, and otherwise 0
} series_step;

enum { MOST_SERIES_VARIABLES = 3 };

// Some formulas of a tape, ready to be expanded. Threads may share it, each with its own rows.
typedef struct tape_series {
    tape *tape; // its length is the number of rows
    int variables[MOST_SERIES_VARIABLES];
    series_step *steps;
    int step_count;
} tape_series;

// Replaces each formula by its row. Needs the C locale. Release it even if memory ran out.
bool tape_series_build(tape_series *made, const tape *from, int *formulas, int count);
void tape_series_release(tape_series *series);

// Sets the constants in new rows.
static inline void tape_series_open(const tape_series *formulas, series *rows) {
    for (int i = 0; i < tape_length(formulas->tape); i++) {
        for (int k = 0; k < MOST_TERMS; k++) {
            rows[i][k] = real_of(k == 0 ? formulas->tape->operations.items[i].constant : 0);
        }
    }
}

static inline real step_value(const operation *op, series *rows) {
    real value = real_of(0);
    for (int i = 0; i < LANE_COUNT; i++) {
        LANE(value, i) = operation_value(op, LANE(rows[op->a][0], i), LANE(rows[op->b][0], i),
                                         LANE(rows[op->c][0], i));
    }
    return value;
}

static inline real later_term(const series_step *step, const operation *op, series *rows, int k) {
    const real *a = rows[step->a];
    const real *b = rows[step->b];
    if (step->rule == RULE_POWER) {
        return series_power(a, step->factors[0], rows[step->row], k);
    }
    if (step->rule == RULE_CHAIN) {
        real term = series_chain(a, rows[step->slopes[0]], k);
        return step->slopes[1] == ZERO ? term : term + series_chain(b, rows[step->slopes[1]], k);
    }
    if (step->rule == RULE_STEP) {
        return real_of(0);
    }
    verdict choice = rows[op->c][0] != 0;
    return op->code == OP_ABS ? pick(choice, -a[k], a[k]) : pick(choice, a[k], b[k]);
}

// Fills in term k of every row, once the variables' rows have theirs.
static ALWAYS_INLINE void tape_series_term(const tape_series *formulas, series *rows, int k) {
    for (int i = 0, count = formulas->step_count; i < count; i++) {
        const series_step *step = &formulas->steps[i];
        const real *a = rows[step->a];
        const real *b = rows[step->b];
        real *f = rows[step->row];
        if (step->rule == RULE_SUM) {
            f[k] = step->factors[0] * a[k] + step->factors[1] * b[k];
        } else if (step->rule == RULE_PRODUCT) {
            f[k] = step->factors[0] * series_product(a, b, k);
        } else if (step->rule == RULE_SQUARE) {
            f[k] = step->factors[0] * series_square(a, k);
        } else if (step->rule == RULE_QUOTIENT) {
            f[k] = series_quotient(a, b, f, k);
        } else {
            const operation *op = &formulas->tape->operations.items[step->row];
            f[k] = k == 0 ? step_value(op, rows) : later_term(step, op, rows, k);
        }
    }
}

// Within one series, the operand of an elementary function may move so far, or else its slope must
// keep within bounds.
#define OPERAND_TRAVEL 4
bool slope_may_rise(const operation *op, double operand, double travel);
bool power_may_rise(double exponent, double base, double travel);

// Bounds how far a series of `count` terms moves by s = `share`.
static inline real series_travel(const real *f, int count, real share) {
    real travel = real_of(0);
    for (int k = count - 1; k > 0; k--) {
        travel = (travel + real_abs(f[k])) * share;
    }
    return travel;
}

// Whether the series may miss something by s = `share` that its last terms do not show. The tail of
// a narrow bump, such as exp(-x^2 / w^2), is too faint for them, and so is that of a core such as
// (w / x)^12. And a root, such as sqrt(x^2), goes straight on through zero.
static inline verdict series_may_hide(const tape_series *formulas, series *rows, int count,
                                      real share) {
    real hidden = real_of(0);
    for (int i = 0; i < formulas->step_count; i++) {
        const series_step *step = &formulas->steps[i];
        const operation *op = &formulas->tape->operations.items[step->row];
        if (step->nonzero != ZERO) {
            const real *f = rows[step->nonzero];
            hidden = pick(series_travel(f, count, share) > real_abs(f[0]), real_of(1), hidden);
        }
        if (step->power != 0) {
            real travel = series_travel(rows[op->a], count, share);
            for (int j = 0; j < LANE_COUNT; j++) {
                LANE(hidden, j) +=
                    power_may_rise(step->power, LANE(rows[op->a][0], j), LANE(travel, j));
            }
        } else if (op->code == OP_ELEMENTARY) {
            real travel = series_travel(rows[step->a], count, share);
            for (int j = 0; j < LANE_COUNT && any(travel > OPERAND_TRAVEL); j++) {
                LANE(hidden, j) += LANE(travel, j) > OPERAND_TRAVEL &&
                                   slope_may_rise(op, LANE(rows[step->a][0], j), LANE(travel, j));
            }
        }
    }
    return hidden > 0;
}

#endif
