// Among many balls each event would wait for memory several times over. The prefetcher finds events
// that are coming up and has what they will read fetched ahead, one link of the chain at a time.
#ifndef SOLVERS_DISCS_PREFETCH_H
#define SOLVERS_DISCS_PREFETCH_H

#include "solvers/discs/grid.h"
#include "solvers/discs/queue.h"

enum {
    PREFETCHED_BALLS = 16384, // fewer balls stay in the cache
    EVENTS_AHEAD = 16,
    // The queue is taken as this many subtrees. When the winner of one has had its event, the next
    // winner's is about as many events away.
    SUBTREES = 64,
};

typedef struct coming_event {
    int ball, partner;
    cell_place cell; // where the ball will be
} coming_event;

// Zeroed at the start.
typedef struct prefetcher {
    coming_event events[EVENTS_AHEAD];
    unsigned count;
    int winners[SUBTREES];
} prefetcher;

// Called whenever a ball has a new event in the queue. Changes no result.
void prefetch_events(prefetcher *ahead, const event_queue *queue, const grid *grid, int ball);

#endif
