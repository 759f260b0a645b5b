// The sink that writes a scene to go on from the end of a run.
#include "output/run/sinks.h"
#include "scene/draft/draft.h"
#include "scene/scene.h"
#include "study/run/continuation.h"

#include <stdlib.h>

typedef struct scene_sink {
    const scene_run *run;
    output_file *file;
} scene_sink;

// Paths as they were typed would not lead to the scene's tables from another folder.
static bool finish(void *sink, carom_simulation *simulation, carom_error *error) {
    const scene_sink *self = sink;
    carom_draft *draft = carom_draft_continue(self->run->options.draft, simulation, error);
    char *text = !draft ? NULL
                 : self->run->scene->file_count > draft->is_file
                     ? carom_draft_text(draft, error)
                     : draft_text_as_typed(draft, error);
    bool ok = text;
    if (text) {
        fputs(text, self->file->stream);
    }
    free(text);
    carom_draft_destroy(draft);
    return ok;
}

bool add_saved_scene(scene_run *run, output_file *file, carom_error *error) {
    scene_sink *self = run_add_sink(run, (sink_type){.finish = finish}, sizeof *self, error);
    if (self) {
        *self = (scene_sink){run, file};
    }
    return self && continuation_check(run->options.draft, run->scene, error);
}
