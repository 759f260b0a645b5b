// A comparison's trajectories as CSV.
#include "base/progress.h"
#include "output/sink.h"
#include "output/study/compare.h"

// The rows go out in order and are not kept, so the scene is run again for them.
static bool write_trajectory(output_file *file, const carom_compared_run *compared,
                             const carom_compare_options *options, carom_error *error) {
    carom_run_options alone = {
        .every = options->every, .threads = options->threads, .progress = options->progress};
    trajectory_table table = {.file = file, .run_name = compared->name};
    scene_run *run = run_create(compared->scene, &alone, error);
    if (run) {
        run->task = NULL;
    }
    bool ok = run && add_trajectory(run, &table, error) && run_complete(run, error);
    carom_run_result_destroy(run_end(run, ok));
    return ok;
}

bool write_trajectories(output_file *file, const comparison *study,
                        const carom_compare_options *options, carom_error *error) {
    const carom_comparison *result = &study->result;
    fputs("run," TRAJECTORY_COLUMNS, file->stream);
    bool ok = true;
    for (size_t i = 0; ok && i < result->count; i++) {
        ok = tell_progress(&options->progress, "writing", (double)i / (double)result->count,
                           error) &&
             write_trajectory(file, &result->runs[i], options, error);
    }
    return ok;
}
