#include "scene/table/table.h"

#include "base/error.h"
#include "base/list.h"
#include "scene/caps.h"
#include "scene/table/layout.h"
#include "scene/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// How a table's numbers use a comma, or a point.
typedef struct mark_use {
    bool is_seen;
    bool is_decimal;     // some number shows it
    table_cell doubtful; // the first number like 1,234, where it may part thousands
    int doubtful_line;   // 0 for none
} mark_use;

typedef struct table_reader {
    const char *origin;
    bool has_starts; // rather than vertices
    column_layout layout;
    vertex_table *table;
    size_t capacity;
    table_cell ring; // the name of the present one
    int ring_number;
    table_cell footer; // the first words below the data
    int footer_line;
    mark_use commas, points;
    carom_error *error;
} table_reader;

#define refuse(in, line, format, ...)                                                              \
    report((in)->error, CAROM_BAD_INPUT, "%s:%d: " format, (in)->origin, line, __VA_ARGS__)

static const char *row_name(const table_reader *in) {
    return in->has_starts ? "starts" : "vertices";
}

static void note_mark(mark_use *use, char sign, const table_cell *number, int line) {
    const char *digits = number->text + !is_digit(number->text[0]);
    const char *mark = strchr(number->text, sign);
    if (!mark) {
        return;
    }
    use->is_seen = true;
    if (*digits == '0' || mark <= digits || mark - digits > 3 || strlen(mark) != 4) {
        use->is_decimal = true;
    } else if (!use->doubtful_line) {
        use->doubtful = *number;
        use->doubtful_line = line;
    }
}

static bool check_mark(const table_reader *in, const mark_use *use, const char *name,
                       bool is_clear) {
    return !use->doubtful_line || is_clear ||
           refuse(in, use->doubtful_line,
                  "the %s in '%s' may mark decimals or thousands; write every number with a "
                  "decimal point and no other mark",
                  name, use->doubtful.text);
}

static bool read_coordinate(table_reader *in, const row *row, int column, const char *name,
                            double *value) {
    const table_cell *number = cell_at(row, column);
    if (!number->text[0]) {
        return refuse(in, row->line, "the row has no %s", name);
    }
    if (!number->is_number) {
        return refuse(in, row->line,
                      "%s is '%s'; write one number, with no unit or thousands separator", name,
                      number->text);
    }
    note_mark(&in->commas, ',', number, row->line);
    note_mark(&in->points, '.', number, row->line);
    *value = cell_value(number);
    return fabs(*value) <= LARGEST_NUMBER ||
           refuse(in, row->line, "%s is beyond the limit of %g", number->text, LARGEST_NUMBER);
}

static bool read_vertex(table_reader *in, const row *row, table_row *vertex) {
    const column_layout *layout = &in->layout;
    const table_cell *ring = cell_at(row, layout->ring);
    // Below a merged cell, a spreadsheet leaves the name out.
    if (ring->text[0] && !same_word(ring->text, in->ring.text)) {
        in->ring_number += in->table->count > 1;
        in->ring = *ring;
    }
    *vertex = (table_row){.line = row->line, .ring = in->ring_number};
    if (has_extra_number(layout, row)) {
        return refuse(in, row->line, "the row has more numbers than %s",
                      layout->has_header ? "the header has names"
                      : in->has_starts   ? "x, y, vx and vy"
                                         : "the others; to give bulges, add the header x y bulge");
    }
    return read_coordinate(in, row, layout->x, "x", &vertex->x) &&
           read_coordinate(in, row, layout->y, "y", &vertex->y) &&
           (!in->has_starts || (read_coordinate(in, row, layout->vx, "vx", &vertex->vx) &&
                                read_coordinate(in, row, layout->vy, "vy", &vertex->vy))) &&
           (!cell_at(row, layout->bulge)->text[0] ||
            read_coordinate(in, row, layout->bulge, "bulge", &vertex->bulge));
}

static bool add_vertex(table_reader *in, const row *row) {
    vertex_table *table = in->table;
    if (table->count == MOST_TABLE_ROWS) {
        return refuse(in, row->line, "the table has more than the limit of %d %s", MOST_TABLE_ROWS,
                      row_name(in));
    }
    if (!array_reserve(table->rows, in->capacity, table->count + 1)) {
        return out_of_memory(in->error);
    }
    return read_vertex(in, row, &table->rows[table->count++]);
}

static row_place place_of(const table_reader *in, const row *row) {
    const vertex_table *table = in->table;
    return table->count == 0                                     ? ABOVE_VERTICES
           : in->footer_line                                     ? AFTER_NOTE
           : row->line == table->rows[table->count - 1].line + 1 ? AFTER_VERTEX
                                                                 : AFTER_GAP;
}

static bool read_rows(table_reader *in) {
    cursor at = in->layout.start;
    row current;
    while (next_row(&at, &current)) {
        if (current.is_comment) {
            continue;
        }
        if (is_prose(&in->layout, &current, place_of(in, &current))) {
            if (in->table->count > 0 && !in->footer_line) {
                in->footer = current.cells[0];
                in->footer_line = current.line;
            }
        } else if (in->footer_line) {
            return refuse(in, in->footer_line, "'%s' stands among the %s; start a remark with #",
                          in->footer.text, row_name(in));
        } else if (!add_vertex(in, &current)) {
            return false;
        }
    }
    bool commas_are_clear = !in->points.is_seen && (in->commas.is_decimal || at.separator == ';');
    if (!check_mark(in, &in->commas, "comma", commas_are_clear) ||
        !check_mark(in, &in->points, "point", !in->commas.is_seen)) {
        return false;
    }
    return in->table->count > 0 || refuse(in, at.line, "no %s below the header", row_name(in));
}

static bool read_table(const char *text, size_t length, const char *origin, bool has_starts,
                       vertex_table *table, carom_error *error) {
    *table = (vertex_table){0};
    if (!check_is_text(text, length, origin, error)) {
        return false;
    }
    if (starts_with(text, "\xef\xbb\xbf")) {
        text += 3;
    }
    table_reader in = {.origin = origin, .has_starts = has_starts, .table = table, .error = error};
    bool ok = (has_starts ? find_start_layout : find_layout)(text, origin, &in.layout, error) &&
              read_rows(&in) &&
              (has_starts ||
               (check_not_lednicer(table, origin, error) && check_rings(table, origin, error)));
    bool is_doubtful = !ok || table->count < 3 || strstr(text, "((");
    if ((!is_doubtful || check_not_foreign(text, origin, error)) && ok) {
        return true;
    }
    free(table->rows);
    *table = (vertex_table){0};
    return false;
}

bool table_read(const char *text, size_t length, const char *origin, vertex_table *table,
                carom_error *error) {
    return read_table(text, length, origin, false, table, error);
}

bool table_read_starts(const char *text, size_t length, const char *origin, vertex_table *table,
                       carom_error *error) {
    return read_table(text, length, origin, true, table, error);
}
