#include "scene/table/cells.h"

#include "scene/words.h"

#include <stdlib.h>
#include <string.h>

static bool ends_line(char c) {
    return c == 0 || c == '\n' || c == '\r';
}

// The bytes of the space that starts the text, which may be a no-break one.
static int space_length(const char *text, char separator) {
    if (*text == ' ' || (*text == '\t' && separator != '\t')) {
        return 1;
    }
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

static const char *after_spaces(const char *text, char separator) {
    while (space_length(text, separator)) {
        text += space_length(text, separator);
    }
    return text;
}

static table_cell with_decimal_point(const table_cell *typed) {
    table_cell plain = *typed;
    char *comma = strchr(plain.text, ',');
    if (comma && is_digit(comma[1])) {
        *comma = '.';
    }
    return plain;
}

static bool spells_number(const table_cell *typed) {
    table_cell plain = with_decimal_point(typed);
    const char *digits = plain.text + (plain.text[0] == '-' || plain.text[0] == '+');
    size_t length = number_length(digits);
    return length > 0 && !digits[length];
}

double cell_value(const table_cell *number) {
    return strtod(with_decimal_point(number).text, NULL);
}

// A cell that starts with a quote runs to its closing one, over separators and line ends. Returns
// the closing quote, or NULL if the cell is not quoted.
static const char *closing_quote(const char *text) {
    enum { LONGEST_QUOTED = 1000 };
    char quote = *text;
    for (int i = 1; (quote == '"' || quote == '\'') && i < LONGEST_QUOTED && text[i]; i++) {
        bool is_quote = text[i] == quote;
        i += is_quote; // a doubled one stands for itself
        if (is_quote && text[i] != quote) {
            const char *after = after_spaces(text + i, '\t');
            bool ends_cell = after > text + i || ends_line(*after) || strchr(",;|\t", *after);
            return ends_cell ? text + i - 1 : NULL;
        }
        if (quote == '\'' && ends_line(text[i])) {
            break;
        }
    }
    return NULL;
}

static const char *cell_end(const char *text, char separator) {
    while (!ends_line(*text) && *text != separator &&
           !(separator == ' ' && space_length(text, separator))) {
        text++;
    }
    return text;
}

static void fill_cell(table_cell *cell, const char *from, const char *to) {
    static const char minus[] = "\xe2\x88\x92";
    size_t length = 0;
    for (; from < to && length < CELL_BYTES - 1; from++) {
        char c = *from;
        if (starts_with(from, minus)) {
            c = '-';
            from += 2;
        } else if (space_length(from, ' ')) {
            c = ' ';
            from += space_length(from, ' ') - 1;
        }
        if (length > 0 || c != ' ') {
            cell->text[length++] = c;
        }
    }
    if (after_spaces(from, ' ') < to) {
        memset(cell->text + length - 3, '.', 3);
    }
    while (length > 0 && cell->text[length - 1] == ' ') {
        length--;
    }
    cell->text[length] = 0;
    cell->is_number = spells_number(cell);
}

// A row written as a pair, "(1, 2)" or "[1, 2],", loses its brackets.
static void drop_brackets(row *row) {
    char *first = row->cells[0].text;
    char *last = row->cells[row->count - 1].text;
    char closer = (char)(*first == '(' ? ')' : *first == '[' ? ']' : 0);
    if (closer && row->count > 1 && !strchr(first, closer) && last[strlen(last) - 1] == closer) {
        table_cell opening = row->cells[0];
        table_cell closing = row->cells[row->count - 1];
        fill_cell(&row->cells[0], opening.text + 1, strchr(opening.text, 0));
        fill_cell(&row->cells[row->count - 1], closing.text, strchr(closing.text, 0) - 1);
    }
}

// A spreadsheet's "#DIV/0!", "#NAME?" or "#N/A" is a cell that should have held a number.
static bool starts_comment(const char *text) {
    if (*text != '#') {
        return *text == '%' || (text[0] == '/' && text[1] == '/');
    }
    size_t capitals = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool is_error = capitals >= 3 && (text[1 + capitals] == '!' || text[1 + capitals] == '?');
    return !is_error && !starts_with(text, "#N/A");
}

// Reads the cell at the cursor, and returns whether the row may have another.
static bool read_cell(cursor *at, table_cell *cell) {
    const char *from = after_spaces(at->next, at->separator);
    const char *to = closing_quote(from);
    at->next = cell_end(to ? to : from, at->separator);
    if (to) {
        for (const char *c = ++from; c < to; c++) {
            at->line += *c == '\n';
        }
    } else {
        to = at->next;
        // A remark after the numbers; "#3" is a label.
        const char *mark = memchr(from, '#', (size_t)(to - from));
        if (mark && (mark == from ? at->separator == ' ' : space_length(mark - 1, ' ') != 0) &&
            !is_digit(mark[1]) && starts_comment(mark)) {
            to = mark;
            at->next += strcspn(at->next, "\r\n");
        }
    }
    fill_cell(cell, from, to);
    if (ends_line(*at->next)) {
        return false;
    }
    at->next += *at->next == at->separator;
    return true;
}

static void read_row(cursor *at, row *row) {
    const char *start = after_spaces(at->next, at->separator);
    row->line = ++at->line;
    row->is_comment = starts_comment(start);
    at->next = start + (row->is_comment ? strspn(start, "#%/") : 0);
    row->count = 0;
    bool has_more = true;
    for (int column = 0; has_more && column < MOST_COLUMNS; column++) {
        has_more = read_cell(at, &row->cells[column]);
        row->count = row->cells[column].text[0] ? column + 1 : row->count;
        row->is_padded = row->count <= column && at->separator != ' ';
    }
    at->next += strcspn(at->next, "\r\n");
    at->next += at->next[0] == '\r' && at->next[1] == '\n' ? 2 : at->next[0] != 0;
}

bool next_row(cursor *at, row *row) {
    while (*at->next) {
        for (; *at->next == '\n'; at->next++) {
            at->line++;
        }
        read_row(at, row);
        if (row->count > 0) {
            drop_brackets(row);
            row->numbers = 0;
            for (int i = 0; i < row->count; i++) {
                row->numbers += row->cells[i].is_number;
            }
            return true;
        }
    }
    return false;
}

// A tie goes to the earlier one, so that the commas of "0,5 1,5" are decimal.
char find_separator(const char *text) {
    enum { SAMPLE_BYTES = 1 << 18 };
    char best = ' ';
    int most = 0;
    for (const char *separator = ";\t| ,"; *separator; separator++) {
        cursor at = {.next = text, .separator = *separator};
        row sample;
        int count = 0;
        while (at.next - text < SAMPLE_BYTES && next_row(&at, &sample)) {
            count += !sample.is_comment && sample.numbers >= 2;
        }
        if (count > most) {
            most = count;
            best = *separator;
        }
    }
    return best;
}

const table_cell *cell_at(const row *row, int column) {
    static const table_cell empty = {"", false};
    return column >= 0 && column < row->count ? &row->cells[column] : &empty;
}
