// What tells the families of regular orbits apart.
#ifndef STUDY_EXPLORE_FREQUENCIES_H
#define STUDY_EXPLORE_FREQUENCIES_H

#include "study/swings.h"

#include <carom/explore.h>

// Runs the scene again, for some tens of times `period` but not past `latest`, and fills in the
// state's circulation and ratio of frequencies. `period` need only be right within a factor of 3.
bool measure_frequencies(const swing_finder *centroid, double period, double latest,
                         carom_bound_state *state, carom_error *error);

static inline bool is_loop(const carom_bound_state *state) {
    return fabs(state->circulation) > 0.9;
}

#endif
