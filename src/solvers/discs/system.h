// The event solver: all the balls, and what finds their next events.
#ifndef SOLVERS_DISCS_SYSTEM_H
#define SOLVERS_DISCS_SYSTEM_H

#include "solvers/contact/relax.h"
#include "solvers/discs/clearance.h"
#include "solvers/discs/crush.h"
#include "solvers/discs/meeting.h"
#include "solvers/discs/prefetch.h"
#include "solvers/discs/rattle.h"
#include "solvers/discs/tree_search.h"

enum { FEW_BALLS = 16 }; // up to this many, cells and safe circles cost more than they save

// The cells go along with a cloud that drifts or falls as a whole.
typedef struct grid_frame {
    bool moves;
    instant since;
    vec2 velocity, accel; // at that time
} grid_frame;

// All that the motion depends on besides the balls. The search for events is no part of it.
typedef struct system_history {
    instant now;     // of the last event
    instant present; // at which the balls are read
    engine_totals totals;
    rattle_rule rattle;
    crush_watch crush;
    bool has_lasting_contact;
    double mean_flight; // the recent mean of the time that a flight lasts before a collision
    int64_t last_tie;   // the number of collisions when two were last equally fast
    int64_t until_sums; // events
} system_history;

typedef struct disc_system {
    const carom_scene *scene;
    const run_control *control;
    disc *discs;
    size_t count;
    workspace *workspace;
    kinematics *kinematics;
    system_history run;

    event_queue queue;
    bool has_grid; // with neither it nor the tree, every ball is a candidate for every other
    grid grid;
    grid_frame frame;
    tree_search tree_search;
    int *candidates, *other_candidates; // in one block
    meeting_rules rules;
    bool prefetches;
    prefetcher prefetcher;

    double gravity;       // its strength
    bool has_plain_walls; // a ball that is far from all walls can coast on a parabola
    wall_range walls;
} disc_system;

// system.c
extern const engine_type event_engine;
disc_system *system_take_over(const carom_scene *scene, const run_control *control,
                              const handover *from, carom_error *error);
// Whether `advance` has stopped early, at *time, at a contact that lasts.
bool system_has_let_go(const disc_system *system, instant *time);

// events.c
void system_plan(disc_system *system, disc *self);
// Ends the ball's flight now.
void system_cut(disc_system *system, disc *self);
// Finds and queues the ball's next event.
void system_search(disc_system *system, int ball);
// Both, for two balls that have just collided.
void system_set_off(disc_system *system, int first, int second);
// For the ball that is first in the queue.
bool system_end_flight(disc_system *system, int ball, carom_error *error);

// images.c. Goes on from find_partner, which gave `meets`, to the balls beyond the glued edges.
bool find_partner_across(disc_system *system, disc *self, pair_search *search, bool meets);

// Sets is_by_glued_edge, for a ball that may have a new cell.
void note_glued_edges(const disc_system *system, disc *self);

// collision.c
void system_collide(disc_system *system, int ball);

// search.c. Those that return a bool fail only if memory runs out.
bool system_open_search(disc_system *system);
// Chooses between the cells and the tree, and renews either.
bool system_review_search(disc_system *system);
// Moves the ball to the cell where it is now.
void system_change_cell(disc_system *system, int ball);
// Lists the balls that one may meet, and perhaps itself.
size_t system_neighbours(disc_system *system, int ball, int *found);
// Lists those that may touch a circle, at a time up to the next event, across glued edges too.
size_t system_list_near(disc_system *system, instant time, vec2 place, double radius, int *found);

// From one place to the nearest image of another.
static inline vec2 way_between(const disc_system *system, vec2 from, vec2 to) {
    return nearest_image(&system->scene->surfaces.cell, sub(to, from));
}

static inline motion motion_now(const disc_system *system, const disc *ball) {
    return disc_motion(system->workspace, ball, ball_flown(&ball->state, system->run.now));
}

static inline motion seen_from_grid(const disc_system *system, instant now, motion present) {
    const grid_frame *frame = &system->frame;
    if (frame->moves) {
        double time = instant_since(now, frame->since);
        present.position =
            sub(present.position, parabola_at((vec2){0, 0}, frame->velocity, frame->accel, time));
        present.velocity = sub(present.velocity, add_times(frame->velocity, time, frame->accel));
    }
    return present;
}

#endif
