#include "study/lyapunov.h"

#include "base/error.h"
#include "study/ensemble/convoy.h"

static bool ask_observer(void *context, double time, carom_error *error) {
    const carom_observer *observer = context;
    return !observer->keep_going || observer->keep_going(observer->context, time) ||
           report(error, CAROM_INTERRUPTED, "interrupted");
}

bool lyapunov_growth(const carom_scene *scene, solver_kind solver, const carom_observer *observer,
                     double *growth, int marks, carom_error *error) {
    batch_plan plan = {scene, solver, CAROM_LANES_OFF, observer};
    convoy *pair = convoy_create(&plan, true, error);
    if (!pair) {
        return false;
    }
    carom_observer asked = observer ? *observer : (carom_observer){0};
    pulse heart = {&asked, ask_observer};
    convoy_clear(pair, scene->time);
    convoy_add(pair, scene->balls[0].position, scene->balls[0].velocity,
               random_open(scene->seed, 0));
    bool ok = true;
    for (int i = 0; ok && i < marks; i++) {
        pair->todo.until[0] = scene->time * ((double)(i + 1) / marks);
        ok = convoy_advance(pair, &heart, error);
        if (ok && pair->balls->has_failed[0]) {
            ok = report(error, pair->balls->failure.status, "%s", pair->balls->failure.message);
        }
        growth[i] = pair->parting[0].growth;
    }
    convoy_destroy(pair);
    return ok;
}
