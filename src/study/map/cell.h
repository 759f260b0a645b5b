// The cells of a map: a scene for each, and its one figure.
#ifndef STUDY_MAP_CELL_H
#define STUDY_MAP_CELL_H

#include "scene/scene.h"
#include "study/summary/json.h"
#include "study/watch.h"

#include <carom/map.h>

enum { CATEGORY_BYTES = 112, LARGEST_BLOCK = 1024 };

typedef struct map_plan {
    const carom_draft *model;
    const carom_map_options *options;
    carom_map *map; // with its keys and size
    bool lyapunov, spectrum;
    int block_size, threads_a_cell;
    // A cell that can run, from near the middle. It stands for the map in checks and pictures.
    int64_t sample;
    carom_draft *draft;
    carom_scene *scene;
} map_plan;

typedef struct map_cell {
    double value, error;
    char category[CATEGORY_BYTES]; // empty for none
} map_cell;

// Consecutive cells, which are one item of shared work.
typedef struct cell_block {
    int64_t failed, first_failed; // the latter within the block
    carom_error first_failure;
    map_cell cells[];
} cell_block;

// Makes every check that needs no run. Close it whatever the result.
bool map_plan_open(map_plan *plan, const carom_draft *model, const carom_map_options *options,
                   carom_error *error);
void map_plan_close(map_plan *plan);

// Runs the cells, and hands over the plan's map.
carom_map *map_measure(map_plan *plan, carom_error *error);

// What a cell gives the keys. Axis 0 is x and 1 is y, which without that key gives NULL.
static inline const carom_value *cell_value(const carom_map *map, int64_t cell, int axis) {
    const carom_variation *varied = axis ? map->y : map->x;
    size_t index = axis ? (size_t)cell / map->columns : (size_t)cell % map->columns;
    return varied ? &varied->values[index] : NULL;
}

static inline int64_t cell_count(const carom_map *map) {
    return (int64_t)(map->columns * map->rows);
}

// The caller destroys it.
carom_draft *cell_draft(const map_plan *plan, int64_t cell, carom_error *error);

// A value that is no number may name a file. Gives the next cell after `cell` that has such a value
// and shares the sample's row or column, or -1. Begin with -1.
int64_t next_named_cell(const map_plan *plan, int64_t cell);

// "KEY = VALUE, KEY = VALUE: cause".
void blame_cell(const carom_map *map, int64_t cell, carom_error *cause);

// Whether the scene can start, and if so, whether its summary then has `path`.
bool cell_check_start(const map_plan *plan, const carom_scene *scene, const char *path,
                      bool *has_path, carom_error *error);

// Fills a cell from a summary. One that lacks the measure leaves it without a value.
void cell_read(const map_plan *plan, json_members *put, void *subject, map_cell *cell);

// These give false if the cell cannot run to its end.
bool cell_run_scene(const map_plan *plan, const carom_scene *scene, thread_watch *watch,
                    map_cell *cell, carom_error *error);
bool cell_run(const map_plan *plan, int64_t number, thread_watch *watch, map_cell *cell,
              carom_error *error);

#endif
