// Flights that are planned on their Taylor series. The series gives the ball at any time without
// flying there, so all the safe steps to a wall are taken within one flight.
#ifndef SOLVERS_FLIGHT_SERIES_FLIGHT_H
#define SOLVERS_FLIGHT_SERIES_FLIGHT_H

#include "solvers/flight/search.h"
#include "solvers/flight/taylor.h"

// What flight_describe does, for a ball that taylor_takes and whose accel is set. `curvature`
// bounds that of the potential. False, with the flight as it was, if it has no series after all.
bool series_describe(workspace *workspace, ball_state *ball, double curvature);

const flight_series *series_of(workspace *workspace, const ball_state *ball);

series_point series_point_at(workspace *workspace, const ball_state *ball, double ahead);

// Sets the search's view from the series, if that has the body of this number. Its bounds are then
// the closest.
void series_view(search *search, int number);

// Whether a gap that is open, or opening, is sure to stay open for a time. Its lower bound is
// concave, so the ends decide.
static inline bool stays_open(gap g, double time) {
    double bend = lesser(g.accel - g.jerk * time * (1.0 / 3), 0);
    return lesser(greater(g.size, g.rate), g.size + time * (g.rate + 0.5 * bend * time)) > 0;
}

// What gap_step does, for the `first` gap to a wall in the search's view, or its depth if
// `is_inside`.
safe_step series_step_to(search *search, const wall *wall, const gap *first, bool is_inside,
                         double resolution);

#endif
