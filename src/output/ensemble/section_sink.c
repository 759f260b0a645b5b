// The section of a scene's own balls.
#include "base/error.h"
#include "output/ensemble/section.h"
#include "output/sink.h"

#include <stdlib.h>

typedef struct run_section {
    section map;
    const carom_progress *progress;
} run_section;

static void destroy(void *sink) {
    section_close(&((run_section *)sink)->map);
    free(sink);
}

static bool take_event(void *sink, const carom_event *event, carom_error *error) {
    return !event->is_bounce || section_add(&((run_section *)sink)->map, event->ball, event, error);
}

static bool finish(void *sink, carom_simulation *simulation, carom_error *error) {
    (void)simulation;
    run_section *self = sink;
    return section_finish(&self->map, self->progress, error);
}

bool add_section(scene_run *run, output_file *file, carom_error *error) {
    static const sink_type type = {.event = take_event, .finish = finish, .destroy = destroy};
    run_section *self = calloc(1, sizeof *self);
    if (!self) {
        return out_of_memory(error);
    }
    self->progress = &run->options.progress;
    return run_add_sink(run, &type, self, error) &&
           section_open(&self->map, run->scene, file, "ball", error);
}
