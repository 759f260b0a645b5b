// What wall.h asks of a piece of a curve.
#ifndef GEOMETRY_CURVE_WALL_H
#define GEOMETRY_CURVE_WALL_H

#include "geometry/curve.h"

// It takes a point c of the piece to shift + rotate(turn, c). The caller sets `from` and `to`.
wall wall_along(const curve_piece *piece, double side, vec2 shift, vec2 turn, double time);

wall_foot curve_nearest(const wall *wall, vec2 p);
double curve_chords(const wall *wall, double stray);
double curve_length(const wall *wall);
box curve_bounds(const wall *wall);

// The length at t = 0 from its start to the foot of p.
double curve_length_to(const wall *wall, vec2 p);

bool curve_cap_holds(const wall *wall, vec2 p, bool is_left);

// A quick test that may fail to see it.
bool curve_is_beyond(const wall *wall, vec2 p, double reach);

#endif
