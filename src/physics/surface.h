// What a hard wall is made of. Each law has a file of its own, and solvers/flight/surfaces.c
// applies them for every solver.
#ifndef PHYSICS_SURFACE_H
#define PHYSICS_SURFACE_H

#include "base/vec2.h"
#include "formula/formula.h"

typedef enum surface_law {
    SURFACE_MIRROR,   // reflection.h
    SURFACE_ABSORB,   // the ball ends there
    SURFACE_DIFFUSE,  // scattering.h
    SURFACE_PERIODIC, // periodic.h
    SURFACE_THERMAL,  // scattering.h
    SURFACE_GLASS,    // refraction.h
} surface_law;

enum { NO_LABEL = -1, MOST_GATE_OPERATIONS = 1000 };

typedef struct surface {
    surface_law law;
    int label; // its place among the scene's surface labels
    double restitution;
    double temperature; // kT
    double index;       // of the glass behind it; 0 if its shape is not glass
    bool has_fresnel;
    vec2 shift; // from a periodic edge to the one that it is glued to
    // Where this formula is not 0, a ball goes through and the law does not act. NULL for none.
    const tape *gate;
    int gate_formula;
} surface;

// Whether a ball that is pressed against it is held there, unless a gate lets it through.
static inline bool surface_holds(const surface *surface) {
    return surface->law == SURFACE_MIRROR || surface->law == SURFACE_DIFFUSE ||
           surface->law == SURFACE_THERMAL;
}

static inline bool surface_is_random(const surface *surface) {
    return surface->law == SURFACE_DIFFUSE || surface->law == SURFACE_THERMAL ||
           (surface->law == SURFACE_GLASS && surface->has_fresnel);
}

static inline bool surface_only_reflects(const surface *surface) {
    return surface->law == SURFACE_MIRROR && !surface->gate;
}

static inline bool gate_is_open(const surface *surface, double time, vec2 position, vec2 velocity) {
    double variables[] = {time, position.x, position.y, velocity.x, velocity.y, norm(velocity)};
    double values[MOST_GATE_OPERATIONS];
    return surface->gate &&
           fabs(formula_evaluate(surface->gate, surface->gate_formula, variables, values)) > 0;
}

// False only if the gate is shut for all values in these ranges.
static inline bool gate_may_open(const surface *surface, interval time, interval x, interval y,
                                 interval vx, interval vy) {
    vec2 slowest = {greater(greater(vx.low, -vx.high), 0), greater(greater(vy.low, -vy.high), 0)};
    vec2 fastest = {greater(-vx.low, vx.high), greater(-vy.low, vy.high)};
    interval variables[] = {time, x, y, vx, vy, {norm(slowest), norm(fastest), false}};
    interval bounds[MOST_GATE_OPERATIONS];
    interval value = formula_bound(surface->gate, surface->gate_formula, variables, bounds);
    return value.low != 0 || value.high != 0;
}

#endif
