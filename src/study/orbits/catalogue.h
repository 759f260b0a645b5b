// The different orbits that a search has found. A family is followed to both its ends when it is
// first met, so that any other member is known for one.
#ifndef STUDY_ORBITS_CATALOGUE_H
#define STUDY_ORBITS_CATALOGUE_H

#include "base/list.h"
#include "study/orbits/cycle.h"

typedef struct listed_orbit {
    cycle loop;
    bool is_family;
    bool is_singular;        // the end of a family with other bounces
    bool has_all_neighbours; // every orbit near it has its period, as in a harmonic well
    LIST_OF(phase) members;  // the nodes of each, end to end, and at least its own
} listed_orbit;

typedef LIST_OF(listed_orbit) listed_orbits;

// Start with it zeroed.
typedef struct catalogue {
    listed_orbits by_count[MOST_NODES + 1];
} catalogue;

// Adds a closed, prime cycle if it is new, and then says so. It fails only if memory runs out.
bool catalogue_add(catalogue *known, return_map *map, const cycle *loop, bool *is_new);

// Where a family ends, at a joint or in a soft corner, its last member can pass for a lone orbit.
bool is_end_of_family(const catalogue *known, const listed_orbit *orbit);

void catalogue_release(catalogue *known);

#endif
