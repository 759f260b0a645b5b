// What happens when two balls touch.
#ifndef SOLVERS_DISCS_COLLISION_H
#define SOLVERS_DISCS_COLLISION_H

#include "solvers/discs/meeting.h"

typedef struct collision_law {
    double restitution;
    bool is_lossy; // the balls or the walls are inelastic
    double press;  // gravity, or about the largest acceleration of a wall if that is more
    double cutoff; // the free path, in radii of the smaller disc, below which a ball rattles
    double widest_cutoff;
    double blow_rattle; // up to this rattle, a fair part of a blow is still inelastic
    double lost;        // by all the balls so far
    bool is_cramped;    // a pile does not settle, so discs give where the highest hop is not enough
} collision_law;

#define FINE_CUTOFF 1e-4

collision_law collision_law_for(const carom_scene *scene);

// Takes note of a flight that ends without a collision.
void note_free_flight(disc *ball);

// Lets a rattling disc give all it can. False if it has already, or does not rattle.
bool make_room_for(disc *ball);

// Changes the velocities and ledgers of two touching balls, whose flights have been cut. Returns
// the longer of their free paths: the approach times the time since the last collision, in radii.
double collide(const meeting_rules *rules, collision_law *law, disc *a, disc *b);

enum { MOST_TIED = 64 };

typedef struct ball_pair {
    int first, second;
} ball_pair;

// Pairs that collide at once, and the balls in them.
typedef struct tie {
    ball_pair pairs[MOST_TIED];
    int balls[MOST_TIED];
    int count, ball_count;
} tie;

// Whether a ball's next collision is sure to have the scene's restitution.
bool is_unguarded(const collision_law *law, const disc *ball);

// As `collide`, for balls that are unguarded.
double collide_together(collision_law *law, disc *discs, const tie *tie);

#endif
