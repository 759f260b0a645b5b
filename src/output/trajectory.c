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
        carom_ball ball = unfolded_ball(table->unfolding, simulation, i);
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

static bool wants_flights(void *table) {
    return ((trajectory_table *)table)->unfolding;
}

static bool follow_flight(void *table, const carom_flight *flight, carom_error *error) {
    (void)error;
    unfolding_follow(((trajectory_table *)table)->unfolding, flight);
    return true;
}

static void close_view(void *sink) {
    trajectory_table *table = sink;
    camera_close(&table->view);
    unfolding_close(table->unfolding);
    table->unfolding = NULL;
}

bool add_trajectory(scene_run *run, trajectory_table *table, carom_error *error) {
    static const sink_type view_owner = {
        .wants_flights = wants_flights, .flight = follow_flight, .destroy = close_view};
    run_sampler clock = {.name = table->file->name,
                         .every = run->options.every,
                         .ball_count = carom_scene_describe(run->scene).ball_count,
                         .receive = write_sample,
                         .context = table};
    return camera_open(&table->view, run->scene, error) &&
           run_add_sink(run, &view_owner, table, error) &&
           unfolding_open(&table->unfolding, run->scene, error) &&
           run_add_sampler(run, &clock, error);
}
