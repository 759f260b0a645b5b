// In a still polygon whose force is the same at every depth, each term of the depth formula is a
// linear function of the place. So each flag changes on a line: a wall's on the wall, and that of a
// TERM_MIN where its parts are equal. An active set keeps those lines, and renews them with the
// flags.
#ifndef SOLVERS_FLIGHT_STILL_FORMULA_H
#define SOLVERS_FLIGHT_STILL_FORMULA_H

#include "solvers/flight/contacts.h"
#include "solvers/flight/search.h"

static inline bool keeps_lines(const workspace *workspace, const region *region) {
    return takes(workspace, FAST_STILL_LINES) && !region->is_plain_sum &&
           region_exponent(workspace->world, region) == 1;
}

size_t lines_size(size_t term_count); // in bytes

// For a term i whose flags, and whose parts' lines, are up to date.
void renew_lines(const workspace *workspace, active_set *active_set, int i);

// For a ball on a parabola.
void search_still_formula(search *search, active_set *active_set, int index);

#endif
