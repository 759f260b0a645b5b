// The depth of a point in a soft outline, as a boolean formula of its walls' half-planes
// (Peterson; Dobkin, Guibas, Hershberger and Snoeyink 1988). It is continuous, zero exactly in the
// free region, and the wall's own depth just behind each wall.
#ifndef GEOMETRY_DEPTH_FORMULA_H
#define GEOMETRY_DEPTH_FORMULA_H

#include "base/vec2.h"

typedef enum term_kind {
    TERM_WALL, // max(0, depth in wall `first`, counted within the outline)
    TERM_SUM,  // of terms `first` and `second`: they join at a corner of the free region
    TERM_MIN,  // the smaller of the two: they join at a corner that juts into it
} term_kind;

typedef struct term {
    term_kind kind;
    int first, second;
} term;

// Wall i runs from points[i] to the next, free on its left. Fills at most 2 count - 1 terms,
// each after those it uses and the whole formula last, and returns their number, or 0 if memory
// ran out. Walls on one line are all named by the first of them. Every convex room of one count
// gets the same terms.
int depth_formula_build(const vec2 *points, int count, term *terms);

// The same for an outline that is at `later` a moment afterwards. That decides which way a
// straight corner bends, and walls share a name only if they stay on one line.
int depth_formula_build_moving(const vec2 *points, const vec2 *later, int count, term *terms);

// Settles which part of each TERM_MIN is the smaller. `depths` is by wall, and 0 outside one; the
// other two are filled by term.
void depth_formula_choose(const term *terms, int term_count, const double *depths, double *values,
                          bool *takes_second);

#endif
