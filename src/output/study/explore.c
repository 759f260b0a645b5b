// carom_explore: checks all that it can, measures the rooms, and writes the files from rank 0.
#include "output/study/explore.h"

#include "base/error.h"
#include "output/csv.h"
#include "output/study/files.h"
#include "study/share.h"

#include <stdlib.h>

// The folder comes first, so that the other outputs can go into it.
static bool open_files(study_files *files, const carom_explore_options *options,
                       const carom_scene *first, size_t *old_length, carom_error *error) {
    files->set = output_set_create(&options->progress, error);
    return files->set && output_set_protect(files->set, first, error) &&
           (!options->folder || prepare_folder(options->folder, old_length, error)) &&
           study_files_add(files, options->outputs, options->output_count,
                           TABLE_FORMATS | STILL_FORMATS, error) &&
           output_set_spare(files->set, options->checkpoint, error);
}

static bool write_files(const study_files *files, const room_plan *plan, const carom_scene *first,
                        carom_exploration *found, carom_error *error) {
    bool ok = !plan->options->folder || save_rooms(plan, found, error);
    for (size_t i = 0; ok && i < files->count; i++) {
        if (files->items[i]->format == FORMAT_CSV) {
            carom_exploration_table(csv_table_open(&(csv_table){0}, files->items[i]->stream),
                                    found);
        } else {
            ok = draw_contact_sheet(files->items[i], plan, first, found, error);
        }
    }
    return ok && output_set_commit(files->set, error);
}

carom_exploration *carom_explore(const carom_draft *model, const carom_explore_options *options,
                                 carom_error *error) {
    carom_explore_options defaults = carom_default_explore_options();
    room_plan plan = {model, options ? options : &defaults};
    carom_error unheeded;
    error = error ? error : &unheeded;
    if (!is_given(model, "draft", error)) {
        return NULL;
    }
    bool leads = team_leads(plan.options->team);
    room first = {0};
    study_files files = {0};
    size_t old_length = SIZE_MAX;
    carom_explore_options no_files = *plan.options;
    no_files.output_count = 0;
    no_files.folder = NULL;
    bool ok = room_open_first(&first, &plan, error) &&
              (!leads || open_files(&files, plan.options, first.scene, &old_length, error));
    carom_exploration *found = ok ? carom_compute_exploration(model, &no_files, error) : NULL;
    carom_error ending = found ? *error : (carom_error){0};
    ok = found && (!leads || write_files(&files, &plan, first.scene, found, error));
    study_files_close(&files);
    room_close(&first);
    if (!ok && plan.options->folder) {
        remove_new_folders(plan.options->folder, old_length);
    }
    if (!ok) {
        carom_exploration_destroy(found);
        return NULL;
    }
    *error = ending;
    return found;
}

bool carom_save_exploration(carom_exploration *found, const carom_draft *model,
                            const carom_explore_options *options, carom_error *error) {
    if (!is_given(found, "exploration", error) || !is_given(options, "set of options", error)) {
        return false;
    }
    carom_explore_options no_folder = *options;
    no_folder.folder = NULL;
    room_plan plan = {model, &no_folder};
    room first = {0};
    study_files files = {0};
    bool ok = is_given(model, "draft", error) && room_open_first(&first, &plan, error) &&
              open_files(&files, &no_folder, first.scene, NULL, error) &&
              write_files(&files, &plan, first.scene, found, error);
    study_files_close(&files);
    room_close(&first);
    return ok;
}
