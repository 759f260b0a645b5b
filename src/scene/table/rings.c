// The rings of a table. Without a `ring` column, its blocks make one outline.
#include "base/error.h"
#include "scene/table/table.h"

#include <limits.h>

static vec2 place_of(const table_row *row) {
    return (vec2){row->x, row->y};
}

static bool add_rows(drawing *drawing, const table_row *rows, size_t count, bool is_open) {
    drawn_outline outline = {
        .first = drawing->edges.count, .is_closed = !is_open, .line = rows->line};
    bool ok = true;
    for (size_t i = 0; ok && i < count - (is_open && count > 1); i++) {
        ok = drawing_add_edge(drawing,
                              (drawn_edge){place_of(&rows[i]), place_of(&rows[(i + 1) % count]),
                                           .bulge = rows[i].bulge});
    }
    return ok && drawing_add_outline(drawing, outline);
}

bool table_outlines(const vertex_table *table, bool is_open, drawing *drawing) {
    bool ok = true;
    for (size_t first = 0, end = 1; ok && end <= table->count; end++) {
        if (end == table->count || table->rows[end].ring != table->rows[first].ring) {
            ok = add_rows(drawing, table->rows + first, end - first, is_open);
            first = end;
        }
    }
    return ok;
}

// A block ends above a wider gap than the table's narrowest, or where it comes back to its start.
static size_t block_length(const table_row *first, const table_row *end, int spacing) {
    const table_row *last = first;
    while (last + 1 < end && last[1].line - last->line == spacing &&
           !(last > first + 1 && same_point(place_of(last), place_of(first)))) {
        last++;
    }
    return (size_t)(last + 1 - first);
}

static bool check_apart(const drawing *blocks, const char *origin, carom_error *error) {
    for (size_t i = 0; i < blocks->outlines.count; i++) {
        const drawn_outline *inner = &blocks->outlines.items[i];
        const drawn_outline *outer =
            inner->is_enclosed ? &blocks->outlines.items[inner->parent] : inner;
        box a = inner->bounds, b = outer->bounds;
        if (a.low.x > b.low.x && a.low.y > b.low.y && a.high.x < b.high.x && a.high.y < b.high.y) {
            return report(
                error, CAROM_BAD_INPUT,
                "%s:%d: a second ring starts here, inside the one at line %d; for a hole, "
                "add a column headed ring that names the ring of each row, or remove the "
                "blank rows if the two are one outline",
                origin, inner->line, outer->line);
        }
    }
    return true;
}

static bool check_one_ring(const vertex_table *table, const char *origin, carom_error *error) {
    const table_row *end = table->rows + table->count;
    int spacing = INT_MAX;
    for (const table_row *row = table->rows + 1; row < end; row++) {
        spacing = row->line - row[-1].line < spacing ? row->line - row[-1].line : spacing;
    }
    drawing blocks = {0};
    bool ok = true;
    for (const table_row *first = table->rows; ok && first < end;) {
        size_t count = block_length(first, end, spacing);
        if (count < table->count && (count > 2 || (count == 2 && first->bulge != 0))) {
            ok = add_rows(&blocks, first, count, false) || out_of_memory(error);
        }
        first += count;
    }
    ok = ok && find_parents(&blocks, origin, error) && check_apart(&blocks, origin, error);
    drawing_release(&blocks);
    return ok;
}

bool check_rings(const vertex_table *table, const char *origin, carom_error *error) {
    const table_row *first = table->rows, *last = first + table->count - 1;
    if (last->ring == 0) {
        return check_one_ring(table, origin, error);
    }
    for (const table_row *row = first; row <= last; row++) {
        if ((row == first || row[-1].ring != row->ring) &&
            (row == last || row[1].ring != row->ring)) {
            return report(error, CAROM_BAD_INPUT,
                          "%s:%d: this row's ring has no other vertex; the rows of a ring stand "
                          "together, with its name spelled alike",
                          origin, row->line);
        }
    }
    return true;
}
