// The search goes in rounds. Each samples the return map anew, and tries twice as many guesses as
// the last for each number of bounces that is not yet settled.
#include "base/error.h"
#include "study/orbits/guesses.h"
#include "study/orbits/orbits.h"
#include "study/share.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_GUESSES = 128, FEWEST_ROUNDS = 3, MOST_ROUNDS = 8 };
enum { MOST_ORBITS = 2000 }; // of one number of nodes, after which the search for those ends

#define FIRST_GUESS_STREAM ((uint64_t)3 << 60)

typedef struct orbit_search {
    const carom_scene *scene;
    start_rule starts;
    return_map map; // of the thread that keeps the catalogue
    catalogue *known;
    int round;
    int open_counts[MOST_NODES], open_count; // the numbers of nodes that this round tries
    int last_find[MOST_NODES + 1];           // the latest round to find one, from 1
    sampled_map table;
} orbit_search;

typedef struct searcher {
    return_map map;
    free_region free_space;
} searcher;

static void close_searcher(void *context, void *workspace) {
    (void)context;
    searcher *own = workspace;
    return_map_close(&own->map);
    start_region_close(&own->free_space);
    free(own);
}

static void *open_searcher(void *context, carom_error *error) {
    const orbit_search *self = context;
    searcher *own = calloc(1, sizeof *own);
    if (!own) {
        out_of_memory(error);
    } else if (!return_map_open(&own->map, self->scene, NULL, error) ||
               !start_region_open(&self->starts, &own->free_space, error)) {
        close_searcher(context, own);
        return NULL;
    }
    return own;
}

static bool sample(void *context, void *workspace, int64_t item, void *result, study_thread *thread,
                   carom_error *error) {
    const orbit_search *self = context;
    searcher *own = workspace;
    return sample_block_fill(result, (int64_t)self->round * SAMPLE_BLOCKS + item, &own->map,
                             &self->starts, &own->free_space, error) &&
           thread_report(thread, 1, error);
}

static bool keep_samples(void *context, int64_t item, const void *result, carom_error *error) {
    (void)item, (void)error;
    sampled_map *table = &((orbit_search *)context)->table;
    const sample_block *block = result;
    memcpy(table->samples + table->count, block->samples, block->count * sizeof(map_sample));
    table->count += block->count;
    return true;
}

static bool close_prime(return_map *map, cycle *loop) {
    return cycle_close(map, loop, NULL) && (!cycle_shorten(loop) || cycle_close(map, loop, NULL));
}

// A guess that leads nowhere leaves no nodes.
static bool try_guess(void *context, void *workspace, int64_t item, void *result,
                      study_thread *thread, carom_error *error) {
    const orbit_search *self = context;
    random_stream random = random_open(
        self->scene->seed, FIRST_GUESS_STREAM + (uint64_t)(item * MOST_ROUNDS + self->round));
    return_map *map = &((searcher *)workspace)->map;
    cycle *loop = result;
    *loop = guess_cycle(&self->table, map, self->open_counts[item % self->open_count], &random);
    if (!close_prime(map, loop)) {
        loop->count = 0;
    }
    return thread_report(thread, 1, error);
}

static bool note_orbit(orbit_search *self, const cycle *loop) {
    bool is_new;
    bool ok = catalogue_add(self->known, &self->map, loop, &is_new);
    self->last_find[loop->count] = is_new ? self->round + 1 : self->last_find[loop->count];
    return ok;
}

// The images of each new orbit are tried in their turn.
static bool keep_orbit(void *context, int64_t item, const void *result, carom_error *error) {
    (void)item;
    orbit_search *self = context;
    const cycle *found = result;
    const listed_orbits *alike = &self->known->by_count[found->count];
    size_t next = alike->count;
    bool ok = found->count == 0 || note_orbit(self, found);
    for (; ok && next < alike->count && next < MOST_ORBITS; next++) {
        for (int image = 0; ok && image < IMAGE_COUNT; image++) {
            cycle loop = cycle_image(&self->map, &alike->items[next].loop, (orbit_image)image,
                                     self->table.folds);
            ok = !close_prime(&self->map, &loop) || note_orbit(self, &loop);
        }
    }
    return ok || out_of_memory(error);
}

static bool run_round(orbit_search *self, const carom_orbit_options *options, carom_error *error) {
    shared_work job = {.item_count = SAMPLE_BLOCKS,
                       .result_size = sizeof(sample_block),
                       .threads = options->threads,
                       .progress = &options->progress,
                       .task = "sampling",
                       .context = self,
                       .open = open_searcher,
                       .close = close_searcher,
                       .work = sample,
                       .deliver = keep_samples};
    self->table.count = 0;
    if (!share_work(&job, error)) {
        return false;
    }
    sampled_map_finish(&self->table, &self->map);
    job.item_count = (int64_t)self->open_count * FIRST_GUESSES << self->round;
    job.result_size = sizeof(cycle);
    job.task = "searching";
    job.work = try_guess;
    job.deliver = keep_orbit;
    return self->table.count == 0 || share_work(&job, error);
}

static bool is_settled(const orbit_search *self, int count) {
    return self->last_find[count] < self->round &&
           (self->round >= FEWEST_ROUNDS || self->table.count == 0);
}

// Says whether there are any.
static bool list_open_counts(orbit_search *self, int most) {
    self->open_count = 0;
    for (int count = 1; count <= most; count++) {
        if (!is_settled(self, count) && self->known->by_count[count].count < MOST_ORBITS) {
            self->open_counts[self->open_count++] = count;
        }
    }
    return self->open_count > 0;
}

bool search_orbits(orbit_study *study, catalogue *known, carom_error *error) {
    orbit_search *self = calloc(1, sizeof *self);
    if (!self) {
        return out_of_memory(error);
    }
    const carom_scene *scene = self->scene = study->list.scene;
    int most = (int)study->options.bounces;
    self->known = known;
    box region = {0};
    bool ok = (scene_has_room(scene) || find_reach(scene, &region, error)) &&
              start_rule_make(scene, region, &self->starts, error) &&
              return_map_open(&self->map, scene, NULL, error);
    for (; ok && self->round < MOST_ROUNDS && list_open_counts(self, most); self->round++) {
        ok = run_round(self, &study->options, error);
    }
    int *settled = &study->list.settled;
    while (*settled < most && is_settled(self, *settled + 1) &&
           known->by_count[*settled + 1].count < MOST_ORBITS) {
        ++*settled;
    }
    return_map_close(&self->map);
    free(self);
    return ok;
}
