// carom_compare: checks all that it can, runs the variants, and writes the files.
#include "output/study/compare.h"

#include "base/error.h"
#include "output/csv.h"
#include "output/study/files.h"
#include "study/checks.h"

static bool open_files(study_files *files, output_file **table, const carom_comparison *result,
                       const carom_compare_options *options, carom_error *error) {
    if (!check_every(options->every, error)) {
        return false;
    }
    files->set = output_set_create(&options->progress, error);
    bool ok = files->set;
    for (size_t i = 0; ok && i < result->count; i++) {
        ok = output_set_protect(files->set, result->runs[i].scene, error);
    }
    ok = ok && study_files_add(files, options->outputs, options->output_count,
                               TABLE_FORMATS | STILL_FORMATS | FILM_FORMATS, error);
    if (ok && options->table) {
        *table = output_set_add(files->set, options->table, TABLE_FORMATS, error);
        return *table;
    }
    return ok;
}

static bool write_files(const study_files *files, output_file *table, const comparison *study,
                        const carom_compare_options *options, carom_error *error) {
    if (table) {
        carom_comparison_table(csv_table_open(&(csv_table){0}, table->stream), &study->result);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        output_file *file = files->items[i];
        ok = (file->format == FORMAT_CSV ? write_trajectories : draw_comparison)(file, study,
                                                                                 options, error);
    }
    return ok && output_set_commit(files->set, error);
}

carom_comparison *carom_compare(const carom_variant *variants, size_t count,
                                const carom_compare_options *options, carom_error *error) {
    static const carom_compare_options defaults = {0};
    options = options ? options : &defaults;
    carom_error unheeded;
    error = error ? error : &unheeded;
    study_files files = {0};
    output_file *table = NULL;
    comparison *study = comparison_create(variants, count, options, error);
    bool ok = study && open_files(&files, &table, &study->result, options, error) &&
              comparison_run(study, options, error) &&
              write_files(&files, table, study, options, error);
    study_files_close(&files);
    return comparison_close(study, ok, error);
}
