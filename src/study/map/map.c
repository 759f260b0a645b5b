// Blocks of cells are the items of shared work. Their size depends on the keys and the number of
// cells alone.
#include "study/checks.h"
#include "study/map/block.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCKS_WANTED = 2048,
    FULL_LANES = 32, // cells in a block, as long as that leaves as many blocks
    SPARE_THREADS = 4,
};

static int choose_block_size(const map_plan *plan) {
    int64_t cells = plan->options->count ? 1 : cell_count(plan->map);
    int size = 1;
    while (size < FULL_LANES && cells / size / 2 >= FULL_LANES && varies_start(plan->map)) {
        size *= 2;
    }
    while (size < LARGEST_BLOCK && cells / size / 2 >= BLOCKS_WANTED) {
        size *= 2;
    }
    return size;
}

static int cells_in(const map_plan *plan, int64_t block) {
    int64_t left = cell_count(plan->map) - block * plan->block_size;
    return left < plan->block_size ? (int)left : plan->block_size;
}

static void *open_worker(void *context, carom_error *error) {
    return block_worker_create(context, error);
}

static void close_worker(void *context, void *worker) {
    (void)context;
    block_worker_destroy(worker);
}

static bool run_block(void *context, void *worker, int64_t block, void *result,
                      study_thread *thread, carom_error *error) {
    const map_plan *plan = context;
    return block_run(worker, block * plan->block_size, cells_in(plan, block), result, thread,
                     error);
}

// Keeps the categories in order as they come, which renumbers the cells so far.
static bool keep_category(carom_map *map, int64_t cell, const char *name, carom_error *error) {
    if (map->category_count == 0) {
        size_t size = (size_t)cell_count(map) * sizeof(int);
        map->categories = calloc(CAROM_MOST_CATEGORIES, sizeof(char *));
        map->category_of = malloc(size);
        if (!map->categories || !map->category_of) {
            return out_of_memory(error);
        }
        memset(map->category_of, -1, size);
    }
    size_t place = 0;
    while (place < map->category_count && strcmp(map->categories[place], name) < 0) {
        place++;
    }
    if (place == map->category_count || strcmp(map->categories[place], name) != 0) {
        if (map->category_count == CAROM_MOST_CATEGORIES) {
            return report(error, CAROM_BAD_INPUT,
                          "%s has more than the limit of %d different texts", map->measure,
                          CAROM_MOST_CATEGORIES);
        }
        char **gap = &map->categories[place];
        memmove(gap + 1, gap, (map->category_count++ - place) * sizeof *gap);
        *gap = strdup(name);
        if (!*gap) {
            return out_of_memory(error);
        }
        for (int64_t i = 0; i < cell; i++) {
            map->category_of[i] += map->category_of[i] >= (int)place;
        }
    }
    map->category_of[cell] = (int)place;
    return true;
}

static bool keep_block(void *context, int64_t item, const void *result, carom_error *error) {
    const map_plan *plan = context;
    const cell_block *block = result;
    carom_map *map = plan->map;
    int64_t first = item * plan->block_size;
    for (int i = 0, count = cells_in(plan, item); i < count; i++) {
        const map_cell *cell = &block->cells[i];
        map->values[first + i] = cell->value;
        if (map->errors) {
            map->errors[first + i] = cell->error;
        }
        if (cell->category[0] && !keep_category(map, first + i, cell->category, error)) {
            return false;
        }
    }
    map->failed += (size_t)block->failed;
    if (block->failed == 0 || map->failure) {
        return true;
    }
    carom_error cause = block->first_failure;
    blame_cell(map, first + block->first_failed, &cause);
    map->failure = strdup(cause.message);
    return map->failure || out_of_memory(error);
}

static void record_options(void *context, record *data) {
    const map_plan *plan = context;
    const carom_map_options *options = plan->options;
    carom_box region = options->region;
    record_name(data, "map");
    record_name(data, options->x);
    record_name(data, options->y);
    record_name(data, options->measure);
    record_setting(data, (double)options->count);
    record_vector(data, &region.low);
    record_vector(data, &region.high);
    for (int64_t cell = -1; (cell = next_named_cell(plan, cell)) >= 0;) {
        carom_draft *draft = cell_draft(plan, cell, NULL);
        if (draft) {
            record_draft(data, draft);
        }
        carom_draft_destroy(draft);
    }
}

static void record_block(void *context, int64_t item, void *result, record *data) {
    cell_block *block = result;
    int count = cells_in(context, item);
    record_integer(data, &block->failed, 0, count);
    record_integer(data, &block->first_failed, 0, count - 1);
    record_text(data, block->first_failure.message, sizeof block->first_failure.message);
    for (map_cell *cell = block->cells; cell < block->cells + count; cell++) {
        record_number(data, &cell->value);
        record_number(data, &cell->error);
        record_text(data, cell->category, sizeof cell->category);
    }
}

static bool run_cells(map_plan *plan, carom_error *error) {
    const carom_map_options *options = plan->options;
    int size = plan->block_size = choose_block_size(plan);
    shared_work job = {
        .item_count = (cell_count(plan->map) + size - 1) / size,
        .result_size = sizeof(cell_block) + size * sizeof(map_cell),
        .threads = options->threads,
        .team = options->team,
        .progress = &options->progress,
        .task = "mapping",
        .context = plan,
        .open = open_worker,
        .close = close_worker,
        .work = run_block,
        .deliver = keep_block,
        .checkpoint = {options->checkpoint, plan->model, record_options, .result = record_block},
    };
    // A few large ensembles must keep all cores busy too, until the last one ends.
    double threads = work_thread_count(&job);
    double cells = (double)job.item_count / (options->team ? options->team->size : 1);
    plan->threads_a_cell = (int)lesser(threads, ceil(SPARE_THREADS * threads / cells));
    return share_work(&job, error);
}

static void drop_unknown_errors(carom_map *map) {
    for (int64_t i = 0; map->errors && i < cell_count(map); i++) {
        if (!isnan(map->errors[i])) {
            return;
        }
    }
    free(map->errors);
    map->errors = NULL;
}

carom_map *map_measure(map_plan *plan, carom_error *error) {
    carom_map *map = plan->map;
    bool leads = team_leads(plan->options->team);
    size_t kept = leads ? (size_t)cell_count(map) : 1;
    map->values = calloc(kept, sizeof(double));
    map->errors = plan->options->count ? calloc(kept, sizeof(double)) : NULL;
    if (!((map->values && (map->errors || !plan->options->count)) || out_of_memory(error)) ||
        !run_cells(plan, error)) {
        return NULL;
    }
    if (map->failed == kept) {
        set_error(error, CAROM_CUT_SHORT, "no cell runs to its end. At %s", map->failure);
        return NULL;
    }
    map->rows *= leads;
    drop_unknown_errors(map);
    set_error(error, CAROM_OK, "%s", "");
    plan->map = NULL;
    return map;
}

carom_map *carom_compute_map(const carom_draft *model, const carom_map_options *options,
                             carom_error *error) {
    map_plan plan = {0};
    carom_map *map = check_no_files(options && options->output_count, "carom_run_map", error) &&
                             map_plan_open(&plan, model, options, error)
                         ? map_measure(&plan, error)
                         : NULL;
    map_plan_close(&plan);
    return map;
}

void carom_map_destroy(carom_map *map) {
    if (!map) {
        return;
    }
    for (size_t i = 0; i < map->category_count; i++) {
        free(map->categories[i]);
    }
    carom_variation_destroy(map->x);
    carom_variation_destroy(map->y);
    free(map->title);
    free(map->measure);
    free(map->values);
    free(map->errors);
    free(map->categories);
    free(map->category_of);
    free(map->failure);
    free(map);
}
