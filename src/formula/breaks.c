// Finds where a formula of t changes branch, however briefly. Each kink or jump is the jump of a
// step, such as a < b, so each step that matters is searched in turn, the innermost first.
#include "formula/tape.h"
#include "formula/waveform.h"

#include <float.h>
#include <string.h>

typedef struct step_search {
    const waveform *wave;
    const waveform_work *work;
    int step;
    double usual; // its value in the middle
} step_search;

// Marks the operations on which the value last worked out depends.
static bool mark_live(const waveform *wave, const waveform_work *work) {
    bool has_steps = false;
    memset(work->is_live, 0, wave->formula * sizeof *work->is_live);
    work->is_live[wave->formula] = true;
    for (int i = wave->formula; i > ZERO; i--) {
        const operation *op = &wave->tape->operations.items[i];
        if (work->is_live[i]) {
            int taken = branch_taken(op, work->values[op->c]);
            work->is_live[taken < 0 ? op->a : taken] = true;
            work->is_live[taken < 0 ? op->b : taken] = true;
            work->is_live[op->c] = true;
            has_steps |= is_step(op->code);
        }
    }
    return has_steps;
}

static bool differs(const step_search *search, double t) {
    double value = formula_evaluate(search->wave->tape, search->step, &t, search->work->values);
    return value != search->usual && !isnan(value) && !isnan(search->usual);
}

// By more than rounding, which makes a step flicker where its two sides just touch.
static bool surely_differs(const step_search *search, double t) {
    if (!differs(search, t)) {
        return false;
    }
    waveform_rounding(search->wave, search->work, t);
    const operation *op = &search->wave->tape->operations.items[search->step];
    const double *values = search->work->values;
    double blur = search->work->radii[op->a] + search->work->radii[op->b];
    return !isfinite(blur) ||
           (operation_value(op, values[op->a] - blur, values[op->b], 0) != search->usual &&
            operation_value(op, values[op->a] + blur, values[op->b], 0) != search->usual);
}

// Whether the step is constant in a span, given that it is the same at both ends.
static bool is_steady(const step_search *search, double from, double to) {
    const tape *tape = search->wave->tape;
    const operation *op = &tape->operations.items[search->step];
    int slope_a = search->wave->slopes[op->a];
    int slope_b = search->wave->slopes[op->b];
    int last = slope_a > slope_b ? slope_a : slope_b;
    interval *bounds = search->work->bounds;
    formula_bound(tape, last > search->step ? last : search->step, &(interval){from, to, false},
                  bounds);
    interval a = bounds[slope_a];
    interval b = bounds[slope_b];
    return !bounds[search->step].may_break ||
           (isfinite(a.high - a.low + b.high - b.low) && (a.low >= b.high || a.high <= b.low));
}

// A time at which the step is not as usual; NaN if there is none.
static double find_change(const step_search *search, double from, double to) {
    if (surely_differs(search, from)) {
        return from;
    }
    if (surely_differs(search, to)) {
        return to;
    }
    span_queue queue;
    span_queue_start(&queue, from, to);
    for (int i = 0; i < queue.count; i++) {
        double early = queue.ends[i][0];
        double late = queue.ends[i][1];
        if (late - early > DBL_EPSILON * to && !is_steady(search, early, late)) {
            if (surely_differs(search, 0.5 * (early + late))) {
                return 0.5 * (early + late);
            }
            span_queue_halve(&queue, early, late);
        }
    }
    return NAN;
}

bool waveform_find_break(const waveform *wave, const waveform_work *work, double from, double to,
                         double *before, double *after) {
    double usual = 0.5 * (from + to);
    waveform_value(wave, work, usual);
    if (!mark_live(wave, work)) {
        return false;
    }
    // A step that is constant by its bounds needs no search.
    formula_bound(wave->tape, wave->formula, &(interval){from, to, false}, work->bounds);
    for (int i = 0; i <= wave->formula; i++) {
        work->is_live[i] &= work->bounds[i].may_break;
    }
    for (int i = 0; i <= wave->formula; i++) {
        if (!work->is_live[i] || !is_step(wave->tape->operations.items[i].code)) {
            continue;
        }
        step_search search = {wave, work, i, formula_evaluate(wave->tape, i, &usual, work->values)};
        double changed = find_change(&search, from, to);
        if (isnan(changed)) {
            continue;
        }
        for (int n = 0; n < 2 * DBL_MANT_DIG && nextafter(usual, changed) != changed; n++) {
            double middle = 0.5 * (usual + changed);
            *(differs(&search, middle) ? &changed : &usual) = middle;
        }
        *before = lesser(usual, changed);
        *after = greater(usual, changed);
        return true;
    }
    return false;
}
