#include "study/orbits/guesses.h"

enum {
    MOST_TRIES = 2000, // for one sample
    NUDGES = 100,      // of one start
    FINEST_NUDGE = 16, // in halvings of a radian
    SHORT_SHARE = 4,   // one sample in so many
    THINNING = 3,
    SYMMETRY_TESTS = 16,
    MOST_WALKS = 8, // as a power of 2
};

// How far a start gets toward a sample, from 0 to this: two legs, or the bounces within them.
enum { SAMPLED = 4 };

static int try_start(return_map *map, phase start, map_sample *sample) {
    leg next;
    if (!leg_fly(map, start, false, &next)) {
        return next.bounces > 0;
    }
    sample->node = next.end;
    if (!leg_fly(map, sample->node, false, &next)) {
        return 2 + (next.bounces > 0);
    }
    sample->image = next.end;
    return SAMPLED;
}

// Few random starts lead to short flights, which orbits along a wall or in a corner are made of.
// So some samples are the shortest of many. The first leg that ends says how long to wait for the
// others, since a start in a potential may never reach a wall.
static bool draw_start(return_map *map, const start_rule *rule, free_region *free_space, int draws,
                       int64_t *member, start *best, carom_error *error) {
    double least = INFINITY, horizon = INFINITY;
    for (int i = 0; i < draws; i++) {
        start drawn;
        if (!start_draw(rule, free_space, (*member)++, &drawn, error)) {
            return false;
        }
        leg next;
        bool is_shorter = draws > 1 &&
                          leg_measure(map, phase_of(map->scene, drawn.position, drawn.velocity),
                                      horizon, &next) &&
                          next.flight_time < least;
        *best = i == 0 || is_shorter ? drawn : *best;
        least = is_shorter ? next.flight_time : least;
        horizon = is_shorter && isinf(horizon) ? next.time + next.flight_time : horizon;
    }
    return true;
}

// Few balls stay among small scatterers. So a start that bounces at all is turned by angles of all
// sizes, and each turn that makes it stay as long is kept.
bool sample_block_fill(sample_block *block, int64_t number, return_map *map, const start_rule *rule,
                       free_region *free_space, carom_error *error) {
    int64_t member = number << 32;
    for (int tries = 0; block->count < BLOCK_SAMPLES && tries < MOST_TRIES; tries++) {
        bool is_short = tries <= 1 && block->count % SHORT_SHARE == 0 && !map->counts_swings;
        start drawn = {0};
        if (!draw_start(map, rule, free_space, is_short ? 2 << block->count / SHORT_SHARE : 1,
                        &member, &drawn, error)) {
            return false;
        }
        map_sample *sample = &block->samples[block->count];
        phase best = phase_of(map->scene, drawn.position, drawn.velocity);
        int reached = try_start(map, best, sample);
        for (int i = 0; reached > 0 && reached < SAMPLED && i < NUDGES; i++, tries++) {
            double size = ldexp(1, -(int)(random_bits(&drawn.random) % FINEST_NUDGE));
            phase turned = phase_turned(
                map, best, unit((vec2){1, random_between(&drawn.random, -size, size)}));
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

// Successor k is the nearest of one sample in THINNING^k.
static void find_successors(sampled_map *table) {
    for (int i = 0; i < table->count; i++) {
        map_sample *one = &table->samples[i];
        for (int k = 0, stride = 1; k < SUCCESSORS; k++, stride *= THINNING) {
            double least = INFINITY;
            for (int other = i % stride; other < table->count; other += stride) {
                phase apart = phase_sum(one->image, -1, table->samples[other].node);
                double square = phase_dot(apart, apart);
                one->successors[k] = square < least ? other : one->successors[k];
                least = lesser(square, least);
            }
        }
    }
}

void sampled_map_finish(sampled_map *table, return_map *map) {
    find_successors(table);
    table->folds = 1 << 1;
    for (int fold = 2; fold <= MOST_NODES; fold++) {
        bool holds = true;
        for (int i = 0; holds && i < SYMMETRY_TESTS && i < table->count; i++) {
            holds = leg_is_symmetric(map, table->samples[i].node, fold);
        }
        table->folds |= (uint64_t)holds << fold;
    }
}

// The best of many walks is a good guess, but seldom one for a rare orbit, so their number varies.
// Some go only to a rotated copy of their start, and are then repeated.
cycle guess_cycle(const sampled_map *table, const return_map *map, int count,
                  random_stream *random) {
    int fold = 1 + (int)(random_bits(random) % (uint64_t)count);
    fold = count % fold == 0 && (table->folds >> fold & 1) ? fold : 1;
    double turns = fold > 1 ? (double)(1 + random_bits(random) % (uint64_t)(fold - 1)) / fold : 0;
    uint64_t roughness = 2 + random_bits(random) % (SUCCESSORS - 1);
    int steps = count / fold;
    cycle best = {.count = count};
    double least = INFINITY;
    for (int walks = 4 << random_bits(random) % MOST_WALKS; walks > 0; walks--) {
        const map_sample *path[MOST_NODES] = {
            &table->samples[random_bits(random) % (uint64_t)table->count]};
        for (int i = 1; i < steps; i++) {
            path[i] = &table->samples[path[i - 1]->successors[random_bits(random) % roughness]];
        }
        double miss =
            phase_distance(path[steps - 1]->image,
                           fold > 1 ? phase_rotated(map, path[0]->node, turns) : path[0]->node);
        for (int i = 0; miss < least && i < steps; i++) {
            best.nodes[i] = path[i]->node;
        }
        least = lesser(miss, least);
    }
    for (int i = steps; i < count; i++) {
        best.nodes[i] = phase_rotated(map, best.nodes[i - steps], turns);
    }
    return best;
}
