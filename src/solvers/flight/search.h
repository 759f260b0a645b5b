// Finding where a leg must end, so that no crossing is ever missed. Each search can only shorten
// the leg, whose accel and jerk are already set.
#ifndef SOLVERS_FLIGHT_SEARCH_H
#define SOLVERS_FLIGHT_SEARCH_H

#include "solvers/flight/gap.h"

typedef struct search {
    pilot *pilot;
    mover *mover;
    double slack;
    int body; // the one that `view` is from, or -1
    view view;
} search;

// Shortens the leg to the step, if that is shorter.
static inline void search_offer(search *search, safe_step step, leg_ending ending, int target,
                                int detail) {
    leg *leg = &search->mover->leg;
    if (step.time < leg->duration) {
        leg->duration = step.time;
        leg->ending = step.arrives ? (int)ending : LEG_WAYPOINT;
        leg->target = target;
        leg->detail = detail;
    }
}

static inline void search_stop_at(search *search, double time) {
    leg *leg = &search->mover->leg;
    search_offer(search, (safe_step){time, false}, LEG_WAYPOINT, leg->target, leg->detail);
}

static inline const view *search_view(search *search, int body) {
    if (search->body != body) {
        search->body = body;
        view_ahead(&search->view, search->pilot, search->mover, body, search->mover->leg.duration);
        search_stop_at(search, search->view.horizon);
    }
    return &search->view;
}

// The walls of the soft regions that the ball follows, and the ridges of their formulas.
void search_soft_walls(search *search);

// Mirrors and the other soft regions, for any flight and any motion.
void search_mirrors(search *search);

// The ends of the mirrors that the ball slides on.
void search_slips(search *search);

#endif
