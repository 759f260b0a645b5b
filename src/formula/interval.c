// Interval arithmetic. Rounding is monotone, so the ends are rounded just as the values are.
#include "formula/tape.h"

static const interval undefined = {NAN, NAN, false};
static const interval everything = {-INFINITY, INFINITY, false};

static interval between(double a, double b) {
    return isnan(a) || isnan(b) ? undefined : (interval){lesser(a, b), greater(a, b), false};
}

static interval hull(interval a, interval b) {
    return isnan(a.low) || isnan(b.low) ? undefined
                                        : between(lesser(a.low, b.low), greater(a.high, b.high));
}

static bool holds_zero(interval a) {
    return a.low <= 0 && a.high >= 0;
}

static interval size_of(interval a) {
    return holds_zero(a) ? between(0, greater(-a.low, a.high)) : between(fabs(a.low), fabs(a.high));
}

// Of an operation that is monotone in each operand.
static interval corners(const operation *op, interval a, interval b) {
    interval first =
        between(operation_value(op, a.low, b.low, 0), operation_value(op, a.high, b.low, 0));
    return b.low == b.high ? first
                           : hull(first, between(operation_value(op, a.low, b.high, 0),
                                                 operation_value(op, a.high, b.high, 0)));
}

static interval quotient(const operation *op, interval a, interval b) {
    if (op->keeps_zero && a.low == 0 && a.high == 0) {
        return between(0, 0);
    }
    if (holds_zero(b) && (holds_zero(a) || (b.low < 0) == (b.high > 0))) {
        return holds_zero(a) || isnan(a.low) ? undefined : everything;
    }
    return corners(op, a, (interval){b.low == 0 ? 0 : b.low, b.high == 0 ? -0.0 : b.high, false});
}

static interval power(const operation *op, interval a, interval b) {
    if (isnan(a.low) || isnan(b.low) || (a.low < 0 && (b.low != b.high || b.low != rint(b.low)))) {
        return undefined;
    }
    if (a.low >= 0 || fmod(b.low, 2) == 0) {
        return corners(op, size_of(a), b);
    }
    return b.low < 0 && holds_zero(a) ? everything : corners(op, a, b);
}

// Whether phase + k period may lie within, for a whole number k.
static bool meets(interval a, double phase, double period) {
    double rounding = 0x1p-50 * (greater(-a.low, a.high) + period);
    return a.low < a.high &&
           floor((a.high + rounding - phase) / period) >= (a.low - rounding - phase) / period;
}

static interval elementary_bound(const operation *op, interval a) {
    graph graph = elementaries[op->index].graph;
    interval ends = corners(op, graph == GRAPH_EVEN ? size_of(a) : a, between(0, 0));
    if (graph == GRAPH_MONOTONE || graph == GRAPH_EVEN || isnan(ends.low)) {
        return ends;
    }
    if (graph == GRAPH_TANGENT) {
        return meets(a, M_PI / 2, M_PI) ? everything : ends;
    }
    double crest = graph == GRAPH_SINE ? M_PI / 2 : 0;
    return between(meets(a, crest + M_PI, 2 * M_PI) ? -1 : ends.low,
                   meets(a, crest, 2 * M_PI) ? 1 : ends.high);
}

static interval range_of(const operation *op, interval a, interval b, interval c) {
    bool is_defined = !isnan(a.low) && !isnan(b.low);
    switch (op->code) {
    case OP_DIVIDE:
        return quotient(op, a, b);
    case OP_POWER:
        return power(op, a, b);
    case OP_SQUARE:
    case OP_ABS:
    case OP_HYPOT:
        return is_defined ? corners(op, size_of(a), size_of(b)) : undefined;
    case OP_ELEMENTARY:
        return elementary_bound(op, a);
    case OP_ATAN2:
        return is_defined && holds_zero(a) && b.low <= 0 ? between(-M_PI, M_PI) : corners(op, a, b);
    case OP_MIN:
        return is_defined ? between(lesser(a.low, b.low), lesser(a.high, b.high)) : undefined;
    case OP_MAX:
        return is_defined ? between(greater(a.low, b.low), greater(a.high, b.high)) : undefined;
    case OP_SELECT:
        return c.low == 0 && c.high == 0 ? b : c.low > 0 || c.high < 0 ? a : hull(a, b);
    case OP_LESS:
    case OP_AT_MOST:
        return is_defined ? corners(op, a, b) : between(0, 1);
    case OP_UNEQUAL:
        return is_defined && (a.high < b.low || b.high < a.low)
                   ? between(1, 1)
                   : between(0, a.low != b.high || a.high != b.low);
    default:
        return corners(op, a, b);
    }
}

interval operation_bound(const operation *op, interval a, interval b, interval c) {
    interval range = range_of(op, a, b, c);
    if (is_step(op->code)) {
        range.may_break = range.low != range.high;
    } else if (op->code == OP_SELECT && !c.may_break) {
        range.may_break = c.low != 0 ? a.may_break : b.may_break;
    } else {
        range.may_break = a.may_break || b.may_break || c.may_break;
    }
    return range;
}

interval formula_bound(const tape *tape, int formula, const interval *variables, interval *bounds) {
    for (int i = 0; i <= formula; i++) {
        const operation *op = &tape->operations.items[i];
        bounds[i] = op->code == OP_CONSTANT ? between(op->constant, op->constant)
                    : op->code == OP_VARIABLE
                        ? variables[op->index]
                        : operation_bound(op, bounds[op->a], bounds[op->b], bounds[op->c]);
    }
    return bounds[formula];
}
