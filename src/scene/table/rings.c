#include "scene/table/rings.h"

#include "base/error.h"
#include "base/list.h"
#include "geometry/wall.h"

#include <limits.h>
#include <stdlib.h>

// Of a block's vertices, and of boxes and edges in all.
enum { MOST_TRIED = 64, MOST_TESTS = 50000000 };

// A block of rows, closed up.
typedef struct table_ring {
    const table_row *rows;
    size_t count;
    box bounds;
} table_ring;

static vec2 corner_of(const table_ring *ring, size_t i) {
    return (vec2){ring->rows[i % ring->count].x, ring->rows[i % ring->count].y};
}

static wall side_of(const table_ring *ring, size_t i) {
    return wall_between(corner_of(ring, i), corner_of(ring, i + 1), ring->rows[i].bulge);
}

// By the angle through which the sides turn as seen from p. A point on a side is not inside.
static bool surrounds(const table_ring *ring, vec2 p) {
    double angle = 0;
    for (size_t i = 0; i < ring->count; i++) {
        wall side = side_of(ring, i);
        vec2 a = sub(side.from, p);
        vec2 b = sub(side.to, p);
        double turn = atan2(cross(a, b), dot(a, b));
        if (wall_distance(&side, p) <= 1e-9 * box_longer_side(ring->bounds)) {
            return false;
        }
        // From within its circle, an arc turns the way that it bulges.
        double bulge = ring->rows[i].bulge;
        if (side.kind == WALL_ARC && turn * bulge < 0 && norm(sub(p, side.center)) < side.radius) {
            turn += copysign(2 * M_PI, bulge);
        }
        angle += turn;
    }
    return fabs(angle) > M_PI;
}

static bool lies_inside(const table_ring *inner, const table_ring *outer, size_t *tests) {
    box a = inner->bounds;
    box b = outer->bounds;
    bool is_inside =
        a.low.x > b.low.x && a.low.y > b.low.y && a.high.x < b.high.x && a.high.y < b.high.y;
    ++*tests;
    for (size_t i = 0; is_inside && i < inner->count; i += 1 + inner->count / MOST_TRIED) {
        is_inside = surrounds(outer, corner_of(inner, i));
        *tests += 8 * outer->count;
    }
    return is_inside;
}

// A block ends above a wider gap than the table's narrowest, or where it comes back to its start.
static table_ring block_at(const table_row *first, const table_row *end, int spacing) {
    const table_row *last = first;
    while (last + 1 < end && last[1].line - last->line == spacing &&
           !(last > first + 1 && last->x == first->x && last->y == first->y)) {
        last++;
    }
    table_ring block = {first, (size_t)(last + 1 - first), empty_box()};
    for (size_t i = 0; i < block.count; i++) {
        wall side = side_of(&block, i);
        block.bounds = box_joined(block.bounds, wall_bounds(&side));
    }
    return block;
}

static bool check_apart(const table_ring *rings, size_t count, const char *origin,
                        carom_error *error) {
    size_t tests = 0;
    for (const table_ring *outer = rings; outer < rings + count; outer++) {
        for (const table_ring *inner = rings; inner < rings + count && tests < MOST_TESTS;
             inner++) {
            if (lies_inside(inner, outer, &tests)) {
                return report(error, CAROM_BAD_INPUT,
                              "%s:%d: a second ring starts here, inside the one at line %d; give "
                              "it a table of its own, as an obstacle, or remove the blank rows if "
                              "the two are one outline",
                              origin, inner->rows->line, outer->rows->line);
            }
        }
    }
    return true;
}

bool check_one_ring(const vertex_table *table, const char *origin, carom_error *error) {
    const table_row *end = table->rows + table->count;
    int spacing = INT_MAX;
    for (const table_row *row = table->rows + 1; row < end; row++) {
        spacing = row->line - row[-1].line < spacing ? row->line - row[-1].line : spacing;
    }
    table_ring *rings = NULL;
    size_t count = 0;
    size_t capacity = 0;
    bool ok = true;
    for (const table_row *first = table->rows; ok && first < end;) {
        table_ring block = block_at(first, end, spacing);
        first += block.count;
        if (block.count > 2 || (block.count == 2 && block.rows->bulge != 0)) {
            ok = array_reserve(rings, capacity, count + 1) || out_of_memory(error);
            if (ok) {
                rings[count++] = block;
            }
        }
    }
    ok = ok && check_apart(rings, count, origin, error);
    free(rings);
    return ok;
}
