#include "output/csv.h"

#include "base/number.h"

#include <string.h>

// Where the next `size` bytes of the row go.
static char *room_for(csv_writer *csv, size_t size) {
    if (csv->length + size > sizeof csv->row) {
        fwrite(csv->row, 1, csv->length, csv->stream);
        csv->length = 0;
    }
    return csv->row + csv->length;
}

static void put(csv_writer *csv, char character) {
    *room_for(csv, 1) = character;
    csv->length++;
}

static void end_field(csv_writer *csv, char *end) {
    *end = ',';
    csv->length = (size_t)(end + 1 - csv->row);
}

void csv_number(csv_writer *csv, double value) {
    end_field(csv, format_number(room_for(csv, NUMBER_ROOM), value));
}

void csv_vector(csv_writer *csv, carom_vec2 vector) {
    csv_number(csv, vector.x);
    csv_number(csv, vector.y);
}

void csv_integer(csv_writer *csv, int64_t value) {
    end_field(csv, format_integer(room_for(csv, NUMBER_ROOM), value));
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

// The writer, unless the cell is of the blank row, for which it writes the column's name.
static csv_writer *writer_for(void *context, const char *column) {
    csv_table *table = context;
    if (table->has_header) {
        return &table->csv;
    }
    csv_text(&table->csv, column);
    return NULL;
}

static void take_number(void *table, const char *column, double value) {
    csv_writer *csv = writer_for(table, column);
    if (csv) {
        csv_number(csv, value);
    }
}

static void take_integer(void *table, const char *column, int64_t value) {
    csv_writer *csv = writer_for(table, column);
    if (csv) {
        csv_integer(csv, value);
    }
}

static void take_text(void *context, const char *column, const char *value) {
    csv_table *table = context;
    csv_text(&table->csv, table->has_header ? value : column);
}

static void take_end(void *context) {
    csv_table *table = context;
    csv_end_row(&table->csv);
    table->has_header = true;
}

const carom_table_receiver *csv_table_open(csv_table *table, FILE *stream) {
    *table = (csv_table){.receiver = {table, take_number, take_integer, take_text, take_end},
                         .csv.stream = stream};
    return &table->receiver;
}
