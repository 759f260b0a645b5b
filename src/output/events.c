// The events CSV: a row for each crossing, bounce and collision.
#include "base/error.h"
#include "output/csv.h"
#include "output/sink.h"

#include <stdlib.h>

typedef struct event_table {
    const output_file *file;
    camera view;
    csv_table rows;
} event_table;

static bool write_event(void *sink, const carom_event *event, carom_error *error) {
    event_table *table = sink;
    carom_event seen = *event;
    camera_see_state(&table->view, event->time, &seen.position, &seen.velocity);
    carom_event_row(&table->rows.receiver, table->view.scene, &seen);
    return output_check(table->file, error);
}

static void close_events(void *sink) {
    event_table *table = sink;
    camera_close(&table->view);
    free(table);
}

bool add_event_table(scene_run *run, output_file *file, carom_error *error) {
    static const sink_type type = {.event = write_event, .destroy = close_events};
    event_table *table = calloc(1, sizeof *table);
    if (!table) {
        return out_of_memory(error);
    }
    table->file = file;
    carom_event_row(csv_table_open(&table->rows, file->stream), run->scene, NULL);
    return run_add_sink(run, &type, table, error) && camera_open(&table->view, run->scene, error);
}
