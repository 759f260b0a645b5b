#include "output/csv.h"

#include "base/number.h"

#include <string.h>

// Where the next `size` bytes of the row go.
static char *reserve(csv_writer *csv, size_t size) {
    if (csv->length + size > sizeof csv->row) {
        fwrite(csv->row, 1, csv->length, csv->stream);
        csv->length = 0;
    }
    return csv->row + csv->length;
}

static void put(csv_writer *csv, char character) {
    *reserve(csv, 1) = character;
    csv->length++;
}

static void end_field(csv_writer *csv, char *end) {
    *end = ',';
    csv->length = (size_t)(end + 1 - csv->row);
}

void csv_number(csv_writer *csv, double value) {
    end_field(csv, format_number(reserve(csv, NUMBER_ROOM), value));
}

void csv_vector(csv_writer *csv, carom_vec2 vector) {
    csv_number(csv, vector.x);
    csv_number(csv, vector.y);
}

void csv_integer(csv_writer *csv, int64_t value) {
    end_field(csv, format_integer(reserve(csv, NUMBER_ROOM), value));
}

// A spreadsheet runs a cell that opens with one of = + - @, unless an apostrophe comes first. Some
// also start a cell at a semicolon, and heed no quotes there.
void csv_text(csv_writer *csv, const char *text) {
    bool quoted = strpbrk(text, ",;\"");
    if (quoted) {
        put(csv, '"');
    }
    bool opens_cell = true;
    for (; *text; text++) {
        char character = *text;
        if ((unsigned char)character < ' ' || character == '\x7f') {
            character = ' ';
        }
        if (opens_cell && strchr("=+-@", character)) {
            put(csv, '\'');
        }
        if (character == '"') {
            put(csv, '"');
        }
        put(csv, character);
        opens_cell = character == ';' || (opens_cell && (character == ' ' || character == '"'));
    }
    if (quoted) {
        put(csv, '"');
    }
    put(csv, ',');
}

void csv_end_row(csv_writer *csv) {
    if (csv->length > 0) {
        csv->row[csv->length - 1] = '\n';
        fwrite(csv->row, 1, csv->length, csv->stream);
        csv->length = 0;
    }
}

// Each of these writes the column's name in place of a cell of the blank row.
static void take_number(void *csv, const char *column, double value) {
    ((csv_writer *)csv)->has_header ? csv_number(csv, value) : csv_text(csv, column);
}

static void take_integer(void *csv, const char *column, int64_t value) {
    ((csv_writer *)csv)->has_header ? csv_integer(csv, value) : csv_text(csv, column);
}

static void take_text(void *csv, const char *column, const char *value) {
    csv_text(csv, ((csv_writer *)csv)->has_header ? value : column);
}

static void take_end(void *csv) {
    csv_end_row(csv);
    ((csv_writer *)csv)->has_header = true;
}

const carom_table_receiver *csv_table_open(csv_writer *csv, FILE *stream) {
    *csv = (csv_writer){stream, .receiver = {csv, take_number, take_integer, take_text, take_end}};
    return &csv->receiver;
}
