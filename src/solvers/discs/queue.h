// Whose event comes first: a tournament tree with a leaf for each ball.
#ifndef SOLVERS_DISCS_QUEUE_H
#define SOLVERS_DISCS_QUEUE_H

#include "solvers/discs/disc.h"

// The leading bits of an urgency, which falls as the time grows, and then a ball's number. One
// comparison of integers so picks the winner, unless the times are very close. 0 is no event.
typedef uint64_t queue_entry;

typedef struct event_queue {
    const disc *discs;
    queue_entry *entries; // entry i is the winner of entries 2i and 2i + 1
    size_t first_leaf;    // a power of two above every ball's number
} event_queue;

// Starts with no events. False if memory ran out.
bool queue_open(event_queue *queue, const disc *discs, size_t count);
void queue_close(event_queue *queue);

// Takes note of the ball's `due`, `next` and `partner`.
void queue_update(event_queue *queue, int ball);

// The ball with the first event in the subtree under an entry, or NOBODY.
static inline int queue_winner(const event_queue *queue, size_t entry) {
    return queue->entries[entry] ? (int)(queue->entries[entry] & (queue->first_leaf - 1)) : NOBODY;
}

static inline int queue_first(const event_queue *queue) {
    return queue_winner(queue, 1);
}

#endif
