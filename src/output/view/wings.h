// The wings are where one cast gets ready, on a thread of its own, while another is shown.
#ifndef OUTPUT_VIEW_WINGS_H
#define OUTPUT_VIEW_WINGS_H

#include "base/thread_pool.h"
#include "output/view/cast.h"

#include <stdatomic.h>

// Read `percent_done`, and the cast's draft and changes; the rest is the wings' own.
typedef struct wings {
    thread_pool *pool;
    int threads;
    cast *cast; // NULL while they are empty
    atomic_int percent_done;
    atomic_bool is_dismissed;
    carom_error failure;
} wings;

bool wings_open(wings *wings, int threads, carom_error *error);
void wings_close(wings *wings); // zeroed ones too

// Drops the cast that is there, and takes over this one, which may be NULL.
void wings_prepare(wings *wings, cast *cast);

bool wings_are_ready(wings *wings);

// Once they are ready: the cast, which the caller destroys, or NULL if it could not be made.
cast *wings_take(wings *wings, carom_error *error);

#endif
