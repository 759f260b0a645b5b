// One thread's work on a block of cells.
#ifndef STUDY_MAP_BLOCK_H
#define STUDY_MAP_BLOCK_H

#include "study/map/cell.h"

typedef struct block_worker block_worker;

// Whether the keys only move or aim the first ball.
bool varies_start(const carom_map *map);

block_worker *block_worker_create(const map_plan *plan, carom_error *error);
void block_worker_destroy(block_worker *worker);

// Fills a zeroed block. A cell that fails does not fail the call.
bool block_run(block_worker *worker, int64_t first, int count, cell_block *block,
               study_thread *thread, carom_error *error);

#endif
