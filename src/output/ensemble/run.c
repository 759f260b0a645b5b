// carom_ensemble: checks all that it can, runs the members, and writes the files from rank 0.
#include "base/error.h"
#include "figure/study/ensemble_page.h"
#include "output/ensemble/section.h"
#include "output/study/files.h"
#include "study/ensemble/result.h"
#include "study/share.h"

#include <stdlib.h>

typedef struct ensemble_files {
    const carom_ensemble_options *options;
    ensemble_result *result;
    // The rest is rank 0's.
    study_files files;
    csv_table *tables; // one for each of those, used if it is a CSV
    camera view;       // of the members' table
    output_file *energy, *density, *survival, *spread;
    section asked_section, overview_section;
} ensemble_files;

static bool asks_for(const carom_ensemble_options *options, unsigned formats) {
    for (size_t i = 0; i < options->output_count; i++) {
        if (formats & 1U << output_format_of(options->outputs[i])) {
            return true;
        }
    }
    return false;
}

static bool write_rows(void *context, const carom_member *member, carom_error *error) {
    const ensemble_files *self = context;
    const carom_ensemble_options *options = self->options;
    carom_member seen = *member;
    camera_see_state(&self->view, self->view.scene->start, &seen.start_position,
                     &seen.start_velocity);
    camera_see_state(&self->view, self->result->study.time, &seen.position, &seen.velocity);
    for (size_t i = 0; i < options->output_count; i++) {
        if (self->files.items[i]->format == FORMAT_CSV) {
            carom_member_row(&self->tables[i].receiver, self->view.scene, options, &seen);
            if (!output_check(self->files.items[i], error)) {
                return false;
            }
        }
    }
    return true;
}

// What the files are made from. Every rank decides this alike.
static carom_ensemble_options needs_of(const carom_scene *scene, carom_ensemble_options options) {
    bool has_overview = asks_for(&options, STILL_FORMATS);
    options.keeps_energy |= options.energy || (has_overview && !keeps_energy(scene));
    options.keeps_density |= options.density || has_overview;
    options.keeps_survival |=
        options.survival || (has_overview && surfaces_include(&scene->surfaces, SURFACE_ABSORB));
    options.keeps_spread |= options.spread || (has_overview && scene_is_periodic(scene));
    return options;
}

// `path` may be NULL, which leaves the file so.
static bool add_file(ensemble_files *self, const char *path, output_file **file,
                     carom_error *error) {
    if (!path) {
        return true;
    }
    output_file *added =
        output_set_add(self->files.set, path, TABLE_FORMATS | STILL_FORMATS, error);
    *file = added;
    return added && (added->format == FORMAT_CSV || picture_check(added, error));
}

static bool is_table(const output_file *file) {
    return file && file->format == FORMAT_CSV;
}

static bool open_files(ensemble_files *self, carom_error *error) {
    const carom_ensemble_options *options = self->options;
    const carom_scene *scene = self->result->study.motion.scene;
    self->files.set = output_set_create(&options->progress, error);
    self->tables = calloc(options->output_count + 1, sizeof *self->tables);
    bool ok = self->files.set && (self->tables || out_of_memory(error)) &&
              camera_open(&self->view, scene, error) &&
              output_set_protect(self->files.set, scene, error) &&
              (!options->starts_file ||
               output_set_protect_file(self->files.set, options->starts_file, error)) &&
              study_files_add(&self->files, options->outputs, options->output_count,
                              TABLE_FORMATS | STILL_FORMATS, error);
    output_file *bounces = NULL;
    ok = ok && add_file(self, options->energy, &self->energy, error) &&
         add_file(self, options->density, &self->density, error) &&
         add_file(self, options->survival, &self->survival, error) &&
         add_file(self, options->spread, &self->spread, error) &&
         add_file(self, options->section, &bounces, error) &&
         (!bounces || section_open(&self->asked_section, scene, bounces, "member",
                                   options->section_axes, &options->progress, error)) &&
         (!asks_for(options, STILL_FORMATS) ||
          section_open(&self->overview_section, scene, NULL, NULL, options->section_axes, NULL,
                       error));
    ok = ok && output_set_spare(self->files.set, options->checkpoint, error);
    for (size_t i = 0; ok && i < options->output_count; i++) {
        if (is_table(self->files.items[i])) {
            carom_member_row(csv_table_open(&self->tables[i], self->files.items[i]->stream), scene,
                             options, NULL);
        }
    }
    return ok;
}

static bool fill_section(ensemble_files *self, section *map, int64_t most, carom_error *error) {
    return !map->sample.scene ||
           (ensemble_section(&self->result->study, most, section_add, map, error) &&
            section_finish(map, error));
}

static bool draw(ensemble_files *self, output_file *file, ensemble_view view, carom_error *error) {
    figure figure = {0};
    bool ok =
        !file || file->format == FORMAT_CSV ||
        (ensemble_figure(&figure, self->result, view, &self->overview_section.sample, error) &&
         picture_write_figure(file, &figure, &self->options->progress, error));
    figure_release(&figure);
    return ok;
}

static void write_table(const ensemble_files *self, const output_file *file,
                        void (*put)(const carom_table_receiver *, const carom_ensemble_result *)) {
    if (is_table(file)) {
        put(csv_table_open(&(csv_table){0}, file->stream), &self->result->kept);
    }
}

static bool write_files(ensemble_files *self, carom_error *error) {
    const carom_ensemble_options *options = self->options;
    write_table(self, self->energy, carom_energy_table);
    write_table(self, self->survival, carom_survival_table);
    write_table(self, self->spread, carom_spread_table);
    write_table(self, self->density, carom_density_table);
    int64_t points = options->section_points > 0         ? options->section_points
                     : self->asked_section.sample.points ? SECTION_PICTURE_POINTS
                                                         : SECTION_TABLE_POINTS;
    bool ok = fill_section(self, &self->asked_section, points, error) &&
              fill_section(self, &self->overview_section, SECTION_PICTURE_POINTS / 4, error) &&
              draw(self, self->energy, ENSEMBLE_ENERGY, error) &&
              draw(self, self->survival, ENSEMBLE_SURVIVAL, error) &&
              draw(self, self->spread, ENSEMBLE_SPREAD, error) &&
              draw(self, self->density, ENSEMBLE_DENSITY, error);
    for (size_t i = 0; ok && i < options->output_count; i++) {
        ok = draw(self, self->files.items[i], ENSEMBLE_OVERVIEW, error);
    }
    return ok && output_set_commit(self->files.set, error);
}

static bool check_arguments(const carom_scene *scene, const carom_ensemble_options *options,
                            carom_error *error) {
    for (size_t i = 0; i < options->output_count; i++) {
        if (!options->outputs || !options->outputs[i]) {
            return report(error, CAROM_BAD_INPUT, "an output's name is NULL");
        }
    }
    return is_given(scene, "scene", error);
}

carom_ensemble_result *carom_ensemble(const carom_scene *scene,
                                      const carom_ensemble_options *options, carom_error *error) {
    carom_ensemble_options defaults = carom_default_ensemble_options();
    ensemble_files self = {.options = options ? options : &defaults};
    if (!check_arguments(scene, self.options, error)) {
        return NULL;
    }
    carom_ensemble_options needs = needs_of(scene, *self.options);
    self.result = ensemble_open(scene, &needs, error);
    if (!self.result) {
        return NULL;
    }
    self.result->receive = asks_for(self.options, TABLE_FORMATS) ? write_rows : NULL;
    self.result->context = &self;
    bool leads = team_leads(self.options->team);
    bool ok = (!leads || open_files(&self, error)) && ensemble_measure(self.result, error) &&
              (!leads || write_files(&self, error));
    if (ok) {
        ensemble_tell_ending(self.result, error);
    }
    if (options && options->section) {
        self.result->kept.summary.section_points = self.asked_section.sample.count;
    }
    section_close(&self.asked_section);
    section_close(&self.overview_section);
    camera_close(&self.view);
    study_files_close(&self.files);
    free(self.tables);
    if (!ok) {
        carom_ensemble_result_destroy(&self.result->kept);
        return NULL;
    }
    return &self.result->kept;
}

bool carom_run_ensemble(const carom_scene *scene, const carom_ensemble_options *options,
                        carom_ensemble_summary *summary, carom_error *error) {
    carom_ensemble_result *result = carom_ensemble(scene, options, error);
    bool ok = result;
    if (ok && summary && team_leads(options ? options->team : NULL)) {
        *summary = result->summary;
    }
    carom_ensemble_result_destroy(result);
    return ok;
}
