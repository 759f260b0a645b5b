#include "formula/stretch.h"

#include "base/tolerances.h"

#include <string.h>

#define LARGEST_VALUE 1e150 // so that squares stay finite
#define MOST_OVERHANG 1e-4  // the share of its width by which a series may serve beyond its samples
#define MOST_GROWTH 8
#define SMOOTH_DECAY 32 // a zoom cuts fourth differences by 50, or at a kink by 19 at most

enum { GRID = 16, WINDOW = 6 }; // a zoom keeps 6 of its 16 steps

static bool is_usable(double value) {
    return fabs(value) < LARGEST_VALUE;
}

typedef struct samples {
    double times[CHEBYSHEV_NODES], values[CHEBYSHEV_NODES];
    int count;
    int unusable; // the first such; -1 for none
    double size, range;
    double rounding; // of the values, with that of the times
} samples;

// Takes the second steepest slope, since a jump makes only one steep.
static void take_samples(const sampler *sampler, samples *taken) {
    double low = INFINITY;
    double high = -INFINITY;
    double steepest = 0;
    double slope = 0;
    taken->unusable = -1;
    for (int i = 0; i < taken->count; i++) {
        double value = taken->values[i] = value_at(sampler, taken->times[i]);
        if (!is_usable(value)) {
            taken->unusable = i;
            return;
        }
        low = lesser(low, value);
        high = greater(high, value);
        if (i > 0 && taken->times[i] > taken->times[i - 1]) {
            double rise =
                fabs(value - taken->values[i - 1]) / (taken->times[i] - taken->times[i - 1]);
            slope = greater(slope, lesser(rise, steepest));
            steepest = greater(steepest, rise);
        }
    }
    double latest = greater(fabs(taken->times[0]), fabs(taken->times[taken->count - 1]));
    taken->range = high - low;
    taken->size = greater(-low, high);
    taken->rounding = DBL_EPSILON * (greater(taken->size, sampler->unit / 8) + latest * slope);
}

static void sample_evenly(const sampler *sampler, double first, double last, samples *taken) {
    taken->count = GRID + 1;
    for (int i = 0; i < GRID; i++) {
        taken->times[i] = first + (last - first) * i / GRID;
    }
    taken->times[GRID] = last;
    take_samples(sampler, taken);
}

// The largest fourth difference of even samples, and the middle one of the five that give it.
static double roughness(const samples *taken, int *middle) {
    double largest = -1;
    for (int i = 2; i + 2 < taken->count; i++) {
        const double *v = &taken->values[i];
        double difference =
            fabs((v[-2] - v[0]) + (v[2] - v[0]) - 4 * ((v[-1] - v[0]) + (v[1] - v[0])));
        if (difference > largest) {
            largest = difference;
            *middle = i;
        }
    }
    return largest;
}

// The rounding inside a formula, as in (1000 + sin(t)) - 1000: what is left of a very small window
// after eight differences. A kink is in only one half of it.
static double noise_within(const sampler *sampler, double start, double width) {
    enum { COUNT = 12, DIFFERENCES = 8 };
    double noise = INFINITY;
    for (int half = 0; half < 2; half++) {
        double values[COUNT];
        for (int i = 0; i < COUNT; i++) {
            values[i] = value_at(sampler, start + width * (half * COUNT + i) / (2 * COUNT));
        }
        for (int count = COUNT - 1; count >= COUNT - DIFFERENCES; count--) {
            for (int i = 0; i < count; i++) {
                values[i] = 0.5 * (values[i + 1] - values[i]);
            }
        }
        double largest = 0;
        for (int i = 0; i < COUNT - DIFFERENCES; i++) {
            largest = is_usable(values[i]) ? greater(largest, fabs(values[i])) : largest;
        }
        noise = lesser(noise, 3 * largest);
    }
    return noise;
}

// The ends are tried too, since a formula may lose digits toward a kink.
static bool is_noise(const sampler *sampler, stretch whole, double size) {
    static const double places[] = {0.31, 0, 1, 0.73};
    double width = whole.last - whole.first;
    double window = lesser(3.21e-7 * sampler->time_scale, width / 32);
    for (int i = 0; i < 4; i++) {
        if (size <= noise_within(sampler, whole.first + places[i] * (width - window), window)) {
            return true;
        }
    }
    return false;
}

// A narrow part samples all of itself, short of its end, which may be beyond a jump.
static stretch part_of(double from, double to, double first, double last) {
    double most = MOST_OVERHANG * (last - first);
    return (stretch){from, to, first - from > most ? from : first,
                     to - last > most ? greater(nextafter(to, -INFINITY), from) : last};
}

static stretch_fit split_at(stretch whole, double before, double at, double after) {
    return (stretch_fit){.degree = -1,
                         .parts = {part_of(whole.from, at, whole.first, before),
                                   part_of(at, whole.to, after, whole.last)}};
}

static stretch_fit halve(stretch whole) {
    double middle = 0.5 * (whole.first + whole.last);
    return split_at(whole, middle, middle, middle);
}

// Narrows a fault down to two neighbouring doubles.
static stretch_fit split_at_fault(const sampler *sampler, stretch whole, double good, double bad,
                                  fault fault) {
    double before = value_at(sampler, good);
    double after = value_at(sampler, bad);
    for (int i = 0; i < 2 * DBL_MANT_DIG; i++) {
        double middle = 0.5 * (good + bad);
        double value = value_at(sampler, middle);
        if (is_usable(value) &&
            (fault == FAULT_NOT_FINITE || fabs(value - before) < fabs(value - after))) {
            good = middle;
            before = value;
        } else {
            bad = middle;
            after = value;
        }
    }
    stretch_fit split = split_at(whole, good, bad, bad);
    split.fault = fault;
    split.held = is_usable(before) ? before : value_at(sampler, 0);
    return split;
}

static stretch_fit split_at_unusable(const sampler *sampler, stretch whole, const samples *taken) {
    int bad = taken->unusable;
    return split_at_fault(sampler, whole, bad ? taken->times[bad - 1] : whole.first,
                          taken->times[bad], FAULT_NOT_FINITE);
}

// Unlike sqrt(t) at 0, a jump or a pole is as large in a tiny window as in a much wider one.
static bool holds_jump(const sampler *sampler, stretch whole, const samples *narrow) {
    double before = narrow->times[0];
    double after = narrow->times[narrow->count - 1];
    double margin = 1000 * (after - before);
    if (after - before > WIDEST_JUMP * resolution_at(sampler, after) ||
        narrow->range <= LEAST_JUMP * greater(sampler->unit, narrow->size)) {
        return false;
    }
    samples wide;
    sample_evenly(sampler, greater(before - margin, lesser(whole.first, 0)), after + margin, &wide);
    if (wide.unusable >= 0) {
        sample_evenly(sampler, greater(before - margin, whole.first),
                      lesser(after + margin, whole.last), &wide);
    }
    return wide.unusable < 0 && narrow->range > 0.5 * wide.range;
}

// Where the lines that lead into the window from both sides meet.
static double corner_within(const sampler *sampler, stretch whole, double before, double after) {
    double reach = lesser(2 * (after - before), lesser(before - whole.first, whole.last - after));
    double left = value_at(sampler, before);
    double right = value_at(sampler, after);
    double slope_in = (left - value_at(sampler, before - reach)) / reach;
    double slope_out = (value_at(sampler, after + reach) - right) / reach;
    double corner = before + (right - left - slope_out * (after - before)) / (slope_in - slope_out);
    return corner >= before && corner <= after ? corner : 0.5 * (before + after);
}

// Keeps well clear of a kink near which the formula loses digits.
static stretch_fit split_at_kink(const sampler *sampler, stretch whole, const samples *narrow) {
    double before = narrow->times[0];
    double after = narrow->times[GRID];
    double clearance = 0.2 * MOST_OVERHANG * (whole.last - whole.first);
    double beside = whole.last - after > 2 * clearance ? after + clearance : before - clearance;
    double rounding = DBL_EPSILON * (sampler->unit + narrow->size) + narrow->rounding;
    if (beside > whole.first && noise_within(sampler, beside, 0.01 * clearance) > 16 * rounding) {
        before = greater(before - clearance, whole.first);
        after = lesser(after + clearance, whole.last);
    }
    double most = 0.5 * MOST_OVERHANG * (whole.last - whole.first);
    double gap = after - before;
    if (before - whole.first <= gap) {
        return after - whole.from < most ? split_at(whole, whole.from, whole.from, after)
                                         : halve(whole);
    }
    if (whole.last - after <= gap) {
        return whole.to - before < most ? split_at(whole, before, whole.to, whole.to)
                                        : halve(whole);
    }
    return gap < most ? split_at(whole, before, corner_within(sampler, whole, before, after), after)
                      : halve(whole);
}

// Zooms in on the roughest place until it proves smooth, or is lost in rounding.
static stretch_fit split(const sampler *sampler, stretch whole) {
    double before = whole.first;
    double after = whole.last;
    for (double earlier = 0;;) {
        samples taken;
        sample_evenly(sampler, before, after, &taken);
        if (taken.unusable >= 0) {
            return split_at_unusable(sampler, whole, &taken);
        }
        int middle = 0;
        double rough = roughness(&taken, &middle);
        if (rough * SMOOTH_DECAY < earlier) {
            // A formula that moves in small steps looks smooth between two of them.
            bool is_step = after - before < LEAST_JUMP * sampler->time_scale &&
                           earlier < LEAST_JUMP * sampler->unit && rough <= 16 * taken.rounding;
            return is_step ? split_at_kink(sampler, whole, &taken) : halve(whole);
        }
        if (rough <= 16 * taken.rounding ||
            after - before <= 2 * GRID * resolution_at(sampler, after)) {
            // Only beside a pole are the slopes so steep that the rounding of times shows.
            fault kind = 1e4 * taken.rounding > taken.range ? FAULT_UNBOUNDED : FAULT_JUMP;
            // The approach to a pole takes ever shorter pieces, and the last of them finds it.
            double least_width = GRID * WIDEST_JUMP * resolution_at(sampler, after);
            if (kind == FAULT_UNBOUNDED && whole.last - after < least_width &&
                whole.last - whole.first > least_width) {
                return halve(whole);
            }
            return holds_jump(sampler, whole, &taken)
                       ? split_at_fault(sampler, whole, before, after, kind)
                       : split_at_kink(sampler, whole, &taken);
        }
        int first = (int)greater(lesser(middle - 0.5 * WINDOW, GRID - WINDOW), 0);
        before = taken.times[first];
        after = taken.times[first + WINDOW];
        earlier = rough;
    }
}

// The parts keep clear of the break, since other steps may change within rounding of it.
static stretch_fit split_at_break(const sampler *sampler, stretch whole, double before,
                                  double after) {
    double clearance = BREAK_CLEARANCE * resolution_at(sampler, after);
    samples sides = {.count = 2, .times = {before - clearance, after + clearance}};
    take_samples(sampler, &sides);
    if (sides.unusable < 0 && holds_jump(sampler, whole, &sides)) {
        return split_at_fault(sampler, whole, sides.times[0], sides.times[1], FAULT_JUMP);
    }
    return split_at(whole, sides.times[0], after, sides.times[1]);
}

bool repeats_without_jump(const sampler *sampler) {
    double period = sampler->wave->period;
    double clearance = NARROWEST * resolution_at(sampler, period);
    samples sides = {.count = 3, .times = {0, period - clearance, period + clearance}};
    take_samples(sampler, &sides);
    return sides.unusable < 0 && sides.range <= MOST_NOISE * sampler->unit;
}

// Drops the coefficients that are lost in rounding.
static stretch_fit chopped(const double *series, double tolerance) {
    stretch_fit fit = {.degree = MOST_DEGREE};
    while (fit.degree > 0 && fabs(series[fit.degree]) <= tolerance) {
        fit.degree--;
    }
    memcpy(fit.series, series, (fit.degree + 1) * sizeof *series);
    return fit;
}

// Whether late values are so large that their rounding would swamp that of the early ones.
static bool outgrows(const sampler *sampler, const samples *taken) {
    double slope = (taken->values[1] - taken->values[0]) / (taken->times[1] - taken->times[0]);
    double early = sampler->unit + fabs(taken->values[0]) + fabs(taken->times[0] * slope);
    return taken->size > MOST_GROWTH * early;
}

stretch_fit fit_stretch(const sampler *sampler, stretch whole, bool must_end) {
    double half = 0.5 * (whole.last - whole.first);
    bool is_last = must_end || 2 * half <= NARROWEST * resolution_at(sampler, whole.last);
    double margin = 2 * BREAK_CLEARANCE * resolution_at(sampler, whole.last);
    double before = 0;
    double after = 0;
    if (!is_last && sampler->wave->tape &&
        waveform_find_break(sampler->wave, sampler->work, whole.first + margin, whole.last - margin,
                            &before, &after)) {
        return split_at_break(sampler, whole, before, after);
    }
    samples taken = {.count = CHEBYSHEV_NODES};
    for (int i = 0; i < CHEBYSHEV_ORDER; i++) {
        taken.times[i] = whole.first + half * (1 + sampler->grid->nodes[i]);
    }
    taken.times[CHEBYSHEV_ORDER] = whole.last;
    take_samples(sampler, &taken);
    if (taken.unusable >= 0) {
        return split_at_unusable(sampler, whole, &taken);
    }
    if (is_last) {
        double first = taken.values[0];
        double last = taken.values[CHEBYSHEV_ORDER];
        return (stretch_fit){.degree = half > 0,
                             .series = {0.5 * (first + last), 0.5 * (last - first)}};
    }
    double series[CHEBYSHEV_NODES];
    chebyshev_interpolate(sampler->grid, taken.values, series);
    double tail = 0;
    for (int k = MOST_DEGREE + 1; k <= CHEBYSHEV_ORDER; k++) {
        tail = greater(tail, fabs(series[k]));
    }
    // Several time scales are not worth a closer look.
    if (tail > 0.5 * taken.rounding && half > 0.75 * sampler->time_scale) {
        return halve(whole);
    }
    if (tail > 0.5 * taken.rounding && !(tail <= MOST_NOISE * greater(sampler->unit, taken.size) &&
                                         is_noise(sampler, whole, tail))) {
        return split(sampler, whole);
    }
    // A coefficient of a formula's own noise spoils the derivatives, so cut well above it.
    double cut = tail > 8 * taken.rounding ? 8 * tail : greater(2 * tail, 0.125 * taken.rounding);
    stretch_fit fit = chopped(series, cut);
    // A caller's function may have rounding of its own, of which nothing is known.
    double noise = sampler->wave->tape ? 0 : MOST_NOISE * greater(sampler->unit, taken.size);
    double tolerance = noise + 64 * (cut + taken.rounding);
    return outgrows(sampler, &taken) || may_hide_motion(sampler, whole, &fit, tolerance)
               ? halve(whole)
               : fit;
}
