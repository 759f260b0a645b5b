#include "solvers/discs/queue.h"

#include "base/memory.h"

#include <stdlib.h>

bool queue_open(event_queue *queue, const disc *discs, size_t count) {
    queue->discs = discs;
    queue->first_leaf = power_of_two_from(count);
    queue->entries = table_allocate(queue->first_leaf + count + 1, sizeof *queue->entries);
    return queue->entries;
}

void queue_close(event_queue *queue) {
    free(queue->entries);
}

// Doubles that are not negative are in the order of their bits, and integers compare faster.
static uint64_t urgency_of(double time) {
    union {
        double time;
        uint64_t bits;
    } never = {INFINITY}, due = {time};
    return never.bits - due.bits;
}

// The order of simultaneous events, which is the same whichever of two partners saw the meeting.
static uint64_t rank_of(const disc *ball) {
    uint64_t own = ball->state.number;
    uint64_t other = ball->next >= MEETS_PARTNER ? (uint64_t)ball->partner : own;
    return (uint64_t)ball->next << 60 | (own < other ? own << 30 | other : other << 30 | own);
}

static bool comes_first(const disc *a, const disc *b) {
    if (a->due.high != b->due.high) {
        return a->due.high < b->due.high;
    }
    return a->due.low != b->due.low ? a->due.low < b->due.low : rank_of(a) < rank_of(b);
}

__attribute__((noinline)) static queue_entry close_match(const event_queue *queue, queue_entry a,
                                                         queue_entry b) {
    uint64_t ball_bits = queue->first_leaf - 1;
    if (!a || !b) {
        return a | b;
    }
    return comes_first(&queue->discs[a & ball_bits], &queue->discs[b & ball_bits]) ? a : b;
}

void queue_update(event_queue *queue, int ball) {
    queue_entry *entries = queue->entries;
    uint64_t first_leaf = queue->first_leaf; // it masks 64 bits, which a size_t may not have
    uint64_t urgency = urgency_of(queue->discs[ball].due.high) & -first_leaf;
    queue_entry winner = urgency ? urgency | (uint64_t)ball : 0;
    for (size_t at = queue->first_leaf + ball; at > 1; at /= 2) {
        entries[at] = winner;
        queue_entry rival = entries[at ^ 1];
        if (__builtin_expect((rival ^ winner) < first_leaf, false)) {
            winner = close_match(queue, winner, rival);
        } else {
            winner = rival > winner ? rival : winner;
        }
    }
    entries[1] = winner;
}
