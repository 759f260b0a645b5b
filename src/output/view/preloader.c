#include "output/view/preloader.h"

static bool note_progress(void *context, const char *task, double done) {
    preloader *preloader = context;
    if (task) {
        preloader->percent_done = (int)(100 * done);
    }
    return !preloader->is_cancelled;
}

static void prepare(void *context, int64_t item, int thread) {
    (void)item, (void)thread;
    preloader *preloader = context;
    carom_progress progress = {preloader, note_progress};
    if (view_state_build(preloader->state, &preloader->failure) &&
        view_state_survey(preloader->state, &progress, &preloader->failure)) {
        preloader->failure.status = CAROM_OK;
    }
}

bool preloader_open(preloader *preloader, carom_error *error) {
    preloader->pool = pool_create(1, error);
    return preloader->pool;
}

void preloader_close(preloader *preloader) {
    if (preloader->pool) {
        preloader_prepare(preloader, NULL);
        pool_destroy(preloader->pool);
    }
}

void preloader_prepare(preloader *preloader, view_state *state) {
    preloader->is_cancelled = true;
    pool_finish(preloader->pool, INFINITY);
    view_state_destroy(preloader->state);
    preloader->state = state;
    preloader->is_cancelled = false;
    preloader->percent_done = 0;
    if (state) {
        pool_start(preloader->pool, 1, prepare, preloader);
    }
}

bool preloader_is_ready(preloader *preloader) {
    return preloader->state && pool_finish(preloader->pool, 0);
}

view_state *preloader_take(preloader *preloader, carom_error *error) {
    view_state *ready = preloader->state;
    preloader->state = NULL;
    if (preloader->failure.status) {
        *error = preloader->failure;
        view_state_destroy(ready);
        return NULL;
    }
    return ready;
}
