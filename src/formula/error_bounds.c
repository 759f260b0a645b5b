// How far a formula of t can be from its samples. Between its kinks and jumps it is analytic. If it
// changes by at most M on a complex disc of REACH half-widths about the middle of a span, which
// holds the Bernstein ellipse rho = REACH + sqrt(REACH^2 - 1), its interpolant of degree n is off
// by at most 4 M rho^-n / (rho - 1) (Trefethen, Approximation Theory and Approximation Practice).
#include "formula/chebyshev.h"
#include "formula/tape.h"
#include "formula/waveform.h"

#include <float.h>

#define REACH 2.5
#define DECAY 1.8e-22 // the factor of M
_Static_assert(CHEBYSHEV_ORDER == 32, "DECAY is for this degree");

// Bounds the change in operation i when its operands move by up to ra and rb in the complex plane.
static double change_of(const operation *op, const double *values, int i, double ra, double rb) {
    if (is_step(op->code) || (ra == 0 && rb == 0)) {
        return 0;
    }
    double a = fabs(values[op->a]);
    double b = fabs(values[op->b]);
    double f = fabs(values[i]);
    switch (op->code) {
    case OP_MULTIPLY:
        return a * rb + b * ra + ra * rb;
    case OP_DIVIDE:
        return rb < b ? (ra + f * rb) / (b - rb) : INFINITY;
    case OP_SQUARE:
        return (2 * a + ra) * ra;
    case OP_POWER:
        if (rb == 0 && values[op->b] == rint(b)) {
            return ra * b * pow(a + ra, b - 1);
        }
        return f * expm1(rb * fabs(log(a)) - (b + rb) * log1p(-ra / a));
    case OP_HYPOT:
        return ra + rb < f ? (ra + rb) * f / (f - ra - rb) : INFINITY;
    case OP_ATAN2:
        return -log1p(-(ra + rb) / hypot(a, b));
    case OP_ELEMENTARY:
        return ra * elementaries[op->index].steepest(values[op->a], ra);
    case OP_MIN:
    case OP_MAX:
    case OP_SELECT:
        return branch_taken(op, values[op->c]) == op->a ? ra : rb;
    default:
        return ra + rb;
    }
}

double waveform_rounding(const waveform *wave, const waveform_work *work, double t) {
    double *radii = work->radii;
    waveform_value(wave, work, t);
    for (int i = 0; i <= wave->formula; i++) {
        const operation *op = &wave->tape->operations.items[i];
        radii[i] = op->code == OP_CONSTANT || is_step(op->code)
                       ? 0
                       : change_of(op, work->values, i, radii[op->a], radii[op->b]) +
                             DBL_EPSILON * fabs(work->values[i]);
    }
    return radii[wave->formula];
}

static double width_of(interval range) {
    return range.high - range.low;
}

// What the operands' errors add to that of operation i, anywhere in the span.
static double inherited_error(const operation *op, const waveform_work *work, int i) {
    double ea = work->errors[op->a];
    double eb = work->errors[op->b];
    if (ea == 0 && eb == 0) {
        return 0;
    }
    double ra = fmin(work->radii[op->a], width_of(work->bounds[op->a]));
    double rb = fmin(work->radii[op->b], width_of(work->bounds[op->b]));
    return change_of(op, work->values, i, ra + ea, rb + eb) -
           change_of(op, work->values, i, ra, rb);
}

// Each operation is an analytic part, within its radius on the disc, plus a real error. One that
// is better described as a constant with an error, such as a pulse far away, is taken as that.
double waveform_interpolation_error(const waveform *wave, const waveform_work *work, double from,
                                    double to) {
    double *radii = work->radii;
    interval *bounds = work->bounds;
    waveform_value(wave, work, 0.5 * (from + to));
    for (int i = 0; i <= wave->formula; i++) {
        const operation *op = &wave->tape->operations.items[i];
        double radius = 0;
        double error = 0;
        if (op->code == OP_VARIABLE) {
            bounds[i] = (interval){from, to, false};
            radius = REACH * 0.5 * (to - from);
        } else if (op->code == OP_CONSTANT || is_step(op->code)) {
            bounds[i] = (interval){work->values[i], work->values[i], false};
        } else {
            bounds[i] = operation_bound(op, bounds[op->a], bounds[op->b], bounds[op->c]);
            radius = change_of(op, work->values, i, radii[op->a], radii[op->b]);
            error = inherited_error(op, work, i);
        }
        double total = DECAY * radius + error;
        bool is_flat = isnan(total) || total > width_of(bounds[i]);
        radii[i] = is_flat ? 0 : radius;
        work->errors[i] = is_flat ? width_of(bounds[i]) : error;
    }
    // Interpolation magnifies an error by at most 1 + its Lebesgue constant.
    return DECAY * radii[wave->formula] + 4.2 * work->errors[wave->formula];
}
