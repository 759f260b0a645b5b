// A cycle of the return map, and Newton's method for it. Every node is an unknown (multiple
// shooting), so an error grows only through one leg, however unstable the whole orbit is.
#ifndef STUDY_ORBITS_CYCLE_H
#define STUDY_ORBITS_CYCLE_H

#include "study/orbits/return_map.h"
#include "study/orbits/thresholds.h"

#include <carom/orbits.h>

enum { MOST_NODES = CAROM_MOST_ORBIT_BOUNCES };

typedef struct cycle {
    int count;
    phase nodes[MOST_NODES];
    // Once it is closed:
    double times[MOST_NODES]; // from each node to the next
    double period, trace;
    int bounces;
    int longest_flight; // the node in the longest flight
} cycle;

// The offsets of the nodes that lead to another closed cycle, to first order, if the trace is 2.
typedef struct family_direction {
    bool is_any; // all offsets do
    phase offsets[MOST_NODES];
} family_direction;

// Moves the nodes until the cycle closes, and says whether it did. `direction` may be NULL.
bool cycle_close(return_map *map, cycle *loop, family_direction *direction);

// Cuts a closed cycle that goes several times round a shorter one down to that, and says whether
// it did. It then has to be closed again.
bool cycle_shorten(cycle *loop);

// Goes round a closed cycle, leg by leg, and tells the map's observer.
void cycle_replay(return_map *map, const cycle *loop);

// The largest distance between two nodes, from the start that makes it least.
double cycle_distance(const cycle *loop, const phase *others);

static inline bool same_period(const cycle *a, const cycle *b) {
    return fabs(a->period - b->period) <= SAME_PERIOD * a->period;
}

static inline carom_stability stability_of(double trace) {
    return fabs(fabs(trace) - 2) <= MARGINAL_TRACE ? CAROM_MARGINAL
           : fabs(trace) < 2                       ? CAROM_STABLE
                                                   : CAROM_UNSTABLE;
}

#endif
