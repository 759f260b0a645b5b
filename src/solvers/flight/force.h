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

// That of the field and the soft walls, which is all there is without friction or a constraint.
// The power and the loss are the ball's, and not per unit mass.
static ALWAYS_INLINE field_load smooth_load(workspace *workspace, const ball_state *ball,
                                            double ahead, vec2 position, vec2 velocity) {
    field_load load = field_load_at(&workspace->scene->field, ball->cyclotron, position, velocity,
                                    ball->time.high + ahead);
    load.power *= ball->mass;
    load.loss *= ball->mass;
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        touch touch = touch_at(workspace, ball, active->wall, ahead, position);
        double force = wall_force_at(active->stiffness, active->exponent, -touch.gap);
        load.accel = add_times(load.accel, force / ball->mass, touch.normal);
        load.power += force * touch.speed;
    }
    return load;
}

// A time `ahead` into its flight.
load load_at(workspace *workspace, const ball_state *ball, double ahead, vec2 position,
             vec2 velocity);

// Returns `vector` plus the amounts of one or two independent normals that change its part along
// each normal by `wanted`. A result that is only rounding becomes zero.
vec2 add_normals(vec2 vector, int count, const touch *touches, const double *wanted,
                 double *amounts);

#endif
