// The balls at a time within the present step. Reading changes nothing.
#ifndef SOLVERS_CONTACT_READING_H
#define SOLVERS_CONTACT_READING_H

#include "solvers/contact/pile.h"

#include <carom/simulation.h>

// A ball's motion from one turn to the next, or from or to an end of the step.
typedef struct piece {
    double from, to; // times into the step
    vec2 start_position, start_velocity, end_position, end_velocity;
    double start_work, end_work; // that walls have done on it since the run began
} piece;

// In radii, among the balls that touch each other.
typedef struct overlaps {
    double worst, mean;
} overlaps;

// At a turn, this is the piece after it.
piece piece_at(const pile *pile, int ball, double into);

// The part of the piece up to `into`.
carom_flight piece_as_flight(const pile *pile, int ball, const piece *piece, double into);

// Of soft walls, at the end of that part.
double potential_on(const pile *pile, const piece *piece, const carom_flight *flown, double into);

double work_on(const piece *piece, double into);
overlaps overlaps_at(const pile *pile, double into);

#endif
