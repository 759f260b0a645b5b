// A potential's pull along a path, as a Taylor series.
#ifndef PHYSICS_POTENTIAL_SERIES_H
#define PHYSICS_POTENTIAL_SERIES_H

#include "formula/series.h"
#include "physics/field.h"

typedef struct potential_series {
    tape_series formulas;
    int slopes[3]; // the rows of dU/dx, dU/dy and dU/dt
    tape_series second;
    int curvatures[3]; // its rows of the derivatives by xx, xy and yy
} potential_series;

// It holds up to the first kink, which potential_bound finds.
const potential_series *potential_series_of(const potential *potential);

static ALWAYS_INLINE void potential_rows(const tape_series *formulas, series *rows, int k,
                                         real_vec position, real time) {
    rows[formulas->variables[0]][k] = position.x;
    rows[formulas->variables[1]][k] = position.y;
    rows[formulas->variables[2]][k] = time;
    tape_series_term(formulas, rows, k);
}

// Term k of its load, from term k of the place and the time. `rows` were opened with
// tape_series_open, and have been through the earlier terms.
static ALWAYS_INLINE field_load potential_term(const potential_series *potential, series *rows,
                                               int k, real_vec position, real time) {
    const int *slopes = potential->slopes;
    potential_rows(&potential->formulas, rows, k, position, time);
    return (field_load){{-rows[slopes[0]][k], -rows[slopes[1]][k]}, rows[slopes[2]][k], real_of(0)};
}

// Term k of potential_accel_change, from rows of `second` and the terms of the offset.
static inline real_vec potential_change_term(const potential_series *potential, series *rows,
                                             const real_vec *offset, int k) {
    const real *xx = rows[potential->curvatures[0]];
    const real *xy = rows[potential->curvatures[1]];
    const real *yy = rows[potential->curvatures[2]];
    real_vec sum = {real_of(0), real_of(0)};
    for (int j = 0; j <= k; j++) {
        sum.x -= real_dot((real_vec){xx[k - j], xy[k - j]}, offset[j]);
        sum.y -= real_dot((real_vec){xy[k - j], yy[k - j]}, offset[j]);
    }
    return sum;
}

#endif
