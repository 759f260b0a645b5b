#include "study/orbits/guesses.h"

enum {
    MOST_TRIES = 2000, // for one sample
    NUDGES = 100,      // of one start
    FINEST_NUDGE = 16, // in halvings of a radian
    MOST_WALKS = 8,    // as a power of 2
};

// How far a start gets toward a sample, from 0 to this: two legs, or the bounces within them.
enum { SAMPLED = 4 };

static int try_start(return_map *map, phase start, map_sample *sample) {
    leg next;
    if (!leg_fly(map, start, &next)) {
        return next.bounces > 0;
    }
    sample->node = next.end;
    if (!leg_fly(map, sample->node, &next)) {
        return 2 + (next.bounces > 0);
    }
    sample->image = next.end;
    return SAMPLED;
}

// Few balls stay among small scatterers. So a start that bounces at all is turned by angles of all
// sizes, and each turn that makes it stay as long is kept.
bool sample_block_fill(sample_block *block, int64_t number, return_map *map, const start_rule *rule,
                       free_region *free_space, carom_error *error) {
    int64_t member = number * BLOCK_SAMPLES * MOST_TRIES;
    for (int tries = 0; block->count < BLOCK_SAMPLES && tries < MOST_TRIES; tries++) {
        start drawn;
        if (!start_draw(rule, free_space, member++, &drawn, error)) {
            return false;
        }
        map_sample *sample = &block->samples[block->count];
        phase best = phase_of(map->scene, drawn.position, drawn.velocity);
        int reached = try_start(map, best, sample);
        for (int i = 0; reached > 0 && reached < SAMPLED && i < NUDGES; i++, tries++) {
            double size = ldexp(1, -(int)(random_bits(&drawn.chance) % FINEST_NUDGE));
            phase turned = phase_turned(
                map, best, unit((vec2){1, random_between(&drawn.chance, -size, size)}));
            int now = try_start(map, turned, sample);
            best = now >= reached ? turned : best;
            reached = now >= reached ? now : reached;
        }
        if (reached == SAMPLED) {
            block->count++;
            tries = 0;
        }
    }
    return true;
}

void find_successors(sampled_map *table) {
    for (map_sample *one = table->samples; one < table->samples + table->count; one++) {
        double nearest[SUCCESSORS];
        for (int k = 0; k < SUCCESSORS; k++) {
            nearest[k] = INFINITY;
            one->successors[k] = 0;
        }
        for (int other = 0; other < table->count; other++) {
            phase apart = phase_sum(one->image, -1, table->samples[other].node);
            double square = phase_dot(apart, apart);
            for (int k = SUCCESSORS - 1; k >= 0 && square < nearest[k]; k--) {
                if (k + 1 < SUCCESSORS) {
                    nearest[k + 1] = nearest[k];
                    one->successors[k + 1] = one->successors[k];
                }
                nearest[k] = square;
                one->successors[k] = other;
            }
        }
    }
}

// The best of many walks is a good guess, but seldom one for a rare orbit, so their number varies.
cycle guess_cycle(const sampled_map *table, int count, random_stream *chance) {
    cycle best = {.count = count};
    double least = INFINITY;
    for (int walks = 4 << random_bits(chance) % MOST_WALKS; walks > 0; walks--) {
        const map_sample *path[MOST_NODES] = {
            &table->samples[random_bits(chance) % (uint64_t)table->count]};
        for (int i = 1; i < count; i++) {
            path[i] = &table->samples[path[i - 1]->successors[random_bits(chance) % SUCCESSORS]];
        }
        double miss = phase_distance(path[count - 1]->image, path[0]->node);
        for (int i = 0; miss < least && i < count; i++) {
            best.nodes[i] = path[i]->node;
        }
        least = lesser(miss, least);
    }
    return best;
}
