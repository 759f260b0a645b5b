// When balls on their present flights first touch.
#ifndef SOLVERS_DISCS_MEETING_H
#define SOLVERS_DISCS_MEETING_H

#include "base/tolerances.h"
#include "geometry/crossing.h"
#include "solvers/discs/pair_filter.h"

typedef struct meeting_rules {
    const disc *discs;
    workspace *workspace;
    vec2 gravity;
    double speed; // the scene's
    pair_filter *filter;
    size_t forced_count; // how many balls are forced
    bool has_exits;      // some balls may be out of play
} meeting_rules;

// A search for a ball's next meeting, in two halves. The first waits for no guess of a branch, so
// the processor gets on with other work meanwhile.
typedef struct pair_search {
    ball_snapshot ball;
    int *candidates; // has room for MOST_LANES more
    size_t count;
    uint64_t likely; // what the filter kept of the first candidates
    vec2 shift;      // from each candidate to the image of it that is meant
} pair_search;

static inline void filter_candidates(const meeting_rules *rules, const disc *self,
                                     pair_search *search) {
    size_t count = search->count;
    for (int i = 0; i < MOST_LANES; i++) {
        search->candidates[count + i] = self->state.number;
    }
    search->likely = rules->filter(rules->discs, &search->ball, search->candidates,
                                   count < FILTER_SIZE ? count : FILTER_SIZE);
}

// Sets the ball's `partner`, `next` and `due` if it meets any of the filtered candidates within the
// horizon and before its flight ends. A meeting's time depends only on the two flights: not on who
// asks, nor when.
bool find_partner(const meeting_rules *rules, disc *self, const pair_search *search);

// A gap narrower than this is rounding, and the balls touch.
static inline double gap_noise(vec2 a, vec2 b, double reach) {
    return DBL_EPSILON * (taxicab(a) + taxicab(b) + 2 * reach);
}

// An approach slower than this is rounding.
static inline double approach_noise(const meeting_rules *rules, vec2 a, vec2 b) {
    return RATE_NOISE * (taxicab(a) + taxicab(b) + rules->speed);
}

#endif
