#include "study/ensemble/escapes.h"

#include "base/vec2.h"

enum { OCTAVE_BINS = SURVIVAL_STEPS / 2, FEWEST_ESCAPES = 100 };

// As a share of the duration.
static double bin_end(int bin) {
    return ldexp(1 + (double)(bin % OCTAVE_BINS + 1) / OCTAVE_BINS,
                 bin / OCTAVE_BINS - ESCAPE_OCTAVES);
}

void escapes_add(escape_times *escapes, double time, double duration) {
    double share = time > 0 ? time / duration : 0;
    int exponent = 0;
    double place = 2 * frexp(greater(share, bin_end(0)), &exponent) - 1;
    double bin = (exponent - 1 + ESCAPE_OCTAVES + place) * OCTAVE_BINS;
    int index = (int)lesser(ceil(bin), ESCAPE_BINS) - 1;
    escapes->counts[index]++;
    escapes->sums[index] += share;
}

// The maximum likelihood estimate for an exponential tail that the run's end cuts off.
double escape_rate(const escape_times *escapes, double members, double duration) {
    double left = members;
    int bin = 0;
    while (bin < ESCAPE_BINS && 10 * left > members) {
        left -= escapes->counts[bin++];
    }
    double from = bin > 0 ? bin_end(bin - 1) : 0;
    double escaped = 0;
    double at_risk = 0;
    for (; bin < ESCAPE_BINS; bin++) {
        escaped += escapes->counts[bin];
        at_risk += escapes->sums[bin] - from * escapes->counts[bin];
    }
    at_risk += (left - escaped) * (1 - from);
    return escaped >= FEWEST_ESCAPES ? escaped / (at_risk * duration) : NAN;
}

// Equal steps over the duration, or over any halving of it, end where bins do.
size_t survival_curve(const escape_times *escapes, double members, double duration,
                      carom_survival_point *points) {
    double left = members;
    int last = 0;
    while (last < ESCAPE_BINS - 1 && (left -= escapes->counts[last]) > 0) {
        last++;
    }
    double step = bin_end(last - last % OCTAVE_BINS + OCTAVE_BINS - 1) / SURVIVAL_STEPS;
    left = members;
    size_t count = 0;
    for (int bin = 0; count <= SURVIVAL_STEPS && left > 0; count++) {
        double end = step * (double)count;
        for (; bin < ESCAPE_BINS && bin_end(bin) <= end; bin++) {
            left -= escapes->counts[bin];
        }
        double share = left / members;
        points[count] =
            (carom_survival_point){end * duration, share, sqrt(share * (1 - share) / members)};
    }
    return count;
}
