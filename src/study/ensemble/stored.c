#include "study/ensemble/stored.h"

void record_ensemble_options(void *context, record *data) {
    const ensemble *study = context;
    const carom_ensemble_options *options = study->options;
    const double settings[] = {
        (double)options->count,       options->region.low.x,  options->region.low.y,
        options->region.high.x,       options->region.high.y, options->lanes == CAROM_LANES_OFF,
        study->motion.exponent_count, study->last_reading,    study->has_spread,
        study->grid.columns,          study->grid.rows,       study->receive != NULL};
    record_name(data, "ensemble");
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        record_setting(data, settings[i]);
    }
    for (int64_t i = 0; options->starts && i < options->count; i++) {
        carom_state given = options->starts[i];
        record_vector(data, &given.position);
        record_vector(data, &given.velocity);
    }
}

static void record_moments(record *data, moments *sums, int count) {
    for (moments *sum = sums; sum < sums + count; sum++) {
        record_number(data, &sum->count);
        record_number(data, &sum->mean);
        record_number(data, &sum->scatter);
    }
}

void record_ensemble_totals(void *context, record *data) {
    ensemble *study = context;
    tally *total = &study->total;
    int64_t count = study->options->count;
    record_integer(data, &total->bounces, 0, INT64_MAX / 4);
    record_integer(data, &total->crossings, 0, INT64_MAX / 4);
    record_number(data, &total->free_path);
    record_number(data, &total->drift);
    record_integer(data, &total->chaotic, 0, count);
    record_moments(data, total->exponents, PHASE_DIMENSIONS);
    record_moments(data, total->energy, study->last_reading + 1);
    record_moments(data, total->spread, study->last_reading + 1);
    record_moments(data, &total->exit_times, 1);
    data->has_failed |= !(total->exit_times.count >= 0 && total->exit_times.count <= (double)count);
    for (int i = 0; members_may_escape(study) && i < ESCAPE_BINS; i++) {
        record_number(data, &study->escapes.counts[i]);
        record_number(data, &study->escapes.sums[i]);
    }
    for (size_t i = 0; i < occupancy_length(&study->grid); i++) {
        record_word(data, &study->grid.counts[i]);
    }
    record_integer(data, &total->failed, 0, count);
    record_integer(data, &total->first_failed, 0, count);
    record_text(data, total->first_failure.message, sizeof total->first_failure.message);
}

void record_member(record *data, const ensemble *study, carom_member *member) {
    record_integer(data, &member->number, 0, study->options->count);
    record_vector(data, &member->start_position);
    record_vector(data, &member->start_velocity);
    record_vector(data, &member->position);
    record_vector(data, &member->velocity);
    record_vector(data, &member->unwrapped);
    record_integer(data, &member->bounces, 0, INT64_MAX);
    record_number(data, &member->energy);
    record_flag(data, &member->failed);
    record_flag(data, &member->is_chaotic);
    for (int i = 0; i < PHASE_DIMENSIONS; i++) {
        record_number(data, &member->spectrum[i]);
    }
    member->lyapunov = member->spectrum[0];
    int64_t wall = member->exit_wall;
    record_integer(data, &wall, -1, study->motion.scene->world->wall_count - 1);
    member->exit_wall = (int)wall;
    record_number(data, &member->exit_time);
    data->has_failed |= wall >= 0 && !(member->exit_time >= study->motion.scene->start &&
                                       member->exit_time <= 2 * study->time);
}
