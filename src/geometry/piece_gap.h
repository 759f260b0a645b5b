// Gaps to a curve that keeps its form, for a ball that is not at rest on it. Unlike those of
// curve_gap.h they need no foot, and their jerk holds up to the view's horizon.
#ifndef GEOMETRY_PIECE_GAP_H
#define GEOMETRY_PIECE_GAP_H

#include "geometry/gap.h"

// For a point and the whole ellipse that a quarter belongs to.
gap ellipse_gap(const body_view *view, const wall *quarter);

// The ball is clear of the piece for as long as this gap stays open.
typedef struct piece_gap {
    gap gap;
    bool is_behind;  // the gap is then that to the back
    bool is_mid_way; // the ball is well away from both ends
} piece_gap;

// False if the ball is beyond the piece's ends, or the piece bends too sharply.
bool find_piece_gap(const body_view *view, const wall *wall, double zone, piece_gap *found);

// A hollow piece lies behind its chord, and any other before it.
static inline bool curve_bulges(const wall *wall) {
    return wall->side * cross(wall->piece->tangents[1], wall->piece->tangents[0]) > 0;
}

#endif
