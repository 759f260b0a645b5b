// A potential U(x, y, t) per unit mass, given as a formula:
//     a = -grad U,   power = m dU/dt,   da = -(the second derivatives of U) dx
#ifndef PHYSICS_POTENTIAL_H
#define PHYSICS_POTENTIAL_H

#include "base/box.h"
#include "formula/formula.h"

typedef struct potential potential;

enum { MOST_POTENTIAL_OPERATIONS = 8192 }; // with its derivatives

// Takes over a tape that holds a formula of the variables x, y and t. NULL, with CAROM_BAD_INPUT or
// for want of memory, on failure.
potential *potential_create(tape *tape, int formula, carom_error *error);
void potential_destroy(potential *potential);

// Whether it leaves out t.
bool potential_is_steady(const potential *potential);

// Whether a series alone could miss a feature: the formula compares or rounds, and so may have a
// kink or a jump, or builds a high power from low ones, as (x^8)^5 does.
bool potential_needs_bounds(const potential *potential);

double potential_value(const potential *potential, vec2 position, double time);

typedef struct potential_pull {
    vec2 accel;
    double power; // per unit mass
} potential_pull;

potential_pull potential_pull_at(const potential *potential, vec2 position, double time);
vec2 potential_accel_change(const potential *potential, vec2 position, double time, vec2 offset);

// Within a box and a stretch of time. A bound is NaN or infinite where there is none.
typedef struct potential_bounds {
    double spread;    // of U
    double curvature; // |da/dx|
    double drive;     // |da/dt| at a fixed place
    bool may_break;   // a kink or a jump may lie within, which those two do not show
} potential_bounds;

potential_bounds potential_bound(const potential *potential, box region, double from, double to);

// The median of |a| in a region, over the first few `period`s.
double potential_strength(const potential *potential, box region, double period);

// Whether it is steady and exerts no torque about a point, as far as samples in a region show.
bool potential_is_central(const potential *potential, vec2 center, box region);

#endif
