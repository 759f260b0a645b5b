// The inner loops of the lanes, each compiled once for each instruction set. No lane's bits depend
// on its neighbours, so the vector width changes no result.
#ifndef SOLVERS_BATCH_KERNEL_H
#define SOLVERS_BATCH_KERNEL_H

#include "solvers/batch/batch.h"
#include "solvers/batch/lane_motion.h"

#include <stdalign.h>

enum { SEARCH_COLUMNS = 512 };

typedef struct lane_tangent {
    column x, y, vx, vy, rescalings; // as in tangent_frame
} lane_tangent;

// The columns come first. Work, losses and accelerations are for a unit mass.
typedef struct lane_balls {
    alignas(WIDEST_VECTOR) column until; // a ball halts in the flight that reaches this time
    // At the start of the present flight. The time is high + low, as in `instant`.
    column x, y, vx, vy, high, low;
    column bounces, crossings, free_path, work, lost, peak_square_speed;
    column last_wall;            // the index of the wall that its last flight ended at, or -1
    column ax, ay;               // by the soft walls that it is in, along their body's axes
    column active_walls;         // their number
    column wrapped_x, wrapped_y; // as in surface_state
    column is_absorbed;          // 0 or 1
    column stalls;               // flights in a row that have got it nowhere
    column window_start, window_number;
    column has_halted; // 0 or 1, where flights are searched
    struct {
        column x, y, vx, vy, free_path, work, lost, potential, accel;
    } reading;                    // where it has halted
    column side[MOST_LANE_WALLS]; // of each soft wall: +1 if free, -1 if in it
    lane_tangent tangents[PHASE_DIMENSIONS], read_tangents[PHASE_DIMENSIONS];
    int count; // of the slots in use
    int tangent_count;
    double time_scale; // as in tangent_frame.h
    bool has_given_up; // on some ball, since this was last cleared
    lane_motion motion;
    // The search's own, which begins as zeros: SEARCH_COLUMNS that it lays out vector by vector,
    // and then the rows of a potential's series.
    column *workings;
    bool has_rows; // those have been opened
} lane_balls;

// Finishes at most `flights` flights a ball. True if all have halted.
typedef bool lane_kernel(const lane_room *room, lane_balls *balls, int flights);

// Named by the number of lanes. The wider two are for x86-64.
lane_kernel closed_form_kernel_2, closed_form_kernel_4, closed_form_kernel_8;
lane_kernel search_kernel_2, search_kernel_4, search_kernel_8;

#define KERNEL_NAME(method, lanes) KERNEL_NAME_OF(method, lanes)
#define KERNEL_NAME_OF(method, lanes) method##_kernel_##lanes

#endif
