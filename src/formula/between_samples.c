// Checks a fit between its samples. The stretch is halved until the Chebyshev nodes of each part
// suffice, and the fit is compared with the waveform at those. Only a formula that cancels itself,
// as in sqrt(abs(t) - t), has no bounds on any part, and is left to the samples taken on the way.
#include "formula/stretch.h"

typedef struct trial_fit {
    const sampler *sampler;
    stretch whole;
    const stretch_fit *fit;
    double tolerance;
} trial_fit;

static bool is_off(const trial_fit *fitted, double t) {
    const sampler *sampler = fitted->sampler;
    double x = 2 * (t - fitted->whole.first) / (fitted->whole.last - fitted->whole.first) - 1;
    double miss =
        fabs(value_at(sampler, t) - chebyshev_sum(fitted->fit->series, fitted->fit->degree, x));
    if (miss <= fitted->tolerance) {
        return false;
    }
    // Alone, as in sin(t) / t, a value that is undefined is no motion.
    if (isnan(miss)) {
        return isnan(value_at(sampler, t + BREAK_CLEARANCE * resolution_at(sampler, t)));
    }
    return !sampler->wave->tape ||
           miss > fitted->tolerance + waveform_rounding(sampler->wave, sampler->work, t);
}

// Whether the values at the Chebyshev nodes of a span show all that happens in it.
static bool nodes_suffice(const trial_fit *fitted, double from, double to) {
    const sampler *sampler = fitted->sampler;
    return sampler->wave->tape ? waveform_interpolation_error(sampler->wave, sampler->work, from,
                                                              to) <= fitted->tolerance
                               : (to - from) * (M_PI / 2 / CHEBYSHEV_ORDER) <=
                                     waveform_spacing(sampler->wave, from);
}

bool may_hide_motion(const sampler *sampler, stretch whole, const stretch_fit *fit,
                     double tolerance) {
    const trial_fit *fitted = &(trial_fit){sampler, whole, fit, tolerance};
    bool has_bounds = !sampler->wave->tape;
    span_queue queue;
    span_queue_start(&queue, whole.first, whole.last);
    for (int i = 0; i < queue.count; i++) {
        double from = queue.ends[i][0];
        double to = queue.ends[i][1];
        if (nodes_suffice(fitted, from, to)) {
            has_bounds = true;
            for (int k = 0; i > 0 && k < CHEBYSHEV_NODES; k++) {
                if (is_off(fitted, from + 0.5 * (to - from) * (1 + sampler->grid->nodes[k]))) {
                    return true;
                }
            }
        } else if (is_off(fitted, 0.5 * (from + to))) {
            return true;
        } else if (to - from > NARROWEST * resolution_at(sampler, to)) {
            span_queue_halve(&queue, from, to);
        }
    }
    return queue.overflows && has_bounds;
}
