// The right-hand side of the equations of motion, with the ball's contacts frozen:
//     m a = the field's force + sum of F n over the soft walls that it is in + sum of m lambda n
//     over its constraints,
// where each lambda keeps a held gap shut. The walls' power is each force times its wall's speed.
#ifndef SOLVERS_FLIGHT_FORCE_H
#define SOLVERS_FLIGHT_FORCE_H

#include "solvers/flight/contacts.h"
#include "solvers/flight/gap.h"

typedef struct load {
    vec2 accel;
    double power, loss;
    // On a ball that sticks: what friction bears, and how much more it could.
    vec2 borne;
    double reserve;
    double lambda[MOST_CONSTRAINTS];
} load;

// A time `ahead` into its flight.
load load_at(workspace *workspace, const ball_state *ball, double ahead, vec2 position,
             vec2 velocity);

// Returns `vector` plus the amounts of one or two independent normals that change its part along
// each normal by `wanted`. A result that is only rounding becomes zero.
vec2 add_normals(vec2 vector, int count, const touch *touches, const double *wanted,
                 double *amounts);

#endif
