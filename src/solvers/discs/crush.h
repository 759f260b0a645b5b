// The rule that reports a crush. Walls that close on discs make them collide ever faster, and the
// time at which the last gap closes would never be reached. In such a *squeeze* the walls put in
// several times the discs' energy again and again, and each time the free paths are shorter.
#ifndef SOLVERS_DISCS_CRUSH_H
#define SOLVERS_DISCS_CRUSH_H

#include "geometry/kinematics.h"

// Over all the balls, at one time.
typedef struct disc_sums {
    instant time;
    int64_t collisions;
    double mass, kinetic, work;
    double wall_speed, accel; // about the largest; `accel` takes in the field's
} disc_sums;

// A round lasts until the walls have put in that much work.
typedef struct crush_watch {
    disc_sums start;        // of this round
    double path, last_path; // the sum of its free paths, and the mean of the last's, in radii
    int rounds;             // in a row with ever shorter paths
    int64_t squeezed;       // the collisions in those
    double work;            // and the walls' work
    int last_ball;          // to collide
} crush_watch;

typedef enum crush_verdict {
    NOT_CRUSHED,
    CRUSHED,       // the walls are closing the last gaps
    NEARLY_CRUSHED // they stop short, but so near a jam that the collisions cannot be followed
} crush_verdict;

static inline crush_watch crush_watch_from(disc_sums start) {
    return (crush_watch){.start = start};
}

static inline void crush_note(crush_watch *watch, int ball, double free_path) {
    watch->path += free_path;
    watch->last_ball = ball;
}

// Whether the walls keep the discs rattling. A round takes about as many collisions as all before
// it, and so does the release.
static inline bool is_squeezing(const crush_watch *watch, int64_t collisions) {
    return watch->rounds > 0 && collisions - watch->start.collisions <= 4 * watch->squeezed;
}

// To be asked after every few events of each ball.
crush_verdict crush_judge(crush_watch *watch, disc_sums now, const world *world,
                          kinematics *kinematics);

#endif
