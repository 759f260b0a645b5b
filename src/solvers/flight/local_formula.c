#include "solvers/flight/local_formula.h"

#include "physics/wall_potential.h"

#include <stdlib.h>
#include <string.h>

enum { NONE = -1 };

// A cell is parted while its formula has over FEW_TERMS, and its parts would be LEAST_WIDTH reaches
// wide. No more are made once they take up KEPT_BYTES.
enum { FEW_TERMS = 48, LEAST_WIDTH = 16, KEPT_BYTES = 1 << 24, CELL_SIDE = 4 };

// What a term can be within reach.
typedef struct range {
    double least, most;
    int stand_in; // the term that equals it there, or NONE if it is zero
    int kept_as;  // its place in the pruned formula, or NONE
} range;

// A square of a tree over a region, with the formula that holds within half its width of it. Cells
// are made as balls come to them, each from its parent's formula.
typedef struct formula_cell {
    formula formula;
    vec2 corner;
    double width;
    struct formula_cell *parts[CELL_SIDE * CELL_SIDE];
} formula_cell;

struct pruner {
    formula_cell **roots; // by region
    int region_count;
    size_t kept_bytes;
    range *ranges;
    term *terms;
    int *walls;
    int *wall_places; // in `walls`, by the wall of the formula that is being pruned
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

static void forget(formula_cell *cell) {
    for (int i = 0; cell && i < CELL_SIDE * CELL_SIDE; i++) {
        forget(cell->parts[i]);
    }
    free(cell);
}

void pruner_destroy(pruner *pruner) {
    if (pruner) {
        for (int i = 0; i < pruner->region_count; i++) {
            forget(pruner->roots[i]);
        }
        free(pruner->roots);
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

static void find_ranges(range *ranges, const world *world, const formula *whole, double exponent,
                        vec2 point, double reach) {
    for (int i = 0; i < whole->term_count; i++) {
        term t = whole->terms[i];
        if (t.kind == TERM_WALL) {
            const wall *wall = &world->walls[whole->walls[t.first]];
            double depth = wall->offset - dot(wall->normal, point);
            ranges[i] = (range){depth_power(greater(depth - reach, 0), exponent),
                                depth_power(greater(depth + reach, 0), exponent),
                                depth + reach > 0 ? i : NONE, NONE};
        } else {
            ranges[i] = joined(t.kind, ranges[t.first], ranges[t.second], i);
        }
    }
}

static formula prune(pruner *pruner, const world *world, const formula *whole, double exponent,
                     vec2 point, double reach) {
    range *ranges = pruner->ranges;
    find_ranges(ranges, world, whole, exponent, point, reach);
    formula pruned = {pruner->walls, pruner->terms, 0, 0};
    int root = whole->term_count > 0 ? ranges[whole->term_count - 1].stand_in : NONE;
    if (root == NONE) {
        return pruned;
    }
    ranges[root].kept_as = 0; // a mark, until the last loop gives the places
    for (int i = root; i >= 0; i--) {
        term t = whole->terms[i];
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
        term t = whole->terms[i];
        if (t.kind != TERM_WALL) {
            t.first = ranges[ranges[t.first].stand_in].kept_as;
            t.second = ranges[ranges[t.second].stand_in].kept_as;
        } else {
            if (pruner->wall_places[t.first] == NONE) {
                pruner->wall_places[t.first] = pruned.wall_count;
                pruner->walls[pruned.wall_count++] = whole->walls[t.first];
            }
            t.first = pruner->wall_places[t.first];
        }
        ranges[i].kept_as = pruned.term_count;
        pruner->terms[pruned.term_count++] = t;
    }
    return pruned;
}

// NULL if memory ran out.
static formula_cell *make_root(const world *world, const region *region, formula whole) {
    box bounds = empty_box();
    for (int i = 0; i < region->wall_count; i++) {
        bounds = box_with(bounds, world->walls[region->walls[i]].from);
    }
    double size = box_longer_side(bounds);
    formula_cell *root = malloc(sizeof *root);
    if (root) {
        *root =
            (formula_cell){whole, sub(box_middle(bounds), (vec2){size, size}), .width = 2 * size};
    }
    return root;
}

// One block holds the cell and its formula. NULL if memory ran out.
static formula_cell *make_part(pruner *pruner, const world *world, const formula_cell *parent,
                               double exponent, vec2 place) {
    double width = parent->width / CELL_SIDE;
    vec2 corner = add_times(parent->corner, width, place);
    formula near = prune(pruner, world, &parent->formula, exponent,
                         add_times(corner, 0.5, (vec2){width, width}), (M_SQRT1_2 + 0.5) * width);
    size_t terms_size = near.term_count * sizeof(term);
    size_t size = sizeof(formula_cell) + terms_size + near.wall_count * sizeof(int);
    formula_cell *part = malloc(size);
    if (part) {
        near.terms = memcpy(part + 1, near.terms, terms_size);
        near.walls =
            memcpy((char *)(part + 1) + terms_size, near.walls, near.wall_count * sizeof(int));
        *part = (formula_cell){near, corner, .width = width};
        pruner->kept_bytes += size;
    }
    return part;
}

// Cells only save time, so a want of memory just leaves more to prune.
formula pruner_near(pruner *pruner, const world *world, const region *region, vec2 point,
                    double reach) {
    double exponent = region_exponent(world, region);
    formula whole = {region->walls, region->terms, region->wall_count, region->term_count};
    if (!pruner->roots) {
        pruner->roots = calloc(world->region_count, sizeof(formula_cell *));
        pruner->region_count = pruner->roots ? world->region_count : 0;
    }
    formula_cell **at =
        pruner->roots ? &pruner->roots[region - world->regions] : &(formula_cell *){NULL};
    if (pruner->roots && !*at) {
        *at = make_root(world, region, whole);
    }
    while (*at) {
        formula_cell *around = *at;
        whole = around->formula;
        vec2 place = times(CELL_SIDE / around->width, sub(point, around->corner));
        place = (vec2){floor(place.x), floor(place.y)};
        if (whole.term_count <= FEW_TERMS || LEAST_WIDTH * CELL_SIDE * reach > around->width ||
            !box_holds((box){{0, 0}, {CELL_SIDE - 1, CELL_SIDE - 1}}, place)) {
            break;
        }
        at = &around->parts[(int)(place.x + CELL_SIDE * place.y)];
        if (!*at && pruner->kept_bytes < KEPT_BYTES) {
            *at = make_part(pruner, world, around, exponent, place);
        }
    }
    return prune(pruner, world, &whole, exponent, point, reach);
}
