#include "study/compare/comparison.h"

#include "study/checks.h"

#include <stdlib.h>

static void tell_ending(const carom_comparison *result, carom_error *error) {
    const carom_compared_run *first = NULL;
    size_t cut = 0;
    for (size_t i = 0; i < result->count; i++) {
        if (result->runs[i].ending && cut++ == 0) {
            first = &result->runs[i];
        }
    }
    *error = (carom_error){0};
    if (first) {
        set_error(error, CAROM_CUT_SHORT, "%zu of %zu runs %s %.200s: %s", cut, result->count,
                  cut == 1 ? "was cut short," : "were cut short. The first is", first->name,
                  first->ending);
    }
}

carom_comparison *comparison_close(comparison *study, bool has_succeeded, carom_error *error) {
    if (!has_succeeded) {
        carom_comparison_destroy((carom_comparison *)study);
        return NULL;
    }
    tell_ending(&study->result, error);
    return &study->result;
}

carom_comparison *carom_compute_comparison(const carom_variant *variants, size_t count,
                                           const carom_compare_options *options,
                                           carom_error *error) {
    static const carom_compare_options defaults = {0};
    options = options ? options : &defaults;
    carom_error unheeded;
    error = error ? error : &unheeded;
    comparison *study =
        check_no_files(options->output_count || options->table, "carom_compare", error)
            ? comparison_create(variants, count, options, error)
            : NULL;
    return comparison_close(study, study && comparison_run(study, options, error), error);
}

void carom_comparison_destroy(carom_comparison *result) {
    if (!result) {
        return;
    }
    for (size_t i = 0; i < result->count; i++) {
        free((void *)result->runs[i].summary.bins);
        free((void *)result->runs[i].summary.surfaces);
        free((void *)result->runs[i].summary.groups);
        free(result->runs[i].balls);
        carom_scene_destroy(result->runs[i].scene);
        free(result->runs[i].name);
        free(result->runs[i].ending);
    }
    free(result->runs);
    free(((comparison *)result)->readings);
    free(result);
}
