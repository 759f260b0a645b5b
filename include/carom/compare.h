// Comparisons: several scenes, run from the same start for the same time. Every result has the same
// bits for any number of threads.
#ifndef CAROM_COMPARE_H
#define CAROM_COMPARE_H

#include <carom/progress.h>
#include <carom/simulation.h>
#include <carom/variation.h>

#include <stdio.h>

enum { CAROM_MOST_VARIANTS = 10000 };

typedef struct carom_variant {
    const carom_draft *draft;
    const char *name; // NULL for its scene's title
    double value;     // of the parameter, if there is one; NAN if that is not a number
} carom_variant;

typedef struct carom_variant_list {
    size_t count;
    carom_variant *variants; // with drafts that belong to the list
} carom_variant_list;

// The model with each of the values, or if `varied` is NULL, held still and moving. The caller
// destroys the list, before `varied`.
CAROM_API carom_variant_list *carom_variant_list_create(const carom_draft *model,
                                                        const carom_variation *varied,
                                                        carom_error *error);
CAROM_API void carom_variant_list_destroy(carom_variant_list *list);

// A path's extension picks its format, and "-" is CSV on standard output.
// Zeroed, these are the defaults.
typedef struct carom_compare_options {
    const char *parameter;      // the key in which the variants differ, or NULL
    bool own_starts;            // no variant takes the first one's balls
    const char *const *outputs; // pictures, films, or a CSV of the trajectories
    size_t output_count;
    const char *table; // a CSV with a row for each run, or NULL
    double every;      // as in carom_run_options
    int threads;       // 0 for all cores
    carom_progress progress;
} carom_compare_options;

typedef enum carom_start {
    CAROM_SAME_START,     // as the first run's already
    CAROM_BORROWED_START, // the first run's balls, in place of its own
    CAROM_OWN_START,      // asked for, the only difference, or the first run's balls do not fit
} carom_start;

// A run at one time. Its figures are NAN once there is nothing left to measure.
typedef struct carom_reading {
    double time, energy;
    double separation; // from the first run, as below
} carom_reading;

// All that it points to belongs to the comparison.
typedef struct carom_compared_run {
    char *name;
    double value; // NAN without a parameter
    carom_scene *scene;
    carom_summary summary; // as it ended
    carom_ball *balls;     // likewise, one for each of the scene's
    carom_start start;
    char *ending; // why it was cut short, or NULL
    // The root mean square distance from the first run's balls when both were last running, and
    // the first sampled time at which that passed a tenth of the scene's size, or else NAN.
    double separation, parting_time;
    size_t reading_count;
    carom_reading *readings; // at equal steps, the same for every run
} carom_compared_run;

typedef struct carom_comparison {
    const char *title;
    size_t count;
    carom_compared_run *runs;
} carom_comparison;

// Runs two or more variants for the first one's time, unless the parameter is "time". It refuses
// options that name a file. Returns a comparison that the caller destroys, or NULL. With one, the
// error's status is CAROM_OK, or CAROM_CUT_SHORT if any run was. `options` may be NULL.
CAROM_API carom_comparison *carom_compute_comparison(const carom_variant *variants, size_t count,
                                                     const carom_compare_options *options,
                                                     carom_error *error);

// The same, and it writes the outputs, which replace older files only once all are finished.
CAROM_API carom_comparison *carom_compare(const carom_variant *variants, size_t count,
                                          const carom_compare_options *options, carom_error *error);
// Writes the outputs and the table of a finished comparison. The other options are those that made
// it.
CAROM_API bool carom_save_comparison(const carom_comparison *result,
                                     const carom_compare_options *options, carom_error *error);
CAROM_API void carom_comparison_destroy(carom_comparison *comparison);

// Writes {"runs": [...]}: the summary of each run, with its name.
CAROM_API bool carom_write_comparison(FILE *stream, const carom_comparison *comparison,
                                      carom_error *error);

// The same as a text, which the caller frees with free().
CAROM_API char *carom_comparison_json(const carom_comparison *comparison, carom_error *error);

#endif
