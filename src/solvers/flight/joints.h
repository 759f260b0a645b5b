// Where two shapes meet flush, the end of one lies in the face of the other. To a point that is a
// tie, which rounding must not decide. A disc's rim never comes near such an end.
#ifndef SOLVERS_FLIGHT_JOINTS_H
#define SOLVERS_FLIGHT_JOINTS_H

#include "solvers/flight/gap.h"

// Lifts a point off a wall with this normal, by just enough to clear whatever is flush with it.
static inline vec2 lifted_over_joint(const workspace *workspace, vec2 position, vec2 normal) {
    return add_times(position, JOINT_STEP * length_tolerance_at(workspace, position), normal);
}

// For a point that meets a mirror at one of its ends: the wall that it really hits. That is another
// if this one is hidden from the point's side, or NULL if the point has been lifted clear.
const wall *wall_met_at_joint(workspace *workspace, ball_state *ball, const wall *wall);

// Whether a point that has just met one face of a thin tip seems to touch this other face, which
// lies behind the first. It is then moved on to where rounding can tell the two apart.
bool leaves_tip(workspace *workspace, ball_state *ball, const wall *wall);

// For a ball that has just slid off the end of a wall with this normal: the wall that goes on flush
// from there, or NULL.
const wall *wall_slid_onto(workspace *workspace, const ball_state *ball, vec2 normal);

#endif
