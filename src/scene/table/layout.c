#include "scene/table/layout.h"

#include "base/error.h"
#include "scene/words.h"

#include <string.h>
#include <strings.h>

enum { SAMPLE_ROWS = 1000, NO_COLUMN = -1, SEVERAL_COLUMNS = -2 };

static bool is_data(const row *row) {
    return !row->is_comment && row->numbers >= 2;
}

// A row from the middle of the first ones, which is neither a title nor a footer.
static bool find_typical_row(cursor start, row *typical) {
    int count = 0;
    for (cursor at = start; count < SAMPLE_ROWS && next_row(&at, typical);) {
        count += is_data(typical);
    }
    for (int skip = count / 2; count > 0 && next_row(&start, typical);) {
        if (is_data(typical) && skip-- == 0) {
            return true;
        }
    }
    return false;
}

// 2 for the name itself, 1 for a heading with it as a word ("x (mm)", "pos_x", "PosX"), else 0.
static int heading_match(const char *heading, const char *name) {
    if (same_word(heading, name)) {
        return 2;
    }
    size_t length = strlen(name);
    for (const char *c = heading; *c; c++) {
        bool is_capital = lower_case(*c) != *c;
        bool starts =
            c == heading || !is_letter(c[-1]) || (is_capital && lower_case(c[-1]) == c[-1]);
        if (starts && strncasecmp(c, name, length) == 0 &&
            (!is_letter(c[length]) || strncasecmp(c + length, "coord", 5) == 0 ||
             strncasecmp(c + length, "pos", 3) == 0)) {
            return 1;
        }
    }
    return 0;
}

static int find_column(const row *header, const char *name) {
    int found = NO_COLUMN;
    int best = 0;
    for (int i = 0; i < header->count; i++) {
        int match = heading_match(header->cells[i].text, name);
        if (match > 0 && match >= best) {
            found = match > best ? i : SEVERAL_COLUMNS;
            best = match;
        }
    }
    return found;
}

static int find_speed_column(const row *header, const char *name, const char *other_name) {
    int found = find_column(header, name);
    return found == NO_COLUMN ? find_column(header, other_name) : found;
}

// By its whole name, since "ring radius" is something else.
static int find_ring_column(const row *header) {
    static const char *const names[] = {"ring", "ring_id", "ring id", "ringid", NULL};
    for (int i = 0; i < header->count; i++) {
        if (find_word(header->cells[i].text, names) >= 0) {
            return i;
        }
    }
    return NO_COLUMN;
}

// Cut at spaces, the heading "x (mm)" has become two cells.
static void drop_units(row *header) {
    int kept = 0;
    for (int i = 0; i < header->count; i++) {
        if (!strchr("([", header->cells[i].text[0])) {
            header->cells[kept++] = header->cells[i];
        }
    }
    header->count = kept;
}

static bool same_row(const row *a, const row *b) {
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++) {
        same = strcmp(a->cells[i].text, b->cells[i].text) == 0;
    }
    return same;
}

// Whether the column numbers the rows from 0 or 1. The last row may be the first one again.
static bool counts_rows(cursor at, int column) {
    row first, sample;
    double start = 0;
    int count = 0;
    bool has_closed = false;
    while (next_row(&at, &sample)) {
        const table_cell *number = cell_at(&sample, column);
        if (!is_data(&sample) || (column == 0 && !number->is_number)) {
            continue;
        }
        double value = number->is_number ? cell_value(number) : -1;
        if (count == 0) {
            first = sample;
            start = value;
        }
        bool closes = count > 0 && same_row(&sample, &first);
        if (has_closed || (start != 0 && start != 1) || (value != start + count && !closes)) {
            return false;
        }
        has_closed = closes;
        count++;
    }
    return count > 1;
}

static bool is_all_zero(cursor at, int column) {
    row sample;
    while (next_row(&at, &sample)) {
        const table_cell *number = cell_at(&sample, column);
        if (is_data(&sample) && number->is_number && cell_value(number) != 0) {
            return false;
        }
    }
    return true;
}

// Whether the row, which ends at `after`, names the columns of rows like `typical`.
static bool read_header(row *header, cursor after, const row *typical, column_layout *layout) {
    if (after.separator == ' ') {
        drop_units(header);
    }
    column_layout named = {.start = after,
                           .x = find_column(header, "x"),
                           .y = find_column(header, "y"),
                           .bulge = find_column(header, "bulge"),
                           .ring = find_ring_column(header),
                           .vx = find_speed_column(header, "vx", "v_x"),
                           .vy = find_speed_column(header, "vy", "v_y"),
                           .width = header->count,
                           .has_header = true};
    if (named.x == NO_COLUMN || named.y == NO_COLUMN || (named.x == named.y && named.x >= 0)) {
        return false;
    }
    // Where spaces part the cells, a sentence has columns too.
    int missing = header->count - typical->count;
    if ((after.separator == ' ' || header->is_comment) &&
        (missing < -1 || missing > (named.bulge == header->count - 1))) {
        return false;
    }
    // R and pandas leave the column of row names without a heading.
    if (missing == -1 && named.x >= 0 && named.y >= 0 &&
        (!typical->cells[0].is_number || counts_rows(after, 0))) {
        named.x++;
        named.y++;
        named.bulge += named.bulge >= 0;
        named.ring += named.ring >= 0;
        named.vx += named.vx >= 0;
        named.vy += named.vy >= 0;
        named.width++;
    }
    *layout = named;
    return true;
}

// Takes the last header above the data, and a true row before a comment.
static void find_header(const row *typical, column_layout *layout) {
    cursor at = layout->start;
    row candidate;
    bool is_settled = false;
    for (int i = 0; i < SAMPLE_ROWS && next_row(&at, &candidate); i++) {
        bool is_like_typical = is_data(&candidate) && candidate.numbers >= typical->numbers;
        if (candidate.line >= typical->line ||
            (is_like_typical && candidate.cells[0].is_number == typical->cells[0].is_number)) {
            return;
        }
        if (!(is_settled && candidate.is_comment) && read_header(&candidate, at, typical, layout)) {
            is_settled = !candidate.is_comment;
        }
    }
}

// Without a header a row is x y, beside any labels, row numbers, or a z that is always 0.
static bool guess_columns(const row *typical, column_layout *layout) {
    int columns[MOST_COLUMNS] = {0};
    int count = 0;
    for (int i = 0; i < typical->count; i++) {
        if (typical->cells[i].is_number) {
            columns[count++] = i;
        }
    }
    layout->width = columns[count - 1] + 1;
    if (count > 2 && count <= 4 && is_all_zero(layout->start, columns[count - 1])) {
        count--;
    }
    int first = count == 3 && counts_rows(layout->start, columns[0]);
    layout->x = columns[first];
    layout->y = columns[first + 1];
    return count - first == 2;
}

bool find_layout(const char *text, const char *origin, column_layout *layout, carom_error *error) {
    *layout = (column_layout){
        .start = {text, 0, find_separator(text)}, .bulge = NO_COLUMN, .ring = NO_COLUMN};
    row typical;
    if (!find_typical_row(layout->start, &typical)) {
        return report(error, CAROM_BAD_INPUT,
                      "%s: no vertices: a table has a row with the numbers x and y for each",
                      origin);
    }
    find_header(&typical, layout);
    if (layout->x == SEVERAL_COLUMNS || layout->y == SEVERAL_COLUMNS ||
        layout->bulge == SEVERAL_COLUMNS) {
        return report(error, CAROM_BAD_INPUT,
                      "%s:%d: several columns could be %s; give one of them exactly that name",
                      origin, layout->start.line,
                      layout->x == SEVERAL_COLUMNS   ? "x"
                      : layout->y == SEVERAL_COLUMNS ? "y"
                                                     : "bulge");
    }
    return layout->has_header || guess_columns(&typical, layout) ||
           report(error, CAROM_BAD_INPUT,
                  "%s:%d: a row has %d numbers; add a header that names the columns x, y and "
                  "(if there is one) bulge",
                  origin, typical.line, typical.numbers);
}

bool find_start_layout(const char *text, const char *origin, column_layout *layout,
                       carom_error *error) {
    *layout = (column_layout){
        .start = {text, 0, find_separator(text)}, .y = 1, .vx = 2, .vy = 3, .width = 4};
    row typical;
    bool has_rows = find_typical_row(layout->start, &typical);
    if (has_rows) {
        find_header(&typical, layout);
    }
    layout->bulge = layout->ring = NO_COLUMN;
    bool is_clear = has_rows && (layout->has_header ? layout->x >= 0 && layout->y >= 0 &&
                                                          layout->vx >= 0 && layout->vy >= 0
                                                    : typical.count == 4);
    return is_clear ||
           report(error, CAROM_BAD_INPUT,
                  "%s:%d: a table of starts has a header that names one column each x, y, vx and "
                  "vy, and a row of numbers for each member",
                  origin,
                  has_rows && !layout->has_header ? typical.line : layout->start.line + !has_rows);
}
