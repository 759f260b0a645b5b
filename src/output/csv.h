// Writing CSV, field by field or as a table of carom/table.h. Failed writes show on the stream.
#ifndef OUTPUT_CSV_H
#define OUTPUT_CSV_H

#include <carom/table.h>

#include <stdio.h>

// It starts zeroed but for the stream, and stays in place while it is in use.
typedef struct csv_writer {
    FILE *stream;
    carom_table_receiver receiver;
    bool has_header;
    size_t length; // of the row so far, in which a comma follows each field
    char row[512];
} csv_writer;

// It reads back exactly.
void csv_number(csv_writer *csv, double value);
void csv_vector(csv_writer *csv, carom_vec2 vector); // two fields
void csv_integer(csv_writer *csv, int64_t value);

// Any text, quoted where CSV needs it, and never taken for a formula by a spreadsheet.
void csv_text(csv_writer *csv, const char *text);

void csv_end_row(csv_writer *csv);

// The next row is the blank one, and becomes the header.
const carom_table_receiver *csv_table_open(csv_writer *csv, FILE *stream);

#endif
