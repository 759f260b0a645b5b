// carom_orbits: checks all that it can, searches, and writes the files.
#include "base/progress.h"
#include "figure/study/orbit_sheet.h"
#include "output/section_file.h"
#include "output/study/scene_folder.h"

enum { FORMATS = TABLE_FORMATS | STILL_FORMATS };

// The section comes last in the set.
static bool open_files(output_set *set, const orbit_study *study, carom_error *error) {
    const carom_orbit_options *options = &study->options;
    set->progress = &options->progress;
    return output_set_protect(set, study->list.scene, error) &&
           output_set_add_all(set, options->outputs, options->output_count, FORMATS, error) &&
           (!options->section || output_set_add(set, options->section, FORMATS, error));
}

static bool write_marks(output_file *file, const orbit_study *study, carom_error *error) {
    section_file table;
    bool ok = section_open(&table, study->list.scene, file, "orbit", NULL, error) &&
              orbit_section(study, section_add, &table, error);
    section_close(&table);
    return ok;
}

static bool write_files(const output_set *set, const orbit_study *study, carom_error *error) {
    figure figure = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < set->files.count; i++) {
        output_file *file = set->files.items[i];
        bool is_section = i == study->options.output_count;
        if (file->format != FORMAT_CSV) {
            ok = (is_section ? orbit_section_figure : orbit_sheet_figure)(&figure, study, error) &&
                 picture_write_figure(file, &figure, error);
        } else if (is_section) {
            ok = write_marks(file, study, error);
        } else {
            carom_orbit_table(csv_table_open(&(csv_writer){0}, file->stream), &study->list);
        }
    }
    figure_release(&figure);
    return ok;
}

static bool save_scenes(const scene_folder *folder, orbit_study *study, carom_error *error) {
    const carom_progress *progress = &study->options.progress;
    bool ok = true;
    for (size_t i = 0; ok && folder->path && i < study->list.count; i++) {
        carom_orbit *orbit = &study->list.orbits[i];
        carom_draft *draft = carom_orbit_draft(&study->list, i, error);
        saved_scene saved = {draft, .source = study->list.scene};
        snprintf(saved.name, sizeof saved.name, "orbit-%zu", i);
        ok = draft &&
             tell_progress(progress, "saving", (double)i / (double)study->list.count, error) &&
             save_scene(folder, &saved, progress, &orbit->scene, error,
                        "# Once round a periodic orbit, which is %s: its trace is %.8g.",
                        carom_stability_name(orbit->found.kind), orbit->found.trace);
        carom_draft_destroy(draft);
    }
    return ok;
}

carom_orbit_list *carom_orbits(const carom_draft *draft, const carom_orbit_options *options,
                               carom_error *error) {
    output_set files = {0};
    scene_folder folder = {0};
    orbit_study *study = orbit_study_open(draft, options, error);
    bool ok = study && scene_folder_open(&folder, study->options.folder, error) &&
              open_files(&files, study, error) && orbit_study_run(study, error) &&
              write_files(&files, study, error) && save_scenes(&folder, study, error);
    if (!output_set_close(&files, ok, error)) {
        scene_folder_undo(&folder);
        carom_orbit_list_destroy((carom_orbit_list *)study);
        return NULL;
    }
    return &study->list;
}

bool carom_save_orbits(carom_orbit_list *list, const carom_orbit_options *options,
                       carom_error *error) {
    if (!is_given(list, "list", error) || !is_given(options, "set of options", error)) {
        return false;
    }
    orbit_study *study = (orbit_study *)list;
    output_set files = {0};
    study->options = *options;
    bool ok = open_files(&files, study, error) && write_files(&files, study, error);
    return output_set_close(&files, ok, error);
}
