// carom_explore: checks all that it can, measures the rooms, and writes the files from rank 0.
#include "base/progress.h"
#include "figure/study/contact_sheet.h"
#include "output/csv.h"
#include "output/picture/picture.h"
#include "output/study/scene_folder.h"
#include "study/share.h"

#include <inttypes.h>

// The name has the number of sides, so that explorations of different polygons can share a folder.
static bool save_room(const scene_folder *folder, const room_plan *plan, carom_bound_state *state,
                      carom_error *error) {
    room made = {0};
    bool ok = room_open(&made, plan, state->seed, error);
    if (ok) {
        saved_scene saved = {made.draft, .source = made.scene};
        snprintf(saved.name, sizeof saved.name, "sides-%zu-seed-%" PRIu64,
                 shape_edge_count(&made.scene->shapes[0]), state->seed);
        ok = save_scene(
            folder, &saved, &plan->options->progress, &state->scene, error,
            state->failure
                ? "# This run does not reach its end."
                : "# A %s orbit: Lyapunov exponent %.3g, reach %.4g, inside %.1f%% of the time.",
            carom_bound_state_kind(state), state->lyapunov, state->reach, 100 * state->inside);
    }
    room_close(&made);
    return ok;
}

static bool save_rooms(const scene_folder *folder, const room_plan *plan, carom_exploration *found,
                       carom_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && folder->path && i < found->count; i++) {
        bool has_scene = !isnan(found->rooms[i].time);
        ok = tell_progress(&plan->options->progress, "saving", (double)i / (double)found->count,
                           error) &&
             (!has_scene || save_room(folder, plan, &found->rooms[i], error));
    }
    return ok;
}

static bool open_files(output_set *set, const carom_explore_options *options,
                       const carom_scene *first, carom_error *error) {
    set->progress = &options->progress;
    return output_set_protect(set, first, error) &&
           output_set_add_all(set, options->outputs, options->output_count,
                              TABLE_FORMATS | STILL_FORMATS, error) &&
           output_set_spare(set, options->checkpoint, error);
}

static bool write_files(const output_set *set, const room_plan *plan, const carom_scene *first,
                        const carom_exploration *found, carom_error *error) {
    figure figure = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < set->files.count; i++) {
        output_file *file = set->files.items[i];
        if (file->format == FORMAT_CSV) {
            carom_exploration_table(csv_table_open(&(csv_writer){0}, file->stream), found);
        } else {
            ok = contact_sheet_figure(&figure, plan, &first->picture, found, error) &&
                 picture_write_figure(file, &figure, error);
        }
    }
    figure_release(&figure);
    return ok;
}

carom_exploration *carom_explore(const carom_draft *model, const carom_explore_options *options,
                                 carom_error *error) {
    carom_explore_options defaults = carom_default_explore_options();
    options = options ? options : &defaults;
    carom_explore_options no_files = *options;
    no_files.output_count = 0;
    no_files.folder = NULL;
    room_plan plan = {model, options};
    room first = {0};
    output_set files = {0};
    scene_folder folder = {0};
    carom_error unheeded;
    error = error ? error : &unheeded;
    bool ok = is_given(model, "draft", error) && room_open_first(&first, &plan, error) &&
              (!team_leads(options->team) || (scene_folder_open(&folder, options->folder, error) &&
                                              open_files(&files, options, first.scene, error)));
    carom_exploration *found = ok ? carom_compute_exploration(model, &no_files, error) : NULL;
    carom_error ending = found ? *error : (carom_error){0};
    ok = found && save_rooms(&folder, &plan, found, error) &&
         write_files(&files, &plan, first.scene, found, error);
    room_close(&first);
    if (!output_set_close(&files, ok, error)) {
        scene_folder_undo(&folder);
        carom_exploration_destroy(found);
        return NULL;
    }
    *error = ending;
    return found;
}

bool carom_save_exploration(carom_exploration *found, const carom_draft *model,
                            const carom_explore_options *options, carom_error *error) {
    room_plan plan = {model, options};
    room first = {0};
    output_set files = {0};
    carom_error unheeded;
    error = error ? error : &unheeded;
    bool ok = is_given(found, "exploration", error) && is_given(options, "set of options", error) &&
              is_given(model, "draft", error) && room_open_first(&first, &plan, error) &&
              open_files(&files, options, first.scene, error) &&
              write_files(&files, &plan, first.scene, found, error);
    room_close(&first);
    return output_set_close(&files, ok, error);
}
