// The inner loop of the lanes. kernel.c is compiled once for each instruction set.
#ifndef SOLVERS_BATCH_KERNEL_H
#define SOLVERS_BATCH_KERNEL_H

#include "solvers/batch/batch.h"
#include "solvers/batch/lane_motion.h"
#include "solvers/batch/lane_room.h"

#include <stdalign.h>

typedef struct lane_tangent {
    column x, y, vx, vy, rescalings; // as in tangent_frame
} lane_tangent;

// It begins with its columns, and `tangents` are the last of them. Work and accelerations are for a
// unit mass. In a spinning room, vectors are those of the lab along the room's own axes.
typedef struct lane_balls {
    alignas(WIDEST_VECTOR) column until; // a ball halts in the flight that reaches this time
    // At the start of the present flight. The time is high + low, as in `instant`.
    column x, y, vx, vy, high, low;
    column bounces, crossings, free_path, work, peak_square_speed;
    column last_wall;            // the index of the wall that its last flight ended at, or -1
    column ax, ay;               // by the soft walls that it is in
    column active_walls;         // their number
    column wrapped_x, wrapped_y; // as in surface_state
    column is_absorbed;          // 0 or 1
                                 // Where it has halted.
    struct {
        column x, y, vx, vy, free_path, work, potential;
    } reading;
    column has_halted;            // 0 or 1, in a room with windows
    column stalls;                // flights in a row that have got it nowhere
    column side[MOST_LANE_WALLS]; // of each soft wall: +1 if free, -1 if in it
    lane_tangent tangents[PHASE_DIMENSIONS];
    int count; // of the slots in use
    int tangent_count;
    double time_scale;  // as in tangent_frame.h
    bool has_given_up;  // on some ball, since this was last cleared
    lane_motion motion; // the present window
} lane_balls;

// Finishes at most `flights` flights a ball. True if all have halted.
typedef bool lane_kernel(const lane_room *room, lane_balls *balls, int flights);

// Named by the number of lanes. The wider two are for x86-64.
lane_kernel lane_kernel_2, lane_kernel_4, lane_kernel_8;

#endif
