// The inner loop of the lanes. kernel.c is compiled once for each instruction set.
#ifndef SOLVERS_BATCH_KERNEL_H
#define SOLVERS_BATCH_KERNEL_H

#include "solvers/batch/batch.h"
#include "solvers/batch/lane_room.h"

// Lanes know no lasting contact, so they give a ball up after this many stalls. So they do if
// rounding lets one out of its room, in a graze at a joint.
#define MOST_STALLS 1000.0

// It begins with its columns, and `side` is the last of them.
// Energies and forces are for a unit mass. In a spinning room, vectors are those of the lab
// along the room's own axes.
typedef struct lane_balls {
    // At the start of the present flight. The time is high + low, as in `instant`.
    alignas(WIDEST_VECTOR) column x;
    column y, vx, vy, high, low;
    column bounces, crossings, free_path, work, peak_square_speed;
    column last_wall; // the index of the wall that its last flight ended at, or -1
    column ax, ay;    // the push of the soft walls that it is in
    column depth;     // their number
    // Where it has halted.
    struct {
        column time, x, y, vx, vy, free_path, work, potential;
    } reading;
    column stalls;                // flights in a row that have got it nowhere
    column side[MOST_LANE_WALLS]; // of each soft wall: +1 if free, -1 if in it
    bool has_given_up;            // on some ball, since this was last cleared
} lane_balls;

// Carries out the orders, finishing at most `flights` flights a ball. True if all have halted.
typedef bool lane_kernel(const lane_room *room, lane_balls *balls, orders *todo, int flights);

// Named by the number of lanes. The wider two are for x86-64.
lane_kernel lane_kernel_2, lane_kernel_4, lane_kernel_8;

#endif
