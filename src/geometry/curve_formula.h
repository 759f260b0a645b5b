// A curve that is given by formulas of u and t. Its pieces are polynomials that match it at t = 0.
// If it changes with t, they ask the formulas instead.
#ifndef GEOMETRY_CURVE_FORMULA_H
#define GEOMETRY_CURVE_FORMULA_H

#include "formula/stretch.h"
#include "geometry/curve_cut.h"

enum { CURVE_U, CURVE_T }; // the order of the variables

// From one time to another the curve moves smoothly, within these limits.
typedef struct curve_window {
    double from, to;
    curve_limits limits; // of derivatives by u
    fault fault;         // what goes wrong at `from`
} curve_window;

typedef struct curve_formula {
    tape *tape;
    int parts[4][4][2]; // x and y, differentiated i times by u and j times by t
    double from, to;    // the range of u
    // The rest is filled in by add_formula_curve.
    unsigned char *uses; // by operation, a bit for each variable
    bool deforms, is_closed, has_kinks;
    int cells;            // equal parts of the range, in each of which it bends little at any time
    double period, speed; // the first is not finite if there is none; the second is a typical one
    curve_window lasting; // for all time, if it has such limits; else empty
    struct curve_formula *next; // in its store
} curve_formula;

static inline double u_at_share(const curve_formula *formula, double share) {
    return (1 - share) * formula->from + share * formula->to;
}

// du / ds
static inline double u_for_s(const curve_piece *piece) {
    return piece->half * (piece->formula->to - piece->formula->from);
}

// With an empty tape, owned by the store. NULL if memory ran out.
curve_formula *curve_formula_create(curve_store *store);
void curve_formula_destroy(curve_formula *formula);

// Appends the vertices of a formula that has its range and parts[0][0], with the last one unless it
// closes. A message gives the cause, and the caller adds the place. Needs the C locale.
bool add_formula_curve(vertex_list *list, curve_store *store, curve_formula *formula,
                       carom_error *error);

// Adds the derivatives, and what else one that changes with t needs.
bool curve_formula_prepare(curve_formula *formula, double size, carom_error *error);

vec2 formula_place(const curve_piece *piece, double s, double time);
curve_point formula_point(const curve_piece *piece, double s, double time);
curve_motion formula_motion(const curve_piece *piece, double s, double time);

// The window that holds a time. `bounds` has room for the tape, and `time_scale` is the world's.
curve_window curve_window_at(const curve_formula *formula, double time, double time_scale,
                             interval *bounds);

#endif
