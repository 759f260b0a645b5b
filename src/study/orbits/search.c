// The search goes in rounds. Each samples the return map anew, and tries twice as many guesses as
// the last for each number of bounces that is not yet settled.
#include "base/error.h"
#include "study/orbits/guesses.h"
#include "study/orbits/orbits.h"
#include "study/share.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_GUESSES = 128, FEWEST_ROUNDS = 3, MOST_ROUNDS = 8 };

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
    random_stream chance = random_open(
        self->scene->seed, FIRST_GUESS_STREAM + (uint64_t)(item * MOST_ROUNDS + self->round));
    cycle *loop = result;
    *loop = guess_cycle(&self->table, self->open_counts[item % self->open_count], &chance);
    if (!close_prime(&((searcher *)workspace)->map, loop)) {
        loop->count = 0;
    }
    return thread_report(thread, 1, error);
}

// The reverse of a new orbit is the best guess for another, even where time has an arrow.
static bool keep_orbit(void *context, int64_t item, const void *result, carom_error *error) {
    (void)item;
    orbit_search *self = context;
    cycle loop = *(const cycle *)result;
    for (bool is_new = loop.count > 0; is_new;) {
        if (!catalogue_add(self->known, &self->map, &loop, &is_new)) {
            return out_of_memory(error);
        }
        if (is_new) {
            self->last_find[loop.count] = self->round + 1;
            loop = cycle_reversed(&self->map, &loop);
            is_new = close_prime(&self->map, &loop);
        }
    }
    return true;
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
    find_successors(&self->table);
    job.item_count = (int64_t)self->open_count * FIRST_GUESSES << self->round;
    job.result_size = sizeof(cycle);
    job.task = "searching";
    job.work = try_guess;
    job.deliver = keep_orbit;
    return self->table.count == 0 || share_work(&job, error);
}

static void list_open_counts(orbit_search *self, int most) {
    self->open_count = 0;
    for (int count = 1; count <= most; count++) {
        if (self->round == 0 || (self->round < FEWEST_ROUNDS && self->table.count > 0) ||
            self->last_find[count] == self->round) {
            self->open_counts[self->open_count++] = count;
        }
    }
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
    list_open_counts(self, most);
    while (ok && self->open_count > 0 && self->round < MOST_ROUNDS) {
        ok = run_round(self, &study->options, error);
        self->round++;
        list_open_counts(self, most);
    }
    study->list.settled = self->open_count > 0 ? self->open_counts[0] - 1 : most;
    return_map_close(&self->map);
    free(self);
    return ok;
}
