#include "study/ensemble/result.h"

#include "base/list.h"
#include "study/checks.h"
#include "study/share.h"

#include <stdlib.h>

enum { FEWEST_READINGS = SPREAD_READINGS };

carom_ensemble_options carom_default_ensemble_options(void) {
    return (carom_ensemble_options){.count = 1000};
}

static bool make_choices(ensemble_result *result, carom_error *error) {
    const carom_ensemble_options *options = &result->options;
    if (options->keeps_survival && !members_may_escape(&result->study)) {
        return report(error, CAROM_BAD_INPUT,
                      "a survival curve needs a wall with surface: absorb, and the scene has none");
    }
    if (options->keeps_energy || options->keeps_spread) {
        // A reading costs about as much as a few bounces.
        bool is_long =
            ensemble_transits(&result->study) >= FEWEST_READINGS || options->count <= 1000000;
        result->study.last_reading = is_long ? MOST_READINGS : FEWEST_READINGS;
    }
    if (options->keeps_members && team_leads(options->team)) {
        size_t count = (size_t)options->count;
        result->kept.members =
            (int64_t)count == options->count ? calloc(count, sizeof(carom_member)) : NULL;
        if (!result->kept.members) {
            return out_of_memory(error);
        }
    }
    return !options->keeps_density || occupancy_open(&result->study, error);
}

ensemble_result *ensemble_open(const carom_scene *scene, const carom_ensemble_options *options,
                               carom_error *error) {
    ensemble_result *result = calloc(1, sizeof *result);
    if (!result) {
        out_of_memory(error);
        return NULL;
    }
    result->options = options ? *options : carom_default_ensemble_options();
    if (!is_given(scene, "scene", error) || !ensemble_take_starts(result, scene, error) ||
        !ensemble_prepare(&result->study, scene, &result->options, error) ||
        !make_choices(result, error)) {
        carom_ensemble_result_destroy(&result->kept);
        return NULL;
    }
    return result;
}

static bool take_member(void *context, const carom_member *member, carom_error *error) {
    ensemble_result *result = context;
    if (result->options.on_member) {
        result->options.on_member(result->options.context, member);
    }
    if (result->kept.members) {
        result->kept.members[result->kept.member_count++] = *member;
    }
    return !result->receive || result->receive(result->context, member, error);
}

static bool keep_energy(carom_ensemble_result *kept, const ensemble *study, carom_error *error) {
    kept->energy_count = (size_t)study->last_reading + 1;
    kept->energy = calloc(kept->energy_count, sizeof *kept->energy);
    for (int reading = 0; kept->energy && reading <= study->last_reading; reading++) {
        moments energy = study->total.energy[reading];
        kept->energy[reading] =
            (carom_energy_point){ensemble_reading_time(study, reading), moments_mean(energy),
                                 moments_std(energy), moments_error(energy)};
    }
    return kept->energy || out_of_memory(error);
}

static bool keep_spread(carom_ensemble_result *kept, const ensemble *study, carom_error *error) {
    kept->spread_count = (size_t)study->last_reading + 1;
    kept->spread = calloc(kept->spread_count, sizeof *kept->spread);
    for (int reading = 0; kept->spread && reading <= study->last_reading; reading++) {
        moments spread = study->total.spread[reading];
        kept->spread[reading] = (carom_spread_point){ensemble_reading_time(study, reading),
                                                     moments_mean(spread), moments_error(spread)};
    }
    return kept->spread || out_of_memory(error);
}

static bool keep_survival(carom_ensemble_result *kept, const ensemble *study, carom_error *error) {
    kept->survival = calloc(SURVIVAL_STEPS + 1, sizeof *kept->survival);
    if (kept->survival) {
        kept->survival_count = survival_curve(&study->escapes, study->total.energy[0].count,
                                              study->motion.duration, kept->survival);
        for (size_t i = 0; i < kept->survival_count; i++) {
            kept->survival[i].time += study->motion.scene->start;
        }
    }
    return kept->survival || out_of_memory(error);
}

static bool keep_density(carom_density *density, const occupancy *grid, carom_error *error) {
    size_t cells = occupancy_length(grid) - 1;
    *density =
        (carom_density){grid->window, grid->columns, grid->rows, calloc(cells, sizeof(double))};
    vec2 size = box_size(grid->window);
    double cell_area = size.x / grid->columns * (size.y / grid->rows);
    double samples = 0;
    for (size_t i = 0; i <= cells; i++) {
        samples += (double)grid->counts[i];
    }
    for (size_t i = 0; density->values && i < cells; i++) {
        density->values[i] = (double)grid->counts[i] / samples / cell_area;
    }
    return density->values || out_of_memory(error);
}

static bool keep_point(void *context, const carom_section_point *point, carom_error *error) {
    ensemble_result *result = context;
    carom_ensemble_result *kept = &result->kept;
    if (!array_reserve(kept->section, result->section_capacity, kept->section_count + 1)) {
        return out_of_memory(error);
    }
    kept->section[kept->section_count++] = *point;
    kept->summary.section_points++;
    return true;
}

static bool keep_results(ensemble_result *result, carom_error *error) {
    const carom_ensemble_options *options = &result->options;
    const ensemble *study = &result->study;
    int64_t points = options->section_points > 0 ? options->section_points : SECTION_TABLE_POINTS;
    result->kept.summary = ensemble_summary(study);
    return (!options->keeps_energy || keep_energy(&result->kept, study, error)) &&
           (!options->keeps_spread || keep_spread(&result->kept, study, error)) &&
           (!options->keeps_survival || keep_survival(&result->kept, study, error)) &&
           (!options->keeps_density || keep_density(&result->kept.density, &study->grid, error)) &&
           (!options->keeps_section || ensemble_section(study, points, keep_point, result, error));
}

carom_ensemble_result *ensemble_close(ensemble_result *result, bool has_succeeded,
                                      carom_error *error) {
    if (!has_succeeded) {
        carom_ensemble_result_destroy((carom_ensemble_result *)result);
        return NULL;
    }
    const ensemble *study = &result->study;
    const tally *total = &study->total;
    if (!team_leads(result->options.team)) {
        set_error(error, CAROM_OK, "%s", "");
    } else if (total->failed > 0) {
        set_error(error, CAROM_CUT_SHORT,
                  "%lld of %lld members failed and are left out of the figures. The first is "
                  "member %lld: %s%s%s",
                  (long long)total->failed, (long long)study->options->count,
                  (long long)total->first_failed, total->first_failure.message,
                  study->ending.status ? ". Also, " : "", study->ending.message);
    } else {
        set_error(error, study->ending.status, "%s", study->ending.message);
    }
    return &result->kept;
}

bool ensemble_measure(ensemble_result *result, carom_error *error) {
    const carom_ensemble_options *options = &result->options;
    ensemble *study = &result->study;
    if (options->on_member || options->keeps_members || result->receive) {
        study->receive = take_member;
        study->context = result;
    }
    return ensemble_run(study, error) &&
           (!team_leads(options->team) || keep_results(result, error));
}

carom_ensemble_result *carom_compute_ensemble(const carom_scene *scene,
                                              const carom_ensemble_options *options,
                                              carom_error *error) {
    bool names_files = options && (options->output_count || options->energy || options->density ||
                                   options->survival || options->spread || options->section);
    ensemble_result *result = check_no_files(names_files, "carom_run_ensemble", error)
                                  ? ensemble_open(scene, options, error)
                                  : NULL;
    return ensemble_close(result, result && ensemble_measure(result, error), error);
}

void carom_ensemble_result_destroy(carom_ensemble_result *result) {
    if (result) {
        free(((ensemble_result *)result)->study.grid.counts);
        camera_close(&((ensemble_result *)result)->study.grid.view);
        free(((ensemble_result *)result)->starts_read);
        free(result->members);
        free(result->energy);
        free(result->survival);
        free(result->spread);
        free(result->section);
        free(result->density.values);
        free(result);
    }
}
