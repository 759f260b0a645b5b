// Maps: one figure of a scene's summary, for each value of one or two of its keys. Every result has
// the same bits for any threads and ranks.
#ifndef CAROM_MAP_H
#define CAROM_MAP_H

#include <carom/progress.h>
#include <carom/scene.h>
#include <carom/team.h>
#include <carom/variation.h>

#include <stdio.h>

enum { CAROM_MOST_CELLS = 100000000, CAROM_MOST_CATEGORIES = 1000 };

// A path's extension picks its format, and "-" is CSV on standard output.
// Zeroed, these are the defaults.
typedef struct carom_map_options {
    const char *x, *y;          // KEY=VALUES, as for carom_variation_parse; `y` may be NULL
    const char *measure;        // a path in the summary, such as "balls.1.vx"
    int64_t count;              // each cell is an ensemble of so many members; 0 for one run
    carom_box region;           // as in carom_ensemble_options
    const char *const *outputs; // pictures, or a CSV of the cells
    size_t output_count;
    const char *checkpoint; // a file that keeps the progress, and from which it goes on; or NULL
    int threads;            // 0 for all cores
    const carom_team *team; // NULL for this process alone
    carom_progress progress;
} carom_map_options;

// The cell of x's value i and y's value j is element j * columns + i of each array. All that it
// points to belongs to it.
typedef struct carom_map {
    char *title, *measure;
    carom_variation *x, *y; // `y` may be NULL
    size_t columns, rows;   // one row without `y`
    double *values;         // NAN for a cell that has no number
    double *errors;         // of an ensemble's means and shares; NULL if the measure has none
    // Where the summary has a text, such as the label of a door: the texts in the order of strcmp,
    // and each cell's index among them, or -1. Both are NULL if no cell has one.
    size_t category_count;
    char **categories;
    int *category_of;
    size_t failed; // cells that could not run to their end
    char *failure; // the first of them and its cause, or NULL
} carom_map;

// Runs the cells, and refuses options that name an output. Returns a map that the caller destroys,
// which has no rows on any rank but 0, or NULL. It fails for a cell's sake only if none can run.
CAROM_API carom_map *carom_compute_map(const carom_draft *model, const carom_map_options *options,
                                       carom_error *error);

// The same, and it writes the outputs, which replace older files only once all are finished.
CAROM_API carom_map *carom_run_map(const carom_draft *model, const carom_map_options *options,
                                   carom_error *error);

// Writes the outputs of a finished map. The model and the other options are those that made it.
CAROM_API bool carom_save_map(const carom_map *map, const carom_draft *model,
                              const carom_map_options *options, carom_error *error);
CAROM_API void carom_map_destroy(carom_map *map);

// Writes {"x": [...], "y": [...], "values": [...]}, with a row of values for each y.
CAROM_API bool carom_write_map(FILE *stream, const carom_map *map, carom_error *error);

// The same as a text, which the caller frees with free().
CAROM_API char *carom_map_json(const carom_map *map, carom_error *error);

#endif
