#include "formula/chebyshev.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ORDER = CHEBYSHEV_ORDER, HALF = ORDER / 2 };

void chebyshev_grid_fill(chebyshev_grid *grid) {
    *grid = (chebyshev_grid){0};
    for (int j = 0; j <= ORDER; j++) {
        grid->nodes[j] = sin(M_PI * (j - HALF) / ORDER);
    }
    for (int j = 0; j < HALF; j++) {
        for (int k = 0; k <= ORDER; k++) {
            double cosine = grid->nodes[abs(j * k % (2 * ORDER) - ORDER)];
            grid->weights[j][k] = cosine * (j ? 2 : 1) * (k % ORDER ? 1 : 0.5) / ORDER;
        }
    }
}

// A cosine transform, of the even and the odd part apart. The middle value is taken out first, so
// that rounding is in proportion to the change and a constant comes out exactly.
void chebyshev_interpolate(const chebyshev_grid *grid, const double *values, double *series) {
    double sums[CHEBYSHEV_NODES + 1] = {0};
    for (int j = 0; j < HALF; j++) {
        double right = values[ORDER - j] - values[HALF];
        double left = values[j] - values[HALF];
        for (int k = 0; k <= ORDER; k += 2) {
            sums[k] += (right + left) * grid->weights[j][k];
            sums[k + 1] += (right - left) * grid->weights[j][k + 1];
        }
    }
    sums[0] += values[HALF];
    memcpy(series, sums, CHEBYSHEV_NODES * sizeof *series);
}

// Clenshaw's recurrence.
double chebyshev_sum(const double *series, int degree, double x) {
    double next = 0;
    double after = 0;
    for (int k = degree; k > 0; k--) {
        double sum = (series[k] - after) + 2 * x * next;
        after = next;
        next = sum;
    }
    return series[0] + (x * next - after);
}

// The same on whole polynomials.
void chebyshev_to_powers(const double *series, int degree, double *powers) {
    double sums[2][CHEBYSHEV_NODES] = {{0}};
    for (int k = degree; k >= 0; k--) {
        double *sum = sums[k % 2];
        const double *next = sums[1 - k % 2];
        sum[0] = series[k] - sum[0];
        for (int i = 1; i <= degree - k; i++) {
            sum[i] = (k > 0 ? 2 : 1) * next[i - 1] - sum[i];
        }
    }
    memcpy(powers, sums[0], (degree + 1) * sizeof *powers);
}

void chebyshev_differentiate(const double *series, int degree, double factor, double *derivative) {
    derivative[degree] = 0;
    for (int k = degree; k > 0; k--) {
        derivative[k - 1] = (k < degree ? derivative[k + 1] : 0) + 2 * k * factor * series[k];
    }
    derivative[0] *= 0.5;
}

// T_k has slope k^2 at the ends.
double chebyshev_bound(const double *series, int degree, double overhang) {
    double bound = 0;
    for (int k = 0; k <= degree; k++) {
        bound += fabs(series[k]) * (1 + 2 * k * k * overhang);
    }
    return bound;
}
