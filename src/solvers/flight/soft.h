// Which soft walls push on a ball: its flags, run through each region's depth formula.
#ifndef SOLVERS_FLIGHT_SOFT_H
#define SOLVERS_FLIGHT_SOFT_H

#include "solvers/flight/contacts.h"

static inline const wall *wall_of_set(const workspace *workspace, const active_set *active_set,
                                      int i) {
    return &workspace->world->walls[active_set->formula.walls[i]];
}

// Works out the forces from flags that are all new, and the depths in workspace->wall_depths. At
// the start of a run the walls that the ball is in count as no crossing.
void soft_settle(workspace *workspace, ball_state *ball, active_set *active_set, bool is_start);

// Takes the ball to the other side of wall i. This may end the active set.
void soft_cross(workspace *workspace, ball_state *ball, active_set *active_set, int i);

// Makes the other part of a TERM_MIN the smaller.
void soft_switch(workspace *workspace, ball_state *ball, active_set *active_set, int term);

// Changes a term's flag, and returns true, if that leaves the forces as they are.
bool soft_pass(const workspace *workspace, active_set *active_set, int term);

// The force with which wall i would push if the ball were just inside it.
double soft_strength(workspace *workspace, active_set *active_set, int i);

// Whether a disc is stuck at the center of a round room too small for it, where the force has no
// direction and the disc would shiver without end.
bool soft_pins(workspace *workspace, const ball_state *ball);

#endif
