// In a large crowd each event would wait for memory several times over. The scout finds events
// that are coming up and has what they will read fetched ahead, one link of the chain at a time.
#ifndef SOLVERS_DISCS_SCOUT_H
#define SOLVERS_DISCS_SCOUT_H

#include "solvers/discs/grid.h"
#include "solvers/discs/queue.h"

enum {
    SCOUTED_CROWD = 16384, // fewer balls stay in the cache
    SCOUT_MEMORY = 16,
    // The queue is taken as this many subtrees. When the winner of one has had its event, the next
    // winner's is about as many events away.
    SUBTREES = 64,

};

typedef struct scout_lead {
    int ball, partner;

    cell_place cell; // where the ball will be
} scout_lead;

// Zeroed at the start.
typedef struct scout {
    scout_lead leads[SCOUT_MEMORY];
    unsigned count;
    int winners[SUBTREES];
} scout;

// Called whenever a ball has a new event in the queue. Changes no result.
void scout_ahead(scout *scout, const event_queue *queue, const grid *grid, int ball);

#endif
