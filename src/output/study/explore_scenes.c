// Saving the rooms of an exploration as scene files.
#include "base/c_locale.h"
#include "base/progress.h"
#include "output/study/explore.h"

#include <inttypes.h>

// The name has the number of sides, so that explorations of different polygons can share a folder.
static bool save_room(const room *made, const carom_explore_options *options,
                      carom_bound_state *state, carom_error *error) {
    saved_scene saved = {made->draft, made->scene, .comment = "This run does not reach its end."};
    snprintf(saved.name, sizeof saved.name, "sides-%zu-seed-%" PRIu64,
             shape_edge_count(&made->scene->shapes[0]), state->seed);
    if (!state->failure) {
        locale_t callers = c_locale_enter();
        snprintf(saved.comment, sizeof saved.comment,
                 "A %s orbit: Lyapunov exponent %.3g, reach %.4g, inside %.1f%% of the time.",
                 carom_bound_state_kind(state), state->lyapunov, state->reach, 100 * state->inside);
        c_locale_leave(callers);
    }
    return save_scene(options->folder, &saved, &options->progress, &state->scene, error);
}

bool save_rooms(const room_plan *plan, carom_exploration *found, carom_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < found->count; i++) {
        carom_bound_state *state = &found->rooms[i];
        room made = {0};
        bool has_scene = !isnan(state->time);
        ok = tell_progress(&plan->options->progress, "saving", (double)i / (double)found->count,
                           error) &&
             (!has_scene || (room_open(&made, plan, state->seed, error) &&
                             save_room(&made, plan->options, state, error)));
        room_close(&made);
    }
    return ok;
}
