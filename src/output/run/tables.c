// A run's CSV files, as seen from the picture's frame. The trajectory has a row for every ball at
// every sample, and the events one for each crossing, bounce and collision.
#include "output/csv.h"
#include "output/run/sinks.h"
#include "study/camera.h"
#include "study/run/sampler.h"

typedef struct run_table {
    output_file *file;
    csv_writer rows;
    camera view;
    unfolding *unfolding;
    const char *run_name;
} run_table;

static void close_table(void *sink) {
    run_table *table = sink;
    camera_close(&table->view);
    unfolding_close(table->unfolding);
}

static run_table *add_table(scene_run *run, output_file *file, sink_type type, carom_error *error) {
    type.close = close_table;
    run_table *table = run_add_sink(run, type, sizeof *table, error);
    if (!table || !camera_open(&table->view, run->scene, error)) {
        return NULL;
    }
    table->file = file;
    csv_table_open(&table->rows, file->stream);
    return table;
}

static bool write_sample(const run_sampler *sampler, carom_simulation *simulation,
                         carom_error *error) {
    run_table *table = sampler->context;
    csv_writer *csv = &table->rows;
    if (sampler->sample_count == 0 && !table->run_name) {
        fputs(TRAJECTORY_COLUMNS, csv->stream);
    }
    for (size_t i = 0; i < sampler->ball_count; i++) {
        carom_ball ball = unfolded_ball(table->unfolding, simulation, i);
        camera_see_state(&table->view, sampler->last_time, &ball.position, &ball.velocity);
        if (table->run_name) {
            csv_text(csv, table->run_name);
        }
        csv_number(csv, sampler->last_time);
        csv_integer(csv, (int64_t)i);
        csv_vector(csv, ball.position);
        csv_vector(csv, ball.velocity);
        csv_number(csv, ball.energy);
        csv_end_row(csv);
    }
    return output_check(table->file, error);
}

static bool follow_flight(void *table, const carom_flight *flight, carom_error *error) {
    (void)error;
    unfolding_follow(((run_table *)table)->unfolding, flight);
    return true;
}

bool add_trajectory(scene_run *run, output_file *file, const char *run_name, carom_error *error) {
    bool unfolds = run->scene->picture.frame == FRAME_UNFOLDED;
    run_table *table =
        add_table(run, file, (sink_type){.flight = unfolds ? follow_flight : NULL}, error);
    if (!table) {
        return false;
    }
    table->run_name = run_name;
    return unfolding_open(&table->unfolding, run->scene, error) &&
           run_add_sampler(run, file->name, write_sample, table, error);
}

static bool write_event(void *sink, const carom_event *event, carom_error *error) {
    run_table *table = sink;
    carom_event seen = *event;
    camera_see_state(&table->view, event->time, &seen.position, &seen.velocity);
    carom_event_row(&table->rows.receiver, table->view.scene, &seen);
    return output_check(table->file, error);
}

bool add_event_table(scene_run *run, output_file *file, carom_error *error) {
    run_table *table = add_table(run, file, (sink_type){.event = write_event}, error);
    if (table) {
        carom_event_row(&table->rows.receiver, run->scene, NULL);
    }
    return table;
}
