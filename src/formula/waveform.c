#include "formula/waveform.h"

#include "base/tolerances.h"
#include "formula/tape.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_HARMONIC = 64, LOOK_AHEAD = 1024 };

double common_period(double a, double b) {
    if (a == 0 || b == 0 || isnan(a + b)) {
        return a + b;
    }
    for (int n = 1; n <= MOST_HARMONIC; n++) {
        double period = n * greater(a, b);
        if (fabs(remainder(period, lesser(a, b))) <= 2 * DBL_EPSILON * period) {
            return period;
        }
    }
    return NAN;
}

// The change in its operand after which an operation repeats; NaN if there is none.
static double cycle_of(const operation *op) {
    graph graph = op->code == OP_ELEMENTARY ? elementaries[op->index].graph : GRAPH_MONOTONE;
    return op->code == OP_FLOOR ? 1 : graph >= GRAPH_SINE ? 2 * M_PI : NAN;
}

static trend trend_of(const operation *all, const operation *op, const trend *trends) {
    trend a = trends[op->a];
    trend b = trends[op->b];
    double period = common_period(common_period(a.period, b.period), trends[op->c].period);
    if (op->code == OP_ADD || op->code == OP_SUBTRACT || op->code == OP_NEGATE) {
        // In mod, the two rates cancel but for rounding.
        double rate = operation_value(op, a.rate, b.rate, 0);
        return (trend){period > 0 && fabs(rate) <= 2 * DBL_EPSILON * fabs(a.rate) ? 0 : rate,
                       period};
    }
    if ((op->code == OP_MULTIPLY || op->code == OP_DIVIDE) && all[op->b].code == OP_CONSTANT) {
        return (trend){operation_value(op, a.rate, all[op->b].constant, 0), period};
    }
    if (op->code == OP_MULTIPLY && all[op->a].code == OP_CONSTANT) {
        return (trend){all[op->a].constant * b.rate, period};
    }
    if (a.rate == 0 && b.rate == 0) {
        return (trend){op->code == OP_VARIABLE, period};
    }
    return (trend){op->code == OP_FLOOR ? a.rate : 0,
                   common_period(period, cycle_of(op) / fabs(a.rate))};
}

bool formula_trend(const tape *tape, int formula, trend *trend) {
    struct trend *trends = calloc(formula + 1, sizeof *trends);
    if (!trends) {
        return false;
    }
    for (int i = 0; i <= formula; i++) {
        trends[i] = trend_of(tape->operations.items, &tape->operations.items[i], trends);
    }
    *trend = trends[formula];
    free(trends);
    return true;
}

bool waveform_prepare(waveform *wave) {
    wave->slopes = calloc(wave->formula + 1, sizeof *wave->slopes);
    for (int i = 0; wave->slopes && i <= wave->formula; i++) {
        const operation *op = &wave->tape->operations.items[i];
        if (is_step(op->code)) {
            wave->slopes[op->a] = wave->slopes[op->b] = ONE;
        }
    }
    return wave->slopes && tape_differentiate(wave->tape, 0, wave->slopes, wave->formula + 1);
}

void waveform_release(waveform *wave) {
    tape_destroy(wave->tape);
    free(wave->slopes);
    free(wave->origin);
}

bool waveform_work_open(waveform_work *work, const waveform *waves, size_t count) {
    int most = 1;
    for (const waveform *wave = waves; count && wave < waves + count; wave++) {
        most = wave->tape && tape_length(wave->tape) > most ? tape_length(wave->tape) : most;
    }
    *work = (waveform_work){calloc(most, sizeof(double)), calloc(most, sizeof(double)),
                            calloc(most, sizeof(double)), calloc(most, sizeof(interval)),
                            calloc(most, sizeof(bool))};
    return work->values && work->radii && work->errors && work->bounds && work->is_live;
}

void waveform_work_close(waveform_work *work) {
    free(work->values);
    free(work->radii);
    free(work->errors);
    free(work->bounds);
    free(work->is_live);
}

double waveforms_time_scale(const waveform *waves, size_t count, double crossing) {
    for (size_t i = 0; i < count; i++) {
        crossing =
            lesser(crossing, waves[i].time_scale > 0 ? LOOK_AHEAD * waves[i].time_scale : INFINITY);
    }
    return crossing;
}

// Past the end of the run it goes by the time so far, so that running on costs little.
double waveform_spacing(const waveform *wave, double t) {
    return lesser(wave->time_scale > 0 ? wave->time_scale / SAMPLES_A_TIME_SCALE : INFINITY,
                  wave->duration > 0 ? greater(wave->duration, t) / SAMPLES_A_RUN : INFINITY);
}

static double change_at(const waveform *wave, const waveform_work *work, double t) {
    double change = fabs(waveform_value(wave, work, t) - wave->start);
    return isfinite(change) ? change : 0;
}

static double change_bound(const waveform *wave, const waveform_work *work, double from,
                           double to) {
    interval range =
        formula_bound(wave->tape, wave->formula, &(interval){from, to, false}, work->bounds);
    return greater(range.high - wave->start, wave->start - range.low);
}

// A formula is followed into whichever half has the larger bound.
double waveform_excursion(const waveform *wave, const waveform_work *work, double from, double to,
                          double least) {
    double most = change_at(wave, work, to);
    if (!wave->tape) {
        bool matters = wave->duration > 0 ? from < wave->duration : wave->time_scale > 0;
        int count = (int)lesser((to - from) / waveform_spacing(wave, from), SAMPLES_A_RUN);
        for (int i = 1; matters && i < count; i++) {
            most = greater(most, change_at(wave, work, from + (to - from) * i / count));
        }
        return most;
    }
    double bound = change_bound(wave, work, from, to);
    for (int i = 0; i < DBL_MANT_DIG && bound > 1.01 * greater(most, least); i++) {
        double middle = 0.5 * (from + to);
        double early = change_bound(wave, work, from, middle);
        double late = change_bound(wave, work, middle, to);
        most = greater(most, change_at(wave, work, middle));
        bound = greater(early, late);
        *(early >= late ? &to : &from) = middle;
    }
    return most;
}
