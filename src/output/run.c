// carom_run: opens the files, runs the scene into them, and commits them.
#include "base/error.h"
#include "output/sink.h"

#include <stdlib.h>

typedef struct run_files {
    output_set *set;
    trajectory_table *tables; // one for each file, whatever it holds
    size_t count;
} run_files;

static output_file *add_file(run_files *files, const char *path, unsigned formats,
                             carom_error *error) {
    output_file *file = output_set_add(files->set, path, formats, error);
    files->tables[files->count].file = file;
    files->count += file != NULL;
    return file;
}

static bool open_files(run_files *files, scene_run *run, carom_error *error) {
    const carom_run_options *options = &run->options;
    files->tables = calloc(options->output_count + 3, sizeof *files->tables);
    files->set = output_set_create(&options->progress, error);
    bool ok = ((files->tables && files->set) || out_of_memory(error)) &&
              output_set_protect(files->set, run->scene, error);
    for (size_t i = 0; ok && i < options->output_count; i++) {
        output_file *file =
            add_file(files, options->outputs[i],
                     TABLE_FORMATS | STILL_FORMATS | FILM_FORMATS | PAGE_FORMATS, error);
        ok = file && (file->format == FORMAT_CSV    ? add_trajectory(run, &files->tables[i], error)
                      : file->format == FORMAT_HTML ? write_web_page(run, file, error)
                                                    : add_picture(run, file, error));
    }
    if (ok && options->events) {
        output_file *file = add_file(files, options->events, TABLE_FORMATS, error);
        ok = file && add_event_table(run, file, error);
    }
    if (ok && options->section) {
        output_file *file = add_file(files, options->section, TABLE_FORMATS | STILL_FORMATS, error);
        ok = file && add_section(run, file, error);
    }
    if (ok && options->save) {
        output_file *file = add_file(files, options->save, SCENE_FORMATS, error);
        ok = file && add_saved_scene(run, file, error);
    }
    return ok && (!options->section_receiver || add_section(run, NULL, error));
}

carom_run_result *carom_run(const carom_scene *scene, const carom_run_options *options,
                            carom_error *error) {
    carom_error unheeded;
    error = error ? error : &unheeded;
    run_files files = {0};
    scene_run *run = run_create(scene, options, error);
    bool ok = run && open_files(&files, run, error) && run_complete(run, error) &&
              output_set_commit(files.set, error);
    for (size_t i = 0; !ok && i < files.count; i++) {
        // A file that could not be written is the cause of whatever else went wrong.
        output_check(files.tables[i].file, error);
    }
    run_drop_sinks(run);
    output_set_destroy(files.set);
    free(files.tables);
    return run_end(run, ok);
}
