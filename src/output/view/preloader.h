// Gets one view state ready, on a thread of its own, while another is shown.
#ifndef OUTPUT_VIEW_PRELOADER_H
#define OUTPUT_VIEW_PRELOADER_H

#include "base/thread_pool.h"
#include "output/view/view_state.h"

#include <stdatomic.h>

// Read `percent_done`, and the view state's draft and changes; the rest is the preloader's own.
typedef struct preloader {
    thread_pool *pool;
    view_state *state; // NULL while it is empty
    atomic_int percent_done;
    atomic_bool is_cancelled;
    carom_error failure;
} preloader;

bool preloader_open(preloader *preloader, carom_error *error);
void preloader_close(preloader *preloader); // a zeroed one too

// Drops the view state that is there, and takes over this one, which may be NULL.
void preloader_prepare(preloader *preloader, view_state *state);

bool preloader_is_ready(preloader *preloader);

// Once it is ready: the view state, which the caller destroys, or NULL if it could not be made.
view_state *preloader_take(preloader *preloader, carom_error *error);

#endif
