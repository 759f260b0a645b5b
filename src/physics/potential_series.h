// A potential's pull along a path, as a Taylor series.
#ifndef PHYSICS_POTENTIAL_SERIES_H
#define PHYSICS_POTENTIAL_SERIES_H

#include "formula/series.h"
#include "physics/field.h"

typedef struct potential_series {
    tape_series formulas;
    int slopes[3]; // the rows of dU/dx, dU/dy and dU/dt
} potential_series;

// It holds up to the first kink, which potential_bound finds.
const potential_series *potential_series_of(const potential *potential);

// Term k of its load, from term k of the place and the time. `rows` were opened with
// tape_series_open, and have been through the earlier terms.
static ALWAYS_INLINE field_load potential_term(const potential_series *potential, series *rows,
                                               int k, real_vec position, real time) {
    const int *variables = potential->formulas.variables;
    const int *slopes = potential->slopes;
    rows[variables[0]][k] = position.x;
    rows[variables[1]][k] = position.y;
    rows[variables[2]][k] = time;
    tape_series_term(&potential->formulas, rows, k);
    return (field_load){{-rows[slopes[0]][k], -rows[slopes[1]][k]}, rows[slopes[2]][k], real_of(0)};
}

#endif
