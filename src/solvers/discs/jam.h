// Telling when walls have jammed the discs. Collisions then come ever faster, and the time at which
// the last gap closes would never be reached.
#ifndef SOLVERS_DISCS_JAM_H
#define SOLVERS_DISCS_JAM_H

#include "geometry/kinematics.h"
#include "solvers/discs/collision.h"

// Sums over all the balls.
typedef struct census {
    double time, kinetic, work;
    double carried; // the kinetic energy that they would have at the speed of the fastest wall
} census;

// The collisions of a stretch of the run, and the balls' state at its end.
typedef struct jam_sample {
    double free_path; // the geometric mean, in radii
    double time, kinetic, work;
} jam_sample;

// The walls double the balls' speed in ever shorter times.
typedef struct runaway {
    census mark; // where it last doubled
    double span; // how long that took
    int doublings;
    int64_t collisions; // since the first of them
} runaway;

typedef struct jam_watch {
    int64_t least_period;
    int64_t period;    // collisions in a sample
    int64_t count;     // so far in this one
    int64_t exponents; // the sum of their free paths' binary exponents
    double longest;    // of those free paths
    runaway runaway;
    jam_sample mark;  // where the free path last halved
    int squeezes;     // halvings in a row that came with heating by the walls
    int64_t squeezed; // collisions since the first of them
    int64_t tight;    // collisions in a row in which the balls have next to no room
    int64_t tight_limit;
    int64_t standstill; // and in which they have not moved at all
    census before_tight, before_standstill;
} jam_watch;

typedef enum jam_verdict {
    JAM_NONE,
    JAM_TIGHT,   // the discs fit without play, and no wall closes on them
    JAM_CRUSHED, // the walls are closing the last gaps
    JAM_TOO_NEAR // the walls turn back, but so near a jam that the collisions cannot be followed
} jam_verdict;

jam_watch jam_watch_for(const carom_scene *scene);

// True when the sample is full, and jam_judge is to be asked.
static inline bool jam_note(jam_watch *watch, double free_path) {
    union {
        double path;
        int64_t bits;
    } path = {lesser(greater(free_path, 0x1p-60), 1)};
    watch->exponents += (path.bits >> 52) - 1023;
    watch->longest = greater(watch->longest, free_path);
    return ++watch->count == watch->period;
}

// Also keeps the law's cutoff below the free path of inelastic discs that are being squeezed.
jam_verdict jam_judge(jam_watch *watch, census now, collision_law *law, const world *world,
                      kinematics *kinematics);

#endif
