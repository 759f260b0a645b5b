// The events CSV: a row for each crossing, bounce and collision.
#include "base/error.h"
#include "output/csv.h"
#include "output/sink.h"

#include <stdlib.h>

typedef struct event_table {
    const output_file *file;
    camera view;
} event_table;

static const char *const kind_names[] = {
    [CAROM_ENTER] = "enter",     [CAROM_LEAVE] = "leave",     [CAROM_BOUNCE] = "bounce",
    [CAROM_COLLIDE] = "collide", [CAROM_ABSORB] = "absorb",   [CAROM_PASS] = "pass",
    [CAROM_WRAP] = "wrap",       [CAROM_REFRACT] = "refract",
};

static bool write_event(void *sink, const carom_event *event, carom_error *error) {
    const event_table *table = sink;
    vec2 position = event->position;
    vec2 velocity = event->velocity;
    camera_see_state(&table->view, event->time, &position, &velocity);
    csv_writer csv;
    csv_begin(&csv, table->file->stream);
    csv_number(&csv, event->time);
    csv_text(&csv, kind_names[event->kind]);
    csv_integer(&csv, event->ball);
    csv_integer(&csv, event->other);
    csv_vector(&csv, position);
    csv_vector(&csv, velocity);
    if (table->view.scene->surfaces.labels.count > 0) {
        csv_text(&csv, event->label ? event->label : "");
    }
    csv_end_row(&csv);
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
    fprintf(file->stream, "t,kind,ball,other,x,y,vx,vy%s\n",
            run->scene->surfaces.labels.count > 0 ? ",label" : "");
    return run_add_sink(run, &type, table, error) && camera_open(&table->view, run->scene, error);
}
