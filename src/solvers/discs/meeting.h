// When balls on their present flights first touch.
#ifndef SOLVERS_DISCS_MEETING_H
#define SOLVERS_DISCS_MEETING_H

#include "physics/laws.h"
#include "solvers/discs/sieve.h"

typedef struct meeting_rules {
    const disc *discs;
    workspace *workspace;
    vec2 gravity;
    double speed; // the scene's
    sieve *sieve;
    size_t forced_count; // how many balls are forced
} meeting_rules;

// A search for a ball's next meeting, in two halves. The first waits for no guess of a branch, so
// the processor gets on with other work meanwhile.
typedef struct outlook {
    sighting ball;
    int *candidates; // has room for MOST_LANES more
    size_t count;
    uint64_t likely; // what the sieve kept of the first candidates
} outlook;

static inline void sift(const meeting_rules *rules, const disc *self, outlook *outlook) {
    size_t count = outlook->count;
    for (int i = 0; i < MOST_LANES; i++) {
        outlook->candidates[count + i] = self->state.number;
    }
    outlook->likely = rules->sieve(rules->discs, &outlook->ball, outlook->candidates,
                                   count < SIEVE_SIZE ? count : SIEVE_SIZE);
}

// Sets the ball's `partner` and `due` if it meets any of the sifted candidates within the horizon
// and before its flight ends. A meeting's time depends only on the two flights: not on who asks,
// nor when.
bool find_partner(const meeting_rules *rules, disc *self, const outlook *outlook);

// A gap narrower than this is rounding, and the balls touch.
static inline double gap_noise(vec2 a, vec2 b, double reach) {
    return DBL_EPSILON * (taxicab(a) + taxicab(b) + 2 * reach);
}

// An approach slower than this is rounding.
static inline double approach_noise(const meeting_rules *rules, vec2 a, vec2 b) {
    return RATE_NOISE * (taxicab(a) + taxicab(b) + rules->speed);
}

#endif
