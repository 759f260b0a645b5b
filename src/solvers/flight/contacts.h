// What a ball is in touch with. Flags, never the sign of a rounded depth, say which side it is on.
#ifndef SOLVERS_FLIGHT_CONTACTS_H
#define SOLVERS_FLIGHT_CONTACTS_H

#include "solvers/flight/workspace.h"

// A soft region whose every wall the ball follows. The other regions wait to be hit like mirrors.
typedef struct engagement {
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
} engagement;

// A soft wall that pushes on the ball.
typedef struct push {
    const wall *wall;
    double force;
    vec2 accel, center, center_rate; // these and the rest are turning_prepare's
    double spin, shrink_power;
} push;

// A wall that the ball rests or slides on.
typedef struct hold {
    const wall *wall;
    double strength; // the most force that it can give; INFINITY for a mirror
} hold;

enum { MOST_HOLDS = 2 }; // more could only repeat them, in a plane

struct contacts {
    engagement *engaged;
    push *pushes;
    hold holds[MOST_HOLDS];
    // The soft wall that the ball has just crossed. Its depth is zero by definition: a rounded one
    // would put k times the rounding into the energy.
    const wall *just_crossed;
    int engaged_count, engaged_capacity;
    int push_count, push_capacity;
    int hold_count;
};

static inline int push_count(const mover *mover) {
    return mover->contacts ? mover->contacts->push_count : 0;
}

static inline int hold_count(const mover *mover) {
    return mover->contacts ? mover->contacts->hold_count : 0;
}

static inline bool is_held_by(const mover *mover, const wall *wall) {
    for (int i = 0; i < hold_count(mover); i++) {
        if (mover->contacts->holds[i].wall == wall) {
            return true;
        }
    }
    return false;
}

// The ball's engagement with a region, or NULL.
static inline engagement *engagement_with(const mover *mover, const region *region) {
    for (int i = 0; mover->contacts && i < mover->contacts->engaged_count; i++) {
        if (mover->contacts->engaged[i].region == region) {
            return &mover->contacts->engaged[i];
        }
    }
    return NULL;
}

// A disc's rim enters a soft polygon beyond the ends of its walls, where no search for hits looks.
static inline bool always_follows(const mover *mover, const wall *soft) {
    return mover->radius > 0 && soft->kind != WALL_ARC;
}

// Whether a search for walls to hit should pass this one over.
static inline bool is_followed(const pilot *pilot, const mover *mover, const wall *wall) {
    if (wall->kind == WALL_ARC && wall->radius == 0 && mover->radius == 0) {
        return true; // a corner, which only discs meet
    }
    if (wall->region >= 0) {
        return always_follows(mover, wall) ||
               engagement_with(mover, &pilot->world->regions[wall->region]);
    }
    return is_held_by(mover, wall);
}

// These two fail only if memory runs out. An engagement starts with every flag clear,
// and copies a formula that is not the region's own.
bool contacts_ensure(mover *mover);
engagement *contacts_engage(mover *mover, const region *region, formula formula);
void contacts_disengage(contacts *contacts, engagement *engagement);
void contacts_clear(contacts *contacts);

// Sets the force with which a wall pushes; 0 takes it off the list.
void contacts_set_push(contacts *contacts, const wall *wall, double force);
void contacts_drop_hold(contacts *contacts, int hold);

#endif
