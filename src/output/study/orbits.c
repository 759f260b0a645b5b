// carom_orbits: checks all that it can, searches, and writes the files.
#include "base/c_locale.h"
#include "base/progress.h"
#include "figure/study/orbit_sheet.h"
#include "output/ensemble/section.h"
#include "output/study/files.h"
#include "output/study/scene_folder.h"

typedef struct orbit_files {
    orbit_study *study;
    study_files outputs;
    output_file *section;
    size_t old_length; // of the folder's path
} orbit_files;

// The folder comes first, so that the other outputs can go into it.
static bool open_files(orbit_files *self, carom_error *error) {
    const carom_orbit_options *options = &self->study->options;
    output_set *set = self->outputs.set = output_set_create(&options->progress, error);
    bool ok = set && output_set_protect(set, self->study->list.scene, error) &&
              (!options->folder || prepare_folder(options->folder, &self->old_length, error)) &&
              study_files_add(&self->outputs, options->outputs, options->output_count,
                              TABLE_FORMATS | STILL_FORMATS, error);
    if (!ok || !options->section) {
        return ok;
    }
    self->section = output_set_add(set, options->section, TABLE_FORMATS | STILL_FORMATS, error);
    return self->section &&
           (self->section->format == FORMAT_CSV || picture_check(self->section, error));
}

static bool write_marks(const orbit_files *self, carom_error *error) {
    section table;
    bool ok =
        section_open(&table, self->study->list.scene, self->section, "orbit", NULL, NULL, error) &&
        orbit_section(self->study, section_add, &table, error);
    section_close(&table);
    return ok;
}

static bool draw(const orbit_files *self, output_file *file, carom_error *error) {
    figure figure = {0};
    bool ok = (file == self->section ? orbit_section_figure
                                     : orbit_sheet_figure)(&figure, self->study, error) &&
              picture_write_figure(file, &figure, &self->study->options.progress, error);
    figure_release(&figure);
    return ok;
}

static bool save_orbit(orbit_study *study, size_t index, carom_error *error) {
    carom_orbit *orbit = &study->list.orbits[index];
    carom_draft *draft = carom_orbit_draft(&study->list, index, error);
    saved_scene saved = {draft, .source = study->list.scene};
    snprintf(saved.name, sizeof saved.name, "orbit-%zu", index);
    locale_t callers = c_locale_enter();
    snprintf(saved.comment, sizeof saved.comment,
             "Once round a periodic orbit, which is %s: its trace is %.8g.",
             carom_stability_name(orbit->found.kind), orbit->found.trace);
    c_locale_leave(callers);
    bool ok = draft && save_scene(study->options.folder, &saved, &study->options.progress,
                                  &orbit->scene, error);
    carom_draft_destroy(draft);
    return ok;
}

static bool write_files(const orbit_files *self, carom_error *error) {
    orbit_study *study = self->study;
    bool ok =
        !self->section || (self->section->format == FORMAT_CSV ? write_marks(self, error)
                                                               : draw(self, self->section, error));
    for (size_t i = 0; ok && i < self->outputs.count; i++) {
        if (self->outputs.items[i]->format == FORMAT_CSV) {
            carom_orbit_table(csv_table_open(&(csv_table){0}, self->outputs.items[i]->stream),
                              &study->list);
        } else {
            ok = draw(self, self->outputs.items[i], error);
        }
    }
    for (size_t i = 0; ok && study->options.folder && i < study->list.count; i++) {
        ok = tell_progress(&study->options.progress, "saving",
                           (double)i / (double)study->list.count, error) &&
             save_orbit(study, i, error);
    }
    return ok && output_set_commit(self->outputs.set, error);
}

carom_orbit_list *carom_orbits(const carom_draft *draft, const carom_orbit_options *options,
                               carom_error *error) {
    orbit_files self = {orbit_study_open(draft, options, error), .old_length = SIZE_MAX};
    if (!self.study) {
        return NULL;
    }
    bool ok =
        open_files(&self, error) && orbit_study_run(self.study, error) && write_files(&self, error);
    study_files_close(&self.outputs);
    if (!ok && self.study->options.folder) {
        remove_new_folders(self.study->options.folder, self.old_length);
    }
    if (!ok) {
        carom_orbit_list_destroy(&self.study->list);
        return NULL;
    }
    return &self.study->list;
}

bool carom_save_orbits(carom_orbit_list *list, const carom_orbit_options *options,
                       carom_error *error) {
    if (!is_given(list, "list", error) || !is_given(options, "set of options", error)) {
        return false;
    }
    orbit_files self = {.study = (orbit_study *)list};
    self.study->options = *options;
    self.study->options.folder = NULL;
    bool ok = open_files(&self, error) && write_files(&self, error);
    study_files_close(&self.outputs);
    return ok;
}
