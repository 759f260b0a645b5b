// The variational equations on a flight's own Taylor series.
#ifndef SOLVERS_FLIGHT_VARIATION_SERIES_H
#define SOLVERS_FLIGHT_VARIATION_SERIES_H

#include "formula/series.h"
#include "physics/tangent.h"
#include "solvers/flight/ball.h"

// Takes tangent vectors a time `ahead` into the flight, or returns false with them as they were.
// `rows` have been opened for the potential's second derivatives, if there is one.
bool variation_by_series(workspace *workspace, const ball_state *ball, series *rows, double ahead,
                         tangent *vectors, int count);

#endif
