// carom_compare: checks all that it can, runs the variants, and writes the files.
#include "base/progress.h"
#include "figure/study/comparison_page.h"
#include "output/csv.h"
#include "output/picture/picture.h"
#include "output/run/sinks.h"
#include "study/checks.h"

// The rows go out in order and are not kept, so each scene is run again for them.
static bool write_trajectories(output_file *file, const carom_comparison *result,
                               const carom_compare_options *options, carom_error *error) {
    carom_run_options alone = {.every = options->every, .progress = options->progress};
    fputs("run," TRAJECTORY_COLUMNS, file->stream);
    bool ok = true;
    for (size_t i = 0; ok && i < result->count; i++) {
        scene_run *run = run_create(result->runs[i].scene, &alone, error);
        if (run) {
            run->task = NULL;
        }
        ok = run &&
             tell_progress(file->progress, "writing", (double)i / (double)result->count, error) &&
             add_trajectory(run, file, result->runs[i].name, error) && run_complete(run, error);
        carom_run_result_destroy(run_end(run, ok));
    }
    return ok;
}

static bool draw(output_file *file, const comparison *study, const carom_compare_options *options,
                 carom_error *error) {
    comparison_page page;
    bool ok =
        comparison_page_open(&page, study, options, is_film(file), error) &&
        picture_write(&(picture_plan){file, page.canvas, comparison_page_draw, &page,
                                      &study->result.runs[0].scene->picture, options->threads},
                      error);
    comparison_page_close(&page);
    return ok;
}

// The table comes last in the set.
static bool open_files(output_set *set, const carom_comparison *result,
                       const carom_compare_options *options, carom_error *error) {
    bool ok = check_every(options->every, error);
    set->progress = &options->progress;
    for (size_t i = 0; ok && i < result->count; i++) {
        ok = output_set_protect(set, result->runs[i].scene, error);
    }
    return ok &&
           output_set_add_all(set, options->outputs, options->output_count,
                              TABLE_FORMATS | STILL_FORMATS | FILM_FORMATS, error) &&
           (!options->table || output_set_add(set, options->table, TABLE_FORMATS, error));
}

static bool write_files(const output_set *set, const comparison *study,
                        const carom_compare_options *options, carom_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < set->files.count; i++) {
        output_file *file = set->files.items[i];
        if (i == options->output_count) {
            carom_comparison_table(csv_table_open(&(csv_writer){0}, file->stream), &study->result);
        } else {
            ok = file->format == FORMAT_CSV
                     ? write_trajectories(file, &study->result, options, error)
                     : draw(file, study, options, error);
        }
    }
    return ok;
}

carom_comparison *carom_compare(const carom_variant *variants, size_t count,
                                const carom_compare_options *options, carom_error *error) {
    static const carom_compare_options defaults = {0};
    options = options ? options : &defaults;
    carom_error unheeded;
    error = error ? error : &unheeded;
    output_set files = {0};
    comparison *study = comparison_create(variants, count, options, error);
    bool ok = study && open_files(&files, &study->result, options, error) &&
              comparison_run(study, options, error) && write_files(&files, study, options, error);
    return comparison_close(study, output_set_close(&files, ok, error), error);
}

bool carom_save_comparison(const carom_comparison *result, const carom_compare_options *options,
                           carom_error *error) {
    carom_error unheeded;
    error = error ? error : &unheeded;
    output_set files = {0};
    bool ok = is_given(result, "comparison", error) && is_given(options, "set of options", error) &&
              open_files(&files, result, options, error) &&
              write_files(&files, (const comparison *)result, options, error);
    return output_set_close(&files, ok, error);
}
