// Which soft walls push on a ball: its flags, run through each region's depth formula.
#ifndef SOLVERS_FLIGHT_SOFT_H
#define SOLVERS_FLIGHT_SOFT_H

#include "solvers/flight/contacts.h"

static inline const wall *engaged_wall(const pilot *pilot, const engagement *engagement, int i) {
    return &pilot->world->walls[engagement->formula.walls[i]];
}

// Works out the pushes from flags that are all new, and the depths in pilot->wall_depths. At the
// start of a run the walls that the ball is in count as no crossing.
void soft_settle(pilot *pilot, mover *mover, engagement *engagement, bool is_start);

// Takes the ball to the other side of wall i. This may end the engagement.
void soft_cross(pilot *pilot, mover *mover, engagement *engagement, int i);

// Makes the other part of a TERM_MIN the smaller.
void soft_switch(pilot *pilot, mover *mover, engagement *engagement, int term);

// The force with which wall i would push if the ball were just inside it.
double soft_strength(pilot *pilot, engagement *engagement, int i);

// Whether a disc is stuck at the center of a round room too small for it, where the force has no
// direction and the disc would shiver without end.
bool soft_pins(pilot *pilot, const mover *mover);

#endif
