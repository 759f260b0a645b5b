// Chebyshev series on [-1, 1].
#ifndef FORMULA_CHEBYSHEV_H
#define FORMULA_CHEBYSHEV_H

enum { CHEBYSHEV_ORDER = 32, CHEBYSHEV_NODES = CHEBYSHEV_ORDER + 1 };

typedef struct chebyshev_grid {
    double nodes[CHEBYSHEV_NODES]; // Lobatto's, rising from -1 to 1
    // Of the j-th node from the end in coefficient k. The last column is padding.
    double weights[CHEBYSHEV_ORDER / 2][CHEBYSHEV_NODES + 1];
} chebyshev_grid;

void chebyshev_grid_fill(chebyshev_grid *grid);

// The series that takes these values at the nodes.
void chebyshev_interpolate(const chebyshev_grid *grid, const double *values, double *series);

double chebyshev_sum(const double *series, int degree, double x);

// Fills degree + 1 coefficients of the same polynomial in powers of x. A series that has converged
// loses few digits by it. The two arrays may be the same.
void chebyshev_to_powers(const double *series, int degree, double *powers);

// Fills degree + 1 coefficients of the derivative times `factor`; the last is zero.
void chebyshev_differentiate(const double *series, int degree, double factor, double *derivative);

// Bounds the size of the sum, up to a small `overhang` beyond both ends.
double chebyshev_bound(const double *series, int degree, double overhang);

#endif
