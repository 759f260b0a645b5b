// What a ball is in touch with. Flags, never the sign of a rounded depth, say which side it is on.
#ifndef SOLVERS_FLIGHT_CONTACTS_H
#define SOLVERS_FLIGHT_CONTACTS_H

#include "physics/wall_potential.h"
#include "solvers/flight/workspace.h"

// A soft region whose every wall the ball follows. The other regions wait to be hit like mirrors.
typedef struct active_set {
    const region *region;
    formula formula; // the region's, or its own if the region deforms or is large
    // A large region's holds within this distance of the anchor on each axis, on the region's body.
    vec2 anchor;
    double reach;       // 0 for everywhere
    int deep_walls;     // how many have a weight
    int likeliest;      // the wall to look at first
    int *weights;       // by wall: how many times its depth counts in the potential
    bool *is_inside;    // by wall
    bool *is_deep;      // by term: its value is positive
    bool *takes_second; // by term: which part of a TERM_MIN is the smaller
    int *parents;       // by term; the last has none
    int *leaves;        // by wall, its first term, and by term the next; -1 ends the list
    void *lines;        // see still_formula.h; NULL unless the region is such
    double radius;      // of the ball
    double look_ahead;  // the time within which its next crossing is sought first
    size_t size;        // of the block that starts at `weights`, and holds all these arrays
} active_set;

// A soft wall that pushes on the ball.
typedef struct active_wall {
    const wall *wall;
    double stiffness, exponent;
    double force;                    // the most within the flight
    double shallowest, deepest;      // the depths that a flight in a spring keeps to
    vec2 accel, center, center_rate; // these and the rest are turning_prepare's
    double spin, shrink_power;
    double rocked; // the value of the angle's formula, which `spin` leaves out
    int rocking;   // its number, or 0
} active_wall;

// A wall that the ball rests or slides on.
typedef struct constraint {
    const wall *wall;
    const wall *whole; // the world's wall, of which that may be one side: see bends.h
    double strength;   // the most force that it can give; INFINITY for a mirror
} constraint;

typedef struct bend bend;

enum { MOST_CONSTRAINTS = 2 }; // more could only repeat them, in a plane

struct contacts {
    active_set *active_sets;
    active_wall *active_walls;
    constraint constraints[MOST_CONSTRAINTS];
    struct {
        bool is_known;
        double ahead;
        flight_point state;
    } last;     // that the stepper found in the present slide
    bend *bend; // NULL until it needs one
    // The soft wall that the ball has just crossed. Its depth is zero by definition: a rounded one
    // would put k times the rounding into the energy.
    const wall *just_crossed;
    int active_set_count, active_set_capacity;
    int active_wall_count, active_wall_capacity;
    int constraint_count;
};

static inline int active_wall_count(const ball_state *ball) {
    return ball->contacts ? ball->contacts->active_wall_count : 0;
}

static inline int constraint_count(const ball_state *ball) {
    return ball->contacts ? ball->contacts->constraint_count : 0;
}

static inline bool is_constrained_by(const ball_state *ball, const wall *wall) {
    for (int i = 0; i < constraint_count(ball); i++) {
        if (ball->contacts->constraints[i].whole == wall) {
            return true;
        }
    }
    return false;
}

// The ball's active set with a region, or NULL.
static inline active_set *active_set_with(const ball_state *ball, const region *region) {
    for (int i = 0; ball->contacts && i < ball->contacts->active_set_count; i++) {
        if (ball->contacts->active_sets[i].region == region) {
            return &ball->contacts->active_sets[i];
        }
    }
    return NULL;
}

// Whether the world is one soft shape, and the ball has an active set with it.
static inline bool follows_every_wall(const workspace *workspace, const ball_state *ball) {
    return ball->contacts && ball->contacts->active_set_count == 1 &&
           ball->contacts->active_sets[0].region->wall_count == workspace->world->wall_count;
}

// A disc's rim enters a soft polygon beyond the ends of its walls, where no search for hits looks.
static inline bool always_follows(const ball_state *ball, const wall *soft) {
    return ball->radius > 0 && wall_is_straight(soft);
}

// Among discs, search_surfaces finds where a centre reaches a glued edge.
static inline bool is_met_by_centre(const carom_scene *scene, const wall *wall) {
    return scene->has_discs && surface_of(scene, wall)->law == SURFACE_PERIODIC;
}

// Whether a search for walls to hit should pass this one over.
static inline bool is_followed(const workspace *workspace, const ball_state *ball,
                               const wall *wall) {
    if (wall_is_corner(wall) && ball->radius == 0) {
        return true; // a corner, which only discs meet
    }
    if (wall->region >= 0) {
        return always_follows(ball, wall) ||
               active_set_with(ball, &workspace->world->regions[wall->region]);
    }
    return is_constrained_by(ball, wall) ||
           (wall->surface &&
            (passes_wall(ball->surfaces, wall) || is_met_by_centre(workspace->scene, wall)));
}

// These two fail only if memory runs out. An active set starts with every flag clear,
// and copies a formula that is not the region's own.
bool contacts_ensure(ball_state *ball);
active_set *contacts_add_set(ball_state *ball, const region *region, formula formula,
                             bool has_lines);
void contacts_drop_set(contacts *contacts, active_set *active_set);
void contacts_clear(contacts *contacts);

// Sets the stiffness with which a wall acts; 0 takes it off the list.
void contacts_set_active_wall(contacts *contacts, const wall *wall, double stiffness,
                              double exponent);
void contacts_drop_constraint(contacts *contacts, int constraint);

#endif
