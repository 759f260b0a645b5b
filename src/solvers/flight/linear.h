// The closed form of a flight whose equations are linear, with constant coefficients:
//     x'' = L x' - K x + forces of constant size that turn at constant rates
// L is the magnetic field and the drag, K the springs, and the last are gravity, flat soft walls
// and friction that keeps its heading. The solution is a sum of complex exponentials, which is
// summed as its series: that neither cancels nor needs a case of its own for each resonance.
#ifndef SOLVERS_FLIGHT_LINEAR_H
#define SOLVERS_FLIGHT_LINEAR_H

#include "solvers/flight/workspace.h"

flight_point linear_fly(workspace *workspace, const ball_state *ball, double ahead);

#endif
