// Guesses for Newton's method. The return map is sampled, and each sample's image is taken for one
// of the samples near it. Walks among the samples are then orbits with small jumps in them,
// which follow unstable orbits for as long as stable ones, and never leave an open scene.
#ifndef STUDY_ORBITS_GUESSES_H
#define STUDY_ORBITS_GUESSES_H

#include "study/ensemble/starts.h"
#include "study/orbits/symmetry.h"

enum { BLOCK_SAMPLES = 32, SAMPLE_BLOCKS = 64, SUCCESSORS = 6 };

typedef struct map_sample {
    phase node, image;
    int successors[SUCCESSORS];
} map_sample;

typedef struct sample_block {
    int count; // fewer if the ball seldom stays
    map_sample samples[BLOCK_SAMPLES];
} sample_block;

typedef struct sampled_map {
    int count;
    uint64_t folds; // as in symmetry.h
    map_sample samples[BLOCK_SAMPLES * SAMPLE_BLOCKS];
} sampled_map;

// Fills a zeroed block, which depends only on the scene and on its number.
bool sample_block_fill(sample_block *block, int64_t number, return_map *map, const start_rule *rule,
                       free_region *free_space, carom_error *error);

// Once all samples are in: finds their successors, and the folds.
void sampled_map_finish(sampled_map *table, return_map *map);

// The walk of `count` steps that comes nearest to closing, of a few. The table is not empty.
cycle guess_cycle(const sampled_map *table, const return_map *map, int count,
                  random_stream *random);

#endif
