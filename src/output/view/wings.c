#include "output/view/wings.h"

static bool note_progress(void *context, const char *task, double done) {
    wings *wings = context;
    if (task) {
        wings->percent_done = (int)(100 * done);
    }
    return !wings->is_dismissed;
}

static void prepare(void *context, int64_t item, int thread) {
    (void)item, (void)thread;
    wings *wings = context;
    carom_progress progress = {wings, note_progress};
    if (cast_build(wings->cast, &wings->failure) &&
        cast_survey(wings->cast, wings->threads, &progress, &wings->failure)) {
        wings->failure.status = CAROM_OK;
    }
}

bool wings_open(wings *wings, int threads, carom_error *error) {
    wings->threads = threads;
    wings->pool = pool_create(1, error);
    return wings->pool;
}

void wings_close(wings *wings) {
    if (wings->pool) {
        wings_prepare(wings, NULL);
        pool_destroy(wings->pool);
    }
}

void wings_prepare(wings *wings, cast *cast) {
    wings->is_dismissed = true;
    pool_finish(wings->pool, INFINITY);
    cast_destroy(wings->cast);
    wings->cast = cast;
    wings->is_dismissed = false;
    wings->percent_done = 0;
    if (cast) {
        pool_start(wings->pool, 1, prepare, wings);
    }
}

bool wings_are_ready(wings *wings) {
    return wings->cast && pool_finish(wings->pool, 0);
}

cast *wings_take(wings *wings, carom_error *error) {
    cast *ready = wings->cast;
    wings->cast = NULL;
    if (wings->failure.status) {
        *error = wings->failure;
        cast_destroy(ready);
        return NULL;
    }
    return ready;
}
