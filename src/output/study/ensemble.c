// carom_ensemble: checks all that it can, runs the members, and writes the files from rank 0.
#include "figure/study/ensemble_page.h"
#include "output/section_file.h"
#include "study/share.h"

#include <stdlib.h>

enum { FORMATS = TABLE_FORMATS | STILL_FORMATS };

typedef struct ensemble_files {
    const carom_ensemble_options *options;
    ensemble_result *result;
    // The rest is rank 0's.
    output_set set;
    csv_writer *tables; // one for each of the options' outputs, used if it is a CSV
    camera view;        // of the members' table
    output_file *by_view[ENSEMBLE_VIEWS]; // all but the overview
    section_file section;
    section_sample overview;
} ensemble_files;

static bool asks_for(const carom_ensemble_options *options, unsigned formats) {
    bool asks = false;
    for (size_t i = 0; options->outputs && i < options->output_count; i++) {
        asks |= options->outputs[i] && formats >> output_format_of(options->outputs[i]) & 1;
    }
    return asks;
}

static bool write_rows(void *context, const carom_member *member, carom_error *error) {
    const ensemble_files *self = context;
    carom_member seen = *member;
    camera_see_state(&self->view, self->view.scene->start, &seen.start_position,
                     &seen.start_velocity);
    camera_see_state(&self->view, self->result->study.time, &seen.position, &seen.velocity);
    bool ok = true;
    for (size_t i = 0; ok && i < self->options->output_count; i++) {
        if (self->tables[i].stream) {
            carom_member_row(&self->tables[i].receiver, self->view.scene, self->options, &seen);
            ok = output_check(self->set.files.items[i], error);
        }
    }
    return ok;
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

static bool open_files(ensemble_files *self, carom_error *error) {
    const carom_ensemble_options *options = self->options;
    const carom_scene *scene = self->result->study.motion.scene;
    const char *paths[ENSEMBLE_VIEWS] = {[ENSEMBLE_DENSITY] = options->density,
                                         [ENSEMBLE_ENERGY] = options->energy,
                                         [ENSEMBLE_SURVIVAL] = options->survival,
                                         [ENSEMBLE_SPREAD] = options->spread};
    output_set *set = &self->set;
    set->progress = &options->progress;
    self->tables = calloc(options->output_count + 1, sizeof *self->tables);
    bool ok = (self->tables || out_of_memory(error)) && camera_open(&self->view, scene, error) &&
              output_set_protect(set, scene, error) &&
              output_set_protect_file(set, options->starts_file, error) &&
              output_set_add_all(set, options->outputs, options->output_count, FORMATS, error);
    for (int view = 0; ok && view < ENSEMBLE_VIEWS; view++) {
        ok = output_set_add_if(set, paths[view], FORMATS, &self->by_view[view], error);
    }
    output_file *points = NULL;
    ok = ok && output_set_add_if(set, options->section, FORMATS, &points, error) &&
         output_set_spare(set, options->checkpoint, error) &&
         (!points ||
          section_open(&self->section, scene, points, "member", options->section_axes, error)) &&
         (!asks_for(options, STILL_FORMATS) ||
          section_sample_open(&self->overview, scene, options->section_axes, error));
    for (size_t i = 0; ok && i < options->output_count; i++) {
        if (set->files.items[i]->format == FORMAT_CSV) {
            carom_member_row(csv_table_open(&self->tables[i], set->files.items[i]->stream), scene,
                             options, NULL);
        }
    }
    return ok;
}

// The members' table, which stands for the overview, has been written as they came.
static bool write_view(const ensemble_files *self, output_file *file, ensemble_view view,
                       carom_error *error) {
    static void (*const tables[])(const carom_table_receiver *, const carom_ensemble_result *) = {
        [ENSEMBLE_DENSITY] = carom_density_table,
        [ENSEMBLE_ENERGY] = carom_energy_table,
        [ENSEMBLE_SURVIVAL] = carom_survival_table,
        [ENSEMBLE_SPREAD] = carom_spread_table};
    if (file->format == FORMAT_CSV) {
        if (tables[view]) {
            tables[view](csv_table_open(&(csv_writer){0}, file->stream), &self->result->kept);
        }
        return true;
    }
    figure figure = {0};
    bool ok = ensemble_figure(&figure, self->result, view, &self->overview, error) &&
              picture_write_figure(file, &figure, error);
    figure_release(&figure);
    return ok;
}

static bool write_files(ensemble_files *self, carom_error *error) {
    const carom_ensemble_options *options = self->options;
    const ensemble *study = &self->result->study;
    section_file *section = &self->section;
    int64_t points = options->section_points > 0 ? options->section_points
                     : section->rows             ? SECTION_TABLE_POINTS
                                                 : SECTION_PICTURE_POINTS;
    bool ok =
        (!section->file || (ensemble_section(study, points, section_add, section, error) &&
                            section_finish(section, error))) &&
        (!self->overview.points || ensemble_section(study, SECTION_PICTURE_POINTS / 4,
                                                    section_sample_add, &self->overview, error));
    for (int view = 0; ok && view < ENSEMBLE_VIEWS; view++) {
        ok = !self->by_view[view] ||
             write_view(self, self->by_view[view], (ensemble_view)view, error);
    }
    for (size_t i = 0; ok && i < options->output_count; i++) {
        ok = write_view(self, self->set.files.items[i], ENSEMBLE_OVERVIEW, error);
    }
    return ok;
}

static bool close_files(ensemble_files *self, bool has_succeeded, carom_error *error) {
    section_close(&self->section);
    camera_close(&self->view);
    free(self->overview.points);
    free(self->tables);
    return output_set_close(&self->set, has_succeeded, error);
}

carom_ensemble_result *carom_ensemble(const carom_scene *scene,
                                      const carom_ensemble_options *options, carom_error *error) {
    carom_ensemble_options defaults = carom_default_ensemble_options();
    options = options ? options : &defaults;
    if (!is_given(scene, "scene", error)) {
        return NULL;
    }
    carom_ensemble_options needs = needs_of(scene, *options);
    ensemble_files self = {options, .result = ensemble_open(scene, &needs, error)};
    if (!self.result) {
        return NULL;
    }
    self.result->receive = asks_for(options, TABLE_FORMATS) ? write_rows : NULL;
    self.result->context = &self;
    bool leads = team_leads(options->team);
    bool ok = (!leads || open_files(&self, error)) && ensemble_measure(self.result, error) &&
              (!leads || write_files(&self, error));
    if (options->section) {
        self.result->kept.summary.section_points = self.section.sample.count;
    }
    return ensemble_close(self.result, close_files(&self, ok, error), error);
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

bool carom_save_ensemble(carom_ensemble_result *result, const carom_ensemble_options *options,
                         carom_error *error) {
    if (!is_given(result, "result", error) || !is_given(options, "set of options", error)) {
        return false;
    }
    ensemble_files self = {options, .result = (ensemble_result *)result};
    const carom_scene *scene = self.result->study.motion.scene;
    carom_ensemble_options needs = needs_of(scene, *options);
    bool has_rows = asks_for(options, TABLE_FORMATS);
    if ((needs.keeps_energy && !result->energy) ||
        (needs.keeps_density && !result->density.values) ||
        (needs.keeps_survival && !result->survival) || (needs.keeps_spread && !result->spread) ||
        (has_rows && !result->members)) {
        return carom_run_ensemble(scene, options, NULL, error);
    }
    self.result->options.progress = options->progress;
    self.result->study.starts.given = options->starts ? options->starts : self.result->starts_read;
    bool ok = open_files(&self, error);
    for (size_t i = 0; ok && has_rows && i < result->member_count; i++) {
        ok = write_rows(&self, &result->members[i], error);
    }
    return close_files(&self, ok && write_files(&self, error), error);
}
