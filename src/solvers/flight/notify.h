// Telling the observer what a ball has just done at a wall.
#ifndef SOLVERS_FLIGHT_NOTIFY_H
#define SOLVERS_FLIGHT_NOTIFY_H

#include "solvers/flight/workspace.h"

void notify_observer(pilot *pilot, const mover *mover, carom_event_kind kind, const wall *wall,
                     bool is_bounce);

// Counts the event, which happens at the ball's present time.
static inline void record_event(pilot *pilot, const mover *mover, carom_event_kind kind,
                                const wall *wall, bool is_bounce) {
    pilot->tally.bounces += is_bounce;
    pilot->tally.crossings += kind != CAROM_BOUNCE;
    if (pilot->observer.on_event) {
        notify_observer(pilot, mover, kind, wall, is_bounce);
    }
}

#endif
