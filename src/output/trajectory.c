// The trajectory CSV: a row for every ball at every sample.
#include "output/csv.h"
#include "output/sink.h"
#include "study/run/sampler.h"

static bool write_sample(const run_sampler *clock, carom_simulation *simulation,
                         carom_error *error) {
    const trajectory_table *table = clock->context;
    csv_writer csv;
    csv_begin(&csv, table->file->stream);
    if (clock->sample_count == 0 && !table->run_name) {
        fputs(TRAJECTORY_COLUMNS, csv.stream);
    }
    for (size_t i = 0; i < clock->ball_count; i++) {
        carom_ball ball = carom_simulation_ball(simulation, i);
        camera_see_state(&table->view, clock->last_time, &ball.position, &ball.velocity);
        if (table->run_name) {
            csv_text(&csv, table->run_name);
        }
        csv_number(&csv, clock->last_time);
        csv_integer(&csv, (int64_t)i);
        csv_vector(&csv, ball.position);
        csv_vector(&csv, ball.velocity);
        csv_number(&csv, ball.energy);
        csv_end_row(&csv);
    }
    return output_check(table->file, error);
}

static void close_view(void *view) {
    camera_close(view);
}

bool add_trajectory(scene_run *run, trajectory_table *table, carom_error *error) {
    static const sink_type view_owner = {.destroy = close_view};
    run_sampler clock = {.name = table->file->name,
                         .every = run->options.every,
                         .ball_count = carom_scene_describe(run->scene).ball_count,
                         .receive = write_sample,
                         .context = table};
    return camera_open(&table->view, run->scene, error) &&
           run_add_sink(run, &view_owner, &table->view, error) &&
           run_add_sampler(run, &clock, error);
}
