#include "solvers/flight/local_formula.h"

#include "physics/wall_potential.h"

#include <stdlib.h>

enum { NONE = -1 };

// What a term can be within reach.
typedef struct range {
    double least, most;
    int stand_in; // the term that equals it there, or NONE if it is zero
    int kept_as;  // its place in the pruned formula, or NONE
} range;

struct pruner {
    range *ranges;
    term *terms;
    int *walls;
    int *wall_places; // in `walls`, by the region's wall
};

pruner *pruner_create(int most_walls) {
    size_t count = (size_t)most_walls;
    pruner *pruner = calloc(1, sizeof *pruner);
    if (!pruner) {
        return NULL;
    }
    pruner->ranges = calloc(2 * count, sizeof *pruner->ranges);
    pruner->terms = calloc(2 * count, sizeof *pruner->terms);
    pruner->walls = calloc(count, sizeof *pruner->walls);
    pruner->wall_places = calloc(count, sizeof *pruner->wall_places);
    if (!pruner->ranges || !pruner->terms || !pruner->walls || !pruner->wall_places) {
        pruner_destroy(pruner);
        return NULL;
    }
    return pruner;
}

void pruner_destroy(pruner *pruner) {
    if (pruner) {
        free(pruner->ranges);
        free(pruner->terms);
        free(pruner->walls);
        free(pruner->wall_places);
        free(pruner);
    }
}

static range joined(term_kind kind, range a, range b, int self) {
    if (kind == TERM_SUM) {
        range both = {a.least + b.least, a.most + b.most, self, NONE};
        return a.stand_in == NONE ? b : b.stand_in == NONE ? a : both;
    }
    range either = {lesser(a.least, b.least), lesser(a.most, b.most), self, NONE};
    return a.most <= b.least ? a : b.most <= a.least ? b : either;
}

static void find_ranges(range *ranges, const world *world, const region *region, vec2 point,
                        double reach) {
    double exponent = region_exponent(world, region);
    for (int i = 0; i < region->term_count; i++) {
        term t = region->terms[i];
        if (t.kind == TERM_WALL) {
            const wall *wall = &world->walls[region->walls[t.first]];
            double depth = wall->offset - dot(wall->normal, point);
            ranges[i] = (range){depth_power(greater(depth - reach, 0), exponent),
                                depth_power(greater(depth + reach, 0), exponent),
                                depth + reach > 0 ? i : NONE, NONE};
        } else {
            ranges[i] = joined(t.kind, ranges[t.first], ranges[t.second], i);
        }
    }
}

formula pruner_near(pruner *pruner, const world *world, const region *region, vec2 point,
                    double reach) {
    range *ranges = pruner->ranges;
    find_ranges(ranges, world, region, point, reach);
    formula pruned = {pruner->walls, pruner->terms, 0, 0};
    int root = ranges[region->term_count - 1].stand_in;
    if (root == NONE) {
        return pruned;
    }
    ranges[root].kept_as = 0; // a mark, until the last loop gives the places
    for (int i = root; i >= 0; i--) {
        term t = region->terms[i];
        if (ranges[i].kept_as != NONE && t.kind == TERM_WALL) {
            pruner->wall_places[t.first] = NONE;
        } else if (ranges[i].kept_as != NONE) {
            ranges[ranges[t.first].stand_in].kept_as = 0;
            ranges[ranges[t.second].stand_in].kept_as = 0;
        }
    }
    for (int i = 0; i <= root; i++) {
        if (ranges[i].kept_as == NONE) {
            continue;
        }
        term t = region->terms[i];
        if (t.kind != TERM_WALL) {
            t.first = ranges[ranges[t.first].stand_in].kept_as;
            t.second = ranges[ranges[t.second].stand_in].kept_as;
        } else {
            if (pruner->wall_places[t.first] == NONE) {
                pruner->wall_places[t.first] = pruned.wall_count;
                pruner->walls[pruned.wall_count++] = region->walls[t.first];
            }
            t.first = pruner->wall_places[t.first];
        }
        ranges[i].kept_as = pruned.term_count;
        pruner->terms[pruned.term_count++] = t;
    }
    return pruned;
}
