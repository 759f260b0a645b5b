// The state of the disc engine: all the balls, and what finds their next events.
#ifndef SOLVERS_DISCS_CROWD_H
#define SOLVERS_DISCS_CROWD_H

#include "geometry/kinematics.h"
#include "solvers/discs/grid.h"
#include "solvers/discs/haven.h"
#include "solvers/discs/jam.h"
#include "solvers/discs/lull.h"
#include "solvers/discs/queue.h"
#include "solvers/discs/rest.h"
#include "solvers/discs/scout.h"

enum { FEW_BALLS = 16 }; // up to this many, cells and havens cost more than they save

// The cells go along with a cloud that drifts or falls as a whole.
typedef struct grid_frame {
    bool moves;
    instant since;
    vec2 velocity, accel; // at that time
} grid_frame;

typedef struct crowd {
    const carom_scene *scene;
    const run_control *options;
    disc *discs;
    size_t count;
    workspace *workspace;
    kinematics *kinematics;
    instant now;     // of the last event
    instant present; // at which the balls are read

    event_queue queue;
    bool has_grid; // with neither it nor a lull, every ball is a candidate for every other
    grid grid;
    grid_frame frame;
    int *candidates, *other_candidates; // in one block
    meeting_rules rules;
    collision_law law;
    jam_watch jam;
    rest_watch rest;
    bool is_scouted;
    scout scout;

    double gravity;       // its strength
    bool has_plain_walls; // a ball that is far from all walls can ignore them
    double mean_flight;   // the recent mean of the time that a flight lasts before a collision
    int64_t collisions;
    int64_t last_tie;     // the number of collisions when two were last equally fast
    int64_t until_census; // events
    double peak_kinetic;
    wall_range walls;
    lull lull;
} crowd;

static inline motion motion_now(const crowd *crowd, const disc *ball) {
    return disc_motion(crowd->workspace, ball, ball_flown(&ball->state, crowd->now));
}

static inline motion seen_from_grid(const crowd *crowd, motion present) {
    const grid_frame *frame = &crowd->frame;
    if (frame->moves) {
        double time = instant_since(crowd->now, frame->since);
        present.position =
            sub(present.position, parabola_at((vec2){0, 0}, frame->velocity, frame->accel, time));
        present.velocity = sub(present.velocity, add_times(frame->velocity, time, frame->accel));
    }
    return present;
}

// The engine's `create`, with the choice of search that it otherwise makes itself.
crowd *crowd_create(const carom_scene *scene, const run_control *options, bool has_grid,
                    carom_error *error);

// Plans every ball's first flight and event.
bool crowd_start(crowd *crowd, carom_error *error);

// Handles the next event of a ball, which is the first in the queue.
bool crowd_handle(crowd *crowd, int ball, carom_error *error);

// Lists the balls that one may meet, and perhaps itself.
size_t crowd_neighbours(crowd *crowd, int ball, int *found);

// Finds every ball's next event afresh.
void crowd_look_around(crowd *crowd);

census crowd_take_census(crowd *crowd);
bool crowd_check_for_jam(crowd *crowd, int ball, carom_error *error);

// False if memory ran out.
bool crowd_open_grid(crowd *crowd);

// Chooses between cells and bundles, and renews either.
bool crowd_review_search(crowd *crowd, carom_error *error);

#endif
