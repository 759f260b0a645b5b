// carom_run: opens the files, runs the scene into them, and commits them.
#include "output/run/sinks.h"

static bool open_files(output_set *set, scene_run *run, carom_error *error) {
    const carom_run_options *options = &run->options;
    output_file *events = NULL, *section = NULL, *saved = NULL;
    set->progress = &options->progress;
    bool ok =
        output_set_protect(set, run->scene, error) &&
        output_set_add_all(set, options->outputs, options->output_count,
                           TABLE_FORMATS | STILL_FORMATS | FILM_FORMATS | PAGE_FORMATS, error) &&
        output_set_add_if(set, options->events, TABLE_FORMATS, &events, error) &&
        output_set_add_if(set, options->section, TABLE_FORMATS | STILL_FORMATS, &section, error) &&
        output_set_add_if(set, options->save, SCENE_FORMATS, &saved, error);
    for (size_t i = 0; ok && i < options->output_count; i++) {
        output_file *file = set->files.items[i];
        ok = file->format == FORMAT_CSV    ? add_trajectory(run, file, NULL, error)
             : file->format == FORMAT_HTML ? write_web_page(run, file, error)
                                           : add_picture(run, file, error);
    }
    return ok && (!events || add_event_table(run, events, error)) &&
           (!section || add_section(run, section, error)) &&
           (!saved || add_saved_scene(run, saved, error)) &&
           (!options->section_receiver || add_section(run, NULL, error));
}

carom_run_result *carom_run(const carom_scene *scene, const carom_run_options *options,
                            carom_error *error) {
    carom_error unheeded;
    error = error ? error : &unheeded;
    output_set files = {0};
    scene_run *run = run_create(scene, options, error);
    bool ok = run && open_files(&files, run, error) && run_complete(run, error);
    return run_end(run, output_set_close(&files, ok, error));
}
