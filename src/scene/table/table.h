// Vertex tables, as spreadsheets and programs save them and as people type them.
#ifndef SCENE_TABLE_TABLE_H
#define SCENE_TABLE_TABLE_H

#include <carom/base.h>

typedef struct table_row {
    double x, y, bulge;
    double vx, vy; // of a start
    int line;
    int ring; // counts up from 0, as the `ring` column changes
} table_row;

typedef struct vertex_table {
    table_row *rows; // at least one; the caller frees them
    size_t count;
} vertex_table;

// `text` has a zero byte after its `length`. Needs the C locale.
bool table_read(const char *text, size_t length, const char *origin, vertex_table *table,
                carom_error *error);

// The same for a table of starts, with the columns x, y, vx and vy.
bool table_read_starts(const char *text, size_t length, const char *origin, vertex_table *table,
                       carom_error *error);

#endif
