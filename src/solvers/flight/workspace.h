// The inside of a workspace, and the kinds of flight. Private to the files behind ball.h.
#ifndef SOLVERS_FLIGHT_WORKSPACE_H
#define SOLVERS_FLIGHT_WORKSPACE_H

#include "geometry/crossing.h"
#include "geometry/curve_ray.h"
#include "geometry/gap.h"
#include "physics/ledger.h"
#include "physics/reflection.h"
#include "solvers/fast_paths.h"
#include "solvers/flight/ball.h"
#include "solvers/flight/lines.h"
#include "solvers/flight/local_formula.h"
#include "solvers/turning_force.h"

typedef struct stepper stepper;
typedef struct taylor taylor;
typedef struct variation_stepper variation_stepper;

typedef enum flight_kind {
    FLIGHT_PARABOLA, // free, or sliding on still flat walls: no stepper is needed
    FLIGHT_STEADY,   // in flat soft walls that do not turn, so the force is constant
    FLIGHT_TURNING,  // see turning.h
    FLIGHT_CIRCLE,   // free, in a magnetic field alone
    FLIGHT_CONSTANT, // a parabola all the same, under forces that could vary
    FLIGHT_SERIES,   // see series_flight.h
    FLIGHT_CURVED,   // any other
    FLIGHT_BRIEF,    // one of GSL's, so short that one fixed step is exact to rounding
} flight_kind;

typedef enum flight_ending {
    END_WAYPOINT, // nothing happens
    END_HITS,     // wall `target`
    END_HITS_END, // the same, at one of its ends
    END_NEARS,    // the line or circle of wall `target`, perhaps beyond its ends
    END_RESTS,    // on wall `target`, with no force
    END_CROSSES,  // wall `detail` of active set `target`
    END_SWITCHES, // term `detail` of active set `target` to its other part
    END_LAPSES,   // a depth formula or the forces may have changed, for all neighbours at once
    END_KINK,     // it has passed one of the potential
    END_SINGULAR, // it cannot go on in the potential
} flight_ending;

typedef enum friction_grip {
    GRIP_SLIDES, // against the velocity, whichever way that turns
    GRIP_BRAKES, // against a heading that is known for the whole flight, up to a stop
    // In the next three the ball is too slow for its turning to matter.
    GRIP_SLOWS,  // against the heading that it starts with
    GRIP_CREEPS, // the same, and the ball is kept on that line, along which the other forces pull
    GRIP_STICKS,
    GRIP_NONE, // for finding the other forces
} friction_grip;

typedef struct listed_ellipse {
    ellipse oval;
    int first_quarter;
} listed_ellipse;

// The flights finished since a ball last started, and when that count last doubled.
typedef struct flight_count {
    int64_t count;
    double last_doubling, doubling_before;
} flight_count;

struct workspace {
    const carom_scene *scene;
    const world *world;
    kinematics *kinematics;
    variation_stepper *variation_stepper;
    stepper *stepper;
    taylor *taylor;
    carom_observer observer;
    workspace_tally tally;
    label_tally *labels; // may be NULL
    flight_count flights;
    bool steps; // its solver is one of GSL's
    bool measures_path;
    bool stepper_failed;
    bool forces_vary;    // some flights may be those of varying.h
    unsigned fast_paths; // those that it takes
    bool has_mirrors;    // or any wall that waits to be hit like one
    bool has_backs;      // some of `lines` do not act as endless
    bool deforms;        // some soft region may change its formula
    vec2 middle;         // of the walls at t = 0
    // The potential's curvature stays below this for all time within the box, which may be empty.
    box gentle_box;
    double gentle_curvature;
    // The still mirrors that no index holds.
    line_pair *lines;
    int *arcs;
    listed_ellipse *ellipses;
    curve_chord *chords; // of the other curves
    int pair_count, arc_count, ellipse_count, chord_count;
    // Twice round a still, indexed, convex room with nothing in it; otherwise NULL.
    vec2 *corners;
    // Room for the largest region, by wall or by term.
    gap *wall_depths, *term_depths;
    double *depth_values; // by wall, and then by term
    int *wall_weights, *term_list;
    term *terms;
    pruner *pruner;
    // By wall of the world, while a formula is replaced: 0, or 1 + is_inside + 2 weight.
    int *handover;
    // The walls that are met by a ball's centre, and are not among those.
    int glued[MOST_GLUED_EDGES];
    int glued_count;
};

static inline bool wall_is_steady(const wall *wall) {
    return wall->body == STILL_BODY && wall_is_straight(wall);
}

static inline bool takes(const workspace *workspace, fast_path path) {
    return (workspace->fast_paths & path) != 0;
}

// What rounding may have put into a gap at x. Walls that move can carry a ball far from the start.
static inline double length_tolerance_at(const workspace *workspace, vec2 x) {
    return length_tolerance_far_out(workspace->world->length_tolerance, x.x, x.y);
}

// How far behind a mirror a ball still counts as touching it. A disc is never there by right.
static inline double touching_zone(double length_tolerance, double radius) {
    return greater(length_tolerance, 0.25 * radius);
}

static inline double rate_noise(const workspace *workspace, double speeds) {
    return rate_noise_among(speeds, workspace->scene->speed);
}

static inline double accel_noise(vec2 accel) {
    return 2 * RATE_NOISE * taxicab(accel);
}

static inline bool has_run_away(const workspace *workspace, vec2 velocity) {
    return taxicab(velocity) > RUNAWAY_SPEED * workspace->scene->speed;
}

// Whether a flight gets the ball nowhere. Closing mirrors speed a ball up without end, so one that
// is far faster than the scene began also stalls when it merely rattles in a tight space.
static inline bool is_stall(const workspace *workspace, vec2 velocity, double radius,
                            double duration) {
    const carom_scene *scene = workspace->scene;
    double speed = taxicab(velocity);
    double tight =
        has_run_away(workspace, velocity)
            ? greater(RUNAWAY_STALL_LENGTH * scene->length, RUNAWAY_STALL_RADIUS * radius)
            : STALL_LENGTH * workspace->world->length_tolerance;
    return (speed + scene->speed) * duration <= tight;
}

static inline void note_kinetic(workspace *workspace, double mass, vec2 velocity) {
    workspace->tally.peak_kinetic =
        greater(kinetic_energy(mass, velocity), workspace->tally.peak_kinetic);
}

#endif
