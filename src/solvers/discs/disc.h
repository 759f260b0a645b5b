// A ball among other balls: its flight, its cell and the next thing that happens to it.
#ifndef SOLVERS_DISCS_DISC_H
#define SOLVERS_DISCS_DISC_H

#include "base/memory.h"
#include "solvers/flight/ball.h"

#include <stdalign.h>

enum { NOBODY = -1 };

// Events at the same instant are handled in this order.
typedef enum disc_event {
    LEAVES_CELL,
    LOOKS_AGAIN,
    ENDS_FLIGHT,
    MEETS_PARTNER,
    STAYS_IN_CONTACT
} disc_event;

typedef struct cell_place {
    int32_t x, y;
} cell_place;

// A circle in which the ball's centre is out of every wall's reach until a time.
typedef struct safe_circle {
    vec2 center;
    double radius, expiry;
} safe_circle;

typedef struct disc {
    // The first cache line, which ends with state.time, is all that a neighbour reads.
    alignas(CACHE_LINE) double radius; // as in `state`
    uint32_t stamp;     // counts flights, so that a meeting with an earlier one is known to be off
    bool is_forced : 1; // more than gravity acts over this flight
    bool is_by_glued_edge : 1; // it may meet a ball beyond one before it changes cells
    bool is_unlisted : 1;      // in no cell, being out of play
    uint8_t layer;
    uint8_t next;      // a `disc_event`
    uint8_t safe_wait; // collisions to go before it looks for a safe circle again
    ball_state state;
    instant due;
    int partner; // from MEETS_PARTNER on
    uint32_t partner_stamp;
    cell_place cell;
    double free_time; // from its last collision to the start of the flight
    double rattle;    // see rattle.h
    safe_circle safe;
} disc;

_Static_assert(sizeof(disc) <= 320, "a disc that takes a sixth cache line slows large gases");

typedef struct motion {
    vec2 position, velocity;
} motion;

static inline motion fly(const ball_state *state, vec2 accel, double ahead) {
    return (motion){parabola_at(state->position, state->velocity, accel, ahead),
                    add_times(state->velocity, ahead, accel)};
}

static inline motion disc_motion(workspace *workspace, const disc *ball, double ahead) {
    if (ball->state.flight.jerk == 0) {
        return fly(&ball->state, ball->state.flight.accel, ahead);
    }
    flight_point state = ball_read(workspace, &ball->state, ahead);
    return (motion){state.position, state.velocity};
}

#endif
