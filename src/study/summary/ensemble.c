// The summary of an ensemble.
#include "study/summary/json.h"

#include <carom/ensemble.h>

void put_ensemble(json_writer *json, void *subject) {
    const carom_ensemble_summary *summary = subject;
    json_put_integer(json, "count", summary->count);
    json_put_integer(json, "failed", summary->failed);
    json_put_number(json, "time", summary->time);
    json_put_text(json, "solver", summary->solver);
    json_put_text(json, "method", summary->method);
    put_stiffness(json, summary->stiffness, summary->stiffness_reason);
    json_put_integer(json, "bounces", summary->bounces);
    json_put_integer(json, "crossings", summary->crossings);
    json_put_number(json, "mean_free_path", summary->mean_free_path);
    json_put_integer(json, "absorbed", summary->absorbed);
    if (summary->has_escape) {
        json_begin_object(json, "escape");
        json_put_number(json, "mean_time", summary->mean_escape_time);
        json_put_number(json, "rate", summary->escape_rate);
        json_end_object(json);
    }
    if (summary->has_diffusion) {
        json_put_number(json, "diffusion", summary->diffusion);
    }
    json_begin_object(json, "energy");
    json_put_number(json, "start", summary->energy_start);
    json_put_number(json, "mean", summary->energy_mean);
    json_put_number(json, "std", summary->energy_std);
    json_put_number(json, "drift", summary->drift);
    json_end_object(json);
    if (summary->has_lyapunov) {
        json_begin_object(json, "lyapunov");
        json_put_number(json, "mean", summary->lyapunov_mean);
        json_put_number(json, "error", summary->lyapunov_error);
        if (summary->has_spectrum) {
            json_put_numbers(json, "spectrum", summary->spectrum, 4);
        }
        json_end_object(json);
        json_put_number(json, "chaotic", summary->chaotic);
    }
}

bool carom_write_ensemble_summary(FILE *stream, const carom_ensemble_summary *summary,
                                  carom_error *error) {
    return json_write(stream, put_ensemble, (void *)summary, error);
}

char *carom_ensemble_json(const carom_ensemble_summary *summary, carom_error *error) {
    return json_text(put_ensemble, (void *)summary, error);
}

bool carom_ensemble_number(const carom_ensemble_summary *summary, const char *path, double *value,
                           carom_error *error) {
    return json_find(path, value, put_ensemble, (void *)summary, error);
}
