// When walls have crushed a ball: it gets nowhere, or closing mirrors speed it up without end.
#ifndef SOLVERS_FLIGHT_CRUSH_H
#define SOLVERS_FLIGHT_CRUSH_H

#include "solvers/flight/workspace.h"

// Counts a flight that has just been finished. False, with CAROM_CUT_SHORT, if the ball is crushed.
// The answer depends on the motion alone, and not on how long the run is meant to be.
bool crush_check(workspace *workspace, const ball_state *ball, carom_error *error);

// Whether every wall keeps over `share` of its present velocity for a time `ahead`.
bool walls_keep_on(const world *world, kinematics *kinematics, instant now, double ahead,
                   double share);

#endif
