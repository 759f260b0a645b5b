// Newton's law of impact, for a wall and for another ball alike. Two things that meet at a normal
// rate r < 0 part at -e r, and a (reduced) mass m loses (1 - e^2) m r^2 / 2.
#ifndef PHYSICS_RESTITUTION_H
#define PHYSICS_RESTITUTION_H

#include "base/real.h"

// The change in the rate.
static inline real rebound(real rate, double restitution) {
    return -(1 + restitution) * rate;
}

static inline real rebound_loss(real mass, real rate, double restitution) {
    return 0.5 * (1 - restitution * restitution) * mass * rate * rate;
}

#endif
