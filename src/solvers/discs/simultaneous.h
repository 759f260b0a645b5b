// Which collisions of one instant go together, by a rule that ignores the balls' numbers and so
// keeps a scene's symmetry.
#ifndef SOLVERS_DISCS_SIMULTANEOUS_H
#define SOLVERS_DISCS_SIMULTANEOUS_H

#include "solvers/discs/system.h"

enum { MOST_SIMULTANEOUS = 64 };

typedef struct ball_pair {
    int first, second;
} ball_pair;

// Pairs that collide at once, and the balls in them.
typedef struct multiple_impact {
    ball_pair pairs[MOST_SIMULTANEOUS];
    double approaches[MOST_SIMULTANEOUS]; // by pair
    int balls[MOST_SIMULTANEOUS];
    int count, ball_count;
} multiple_impact;

// A ball's place in a list, or `count` if it is not there.
static inline int place_of(const int *balls, int count, int ball) {
    int place = 0;
    while (place < count && balls[place] != ball) {
        place++;
    }
    return place;
}

// Among the balls that touch a pair which is due, directly or through others, finds the pairs that
// collide next. Gives that pair alone if there are too many balls, or they rattle.
void find_multiple_impact(disc_system *system, ball_pair due, multiple_impact *impact);

#endif
