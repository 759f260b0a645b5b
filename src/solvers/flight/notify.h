// Telling the observer what a ball has just done at a wall.
#ifndef SOLVERS_FLIGHT_NOTIFY_H
#define SOLVERS_FLIGHT_NOTIFY_H

#include "solvers/flight/workspace.h"

void notify_observer(workspace *workspace, const ball_state *ball, carom_event_kind kind,
                     const wall *wall, bool is_bounce, vec2 incoming);

void count_for_label(workspace *workspace, const ball_state *ball, carom_event_kind kind,
                     const wall *wall, vec2 incoming);

// Counts the event, which happens at the ball's present time and met it at velocity `incoming`.
static inline void record_event(workspace *workspace, const ball_state *ball, carom_event_kind kind,
                                const wall *wall, bool is_bounce, vec2 incoming) {
    workspace->tally.bounces += is_bounce;
    workspace->tally.crossings += kind != CAROM_BOUNCE && kind != CAROM_ABSORB;
    if (workspace->labels) {
        count_for_label(workspace, ball, kind, wall, incoming);
    }
    if (workspace->observer.on_event) {
        notify_observer(workspace, ball, kind, wall, is_bounce, incoming);
    }
}

#endif
