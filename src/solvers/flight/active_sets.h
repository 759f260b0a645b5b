// Taking up a soft region's depth formula, and replacing it when it no longer holds. The functions
// that return a bool, other than formulas_last, fail only if memory runs out.
#ifndef SOLVERS_FLIGHT_ACTIVE_SETS_H
#define SOLVERS_FLIGHT_ACTIVE_SETS_H

#include "solvers/flight/contacts.h"

// Follows the regions that are always followed, and any that the ball starts in.
bool active_sets_start(workspace *workspace, ball_state *ball);

// Starts to follow a region that the ball has just reached.
bool active_sets_enter(workspace *workspace, ball_state *ball, const region *region);

// Whether every deforming region still has its formula a time `ahead` into the flight.
bool formulas_last(workspace *workspace, const ball_state *ball, double ahead);

// Replaces the formulas that moving vertices have changed or whose reach the ball is leaving.
bool active_sets_renew(workspace *workspace, ball_state *ball);

#endif
