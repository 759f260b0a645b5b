// The events CSV: a row for each crossing, bounce and collision.
#include "output/csv.h"
#include "output/sink.h"

static const char *const kind_names[] = {
    [CAROM_ENTER] = "enter",
    [CAROM_LEAVE] = "leave",
    [CAROM_BOUNCE] = "bounce",
    [CAROM_COLLIDE] = "collide",
};

static bool write_event(void *sink, const carom_event *event, carom_error *error) {
    const output_file *file = sink;
    csv_writer csv;
    csv_begin(&csv, file->stream);
    csv_number(&csv, event->time);
    csv_text(&csv, kind_names[event->kind]);
    csv_integer(&csv, event->ball);
    csv_integer(&csv, event->other);
    csv_vector(&csv, event->position);
    csv_vector(&csv, event->velocity);
    csv_end_row(&csv);
    return output_check(file, error);
}

bool add_event_table(scene_run *run, output_file *file, carom_error *error) {
    static const sink_type type = {.event = write_event};
    fputs("t,kind,ball,other,x,y,vx,vy\n", file->stream);
    return run_add_sink(run, &type, file, error);
}
